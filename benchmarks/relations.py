"""Writes Bongard problems about relations between random irregular outlines.

    python benchmarks/relations.py FOLDER [--seed N] [--each N]

They are drawn with OpenCV's one-pixel lines, not with our renderer. Score the folder with
`whichside bench FOLDER`.
"""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np

PIXELS = 128
CONCEPTS = {}
rng = np.random.default_rng()


def concept(text):
    """`draw(left)` gives outlines as complex points. It is retried until they fit the panel."""
    return lambda draw: CONCEPTS.setdefault(draw.__name__, (text, draw))


def turn():
    return np.exp(2j * np.pi * rng.random())


def place():
    return complex(*rng.uniform(10, PIXELS - 10, 2))


def blob(low=8, high=14):
    circle = np.exp(2j * np.pi * np.arange(160) / 160)
    orders = np.arange(2, 14)
    waves = rng.normal(size=(2, len(orders))).T @ (1, 1j) * 0.3 / orders**0.9
    outline = circle * np.exp((circle[:, None] ** orders @ waves).real)
    outline -= outline.mean()
    return outline * rng.uniform(low, high) / np.abs(outline).max() * 1.3


def gap(first, second):
    return np.abs(first[:, None] - second).min()


def holds(outer, inner):
    contour = np.column_stack((outer.real, outer.imag)).astype(np.float32)
    return cv2.pointPolygonTest(contour, (inner[0].real, inner[0].imag), False) > 0


def scattered(*outlines):
    return [outline + place() for outline in outlines]


def beside(fixed, outline):
    """Slides the outline in until it touches."""
    way = turn()
    for reach in np.arange(60, 0, -0.5):
        if gap(fixed, moved := outline + fixed.mean() + reach * way) < 1.2:
            return moved
    return outline


def within(outer, outline, least=3, most=99):
    for _ in range(60):
        moved = outline + outer.mean() + complex(*rng.normal(0, 10, 2))
        if holds(outer, moved) and least < gap(outer, moved) < most:
            return moved
    return outline


def in_line(outlines):
    middle, way = place(), turn()
    steps = (-rng.uniform(25, 45), 0, rng.uniform(25, 45))
    return [outline + middle + step * way for outline, step in zip(outlines, steps, strict=True)]


def on_square(outlines):
    middle, arm = place(), turn() * rng.uniform(22, 40)
    return [outline + middle + arm * 1j**k for k, outline in enumerate(outlines)]


@concept("Two identical shapes vs. two different ones.")
def identical(left):
    a = blob(12, 20)
    return scattered(a, a if left else blob(12, 20))


@concept("The same shape at two sizes vs. different shapes.")
def scaled(left):
    a = blob(16, 22)
    return scattered(a, (a if left else blob(16, 22)) * rng.uniform(0.5, 0.8))


@concept("The same shape, turned and scaled vs. different shapes.")
def turned(left):
    a = blob(16, 22)
    return scattered(a, (a if left else blob(16, 22)) * rng.uniform(0.6, 1) * turn())


@concept("Mirror images vs. different shapes.")
def mirrored(left):
    a, way, middle = blob(12, 18) + rng.uniform(22, 35), turn(), place()
    b = a if left else blob(12, 18) + a.mean()
    return [a * way + middle, -b.conj() * way + middle]


@concept("A small shape inside a large one vs. outside it.")
def inside(left):
    large = blob(28, 40) + place()
    return [large, within(large, blob(4, 7)) if left else blob(4, 7) + place()]


@concept("The inner shape is near the middle vs. near the boundary.")
def central(left):
    large = blob(32, 42) + place()
    return [large, within(large, blob(4, 6), *((10, 99) if left else (2, 4)))]


@concept("The inner shape is like the outer vs. unlike it, or outside it.")
def nested_alike(left):
    large, miss = blob(32, 42), rng.random() < 0.5
    small = (large if left or miss else blob(32, 42)) * 0.3
    large = large + place()
    return [large, small + place() if miss and not left else within(large, small)]


@concept("Both small shapes are on one side of the boundary vs. one on each.")
def same_side(left):
    large, first = blob(32, 42) + place(), rng.random() < 0.5
    sides = (first, first == left)
    return [large, *(within(large, blob(3, 5)) if i else blob(3, 5) + place() for i in sides)]


@concept("The shapes touch vs. they do not.")
def touching(left):
    large = blob(15, 25) + place()
    return [large, beside(large, blob(6, 10)) if left else blob(6, 10) + place()]


@concept("Three shapes touch and one is alone vs. two touching pairs.")
def three_touching(left):
    a, b = scattered(blob(), blob())
    return [a, b, beside(a, blob()), beside(a if left else b, blob())]


