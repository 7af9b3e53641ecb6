"""Unlabelled atoms that are nearly positives. The more a theory proves, the more general it is."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Ints
from whichside.ilp.database import Database, keys_of
from whichside.ilp.examples import Examples, sample
from whichside.ilp.language import Language, Mode
from whichside.ilp.prolog.worker import quoted
from whichside.ilp.search.bottom import terms_near

DRAWN_PER_POSITIVE = 30
MOST_DRAWN = 600
MOST_SATURATED = 5
MOST_VARIED = 200


class Contrasts(NamedTuple):
    examples: Ints
    weight: float
    """How many such atoms there are for each that was drawn."""


def contrasts(
    language: Language, others: Sequence[Language], database: Database, examples: Examples
) -> Contrasts:
    """Positives with one term changed: an output, if the head has any."""
    head, own = language.head, examples.about(language.head, database)
    positives = database.arguments(head, own.positives)
    terms = _terms_by_type(language, others, database, examples)
    places = [place for place, role in enumerate(head.roles) if role == "-" or not language.outputs]
    dice, known = np.random.default_rng(0), database.arguments(head, own.both)
    most = min(MOST_DRAWN, DRAWN_PER_POSITIVE * max(len(positives), 4))
    drawn, space = [], 0.0
    for place in places:
        values = np.array(sorted(terms[head.types[place]]), np.int64)
        rows = positives.copy()
        rows[:, place] = 0
        rows = np.unique(rows, axis=0)
        count = len(rows) * len(values)
        chosen = dice.choice(count, min(count, math.ceil(most / len(places))), replace=False)
        rows = rows[chosen // len(values)]
        rows[:, place] = values[chosen % len(values)]
        rows = rows[~np.isin(keys_of(list(rows.T), len(rows)), keys_of(list(known.T), len(known)))]
        drawn.append(rows)
        space += count * len(rows) / len(chosen)
    rows = np.unique(np.concatenate(drawn), axis=0)
    return Contrasts(database.supposed(head, rows), space / max(1, sum(map(len, drawn))))


def _terms_by_type(
    language: Language, others: Sequence[Language], database: Database, examples: Examples
) -> dict[str, set[int]]:
    """From the examples of every head, the facts, and what the rules make of a few positives."""
    terms: dict[str, set[int]] = defaultdict(set)

    def collect(mode: Mode, rows: Ints) -> None:
        for kind, column in zip(mode.types, rows.T, strict=True):
            terms[kind].update(column.tolist())

    for head in (each.head for each in others):
        collect(head, database.arguments(head, examples.about(head, database).both))
    for kind in dict.fromkeys(language.head.types):
        some = sample(np.array(sorted(terms[kind])), MOST_VARIED).tolist()
        terms[kind].update(database.ask(f"kin({quoted(kind)},{some})"))
    for mode in language.modes:
        if mode.definition == "facts":
            collect(mode, database.match(mode, [None] * len(mode.roles), 1).expand()[1])
    seeds = sample(examples.about(language.head, database).positives, MOST_SATURATED)
    shallow = language.with_settings(i=min(2, language.settings.i))
    for example in database.arguments(language.head, seeds):
        for kind, term in terms_near(shallow, database, example):
            terms[kind].add(term)
    return terms
