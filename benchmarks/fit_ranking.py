"""Learns the prior from the corpus, fits the ranking's weights, and cross-validates both.

    python benchmarks/fit_ranking.py DATA/classic DATA/later DATA/newer DATA/logo/abstract \
        DATA/logo/freeform --cache FOLDER --write

The vote should sort held-out panels rightly, in these problems and in dreamed ones, and should go
to a rule that states the idea. Each weight is drawn towards its starting value, and keeps its sign.
"""

import json

import candidates
import development
import numpy as np
import tables
from candidates import GROUPS, group_of

from whichside.scoring import mind, voting, weights

ROUNDS = 150
PANEL_WEIGHT, IDEA_WEIGHT = 0.7, 0.15
"""For a fold. Those of one problem are far from independent, so each counts for less than one."""
FOLD_WEIGHTS = {
    "abstract": 5,
    "freeform": 2,
    "basic": 2,
    "dreamed": 1.5,
    "styled": 1.5,
    "everyday": 3,
}
DREAMED_SETS = ("dreamed", "styled")
START = {
    "tempering": 0.8, "rule": -8, "exceptions": -1.15, "narrow_exceptions": 1, "undefined": -1.1,
    "measure_margin": 2.8, "tally_margin": 2.2, "truth_margin": 2.2,
    "measure": 0.5, "tally": 3, "truth": 2.5,
    "both_extremes": 0.5, "coupling": 0.3, "alternation": 0.5, "number_truth": -1.5,
    "role": 1.5, "property_of_role": 3.4, "sole": 1.0, "contrary": 5.0,
    "bystanders": -0.7, "unnamed": -0.5, "needless": -0.5,
    "near_misses": 0.7, "far_misses": -3, "bands": 0.25, "presence": 1.0,
    "fragile": 1.5, "own_bands": 0.1, "own_presence": 0.2, "both_rare": 0.2,
    "free_threshold": -2, "bare_superlative": -5,
    "prior_names": 0.1, "prior_contexts": 0.4,
}  # fmt: skip
"""Chosen by trial, on the development problems."""
TEMPERING = list(START).index("tempering")


