"""Fidelity and program size: python benchmarks/synthesis.py FOLDER_OF_PROBLEMS...

Each problem's panels go to /v1/synthesize as one request, three times: with the bare primitives,
with the shipped library, and with figures invented as well, which is the default.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from tables import header, row

from whichside.api import LibraryFile, SynthesizeRequest
from whichside.common.context import Context
from whichside.images.folders import picture_paths
from whichside.pipeline.operations.synthesis import synthesize

BARE = LibraryFile(format_version=1, functions=[])
COLUMNS = (
    "Panels",
    "Count",
    "Fidelity ≥ 0.9",
    "Mean fidelity",
    "Median tokens: primitives",
    "library",
    "and figures",
    "Library's cut: median",
    "total",
    "CPU ms a panel",
)


def measure(problem: Path) -> np.ndarray:
    panels = [path.read_bytes() for path in picture_paths([problem / "left", problem / "right"])]

    def programs(**options):
        return synthesize(SynthesizeRequest(panels=panels, **options), Context()).programs

    bare, learned = programs(library=BARE, invent=False), programs(invent=False)
    start = time.process_time()
    full = programs()
    milliseconds = 1000 * (time.process_time() - start) / len(panels)
    rows = zip(bare, learned, full, strict=True)
    return np.array([(c.fidelity, a.tokens, b.tokens, c.tokens, milliseconds) for a, b, c in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--limit", type=int, help="the most problems from each folder")
    arguments = parser.parse_args()
    header(*COLUMNS)
    for folder in arguments.folders:
        problems = sorted(left.parent for left in folder.glob("*/left"))[: arguments.limit]
        fidelity, bare, learned, full, milliseconds = np.vstack(list(map(measure, problems))).T
        row(
            folder.name,
            len(fidelity),
            f"{np.mean(fidelity >= 0.9):.1%}",
            f"{fidelity.mean():.3f}",
            *(f"{np.median(tokens):g}" for tokens in (bare, learned, full)),
            f"{1 - np.median(learned) / np.median(bare):.0%}",
            f"{1 - learned.sum() / bare.sum():.0%}",
            f"{milliseconds.mean():.1f}",
        )


if __name__ == "__main__":
    main()
