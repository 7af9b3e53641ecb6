"""What each part of the solver buys: accuracy on held-out panels, with that part left out.

    python benchmarks/ablation.py FOLDER [FOLDER ...]

Panels are held out as the accuracy measure does it: each pair in turn with six a side, and
otherwise all after the sixth.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path

import numpy as np

from whichside.bench.discovery import find_problems
from whichside.common.context import Context
from whichside.images.folders import read_problem
from whichside.images.panels import read_sides
from whichside.pipeline.solving import perceiving, ranking
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, only_panels, to_message
from whichside.scoring import voting

EXAMPLES = 6


def folds(left, right):
    if len(left) > EXAMPLES:
        yield left[:EXAMPLES], right[:EXAMPLES], left[EXAMPLES:], right[EXAMPLES:]
        return
    for k in range(len(left)):
        yield left[:k] + left[k + 1 :], right[:k] + right[k + 1 :], [left[k]], [right[k]]


def without_invented(facts):
    def plain(table):
        kept = [row for row, predicate in enumerate(table.predicates) if not predicate.function]
        predicates = [table.predicates[row] for row in kept]
        return replace(table, predicates=predicates, values=table.values[kept])

    return Facts({kind: plain(table) for kind, table in facts.tables.items()}, facts.relations)


def rankings(examples, is_left, context):
    def rank(candidates, dreams):
        return ranking.rank(candidates, is_left, examples.evaluator, dreams, context)

    dreams = Evaluator(dream_bank(context))
    candidates = ranking.learn(examples.message, is_left, context)
    plain = to_message(without_invented(examples.facts))
    whole = rank(candidates, dreams)
    shortest = sorted(
        whole, key=lambda each: (len(each.evidence.exceptions), each.description_complexity)
    )
    return {
        "Everything": whole,
        "No invented functions": rank(ranking.learn(plain, is_left, context), dreams),
        "No dreamed base rates": rank(candidates, Evaluator(only_panels(dreams.facts, ()))),
        "The most unexpected rule alone": whole[:1],
        "The shortest fitting rule alone": shortest[:1],
    }


def score(path):
    """For each variant and held-out panel: whether it was right, and how sure it was."""
    files, context, chances = read_problem(path), Context(), defaultdict(list)
    for left, right, *held_out in folds(*read_sides(files.left, files.right, files.sheet)):
        sides = {"left": left, "right": right}
        drawn = perceiving.draw(sides, [], context, invent=True)
        examples = perceiving.describe(sides, drawn, context)
        queries = perceiving.perceive(
            dict(zip(sides, held_out, strict=True)), [], context, drawn.library
        )
        truths = [True] * len(held_out[0]) + [False] * len(held_out[1])
        for name, ranked in rankings(
            examples, np.arange(len(left + right)) < len(left), context
        ).items():
            for truth, said in zip(truths, voting.vote(ranked, queries.evaluator), strict=True):
                sureness = max(said.probability_left, 1 - said.probability_left)
                chances[name].append(((said.side == "left") == truth, sureness))
    return chances


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    dream_bank(Context())
    rows, verdicts = defaultdict(list), []
    with Pool(args.jobs) as pool:
        for folder in args.folders:
            scores = pool.map(score, [p.path for p in find_problems(folder, (), None)], 1)
            for name in scores[0]:
                rows[name].append(100 * np.mean([hit for s in scores for hit, _ in s[name]]))
            verdicts += [verdict for each in scores for verdict in each["Everything"]]
    print("| |", " | ".join(folder.name for folder in args.folders), "|")
    print("|---|" + "---:|" * len(args.folders))
    for name, row in rows.items():
        print(f"| {name} |", " | ".join(f"{accuracy:.1f}" for accuracy in row), "|")
    print("\n| Stated probability | Panels | Mean stated | Right |\n|---|---:|---:|---:|")
    hits, sureness = np.array(verdicts).T
    for low, high in ((0.5, 0.6), (0.6, 0.75), (0.75, 0.9), (0.9, 1.0)):
        within = (low <= sureness) & (sureness < high)
        stated, right = sureness[within].mean(), hits[within].mean()
        print(f"| {low}–{high} | {within.sum()} | {stated:.2f} | {right:.2f} |")


if __name__ == "__main__":
    main()
