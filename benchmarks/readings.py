"""Solves seeded problems that each need one reading of a panel, and sorts new panels.

python benchmarks/readings.py [PROBLEM_OR_READING...] [--seed 1] [--queries 20]

The panels are drawn with OpenCV, with wobble and stray strokes, and labelled by their generator.
"""

import argparse
import zlib

import numpy as np
from reading_pen import Pen
from reading_problems import PROBLEMS

from whichside.api import SolveRequest
from whichside.common.context import Context
from whichside.images.decoding import decode, encode_png
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.solving.perceiving import perceive
from whichside.rules.syntax import parse

EXAMPLES = 8


def panel(pen, problem, left):
    while not (marks := problem.draw(pen, left)):
        pass
    return pen.picture(marks + (pen.clutter(marks) if problem.cluttered else []), problem.wobble)


def panels(name, seed, queries):
    """The left examples, the right ones, and queries that are left and right by turns."""
    pen = Pen([seed, zlib.crc32(name.encode())])
    sides = ([True] * EXAMPLES, [False] * EXAMPLES, [index % 2 == 0 for index in range(queries)])
    return [[panel(pen, PROBLEMS[name], left) for left in each] for each in sides]


def verdicts(idea, files):
    """Whether the term that is meant holds of each panel."""
    pictures = [decode(file, "query") for file in files]
    return perceive({"queries": pictures}, [], Context(), [], [idea]).evaluator.value(parse(idea))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--queries", type=int, default=30)
    options = parser.parse_args()
    print("| Reading | Problem | By the idea | By the solver | Its rule |\n|---|---|---:|---:|---|")
    for name, problem in PROBLEMS.items():
        if options.only and not {name, problem.reading} & set(options.only):
            continue
        drawn = panels(name, options.seed, options.queries)
        left, right, queries = (list(map(encode_png, each)) for each in drawn)
        reply = solve(SolveRequest(left=left, right=right, queries=queries), Context())
        right_side = [p.side == ("left", "right")[i % 2] for i, p in enumerate(reply.predictions)]
        seen = np.mean(verdicts(problem.idea, queries) == (np.arange(len(queries)) % 2 == 0))
        rule = f"`{reply.rule.term}`" if reply.rule else "none"
        print(
            f"| {problem.reading} | {name} | {seen:.0%} | {np.mean(right_side):.0%} | {rule} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
