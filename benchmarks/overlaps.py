"""How often synthesis writes two overlapping figures apart.

python benchmarks/overlaps.py [FOLDER_OF_LOGO_PROBLEMS...] [--first 60] [--seed 1]

Each figure is drawn alone and read alone, which gives its centre line. The two pictures are then
laid over one another and read again.
"""

import argparse
import cmath
import json
import math
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np

from whichside.images.decoding import decode
from whichside.logo.drawing import Drawing, Segment, Stroke
from whichside.logo.geometry import joining, points, transform
from whichside.logo.interpreter import run
from whichside.logo.render import Gray, render
from whichside.synthesis.invention import Panel
from whichside.synthesis.library import shipped_library
from whichside.synthesis.pens.reading import readings
from whichside.synthesis.writing.programs import source_of

PAIRS = 200
TOLERANCE = 2.0
"""In hundredths of the panel's side."""


def outline(rng: Random) -> Stroke:
    """A circle, an oval, a sector, or a regular, irregular or notched polygon."""
    radius, kind = rng.uniform(14, 28), rng.randrange(7)
    if kind == 0:
        return Stroke((Segment(0, -radius, 0, math.tau * radius, 360),))
    if kind == 1:
        sweep = rng.uniform(70, 180)
        tip, top = (-radius / 2, 0.0), cmath.rect(1.3 * radius, math.radians(sweep / 2))
        ends = [(top.real - radius / 2, sign * top.imag) for sign in (-1, 1)]
        return Stroke((joining(tip, ends[0]), joining(*ends, sweep), joining(ends[1], tip)))
    sides = (60, 4, rng.randint(3, 6), rng.randint(3, 5), rng.randint(6, 8))[kind - 2]
    squash = rng.uniform(0.5, 0.8) if kind < 4 else 1.0
    corners = []
    for index in range(sides):
        turn = math.tau * (index + 0.5 + (kind > 4) * rng.uniform(-0.2, 0.2)) / sides
        reach = radius * (0.5 if kind == 6 and index % 4 == 0 else 1)
        corners.append((reach * math.cos(turn), squash * reach * math.sin(turn)))
    return Stroke(tuple(map(joining, corners, corners[1:] + corners[:1])))


def outlines(rng: Random, side: int, width: float) -> Iterator[Gray]:
    while True:
        stroke = Stroke(outline(rng).segments, width)
        gray = render(transform((stroke,), rotation=rng.uniform(0, 360)), side, side)
        yield np.where(gray < 128, 0, 255).astype(np.uint8) if side < 200 else gray


def lone_figures(rng: Random, folder: Path, first: int) -> Iterator[Gray]:
    """Bongard-LOGO panels that hold one figure. Half the problems are used."""
    paths = [
        answer.parent / side / f"{index}.png"
        for answer in sorted(folder.glob("*/answer.json"))[first : first + 60]
        for side, panels in json.loads(answer.read_text())["strokes"].items()
        for index, figures in enumerate(panels)
        if len(figures) == 1
    ]
    while True:
        path = rng.choice(paths)
        yield decode(path.read_bytes(), str(path))


def moved(gray: Gray, way: complex) -> Gray | None:
    """With the figure's middle `way` times its size from the panel's, if it still fits."""
    left, top, width, height = cv2.boundingRect((gray < 250).view(np.uint8))
    corner = (len(gray) * (1 + 1j) - complex(width, height)) / 2 + way * max(width, height)
    x, y = round(corner.real), round(corner.imag)
    if min(x, y, len(gray) - x - width, len(gray) - y - height) < 0.04 * len(gray):
        return None
    result = np.full_like(gray, 255)
    result[y : y + height, x : x + width] = gray[top : top + height, left : left + width]
    return result


def overlapping(rng: Random, figures: Iterator[Gray]) -> Iterator[tuple[Gray, Gray]]:
    while True:
        way = cmath.rect(rng.uniform(0.1, 0.35), rng.uniform(0, math.tau))
        one, other = moved(next(figures), way), moved(next(figures), -way)
        if one is not None and other is not None and (np.maximum(one, other) < 128).any():
            yield one, other


def programmed(gray: Gray) -> Drawing:
    """What the panel's program draws."""
    library = shipped_library()
    return run(source_of(Panel(readings(gray)[0]).write(library)), library.functions).drawing


def along(strokes: Drawing) -> np.ndarray:
    return np.concatenate([points(stroke, 0.5) @ (1, 1j) for stroke in strokes] or [[np.inf]])


def lies_on(strokes: Drawing, others: Drawing) -> bool:
    return bool(np.abs(along(strokes)[:, None] - along(others)).min(1).max() <= TOLERANCE)


def are_apart(reading: Drawing, figures: list[Drawing]) -> bool:
    """Each stroke lies on one figure, and each figure is drawn whole by the strokes on it."""
    own = [tuple(s for s in reading if lies_on((s,), figure)) for figure in figures]
    return len({*own[0], *own[1]}) == len(reading) and all(map(lies_on, figures, own))


def measure(one: Gray, other: Gray) -> tuple[bool, bool]:
    figures, reading = [programmed(one), programmed(other)], programmed(np.minimum(one, other))
    is_apart = are_apart(reading, figures)
    return is_apart, is_apart and len(reading) <= sum(map(len, figures))


def sources(rng: Random, folders: list[Path], first: int) -> dict[str, Iterator[Gray]]:
    sizes = ((100, 1.8), (200, 1.2), (512, 0.6))
    drawn = {f"Outlines, {side} px": outlines(rng, side, width) for side, width in sizes}
    return drawn | {folder.name: lone_figures(rng, folder, first) for folder in folders}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--first", type=int, default=0, help="how many problems to pass over")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = Random(options.seed)
    print("| Figures | Pairs | Written apart | and in no more strokes than alone |")
    print("|---|---:|---:|---:|")
    for name, figures in sources(rng, options.folders, options.first).items():
        pairs = overlapping(rng, figures)
        apart, whole = np.mean([measure(*next(pairs)) for _ in range(PAIRS)], axis=0)
        print(f"| {name} | {PAIRS} | {apart:.1%} | {whole:.1%} |", flush=True)


if __name__ == "__main__":
    main()
