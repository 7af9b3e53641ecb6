"""What each part of the solver buys, cross-validated by problem with the weights refitted.

    python benchmarks/ablation.py DATA/classic DATA/later DATA/newer DATA/logo/abstract \
        DATA/logo/freeform --cache FOLDER --reuse

A part of the search is left out by dropping the candidates that came from it.
"""

import candidates
import tables
from fit_ranking import Vote, starting_values

from whichside.rules.terms import head_of, subterms

READINGS = {"shapes", "silhouettes", "nodes", "spaces", "subclusters", "superclusters"}
MUTANTS = ("fragile", "own_bands", "own_presence", "both_rare")
WEIGHTS = {
    "Everything": (),
    "No dreams of the problem's panels": MUTANTS,
    "No general dreams": ("bands", "presence"),
    "No dreams at all": (*MUTANTS, "bands", "presence"),
    "No learned prices": ("prior_names", "prior_contexts"),
    "No near misses": ("near_misses", "far_misses"),
    "No signs of a symptom": ("free_threshold", "bare_superlative"),
}
SOURCES = {
    "No readings": lambda each: not READINGS.isdisjoint(map(head_of, subterms(each.rule))),
    "No clause engine": lambda each: each.is_clause,
}


def main():
    folds = candidates.gather(candidates.parser_of(__doc__).parse_args())
    vote = Vote(folds)
    tables.header("Right, loss, ideas first", *dict.fromkeys(vote.sets))
    for title, dropped in WEIGHTS.items():
        tables.row(title, *vote.cells(vote.cross_validated(starting_values(dropped))[0]))
    vote = Vote(folds, side_effects=0)
    tables.row("No side effects", *vote.cells(vote.cross_validated(starting_values())[0]))
    for title, is_dropped in SOURCES.items():
        kept = [[each for each in fold.candidates if not is_dropped(each)] for fold in folds]
        vote = Vote([fold._replace(candidates=k) for fold, k in zip(folds, kept, strict=True)])
        tables.row(title, *vote.cells(vote.cross_validated(starting_values())[0]))


if __name__ == "__main__":
    main()