@concept("Two pairs of identical shapes vs. four different shapes.")
def two_pairs(left):
    a, b = blob(), blob()
    return scattered(a, b, *((a, b) if left else (blob(), blob())))


@concept("Three pairs vs. two triples.")
def pairs_or_triples(left):
    a, b, c = blob(7, 11), blob(7, 11), blob(7, 11)
    return scattered(a, a, b, b, *((c, c) if left else (a, b)))


@concept("Twins are equally far apart in both pairs vs. not.")
def equal_spans(left):
    a, b = scattered(blob(7, 11), blob(7, 11))
    span = rng.uniform(25, 60)
    return [a, a + span * turn(), b, b + (span if left else rng.uniform(25, 90)) * turn()]


@concept("Three shapes in a line vs. not.")
def aligned(left):
    outlines = [blob(6, 10) for _ in range(3)]
    return in_line(outlines) if left else scattered(*outlines)


@concept("The large shape is between the others vs. at an end.")
def between(left):
    outlines = [blob(5, 7), blob(5, 7)]
    outlines.insert(int(left), blob(12, 16))
    return in_line(outlines)


@concept("Three identical shapes in a line vs. different ones.")
def aligned_alike(left):
    a = blob()
    return in_line([a, a, a] if left else [a, blob(), blob()])


@concept("Four shapes form a square vs. not.")
def square(left):
    outlines = [blob(6, 10)] * 4
    return on_square(outlines) if left else scattered(*outlines)


@concept("The small shapes are equally far from the large one vs. not.")
def equidistant(left):
    middle, reach = place(), rng.uniform(30, 50)
    reaches = (reach, reach if left else rng.uniform(25, 90))
    return [blob(13, 17) + middle, *(blob(5, 7) + middle + r * turn() for r in reaches)]


@concept("Three identical shapes are equally far from the odd one vs. not.")
def around_odd(left):
    a, middle, reach = blob(7, 10), place(), rng.uniform(28, 45)
    others = [a + middle + reach * turn() for _ in range(3)] if left else scattered(a, a, a)
    return [blob(7, 10) + middle, *others]


@concept("The places are symmetric about the vertical vs. random.")
def symmetric_places(left):
    a, places = blob(6, 9), np.array([place() for _ in range(6)])
    if left:
        places[3:] = PIXELS - places[:3].conj()
    return [a + each for each in places]


@concept("The right half mirrors the left vs. only its places do.")
def symmetric_shapes(left):
    a, places = blob(7, 11), [complex(rng.uniform(12, 52), place().imag) for _ in range(3)]
    b = -a.conj() if left else a
    return [outline for p in places for outline in (a + p, b + PIXELS - p.conjugate())]


@concept("Each small shape lies the same way from its large one vs. not.")
def same_offset(left):
    large, small, offset = blob(11, 14), blob(4, 6), rng.uniform(24, 30) * turn()
    p, q = place(), place()
    return [large + p, small + p + offset, large + q, small + q + offset * (1 if left else turn())]


def acceptable(outlines, may_touch, may_nest):
    every = np.concatenate(outlines)
    if min(every.real.min(), every.imag.min()) < 3 or max(every.real.max(), every.imag.max()) > 124:
        return False
    for index, first in enumerate(outlines):
        for second in outlines[:index]:
            apart = gap(first, second)
            nested = holds(first, second) or holds(second, first)
            if (
                (nested and not may_nest)
                or apart < 0.7
                or (apart < 4 and not (may_nest or may_touch))
            ):
                return False
            if (may_nest and apart < 2) or (may_touch and 1.2 < apart < 4):
                return False
    return True


def panel(name, left):
    may_touch = name == "three_touching" or (name == "touching" and left)
    may_nest = name in ("central", "nested_alike", "same_side") or (name == "inside" and left)
    while not acceptable(outlines := CONCEPTS[name][1](left), may_touch, may_nest):
        pass
    image = np.full((PIXELS, PIXELS), 255, np.uint8)
    for outline in outlines:
        points = np.rint(np.column_stack((outline.real, outline.imag))).astype(np.int32)
        cv2.polylines(image, [points], True, 0)
    return image


def main():
    global rng
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=2, help="problems for each concept")
    parser.add_argument("--panels", type=int, default=6, help="for each side")
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    for name, (text, _) in CONCEPTS.items():
        for copy in range(args.each):
            folder = args.folder / f"{name}-{copy}"
            for side in ("left", "right"):
                (folder / side).mkdir(parents=True, exist_ok=True)
                for index in range(args.panels):
                    cv2.imwrite(str(folder / side / f"{index}.png"), panel(name, side == "left"))
            (folder / "answer.json").write_text(json.dumps({"concept": text}))


if __name__ == "__main__":
    main()
