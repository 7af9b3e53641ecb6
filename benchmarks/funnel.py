"""Where each development problem's idea is lost: not said, seen, found, first or passed.

    python benchmarks/funnel.py DATA/classic DATA/later DATA/newer --cache FOLDER

The cache holds each problem's programs. Empty it after a change to synthesis.
"""

import argparse
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import development
import numpy as np
import tables

from whichside.rules.checking import objection_to
from whichside.rules.syntax import text_of
from whichside.scoring import voting

STEPS = ("said", "seen", "found", "first", "passed")
MOST_WRONG = 1


def wrong(idea, fold):
    """How many panels it missorts, either way round, and at the best threshold if it has one."""
    verdicts = [fold.examples.holds(idea)]
    if idea[0] in ("<", ">") and isinstance(idea[2], float) and idea[2]:
        values = fold.examples.number(idea[1])
        verdicts += [values >= each if idea[0] == ">" else values <= each for each in values]
    errors = np.count_nonzero(np.array(verdicts) != fold.is_left, axis=1)
    return min(errors.min(), len(fold.is_left) - errors.max())


def sorted_rightly(fold):
    left, right = voting.vote(fold.ranked(fold.candidates()), fold.queries)
    return (left.side == "left") + (right.side == "right")


def follow(folder, cache):
    """How many steps it gets through, whether it is passed by any rule, and the first rule."""
    problem = development.read(folder, cache)
    for idea in problem.ideas:
        if objection := objection_to(idea, problem.facts):
            raise SystemExit(f"{folder}: {objection}")
    whole = problem.whole()
    candidates = whole.candidates()
    ranked = whole.ranked(candidates)
    is_passed = sum(map(sorted_rightly, problem.held_out())) >= len(whole.is_left) - MOST_WRONG
    steps = [
        bool(problem.ideas),
        any(wrong(idea, whole) <= MOST_WRONG for idea in problem.ideas),
        any(map(problem.states_idea, candidates)),
        bool(ranked) and problem.states_idea(ranked[0].rule),
        is_passed,
    ]
    return [*steps, False].index(False), is_passed, text_of(ranked[0].rule) if ranked else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rows", action="store_true", help="list the problems that are lost")
    args = parser.parse_args()
    tables.header("Set", "Problems", *map(str.title, STEPS), "Passed by any rule")
    lost = []
    with Pool(args.jobs) as pool:
        for folder in args.folders:
            problems = development.problem_folders(folder)
            results = pool.map(partial(follow, cache=args.cache), problems, 1)
            through = [sum(r[0] > step for r in results) for step in range(len(STEPS))]
            tables.row(folder.name, len(problems), *through, sum(r[1] for r in results))
            lost += [
                f"{folder.name} {problem.name}\tnot {STEPS[steps]}\t{first}"
                for problem, (steps, _, first) in zip(problems, results, strict=True)
                if steps < len(STEPS)
            ]
    print("\n".join(lost) * args.rows)


if __name__ == "__main__":
    main()
