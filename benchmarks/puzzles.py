"""Dreams a puzzle from each of 20 rules, and solves it back.

    python benchmarks/puzzles.py ../shared/data/classic [--seed N]

The rules are evenly spaced among the different rules of the folder's solved problems. Each puzzle
is dreamed from the rule alone. The rule found again is equivalent if it agrees with the first on at
least 19 of the 20 panels of another puzzle, dreamed from another seed.
"""

import argparse
from pathlib import Path

from whichside.bench.problems import find_problems
from whichside.client import Client

RULES = 20


def images(dreams):
    return [dream.image for dream in dreams]


def is_solved_back(client, rule, seed):
    puzzle = client.dream_for(rule, seed=seed)
    if len(puzzle.left) + len(puzzle.right) < 12:
        return False, "too few drawings were found"
    again = client.solve(left=images(puzzle.left), right=images(puzzle.right), include=()).rule
    fresh = client.dream_for(rule, seed=seed + 1000, count=10)
    sides = [p.side for p in client.apply(again, images(fresh.left + fresh.right)).predictions]
    wanted = ["left"] * len(fresh.left) + ["right"] * len(fresh.right)
    agreeing = sum(side == want for side, want in zip(sides, wanted, strict=True))
    return agreeing >= 0.95 * len(wanted), again.left_text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    client = Client()
    replies = (client.solve(p.path, include=()) for p in find_problems(args.folder, (), None))
    rules = list({r.rule.text: r.rule for r in replies if r.status == "solved"}.values())
    print("| Rule, for the left | Solved back as | Equivalent |\n|---|---|---|")
    equivalents = 0
    for rule in (rules[index * len(rules) // RULES] for index in range(RULES)):
        equivalent, text = is_solved_back(client, rule, args.seed)
        equivalents += equivalent
        print(f"| {rule.left_text} | {text} | {'yes' if equivalent else 'no'} |", flush=True)
    print(f"\n{equivalents} of {RULES}")


if __name__ == "__main__":
    main()
