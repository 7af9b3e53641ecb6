"""Do the statuses and probabilities mean what they say? Cross-validated by problem.

    python benchmarks/calibration.py DATA/classic DATA/later DATA/newer DATA/logo/abstract \
        DATA/logo/freeform --cache FOLDER --reuse
"""

from collections import defaultdict
from itertools import pairwise

import candidates
import numpy as np
import tables
from fit_ranking import DREAMED_SETS, Vote, starting_values

from whichside.scoring import status
from whichside.scoring.rivals import other_idea

BANDS = (0.5, 0.6, 0.75, 0.9, 1.0)
PASSED = 11 / 12


def standings(folds, vote, unexpectedness):
    """For each solve of all the examples: the best rule, its bits, and its best rival's."""
    for place, fold in enumerate(folds):
        if fold.sort != "held out" and fold.candidates:
            bits = unexpectedness[vote.folds == place]
            order = np.argsort(-bits)
            rival = other_idea(fold.candidates[i].gist for i in order)
            second = bits[order[rival]] if rival else -np.inf
            yield fold, fold.candidates[order[0]], bits[order[0]], second


def main():
    folds = candidates.gather(candidates.parser_of(__doc__).parse_args())
    vote = Vote(folds)
    bits, unexpectedness = vote.cross_validated(starting_values())
    chances, hits, rows = vote.chances(vote.shares(bits)), defaultdict(list), defaultdict(list)
    for place, chance in zip(vote.query_folds, chances, strict=True):
        hits[folds[place].set, folds[place].number].append(chance > 0.5)
    for fold, best, first, second in standings(folds, vote, unexpectedness):
        right = np.mean(hits[fold.set, fold.number])
        name = fold.set if fold.sort == "whole" else "shuffled"
        rows[name, status.status_at(first, second)].append((right >= PASSED, best.states_idea))
    tables.header("Set", "Status", "Problems", "Passed", "In the corpus's words")
    for (name, verdict), each in sorted(rows.items()):
        tables.row(name, verdict, len(each), *(np.sum(each, axis=0) * (name != "shuffled")))
    print()
    tables.header("Stated probability", "Real panels", "Mean stated", "Right")
    chances = chances[~np.isin(vote.sets[vote.query_folds], DREAMED_SETS)]
    stated = np.maximum(chances, 1 - chances)
    for low, high in pairwise(BANDS):
        within = (low < stated) & (stated <= high)
        means = stated[within].mean(), np.mean(chances[within] > 0.5)
        tables.row(f"{low}–{high}", within.sum(), *(f"{mean:.1%}" for mean in means))


if __name__ == "__main__":
    main()
