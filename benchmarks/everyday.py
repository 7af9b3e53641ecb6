"""Solves the ideas of oddity.py as two-sided problems: panels that keep one, and that break it.

python benchmarks/everyday.py [--seed 1] [--tasks 37] [--sets geometry shapes] [--rows]
"""

import argparse
import tomllib
from pathlib import Path

import development
import numpy as np
import oddity_geometry
from oddity import SETS, drawn_for
from tables import header, row

from whichside.client import Client

EXAMPLES, QUERIES = 6, 10
"""On each side."""
IDEAS = tomllib.loads(Path(__file__).with_name("everyday_ideas.toml").read_text(encoding="utf-8"))
TUNING_SEEDS = (0, 2, 3)


def problem(name, seed, index):
    """Its idea, and the panels of each side."""
    rng = np.random.default_rng([list(SETS).index(name), seed, index, 2])
    breaking = [False, True] * (EXAMPLES + QUERIES)
    _, title, panels = drawn_for(name, rng, index, breaking)
    return title, panels[::2], panels[1::2]


def tuning_problems():
    """Of geometry, numbered so that cross-validation leaves out all of an idea's together."""
    problems = {}
    for index, name in enumerate(oddity_geometry.IDEAS):
        for place, seed in enumerate(TUNING_SEEDS * (name in IDEAS)):
            _, left, right = problem("geometry", seed, index)
            programs = development.programs_of(left[: EXAMPLES + 2], right[: EXAMPLES + 2])
            problems[3 * index + place] = development.problem_of(IDEAS[name], *programs)
    return problems


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=37)
    parser.add_argument("--sets", nargs="+", default=["geometry", "shapes"], choices=SETS)
    parser.add_argument("--rows", action="store_true", help="print each rule beside its idea")
    options, client, totals = parser.parse_args(), Client(), {}
    for name in options.sets:
        for index in range(options.tasks):
            title, left, right = problem(name, options.seed, index)
            queries = left[EXAMPLES:] + right[EXAMPLES:]
            reply = client.solve(left=left[:EXAMPLES], right=right[:EXAMPLES], queries=queries)
            sides = [each.side for each in reply.predictions]
            share = np.mean(np.array(sides) == np.repeat(["left", "right"], QUERIES))
            totals.setdefault(name, []).append((share, reply.status == "solved"))
            if options.rows:
                text = reply.rule.text if reply.rule else ""
                print(name, index, title, f"{share:.0%}", reply.status, text, sep="\t", flush=True)
    header("Set", "Problems", "New panels right", "Solved", "Of those, 90% right")
    for name, results in totals.items():
        shares, solved = np.array(results).T
        sound = np.count_nonzero(solved * (shares >= 0.9))
        row(name, len(shares), f"{shares.mean():.1%}", int(solved.sum()), sound)


if __name__ == "__main__":
    main()
