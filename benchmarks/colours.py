"""Generated problems about colour, grey and pale figures, on white, grey and dark grounds.

    python benchmarks/colours.py [--seed 1] [--queries 20] [--only reading]

The panels are drawn with Pillow, not with our renderer, at 96 to 300 pixels. A third have hard
edges, a third smooth ones, and a third are JPEG. Each problem has 8 + 8 examples.
"""

import argparse
import io
import math
import sys
from collections import Counter
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
from tables import header, row

from whichside.api import SolveRequest, SynthesizeRequest
from whichside.common.context import Context
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.operations.synthesis import synthesize
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse

FLOOR = 0.95
EXAMPLES = 8
SCENES = 60
GROUNDS = {"white": (255, 255, 255), "grey": (170, 170, 170), "dark": (24, 26, 34)}
HUES = {
    "red": (225, 30, 35), "orange": (255, 150, 20), "yellow": (250, 235, 40),
    "green": (40, 160, 60), "blue": (40, 80, 230), "purple": (140, 60, 180),
}  # fmt: skip
PALE = {"yellow": (255, 250, 150), "pink": (255, 200, 215), "grey": (215, 215, 215)}
SIDES = {"triangle": 3, "square": 4, "circle": 90}


class Figure(NamedTuple):
    shape: str
    name: str
    ink: tuple[int, int, int]
    radius: float
    """As a share of the panel."""
    is_solid: bool = True


class Style(NamedTuple):
    ground: tuple[int, int, int]
    side: int
    finish: str


def style_of(rng: Random, ground: str) -> Style:
    finish = rng.choice(["hard", "smooth", "jpeg"])
    return Style(GROUNDS[ground], rng.choice([96, 128, 200, 300]), finish)


def figure(rng: Random, name: str | None = None, shape: str | None = None, **changes) -> Figure:
    name, shape = name or rng.choice(list(HUES)), shape or rng.choice(list(SIDES))
    radius = rng.uniform(0.07, 0.13) * (1.25 if shape == "triangle" else 1)
    return Figure(shape, name, HUES.get(name), radius)._replace(**changes)


def placed(rng: Random, figures: list[Figure], touching: bool) -> list[np.ndarray]:
    """Well apart, or else many of them touching or overlapping a little."""
    outlines: list[np.ndarray] = []
    for each in figures:
        for attempt in range(400):
            centre = [rng.uniform(each.radius + 0.04, 0.96 - each.radius) for _ in range(2)]
            turns = math.tau * (rng.random() + np.arange(SIDES[each.shape]) / SIDES[each.shape])
            spokes = np.column_stack((np.cos(turns), np.sin(turns)))
            outline, halo = (centre + spokes * (each.radius + gap) for gap in (0, 0.08))
            near = [other for other in outlines if overlap(halo, other)]
            if not near and not (touching and outlines and attempt < 30):
                break
            if touching and near and all(0 < overlap(outline, its) < 0.15 for its in near):
                break
        else:
            return placed(rng, figures, touching)
        outlines.append(outline)
    return outlines


def overlap(*outlines: np.ndarray) -> float:
    """As a share of the smaller."""
    one, other = (np.float32(1000 * outline) for outline in outlines)
    return cv2.intersectConvexConvex(one, other)[0] / min(map(cv2.contourArea, (one, other)))


def panel(rng: Random, figures: list[Figure], style: Style, touching: bool = False) -> bytes:
    side = style.side * (1 if style.finish == "hard" else 4)
    image = PIL.Image.new("RGB", (side, side), style.ground)
    pen = PIL.ImageDraw.Draw(image)
    for each, outline in zip(figures, placed(rng, figures, touching), strict=True):
        corners = [(x * side, y * side) for x, y in outline.tolist()]
        if each.is_solid:
            pen.polygon(corners, each.ink)
        else:
            pen.line([*corners, *corners[:2]], each.ink, round(0.021 * side), "curve")
    image, file = image.resize((style.side,) * 2, PIL.Image.Resampling.LANCZOS), io.BytesIO()
    image.save(file, "JPEG" if style.finish == "jpeg" else "PNG", quality=85)
    return file.getvalue()


def others(rng: Random, *unwanted: str, most: int = 3) -> list[Figure]:
    names = [name for name in HUES if name not in unwanted]
    return [figure(rng, rng.choice(names)) for _ in range(rng.randint(1, most))]


def strongest(style: Style) -> tuple[int, int, int]:
    return (0, 0, 0) if sum(style.ground) > 300 else (255, 255, 255)


def red_or_blue(rng, left, style):
    return [figure(rng, "red" if left else "blue", is_solid=rng.random() < 0.5)]


def something_yellow(rng, left, style):
    return [figure(rng, "yellow" if left else "green"), *others(rng, "yellow")]


def red_triangle(rng, left, style):
    pair = ("red", "blue") if left else ("blue", "red")
    return [
        *map(figure, [rng] * 2, pair, ("triangle", "circle")),
        *others(rng, "red", "blue", most=2),
    ]


