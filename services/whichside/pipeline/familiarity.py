"""Whether a rule is about a new drawing at all, going by what its examples had.

"The figure is a triangle" is false of a scribble, but the other side has no scribbles either.
"""

from collections.abc import Sequence

import numpy as np

from whichside.api import Prediction, SavedRule
from whichside.common.arrays import Bools
from whichside.common.errors import InvalidInputError
from whichside.rules.binders import BINDERS, QUANTIFIERS
from whichside.rules.checking import objection_to
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import HAS, HULLS, Facts
from whichside.rules.modes import looks_at_others, modes_by_kinds
from whichside.rules.operators import COMPARISONS
from whichside.rules.roles import roles_in
from whichside.rules.syntax import parse
from whichside.rules.terms import (
    TRUE,
    Term,
    conjuncts,
    free_variables,
    head_of,
    substitute,
    subterms,
)

SORTS = tuple(
    parse(f"some(x in figures if {sort})")
    for sort in (
        "dot(x)",
        "polygon(x) and not dot(x)",
        "closed(x) and not polygon(x) and not dot(x)",
        "not closed(x)",
    )
)
"""So coarse that a puzzle seldom has a sort in only one panel."""
SHAPE_TOPICS = ("shape", "convexity")
FEWEST_EXAMPLES = 4


def familiar_in(examples: Evaluator, rule: Term) -> list[Term]:
    """Each example has one of these. There are none if any drawing will do.

    They are the things that the rule names and every example has. If there are no such things,
    lacking what it names is what puts a drawing on one side, and they are the sorts of figure seen.
    """
    # Examples of one side alone say nothing of what the other side may lack.
    has_two_sides = len(set(examples.holds(rule))) == 2
    if len(examples.facts) < FEWEST_EXAMPLES or not (
        has_two_sides and _is_choosy(rule, examples.facts)
    ):
        return []
    if shared := [each for each in _named_in(rule, examples.facts) if examples.holds(each).all()]:
        return shared
    has = np.array([examples.holds(sort) for sort in SORTS])
    # If one example is of a sort to itself, the next drawing may well be too.
    if has.any(axis=1).all() or not has[has.sum(axis=1) > 1].any(axis=0).all():
        return []
    return [sort for sort, own in zip(SORTS, has, strict=True) if own.any()]


def are_familiar(panels: Evaluator, rule: SavedRule) -> Bools:
    """What the term names will always do, so that it may be edited."""
    term, familiar = parse(rule.term), list(map(parse, rule.familiar))
    for each in familiar:
        if objection := objection_to(each, panels.facts):
            raise InvalidInputError(f"rule.familiar: {objection}")
    if not (familiar and _is_choosy(term, panels.facts)):
        return np.ones(len(panels.facts), np.bool_)
    things = [*familiar, *_named_in(term, panels.facts)]
    return np.asarray(np.any(list(map(panels.holds, things)), axis=0))


def with_strangers_marked(
    predictions: Sequence[Prediction], panels: Evaluator, rule: SavedRule
) -> list[Prediction]:
    """Only `applies` changes."""
    return [
        each if is_familiar else each.model_copy(update={"applies": False})
        for each, is_familiar in zip(predictions, are_familiar(panels, rule), strict=True)
    ]


def _named_in(rule: Term, facts: Facts) -> list[Term]:
    """That there is a solid figure, and that there is a circle, for a rule on solid circles."""
    named = (
        ("some", "x", (role.kind,), substitute(said, {binder[1]: "x"}), TRUE)
        for binder, role in roles_in(rule, facts)
        for said in conjuncts(("and", *(binder[3:] if binder[0] in QUANTIFIERS else binder[3:4])))
        if role.kind != HULLS and free_variables(said) == {binder[1]} and _names_a_sort(said)
    )
    return list(dict.fromkeys(named))


def _names_a_sort(condition: Term) -> bool:
    """Not "size(x) > 30" or "lowest(x)", which any sort of thing may meet."""
    heads = filter(None, map(head_of, subterms(condition)))
    return not any(h in BINDERS or h in COMPARISONS or looks_at_others(h) for h in heads)


def _is_choosy(rule: Term, facts: Facts) -> bool:
    """Whether it names things, measures a shape or looks at the pieces of one.

    A rule on number, size or place alone is about any figures.
    """
    heads = set(map(head_of, subterms(rule)))
    predicates = (mode.predicate for modes in modes_by_kinds(facts).values() for mode in modes)
    return (
        bool(_named_in(rule, facts))
        or any((HAS, ("figures", head)) in facts.primitives for head in heads)
        or any(each.name in heads and each.topic in SHAPE_TOPICS for each in predicates)
    )