class Vote:
    """As a function of the weights, each multiplied by the tempering."""

    def __init__(self, folds, side_effects=1):
        rows = [row for fold in folds for row in fold.candidates]
        self.count, self.sets = len(folds), np.array([fold.set for fold in folds])
        self.groups = np.array([group_of(fold.number) for fold in folds])
        self.is_whole = np.array([fold.sort == "whole" for fold in folds])
        self.folds = np.repeat(np.arange(len(folds)), [len(fold.candidates) for fold in folds])
        self.amounts = np.array([[row.amounts.get(name, 0) for name in START] for row in rows])
        self.amounts[:, TEMPERING] -= voting.NO_RULE_BITS
        # Like the split, these are bits already. They choose a wording, which no query can show.
        self.amounts[:, TEMPERING] += [side_effects * row.amounts["side_effects"] for row in rows]
        # A dreamed problem's idea is in the corpus, so it would flatter the prior.
        is_prior = [name.startswith("prior_") for name in START]
        self.amounts[np.ix_(np.isin(self.sets, DREAMED_SETS)[self.folds], is_prior)] = 0
        self.is_idea = np.array([row.states_idea for row in rows])
        self.fold_weights = np.array(
            [FOLD_WEIGHTS.get(fold.set, 1) * (fold.sort != "shuffled") for fold in folds]
        )
        # One ballot for each candidate and query.
        self.sizes = np.array([fold.queries for fold in folds])
        self.query_folds = np.repeat(np.arange(len(folds)), self.sizes)
        self.ballots = np.concatenate([row.leanings for row in rows])
        self.voters = np.repeat(np.arange(len(rows)), self.sizes[self.folds])
        firsts = np.cumsum(self.sizes) - self.sizes
        self.queries = np.concatenate([firsts[f] + np.arange(self.sizes[f]) for f in self.folds])

    def total(self, values):
        return np.bincount(self.folds, values, self.count)

    def shares(self, bits):
        odds = 2 ** np.minimum(bits, 200)
        return odds / (1 + self.total(odds))[self.folds]

    def chances(self, shares):
        """That the vote gives to each query's own side."""
        leanings = np.bincount(self.queries, shares[self.voters] * self.ballots, self.sizes.sum())
        return 0.5 + (1 - 2 * voting.MISREAD) * leanings

    def gradient(self, values, used):
        """Of the loss."""
        shares = self.shares(self.amounts @ values)
        chances = self.chances(shares)[self.queries]
        pulls = (0.5 + (1 - 2 * voting.MISREAD) * self.ballots) / chances - 1
        gain = np.bincount(self.voters, pulls, len(shares)) / np.maximum(self.sizes, 1)[self.folds]
        # Among the rules alone, and with a floor, so that a hopeless problem pulls little.
        among = 1 / self.total(shares)[self.folds]
        of_idea = self.total(shares * self.is_idea)[self.folds] * among
        gain = PANEL_WEIGHT * gain + IDEA_WEIGHT * among * (self.is_idea - of_idea) / (
            of_idea + 0.02
        )
        return -np.log(2) * (shares * gain * (used * self.fold_weights)[self.folds]) @ self.amounts

    def fit(self, start, used):
        """By Adam, in units of how far each weight is expected to move."""
        leeway = np.maximum(0.4 * np.abs(start), np.minimum(1 / (self.amounts.std(0) + 1e-9), 1.5))
        moved, mean, square = (np.zeros(len(start)) for _ in range(3))
        for step in range(1, ROUNDS + 1):
            gradient = self.gradient(start + leeway * moved, used) * leeway + moved
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            moved -= 0.15 * (1 - step / ROUNDS) * change
            moved = np.where((start + leeway * moved) * start > 0, moved, -start / leeway)
        return start + leeway * moved

    def cross_validated(self, start):
        """Each candidate's vote and its unexpectedness, by weights fitted without its problem."""
        bits, unexpectedness = np.zeros((2, len(self.folds)))
        for group in range(GROUPS):
            left_out = self.groups[self.folds] == group
            fitted = self.fit(start, self.groups != group)
            bits[left_out] = self.amounts[left_out] @ fitted
            unexpectedness[left_out] = bits[left_out] / fitted[TEMPERING] + voting.NO_RULE_BITS
        return bits, unexpectedness

    def cells(self, bits):
        """For each set: queries sorted rightly, their mean loss in bits, and ideas first."""
        chances, best = self.chances(self.shares(bits)), np.full(self.count, -np.inf)
        np.maximum.at(best, self.folds, bits)
        is_first = self.is_whole & (self.total((bits == best[self.folds]) * self.is_idea) > 0)
        for name in dict.fromkeys(self.sets):
            own = chances[self.sets[self.query_folds] == name]
            right = np.mean((own > 0.5) + (own == 0.5) / 2)
            yield f"{right:.1%}, {-np.log2(own).mean():.3f}, {is_first[self.sets == name].sum()}"


def starting_values(without=()):
    values = [n * START["tempering"] ** (name != "tempering") for name, n in START.items()]
    return np.array(values) * ~np.isin(list(START), without)


def main():
    parser = candidates.parser_of(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the prior and the weights")
    args = parser.parse_args()
    vote, start = Vote(candidates.gather(args)), starting_values()
    fitted = vote.fit(start, np.ones(vote.count))
    tables.header("Right, loss, ideas first", *dict.fromkeys(vote.sets))
    tables.row("Starting values", *vote.cells(vote.amounts @ start))
    tables.row("Fitted", *vote.cells(vote.amounts @ fitted))
    tables.row("Fitted without the problem", *vote.cells(vote.cross_validated(start)[0]))
    values = dict(zip(START, ((fitted / fitted[TEMPERING]).round(2) + 0.0).tolist(), strict=True))
    values |= {"split": 1.0, "side_effects": 1.0, "tempering": round(float(fitted[TEMPERING]), 2)}
    print(values)
    if args.write:
        weights.PATH.write_text(json.dumps(values, indent=1) + "\n")
        mind.SHIPPED.write_text(development.learned_prior().model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main()
