"""Fits the ranking's weights and the operators' prices, and cross-validates them by problem.

    python benchmarks/fit_ranking.py DATA/classic DATA/later DATA/newer DATA/logo/abstract \
        --cache FOLDER --write

The vote should sort held-out panels rightly, and should go to a rule that states the idea in the
corpus. Each weight is drawn towards its present value, and none may be negative.
"""

import argparse
import json
import pickle
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import development
import numpy as np
import tables

from whichside.common.context import Context
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.rules import cost
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import text_of
from whichside.scoring import evidence, voting, weights, world

KEPT = 60
GROUPS = 5
ROUNDS = 200
PANEL_WEIGHT, IDEA_WEIGHT = 0.35, 0.25
"""The folds of one problem are far from independent, so each counts for less than one."""
SHARPNESS = voting.TEMPERING * np.log(2)


def candidates_of(folder, cache):
    """For each fold, each candidate's amounts, its other bits, and how it sorts the queries."""
    problem, dreams = development.read(folder, cache), Evaluator(dream_bank(Context()))
    folds = []
    for fold in (problem.whole(), *problem.held_out()):
        found = [evidence.evidence_for(r, fold.is_left, fold.examples) for r in fold.candidates()]
        rows = []
        for each in evidence.with_dreams(found, dreams, KEPT):
            costs = {**each.excuses, **{f"op {n}": k for n, k in each.cost.operators.items()}}
            softness = iter(voting.softness_of(each))
            left, right = (
                voting.leaning(each.rule, softness, fold.queries) if fold.queries else (0.5, 0.5)
            )
            rows.append(
                {
                    "amounts": each.accidents | {name: -amount for name, amount in costs.items()},
                    "bits": world.split_bits(fold.is_left) - sum(each.cost.names.values()),
                    "rightness": (left - 0.5, 0.5 - right),
                    "is_idea": problem.states_idea(each.rule),
                    "names": list(each.cost.names),
                    "text": text_of(each.rule),
                }
            )
        folds.append({"rows": rows, "has_queries": bool(fold.queries)})
    return folds


class Model:
    """The vote, as a function of the weights."""

    def __init__(self, folds, names):
        rows = [row for fold in folds for row in fold["rows"]]
        self.folds = np.repeat(np.arange(len(folds)), [len(fold["rows"]) for fold in folds])
        self.count = len(folds)
        self.amounts = np.array([[row["amounts"].get(n, 0) for n in names] for row in rows], float)
        self.bits, self.rightness, self.is_idea = (
            np.array([row[key] for row in rows]) for key in ("bits", "rightness", "is_idea")
        )

    def total(self, values):
        return np.bincount(self.folds, values, self.count)

    def shares(self, values):
        odds = np.exp(SHARPNESS * (self.bits + self.amounts @ values - voting.NO_RULE_BITS))
        return odds / (1 + self.total(odds))[self.folds]

    def leanings(self, shares):
        return np.column_stack([self.total(shares * each) for each in self.rightness.T])

    def gradient(self, values, used):
        shares = self.shares(values)
        leanings, trust = self.leanings(shares), 1 - 2 * voting.MISREAD
        pull = (trust / (0.5 + trust * leanings))[self.folds]
        gain = PANEL_WEIGHT * ((self.rightness - leanings[self.folds]) * pull).sum(axis=1)
        # Among the rules alone, and with a floor, so that a hopeless problem pulls little.
        among = 1 / self.total(shares)[self.folds]
        of_idea = self.total(shares * self.is_idea)[self.folds] * among
        gain += IDEA_WEIGHT * among * (self.is_idea - of_idea) / (of_idea + 0.02)
        return -SHARPNESS * (shares * gain * used[self.folds]) @ self.amounts

    def fit(self, start, used):
        """By Adam, in units of how far each weight is expected to move."""
        leeway = np.clip(0.4 * start, 0.3, 1.0)
        moved, mean, square = (np.zeros(len(start)) for _ in range(3))
        for step in range(1, ROUNDS + 1):
            gradient = self.gradient(start + leeway * moved, used) * leeway + moved
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            moved = np.maximum(moved - 0.1 * (1 - step / ROUNDS) * change, -start / leeway)
        return start + leeway * moved

    def outcomes(self, values):
        """For each fold: the share of its queries sorted rightly, and whether the idea is first."""
        shares = self.shares(values)
        leanings, best = self.leanings(shares), np.zeros(self.count)
        np.maximum.at(best, self.folds, shares)
        right = ((leanings[:, 0] > 0).astype(float) + (leanings[:, 1] >= 0)) / 2
        return np.column_stack((right, self.total((shares == best[self.folds]) * self.is_idea) > 0))


def gather(args):
    path = args.cache / "candidates.pickle"
    if not args.reuse:
        dream_bank(Context())
        folders = [each for folder in args.folders for each in development.problem_folders(folder)]
        with Pool(args.jobs) as pool:
            found = pool.map(partial(candidates_of, cache=args.cache), folders, 1)
        path.write_bytes(pickle.dumps(dict(zip(folders, found, strict=True))))
    return pickle.loads(path.read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--reuse", action="store_true", help="keep the last run's candidates")
    parser.add_argument("--write", action="store_true", help="replace the shipped values")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    found = gather(args)
    shipped = weights.weights() | {f"op {n}": bits for n, bits in cost.operator_prices().items()}
    folds = [fold for each in found.values() for fold in each]
    model, start = Model(folds, list(shipped)), np.array(list(shipped.values()))
    problems = np.repeat(np.arange(len(found)), [len(each) for each in found.values()])
    fitted, validated = model.fit(start, problems >= 0), np.zeros((len(folds), 2))
    for group in range(GROUPS):
        left_out = problems % GROUPS == group
        validated[left_out] = model.outcomes(model.fit(start, ~left_out))[left_out]

    sets = np.array([folder.parent.name for folder in found])[problems]
    has_queries = np.array([fold["has_queries"] for fold in folds])
    is_whole = np.diff(problems, prepend=-1) > 0
    tables.header("Held-out panels right, and ideas first", *dict.fromkeys(sets))
    rows = {"Shipped": model.outcomes(start), "Refitted": model.outcomes(fitted)}
    for name, outcomes in (rows | {"Refitted without the problem": validated}).items():
        right, first = outcomes.T
        each = (sets == one for one in dict.fromkeys(sets))
        tables.row(
            name,
            *(
                f"{right[s & has_queries].mean():.1%}, {first[s & is_whole].sum():.0f}"
                for s in each
            ),
        )
    values = dict(zip(shipped, fitted.round(2).tolist(), strict=True))
    print(values)
    if args.write:
        prices = {name: values[f"op {name}"] for name in cost.operator_prices()}
        cost.PRICES.write_text(json.dumps(prices, indent=1) + "\n")
        refitted = {name: values[name] for name in weights.weights()}
        weights.PATH.write_text(json.dumps(refitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
