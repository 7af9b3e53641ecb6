"""How often synthesis writes two overlapping figures apart.

python benchmarks/overlaps.py [FOLDER_OF_LOGO_PROBLEMS...] [--first 60] [--seed 1]

Each figure is read alone, which gives its centre line. The two pictures are then laid over one
another and read again. In a Bongard-LOGO problem with two figures a panel, that is done to the last
two examples and the query of each side.
"""

import argparse
import cmath
import math
from pathlib import Path
from random import Random

import cv2
import numpy as np

from whichside.api import SolveRequest
from whichside.common.arrays import Gray
from whichside.common.context import Context
from whichside.images.decoding import decode, encode_png
from whichside.logo.drawing import Drawing, Segment, Stroke
from whichside.logo.geometry import joining, points, transform
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.solving.perceiving import draw

PAIRS = 200
TOLERANCE = 2.0
"""In hundredths of the panel's side."""

Pair = tuple[Gray, Gray]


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


def drawn_outline(rng: Random, side: int, width: float) -> Gray:
    stroke = Stroke(outline(rng).segments, width)
    gray = render(transform((stroke,), rotation=rng.uniform(0, 360)), side, side)
    return np.where(gray < 128, 0, 255).astype(np.uint8) if side < 200 else gray


def figures_of(gray: Gray) -> list[Gray]:
    near_ink = cv2.dilate((gray < 200).view(np.uint8), np.ones((9, 9), np.uint8))
    count, labels = cv2.connectedComponents(near_ink)
    return [np.where(labels == label, gray, np.uint8(255)) for label in range(1, count)]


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


def overlapping(rng: Random, figures: list[Gray]) -> Pair | None:
    """Two figures, moved so that their ink meets."""
    for _ in range(20 * (len(figures) == 2)):
        way = cmath.rect(rng.uniform(0.1, 0.35), rng.uniform(0, math.tau))
        one, other = moved(figures[0], way), moved(figures[1], -way)
        if one is not None and other is not None and (np.maximum(one, other) < 128).any():
            return one, other
    return None


def programmed(panels: list[Gray], *, invent: bool = False) -> list[Drawing]:
    """What each panel's program draws."""
    drawn = draw({"panels": panels}, [], Context(), invent=invent)
    return [run(program.source, drawn.library).drawing for program in drawn.programs]


def along(strokes: Drawing) -> np.ndarray:
    return np.concatenate([points(stroke, 0.5) @ (1, 1j) for stroke in strokes] or [[np.inf]])


def lies_on(strokes: Drawing, others: Drawing) -> bool:
    return bool(np.abs(along(strokes)[:, None] - along(others)).min(1).max() <= TOLERANCE)


def is_apart(reading: Drawing, pair: Pair) -> bool:
    """Each figure is drawn whole by strokes that lie on it, and no more than it takes alone."""
    figures = programmed(list(pair))
    own = [tuple(s for s in reading if lies_on((s,), figure)) for figure in figures]
    is_few = len({*own[0], *own[1]}) == len(reading) <= sum(map(len, figures))
    return is_few and all(map(lies_on, figures, own))


def measure_outlines(rng: Random, side: int, width: float) -> float:
    verdicts = []
    while len(verdicts) < PAIRS:
        if pair := overlapping(rng, [drawn_outline(rng, side, width) for _ in range(2)]):
            verdicts.append(is_apart(programmed([np.minimum(*pair)])[0], pair))
    return np.mean(verdicts)


def overlapped_problem(rng: Random, folder: Path) -> tuple[list[Gray], dict[int, Pair]]:
    """Its twelve examples and two queries, and the figures of those that now overlap."""
    names = [f"{side}/{index}.png" for side in ("left", "right") for index in range(6)]
    names += ["left/6.png", "right/6.png"]
    panels = [decode((folder / name).read_bytes(), name) for name in names]
    pairs = {}
    for index in (4, 5, 10, 11, 12, 13):
        if pair := overlapping(rng, figures_of(panels[index])):
            pairs[index], panels[index] = pair, np.minimum(*pair)
    return panels, pairs


def measure_problems(rng: Random, folders: list[Path]) -> list[str]:
    alone, lefts, rights, hits = [], [], [], []
    for folder in folders:
        panels, pairs = overlapped_problem(rng, folder)
        if not pairs:
            continue
        together = programmed(panels[:12], invent=True)
        for index in pairs.keys() - {12, 13}:
            alone.append(is_apart(programmed([panels[index]])[0], pairs[index]))
            (lefts if index < 6 else rights).append(is_apart(together[index], pairs[index]))
        files = list(map(encode_png, panels))
        request = SolveRequest(left=files[:6], right=files[6:12], queries=files[12:])
        left, right = solve(request, Context()).predictions
        hits += [left.side == "left", right.side == "right"]
    return [f"{np.mean(each):.1%} of {len(each)}" for each in (alone, lefts, rights, hits)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first of 60 problems")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = Random(options.seed)
    print(
        f"| Two plain outlines, in a panel of | Line width | Apart, of {PAIRS} |\n|---|---:|---:|"
    )
    for side, width in ((100, 1.8), (200, 1.2), (512, 0.6)):
        print(f"| {side} px | {width} | {measure_outlines(rng, side, width):.1%} |", flush=True)
    print("\n| Problems | Apart: alone | among the examples, left | right | Queries right |")
    print("|---|---:|---:|---:|---:|")
    for folder in options.folders:
        problems = sorted(left.parent for left in folder.glob("*/left"))[options.first :][:60]
        print(f"| {folder.name} | {' | '.join(measure_problems(rng, problems))} |", flush=True)


if __name__ == "__main__":
    main()
