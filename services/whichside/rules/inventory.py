"""What is in a panel: its figures by their plainest names, and how those stand to each other."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from whichside.rules.english.grammar import with_article
from whichside.rules.english.nouns import noun
from whichside.rules.english.scope import Scope
from whichside.rules.evaluation import Evaluator
from whichside.rules.terms import TRUE, Compound, Term, conjunction, substitute

SHAPES = (
    *("dot", "circle", "ellipse", "triangle", "square", "rectangle", "quadrilateral"),
    *("straight_line", "cross", "polygon", "curve"),
)
"""The first that fits is a figure's name."""
FILLS = ("solid", "hollow")
COLOURS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "grey")
MOST_RELATED = 4
"""Sorts of figure in a panel, past which their relations are not listed."""


def sorts_in(panels: Evaluator) -> list[Counter[Term]]:
    """For each panel, how many figures each condition on x names. The largest come first."""
    cases, table = panels.every("figures", "x"), panels.facts.tables["figures"]

    def first_of(names: tuple[str, ...]) -> list[Term]:
        holds = [panels.holds((name, "x"), cases) for name in names] + [np.ones(len(table), bool)]
        options = [*((name, "x") for name in names), TRUE]
        return [options[index] for index in np.argmax(holds, axis=0)]

    named = list(zip(first_of(FILLS), first_of(COLOURS), first_of(SHAPES), strict=True))
    sorts = [Counter[Term]() for _ in table.counts]
    for row in np.argsort(-panels.number(("size", "x"), cases), kind="stable"):
        fill, colour, shape = named[row]
        is_implied = shape == ("dot", "x")
        sorts[table.panels[row]][conjunction(TRUE if is_implied else fill, colour, shape)] += 1
    return sorts


def contents(sorts: Counter[Term], panels: Evaluator) -> str:
    """Such as "a solid triangle and two dots"."""
    nouns = ((noun(_tally(sort), Scope(panels)), count) for sort, count in sorts.items())
    *most, last = [with_article(n.words()) if k == 1 else n.counted(k) for n, k in nouns] or [""]
    return " and ".join(filter(None, (", ".join(most), last))) or "nothing"


def claims(sorts: Counter[Term], panels: Evaluator, panel: int) -> Iterator[Term]:
    """Plain things that are true of one panel."""
    options: list[Term] = [("=", _tally(TRUE), float(sorts.total()))] * (len(sorts) != 1)
    for sort in sorts:
        options.append(("=", _tally(sort), float(panels.number(_tally(sort))[panel])))
    if len(sorts) <= MOST_RELATED:
        for first, second in permutations(sorts, 2):
            options.append(_related(first, "inside", second))
        for first, second in combinations(sorts, 2):
            ways = (_related(first, name, second) for name in ("above", "below"))
            nested = (_related(a, "inside", b) for a, b in ((first, second), (second, first)))
            if not any(panels.holds(each)[panel] for each in nested):
                options += [_related(first, "touches", second), *ways]
    return (term for term in options if panels.holds(term)[panel])


def _tally(sort: Term) -> Compound:
    return ("count", "x", ("figures",), sort)


def _related(first: Term, relation: str, second: Term) -> Term:
    other = ("some", "y", ("others", "x"), substitute(second, {"x": "y"}), (relation, "x", "y"))
    return ("some", "x", ("figures",), first, other)
