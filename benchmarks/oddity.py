"""Odd one out, on generated tasks.

    python benchmarks/oddity.py [--seed 1] [--tasks 160] [--sets outlines ...] [--save FOLDER]

`geometry` and `shapes` have six black panels. `outlines` has four of thin, coloured, irregular
outlines at 128 px, and `six-outlines` six. The weights are fitted on seed 0. `--save` writes tasks
for `whichside bench`.
"""

import argparse
import contextlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import oddity_geometry
import oddity_relations
import oddity_sets
from oddity_drawing import picture
from tables import header, row

from whichside.client import Client

SETS = {"geometry": 6, "shapes": 6, "outlines": 4, "six-outlines": 6}
FAMILIES = [
    *((family, oddity_relations.Task) for family in oddity_relations.FAMILIES),
    *((family, oddity_sets.SetTask) for family in oddity_sets.FAMILIES),
    *((family, oddity_relations.Task) for family in ("two traits", "two traits", "two relations")),
]
"""Those with the most kinds of rule come up more often."""


class Puzzle(NamedTuple):
    family: str
    title: str
    panels: list[bytes]
    odd: int


def puzzle(name, seed, index, count=None):
    rng, count = np.random.default_rng([list(SETS).index(name), seed, index]), count or SETS[name]
    odd = int(rng.integers(count))
    return Puzzle(*drawn_for(name, rng, index, [n == odd for n in range(count)]), odd)


def drawn_for(name, rng, index, breaking):
    """The family and title of an idea, and panels that keep or break it."""
    if name == "geometry":
        family = title = list(oddity_geometry.IDEAS)[index % len(oddity_geometry.IDEAS)]
        own, stance = rng.random(), rng.random(2) < (0.85, 0.7)
        drawn = [oddity_geometry.panel(rng, title, own, odd, stance) for odd in breaking]
    else:
        (family, kind), drawn = FAMILIES[index % len(FAMILIES)], []
        while not drawn:
            task = kind(rng, family, is_plain=name == "shapes")
            with contextlib.suppress(oddity_relations.NoRoomError):
                drawn = list(map(task.panel, breaking)) if task.is_sound else []
        title = task.title
    if "outlines" in name:
        style = (128, 1, rng.random() < 0.5)
    else:
        style = (int(rng.integers(140, 300)), rng.uniform(1.3, 3), True)
    return family, title, [picture(lines, *style) for lines in drawn]


def save(task, folder):
    for number, panel in enumerate(task.panels):
        path = folder / ("odd" if number == task.odd else "others") / f"{number}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(panel)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=160)
    parser.add_argument("--sets", nargs="+", default=list(SETS), choices=SETS)
    parser.add_argument("--save", type=Path)
    options, client = parser.parse_args(), Client()
    header("Set", "Tasks", "Right", "Solved", "Right if solved", "Weakest")
    for name in options.sets:
        results, by_family = [], defaultdict(list)
        for index in range(options.tasks):
            task = puzzle(name, options.seed, index)
            if options.save:
                save(task, options.save / name / str(index))
            reply = client.odd_one_out(task.panels, include=())
            results.append((reply.odd == task.odd, reply.status == "solved"))
            by_family[task.family].append(results[-1][0])
        right, solved = np.array(results).T
        weakest = sorted((np.mean(each), family) for family, each in by_family.items())[:4]
        shares = (f"{each.mean():.1%}" for each in (right, solved, right[solved]))
        worst = ", ".join(f"{family} {share:.0%}" for share, family in weakest)
        row(name, len(right), *shares, worst)


if __name__ == "__main__":
    main()
