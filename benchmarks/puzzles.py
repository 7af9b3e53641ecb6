"""Dreams a puzzle from each of 20 rules, and solves it back.

    python benchmarks/puzzles.py ../shared/data/classic [--seed N] [--jobs N]

The rules are evenly spaced among the different rules of the folder's solved problems. Each puzzle
is dreamed from the rule alone. The rule found again is equivalent if it agrees with the first on at
least 19 of the 20 panels of another puzzle, dreamed from another seed.
"""

import argparse
from multiprocessing import get_context
from pathlib import Path

from whichside.bench.discovery import find_problems
from whichside.client import Client
from whichside.rules.binders import BINDERS
from whichside.rules.operators import FORMS, OPERATORS
from whichside.rules.syntax import parse
from whichside.rules.terms import head_of, subterms

RULES = 20


def images(dreams):
    return [dream.image for dream in dreams]


def names_in(rule):
    """Its kinds, primitives and library terms."""
    return set(map(head_of, subterms(parse(rule.term)))) - {*BINDERS, *OPERATORS, *FORMS, ""}


def solved_back(rule, seed):
    client = Client()
    puzzle = client.dream_for(rule, seed=seed)
    if len(puzzle.left) + len(puzzle.right) < 12:
        return False, False, "too few drawings were found"
    again = client.solve(left=images(puzzle.left), right=images(puzzle.right), include=()).rule
    fresh = client.dream_for(rule, seed=seed + 1000, count=10)
    sides = [p.side for p in client.apply(again, images(fresh.left + fresh.right)).predictions]
    wanted = ["left"] * len(fresh.left) + ["right"] * len(fresh.right)
    agreeing = sum(side == want for side, want in zip(sides, wanted, strict=True))
    same_words = names_in(again) == names_in(rule)
    return agreeing >= 0.95 * len(wanted), same_words, again.left_text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    client = Client()
    replies = (client.solve(p.path, include=()) for p in find_problems(args.folder, (), None))
    rules = list({r.rule.text: r.rule for r in replies if r.status == "solved"}.values())
    print("| Rule, for the left | Solved back as | Equivalent | Same names |\n|---|---|---|---|")
    chosen = [(rules[index * len(rules) // RULES], args.seed) for index in range(RULES)]
    with get_context("spawn").Pool(args.jobs) as pool:
        outcomes = pool.starmap(solved_back, chosen, 1)
    for (rule, _), (*verdicts, text) in zip(chosen, outcomes, strict=True):
        answers = " | ".join("yes" if verdict else "no" for verdict in verdicts)
        print(f"| {rule.left_text} | {text} | {answers} |")
    equivalent, same = (sum(outcome[column] for outcome in outcomes) for column in (0, 1))
    print(f"\n{equivalent} of {RULES} are equivalent, and {same} have the same names.")


if __name__ == "__main__":
    main()
