"""Fits the weights of odd one out to generated tasks of seed 0, and rewrites oddness.json.

    python benchmarks/fit_oddness.py [--cache FILE] [--dry-run]

It first reports the accuracy on a third of the families of task, from a fit to the other families.
"""

import argparse
import json
import pickle
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import scipy.optimize
import scipy.sparse
from oddity import puzzle

from whichside.api import Knowledge
from whichside.common.context import Context
from whichside.images.groups import read_group_panels
from whichside.pipeline.asking.study import Study
from whichside.scoring import oddness

TASKS = {"outlines": 560, "shapes": 200, "geometry": 296}
NAME_PENALTY, SIGN_PENALTY = 1.0, 0.5
FEWEST_TASKS = 20
"""That a name must occur in, to get a weight."""


def observed(name, index):
    """One task in seven has another number of panels than its set."""
    task = puzzle(name, 0, index, (3, 4, 5, 8)[index // 7 % 4] if index % 7 == 6 else None)
    fields, _ = read_group_panels({"panels": task.panels})
    study = Study.of(fields, Knowledge(), Context(), models=True)
    return name, task._replace(panels=None), study.quantities("normal"), study.figures


class Table:
    """A row for each vote of each task. A slot is one panel of one task."""

    def __init__(self, tasks):
        self.tasks, signs, slots, names = tasks, [], [], []
        self.starts = np.cumsum([0, *(found.values.shape[1] for _, _, found, _ in tasks)])
        for start, (_, _, found, figures) in zip(self.starts, tasks, strict=False):
            votes = oddness.votes_of(found, figures)
            signs.append(np.column_stack(list(votes.signs.values())))
            slots.append(start + votes.panels)
            own = [set(oddness.names_in(term)) for term in found.terms]
            names.append([own[row] for row in votes.rows])
        uses = Counter(name for task in names for name in set().union(*task))
        self.sign_names = list(votes.signs)
        self.names = sorted(name for name, count in uses.items() if count >= FEWEST_TASKS)
        places = {name: place for place, name in enumerate(self.names)}
        rows = [[places[n] for n in each if n in places] for task in names for each in task]
        ends, columns = np.cumsum([0, *map(len, rows)]), [place for row in rows for place in row]
        self.uses = scipy.sparse.csr_array((np.ones(len(columns), np.float32), columns, ends))
        self.signs, self.slots = np.vstack(signs).astype(np.float32), np.concatenate(slots)
        self.owners = np.repeat(np.arange(len(tasks)), np.diff(self.starts))
        self.odd = self.starts[:-1] + [task.odd for _, task, _, _ in tasks]

    def chances(self, weights):
        signs, names = np.split(weights[:-1].astype(np.float32), [len(self.sign_names)])
        votes = np.exp2(np.minimum(self.signs @ signs + self.uses @ names, 60))
        totals = np.bincount(self.slots, votes, len(self.owners)) + 2 ** weights[-1]
        return totals / np.bincount(self.owners, totals)[self.owners], totals, votes

    def fit(self, used):
        start = np.zeros(len(self.sign_names) + len(self.names) + 1)
        for name, weight in (("agreement", 2), ("same_number", 4), ("cost", -3)):
            start[self.sign_names.index(name)] = weight
        start[-1] = -4
        penalties = np.full(len(start), SIGN_PENALTY)
        penalties[len(self.sign_names) : -1] = NAME_PENALTY
        scales = np.where(penalties == NAME_PENALTY, 3.0, 1.0)

        def loss(moved):
            weights = start + moved * scales
            chances, totals, votes = self.chances(weights)
            errors = chances.copy()
            errors[self.odd] -= 1
            errors *= used[self.owners]
            by_total = errors * np.log(2) / totals
            by_vote = (by_total[self.slots] * votes).astype(np.float32)
            rest = [by_total.sum() * 2 ** weights[-1]]
            slope = np.concatenate((by_vote @ self.signs, by_vote @ self.uses, rest))
            value = -np.log(chances[self.odd]) @ used + penalties @ (weights - start) ** 2 / 2
            return value, (slope + penalties * (weights - start)) * scales

        found = scipy.optimize.minimize(
            loss, 0 * start, method="L-BFGS-B", jac=True, options={"maxiter": 120}
        )
        return start + found.x * scales

    def report(self, weights, used):
        chances, right = self.chances(weights)[0], defaultdict(lambda: defaultdict(list))
        for index in np.flatnonzero(used):
            name, task, _, _ = self.tasks[index]
            chosen = chances[self.starts[index] : self.starts[index + 1]].argmax()
            right[name][task.family].append(chosen == task.odd)
        for name, families in right.items():
            shares = (f"{f} {np.mean(r):.0%}" for f, r in families.items() if np.mean(r) < 0.9)
            print(
                f"{name} {np.mean(np.concatenate(list(families.values()))):.1%}:", ", ".join(shares)
            )

    def save(self, weights):
        rounded, count = weights.round(2).tolist(), len(self.sign_names)
        names = zip(self.names, rounded[count:], strict=False)
        fitted = oddness.Weights(
            dict(zip(self.sign_names, rounded, strict=False)),
            {name: bits for name, bits in names if abs(bits) >= 0.1},
            rounded[-1],
        )
        oddness.WEIGHTS.write_text(json.dumps(fitted._asdict(), indent=1) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--dry-run", action="store_true")
    options = parser.parse_args()
    if options.cache and options.cache.exists():
        tasks = pickle.loads(options.cache.read_bytes())
    else:
        tasks = [observed(name, index) for name, count in TASKS.items() for index in range(count)]
        if options.cache:
            options.cache.write_bytes(pickle.dumps(tasks))
    table, families = Table(tasks), sorted({task.family for _, task, _, _ in tasks})
    is_held_out = np.array([task.family in families[::3] for _, task, _, _ in tasks])
    table.report(table.fit(~is_held_out), is_held_out)
    if not options.dry_run:
        table.save(table.fit(np.ones(len(tasks))))


if __name__ == "__main__":
    main()
