"""Twenty dreamed characters of one alphabet, told apart from one example each.

    python benchmarks/handwriting.py [--seed 1] [--runs 10] [--sloppiness 1 1.5]

A character is a few strokes, each made of parts that its alphabet shares, and each placed freely
or on an earlier one. Every copy is by another hand, at 105 px. The baseline is the modified
Hausdorff distance between the centred inks. The matching was tuned on seed 0.
"""

import argparse
import io

import cv2
import numpy as np
import PIL.Image
from tables import header, row

from whichside.client import Client

SIDE, CHARACTERS = 105, 20


def noise(rng, spread, *shape):
    return rng.normal(0, spread, (*shape, 2)) @ (1, 1j)


def part(rng, straightness):
    """Five control points, from 0 to a pen's usual step."""
    bend = 0 if rng.random() < straightness else rng.choice([-1, 1]) * rng.uniform(0.3, 1.6)
    turns = bend * np.array([0, 1, 1, 1] if rng.random() < 0.7 else [0, 1, 0, -1])
    heading = np.pi / 2 * rng.integers(4) + rng.choice([0, 0, 0.8]) + rng.normal(0, 0.12)
    return (
        np.append(0, np.exp(1j * (heading + turns.cumsum())).cumsum())
        * rng.uniform(0.1, 0.25)
        * (1 + abs(bend) / 2)
    )


def alphabet(rng):
    """A stroke is its parts, the earlier stroke that it starts on (or None), and where."""
    straightness, busyness = rng.uniform(0.1, 0.8), rng.uniform(0.5, 2)
    parts = [part(rng, straightness) for _ in range(14)]

    def stroke(number):
        own = [
            parts[i] for i in rng.choice(len(parts), 1 + rng.binomial(3, 0.6 / (1 + number)), False)
        ]
        if number and rng.random() < 0.7:
            return own, int(rng.integers(number)), rng.choice([0, 1, rng.random(), rng.random()])
        return own, None, noise(rng, 0.45)

    characters = []
    while len(characters) < CHARACTERS:
        # Some are another character with its last stroke changed, or with one more.
        kin = characters[rng.integers(len(characters))] if characters and rng.random() < 0.3 else []
        kept = kin[: max(len(kin) - rng.integers(2), 1)]
        count = len(kept) + 1 if kin else 1 + min(rng.poisson(busyness), 4)
        character = kept + [stroke(number) for number in range(len(kept), count)]
        if is_legible(traced(rng, character, 0)):
            characters.append(character)
    return characters


def is_legible(strokes):
    """It fills its box, as letters do, and seldom goes over itself."""
    ink = np.concatenate(strokes)
    steps = np.concatenate([np.abs(np.diff(stroke, prepend=stroke[0])) for stroke in strokes])
    narrow, wide = sorted((np.ptp(ink.real), np.ptp(ink.imag)))
    along = steps.cumsum()
    meets = (np.abs(ink[:, None] - ink) < 0.06 * wide) & (
        np.abs(along[:, None] - along) > 0.15 * wide
    )
    return narrow > 0.55 * wide and np.average(meets.any(axis=1), weights=steps) < 0.2


def traced(rng, character, sloppiness):
    strokes = []
    for parts, host, where in character:
        start = where if host is None else strokes[host][int(where * (len(strokes[host]) - 1))]
        if host is not None and 0 < where < 1:
            slid = np.clip(where + rng.normal(0, 0.07 * sloppiness), 0, 1)
            start = strokes[host][int(slid * (len(strokes[host]) - 1))]
        path = [start + noise(rng, (0.07 if host is None else 0.02) * sloppiness)]
        for controls in parts:
            own = controls * np.exp(complex(*rng.normal(0, (0.14 * sloppiness, 0.08 * sloppiness))))
            own = own + noise(rng, 0.012 * sloppiness, 5).cumsum()
            for _ in range(3):
                inner = np.column_stack((3 * own[:-1] + own[1:], own[:-1] + 3 * own[1:])) / 4
                own = np.concatenate(([own[0]], inner.ravel(), [own[-1]]))
            path += list(path[-1] + own - own[0])
        strokes.append(np.array(path))
    return strokes


def written(rng, character, sloppiness):
    strokes = traced(rng, character, sloppiness)
    slant, stretch, tilt = rng.normal(0, np.array([0.1, 0.13, 0.06]) * sloppiness)
    strokes = [
        (s.real * np.exp(stretch) + slant * s.imag + 1j * s.imag) * np.exp(1j * tilt)
        for s in strokes
    ]
    ink = np.concatenate(strokes)
    middle = complex(ink.real.min() + ink.real.max(), ink.imag.min() + ink.imag.max()) / 2
    scale = rng.uniform(50, 80) / max(np.ptp(ink.real), np.ptp(ink.imag))
    canvas, centre = np.full((SIDE, SIDE), 255, np.uint8), SIDE / 2 * (1 + 1j) + noise(rng, 3)
    for stroke in strokes:
        places = (stroke - middle) * scale + centre + noise(rng, 0.12, len(stroke)).cumsum()
        path = np.column_stack((places.real, places.imag)).round().astype(np.int32)
        cv2.polylines(canvas, [path], False, 0, 2)
    return canvas


def copies(seed, run, sloppiness):
    """Two of each character."""
    rng = np.random.default_rng([seed, run])
    characters = alphabet(rng)
    return [[written(rng, each, sloppiness) for each in characters] for _ in range(2)]


def png(canvas):
    file = io.BytesIO()
    PIL.Image.fromarray(canvas).convert("1").save(file, "PNG")
    return file.getvalue()


def hausdorff_choices(examples, queries):
    def ink(canvas):
        places = np.argwhere(canvas == 0) @ (1, 1j)
        return (places - places.mean()).astype(np.complex64)

    def distance(first, second):
        apart = np.abs(first[:, None] - second)
        return max(apart.min(axis=0).mean(), apart.min(axis=1).mean())

    known = list(map(ink, examples))
    return [np.argmin([distance(own, each) for each in known]) for own in map(ink, queries)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--sloppiness", type=float, nargs="+", default=[1, 1.5])
    options, client, truth = parser.parse_args(), Client(), np.arange(CHARACTERS)
    header("Sloppiness", "Queries", "Whichside", "Hausdorff")
    for sloppiness in options.sloppiness:
        ours, baseline = [], []
        for run in range(options.runs):
            examples, queries = copies(options.seed, run, sloppiness)
            groups = {str(n): png(each) for n, each in enumerate(examples)}
            reply = client.classify(groups, queries=list(map(png, queries)), include=())
            ours.append([int(each.group) for each in reply.predictions] == truth)
            baseline.append(hausdorff_choices(examples, queries) == truth)
        shares = (f"{np.mean(each):.1%}" for each in (ours, baseline))
        row(sloppiness, np.size(ours), *shares)


if __name__ == "__main__":
    main()
