"""Synthesis with and without the recognition model, on Bongard-LOGO panels.

python benchmarks/recognition.py FOLDER_OF_PROBLEMS... [--first 60] [--panels 2]
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tables import header, row
from true_strokes import recovered

from whichside.common.arrays import Gray
from whichside.images.decoding import decode
from whichside.logo.drawing import Drawing
from whichside.logo.fidelity import fidelity
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.logo.syntax import size
from whichside.synthesis.ink.tracing import trace
from whichside.synthesis.invention import Panel
from whichside.synthesis.library import shipped_library
from whichside.synthesis.pens.reading import readings
from whichside.synthesis.writing.programs import folded, source_of

Reader = Callable[[Gray, int], list[Drawing]]

COLUMNS = (
    "Problems",
    "Model",
    "Panels",
    "Fidelity ≥ 0.9",
    "Mean fidelity",
    "Median tokens",
    "True strokes",
    "Recovered",
    "with their pen",
    "Segments a true stroke",
    "CPU ms a panel",
)


def panels_of(problem: Path, offset: int, count: int) -> list[tuple[Gray, list[list[str]]]]:
    strokes = json.loads((problem / "answer.json").read_text())["strokes"]
    places = [(side, index) for index in range(7) for side in ("left", "right")]
    chosen = (places[(2 * offset + k) % len(places)] for k in range(count))
    return [
        (decode((problem / side / f"{index}.png").read_bytes(), side), strokes[side][index])
        for side, index in chosen
    ]


def measure(read: Reader, gray: Gray, figures: list[list[str]]) -> tuple[float, ...]:
    library = shipped_library()
    start = time.process_time()
    parts = Panel(read(gray, 0)[0]).write(library)
    milliseconds = 1000 * (time.process_time() - start)
    drawing = run(source_of(parts), library.functions).drawing
    found = [stroke for figure in figures for stroke in recovered(figure, drawing)]
    return (
        fidelity(gray, render(drawing, *gray.shape[::-1])),
        size([folded(action) for part in parts for action in part]),
        milliseconds,
        len(found),
        *np.sum(found, axis=0),
        sum(len(stroke.segments) for stroke in drawing),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--first", type=int, default=0, help="how many problems to pass over")
    parser.add_argument("--panels", type=int, default=4, help="from each problem, up to 14")
    options = parser.parse_args()
    header(*COLUMNS)
    for folder in options.folders:
        problems = sorted(left.parent for left in folder.glob("*/left"))[options.first :]
        panels = [p for i, each in enumerate(problems) for p in panels_of(each, i, options.panels)]
        for name, read in (("without", trace), ("with", readings)):
            measure(read, *panels[0])  # Loads the kernels.
            table = np.array([measure(read, *panel) for panel in panels])
            fidelities, tokens, milliseconds = table.T[:3]
            true, along, with_pen, segments = table[:, 3:].sum(axis=0)
            row(
                folder.name,
                name,
                len(panels),
                f"{np.mean(fidelities >= 0.9):.1%}",
                f"{fidelities.mean():.3f}",
                f"{np.median(tokens):.0f}",
                f"{true:.0f}",
                f"{along / true:.1%}",
                f"{with_pen / true:.1%}",
                f"{segments / true:.2f}",
                f"{milliseconds.mean():.1f}",
            )


if __name__ == "__main__":
    main()
