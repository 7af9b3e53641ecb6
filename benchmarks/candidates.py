"""Each fold's candidate rules and their evidence, kept so that a ranking is tried in seconds."""

import argparse
import pickle
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import development
import dreamed
import everyday
import numpy as np

from whichside.common.context import Context
from whichside.ilp.terms import search
from whichside.ilp.terms.proposals import proposals
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.ranking import by_unexpectedness
from whichside.rules.terms import Term, negation, subterms
from whichside.scoring import evidence, mind, voting
from whichside.scoring.gist import Gist

GROUPS = 5
PRIOR_PARTS = mind.Prior._fields[1:]
DREAMED = {}
"""Filled before the workers are forked, as facts are slow to send."""


class Candidate(NamedTuple):
    rule: Term
    amounts: dict
    leanings: np.ndarray
    """To each query's own side."""
    states_idea: bool
    is_clause: bool
    gist: Gist | None


class Fold(NamedTuple):
    set: str
    number: str
    sort: str
    """whole, held out or shuffled."""
    queries: int
    candidates: list


def group_of(number):
    return int(number) // 3 % GROUPS


@cache
def prior_without(group):
    return development.learned_prior(lambda _, number: group_of(number) == group)


def searched(fold):
    """Its candidates, and the clauses that the beam proposed."""
    clauses = set()

    def noted(*arguments):
        bank = proposals(*arguments)
        clauses.update(bank.spell(row, ()) for row in range(len(bank) if bank else 0))
        return bank

    with mock.patch.object(search, "proposals", noted):
        return fold.candidates(), clauses | set(map(negation, clauses))


def candidates_of(problem, fold, group, with_gists):
    rules, clauses = searched(fold)
    found = evidence.weigh(rules, fold.is_left, fold.examples, fold.dreams) if rules else []

    def description_bits(**strengths):
        prior = mind.Prior(prior_without(group), **dict.fromkeys(PRIOR_PARTS, 0) | strengths)
        ranked = by_unexpectedness(found, [prior], Context())
        return {
            r.evidence: r.description_complexity - sum(r.evidence.excuses.values()) for r in ranked
        }

    plain, learned = description_bits(), {p: description_bits(**{p: 1}) for p in PRIOR_PARTS}
    for each in found:
        amounts = each.amounts | {f"prior_{p}": plain[each] - learned[p][each] for p in PRIOR_PARTS}
        amounts["tempering"] = amounts.pop("split") - plain[each]
        leanings = np.zeros(0)
        if fold.queries:
            leanings = voting.leaning(each.rule, iter(voting.softness_of(each)), fold.queries) - 0.5
            leanings[len(leanings) // 2 :] *= -1
        is_clause = not clauses.isdisjoint(subterms(each.rule))
        gist = each.gist if with_gists else None
        yield Candidate(
            each.rule, amounts, leanings, problem.states_idea(each.rule), is_clause, gist
        )


def folds_of(task):
    name, number, source, cache_folder = task
    problem = development.read(source, cache_folder) if source else DREAMED[name][number]
    folds = [("whole", problem.whole()), *(("held out", each) for each in problem.held_out())]
    if folds[1:]:
        folds.append(("shuffled", problem.shuffled(np.random.default_rng(int(number)))))
    return [
        Fold(
            name,
            str(number),
            sort,
            len(fold.queries.facts) if fold.queries else 0,
            list(candidates_of(problem, fold, group_of(number), sort != "held out")),
        )
        for sort, fold in folds
    ]


def parser_of(description):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--reuse", action="store_true", help="keep the last run's candidates")
    parser.add_argument("--jobs", type=int, default=2)
    return parser


def gather(args):
    path = args.cache / "candidates.pickle"
    if not args.reuse:
        dream_bank(Context())
        DREAMED["dreamed"] = dreamed.dreamed_problems(args.cache)
        DREAMED["styled"] = dreamed.styled_problems(args.cache)
        DREAMED["everyday"] = everyday.tuning_problems()
        folders = [each for folder in args.folders for each in development.problem_folders(folder)]
        tasks = [(f.parent.name, f.name, f, args.cache) for f in folders]
        tasks += [(name, number, None, None) for name, each in DREAMED.items() for number in each]
        with Pool(args.jobs) as pool:
            found = pool.map(folds_of, tasks, 1)
        path.write_bytes(pickle.dumps([fold for folds in found for fold in folds]))
    return pickle.loads(path.read_bytes())