def one_colour(rng, left, style):
    first, second = rng.sample(list(HUES), 2)
    names = [first] * rng.randint(1, 3) + [first if left else second]
    return [figure(rng, name) for name in names]


def grey_or_not(rng, left, style):
    ink = (rng.randint(100, 125),) * 3 if left else strongest(style)
    return [figure(rng, "grey", ink=ink, is_solid=rng.random() < 0.5)]


def lighter_circle(rng, left, style):
    dark = rng.randint(65, 80)
    levels = (dark, dark + rng.randint(45, 60))[:: -1 if left else 1]
    shapes = zip(("circle", "square"), levels, strict=True)
    return [figure(rng, "grey", shape, ink=(level,) * 3) for shape, level in shapes]


def three_with_pale(rng, left, style):
    inks = [*PALE.values(), strongest(style)]
    return [figure(rng, "any", ink=rng.choice(inks)) for _ in range(3 if left else 2)]


def four_that_touch(rng, left, style):
    return [figure(rng, name) for name in rng.sample(list(HUES), 4 if left else 3)]


def outline_or_solid(rng, left, style):
    return [figure(rng, is_solid=not left, radius=rng.uniform(0.12, 0.3))]


CONCEPTS = [
    red_or_blue, something_yellow, red_triangle, one_colour, grey_or_not, lighter_circle,
    three_with_pale, four_that_touch, outline_or_solid,
]  # fmt: skip


def sorted_rightly(rng: Random, concept, ground: str, queries: int) -> float:
    style = style_of(rng, ground)

    def panels(sides: list[bool]) -> list[bytes]:
        touching = concept in (four_that_touch, something_yellow)
        return [panel(rng, concept(rng, left, style), style, touching) for left in sides]

    truths = [index % 2 == 0 for index in range(queries)]
    request = SolveRequest(
        left=panels([True] * EXAMPLES), right=panels([False] * EXAMPLES), queries=panels(truths)
    )
    said = [each.side == "left" for each in solve(request, Context()).predictions]
    return float(np.mean(np.equal(said, truths)))


def described(source: str, library, words: list[str]) -> Counter[str]:
    """Each figure that a program draws, by those of the words that are true of it."""
    seen = Evaluator(facts_of([source], function_messages(library), Context()))
    figures = seen.every("figures", "x")
    truths = np.transpose([seen.holds(parse(f"{word}(x)"), figures) for word in words])
    return Counter(" ".join(np.array(words)[row]) for row in truths)


def is_read_rightly(file: bytes, figures: list[Figure]) -> tuple[bool, float]:
    """Whether the facts give each figure its colour, filling and shape; and the fidelity."""
    reply = synthesize(SynthesizeRequest(panels=[file]), Context())
    (program,) = reply.programs
    found = described(program.source, reply.library, [*HUES, "solid", *SIDES])
    wanted = Counter(f"{each.name}{' solid' * each.is_solid} {each.shape}" for each in figures)
    return found == wanted, program.fidelity


def scene(rng: Random, kind: str) -> list[Figure]:
    if kind == "outlines":
        count = rng.randint(1, 3)
        return [figure(rng, is_solid=False, radius=rng.uniform(0.12, 0.18)) for _ in range(count)]
    return [figure(rng) for _ in range(rng.randint(2, 6))]


def measure_reading(rng: Random) -> None:
    header(f"Scenes read rightly, of {SCENES} (least fidelity)", *GROUNDS)
    for kind in ("solids", "touching solids", "outlines"):
        cells = []
        for ground in GROUNDS:
            scenes = [scene(rng, kind) for _ in range(SCENES)]
            files = [panel(rng, s, style_of(rng, ground), "touching" in kind) for s in scenes]
            verdicts, fidelities = zip(*map(is_read_rightly, files, scenes), strict=True)
            cells.append(f"{np.mean(verdicts):.0%} ({min(fidelities):.2f})")
        row(kind, *cells)


def measure_problems(rng: Random, queries: int) -> float:
    header(f"New panels sorted rightly, of {queries}", *GROUNDS)
    scores = []
    for concept in CONCEPTS:
        scores.append([sorted_rightly(rng, concept, ground, queries) for ground in GROUNDS])
        row(concept.__name__.replace("_", " "), *(f"{score:.0%}" for score in scores[-1]))
    row("all", *(f"{score:.1%}" for score in np.mean(scores, axis=0)))
    return float(np.mean(scores, axis=0).min())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--queries", type=int, default=20)
    parser.add_argument("--only", choices=["reading", "problems"])
    options = parser.parse_args()
    if options.only != "problems":
        measure_reading(Random(options.seed))
        print()
    if (
        options.only != "reading"
        and measure_problems(Random(options.seed), options.queries) < FLOOR
    ):
        sys.exit(f"Below the floor of {FLOOR:.0%} on some ground")


if __name__ == "__main__":
    main()
