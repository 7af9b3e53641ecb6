"""Learns from rules: a library of the terms that recur, and each name's price in each context."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from whichside.api import Concept, ConceptFile
from whichside.common import stitch
from whichside.rules.checking import objection_to
from whichside.rules.cost import Step, derivation_of
from whichside.rules.facts import HULLS, Facts
from whichside.rules.modes import modes_by_kinds
from whichside.rules.productions import HOLE, Shape, fits, shape_of, with_holes
from whichside.rules.quantifiers import quantified
from whichside.rules.syntax import text_of
from whichside.rules.terms import TRUE, Term, head_of, subterms
from whichside.scoring.mind import ANYWHERE

PROPOSALS = 60
MOST_HOLES = 4
LARGEST_RULE = 60
"""In parts. Stitch cannot be interrupted, so its input is kept small."""
IMAGINED_USES = 2.0
"""A price moves little until a name's uses, real or expected, outnumber these."""
LEAST_CHANGE = 0.25


def learn(rules: Sequence[Term], vocabulary: Facts) -> ConceptFile:
    concepts = list(_library(list(map(quantified, rules))))
    return learn_prices(rules, vocabulary).model_copy(update={"concepts": concepts})


def learn_prices(rules: Sequence[Term], vocabulary: Facts) -> ConceptFile:
    plain = map(quantified, rules)
    sound = [derivation_of(r, vocabulary) for r in plain if not objection_to(r, vocabulary)]
    return ConceptFile(format_version=2, concepts=[], prices=_price_changes(sound, vocabulary))


def _library(rules: Sequence[Term]) -> Iterator[Concept]:
    parts = [[each for each in subterms(rule) if isinstance(each, tuple)] for rule in rules]
    shapes = [{shape_of(t): t for t in terms} for terms in parts if len(terms) <= LARGEST_RULE]
    programs = [_encoded(next(iter(each))) for each in shapes]
    proposed = stitch.abstractions(programs, PROPOSALS, MOST_HOLES) if programs[1:] else []
    for pattern in dict.fromkeys(filter(None, map(_decoded, proposed))):
        fitting = (next((t for s, t in each.items() if fits(pattern, s)), None) for each in shapes)
        uses = list(filter(None, fitting))
        if len(uses) > 1:
            term = with_holes(uses[0], pattern)
            if sum(head_of(each) not in ("", HOLE, TRUE[0]) for each in subterms(term)) > 1:
                yield Concept(term=text_of(term), share=round((len(uses) - 1) / len(rules), 5))


def _encoded(shape: Shape) -> str:
    """A symbol has one arity, and none is a word of Stitch's own."""
    symbol = f"{len(shape.parts)}:{shape.production}"
    return f"({symbol} {' '.join(map(_encoded, shape.parts))})" if shape.parts else symbol


def _decoded(tree: Any) -> Shape | None:
    """None if a hole stands for a production without its parts."""
    symbol, *parts = [tree] if isinstance(tree, str) else tree
    if not isinstance(symbol, str) or symbol.startswith(stitch.HOLE):
        return None if parts else Shape(HOLE)
    shapes = tuple(filter(None, map(_decoded, parts)))
    return Shape(symbol.partition(":")[2], shapes) if len(shapes) == len(parts) else None


def _price_changes(rules: Sequence[Step], vocabulary: Facts) -> dict[str, dict[str, float]]:
    """How much more rarely each name is used than its price implies: at all, and by context."""
    used, expected = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for rule in rules:
        for step in {(each.context, each.name): each for each in rule.steps()}.values():
            chances, name = _alternatives(step, vocabulary), str(step.term[0])
            for context in (ANYWHERE, step.context) if name in chances else ():
                used[context, name] += 1
                expected.update({(context, other): chance for other, chance in chances.items()})

    def ratio(context: str, name: str) -> float:
        usual = 1 if context == ANYWHERE else ratio(ANYWHERE, name)
        uses = usual * expected[context, name]
        return (used[context, name] + IMAGINED_USES) / (uses + IMAGINED_USES)

    changes: dict[str, dict[str, float]] = {}
    for context, name in sorted(expected):
        if abs(bits := -math.log2(ratio(context, name))) >= LEAST_CHANGE:
            changes.setdefault(context, {})[name] = round(bits, 1)
    return changes


def _alternatives(step: Step, vocabulary: Facts) -> dict[str, float]:
    """The names that could stand in its place, with the chances that their prices imply."""
    if step.name in vocabulary.tables:
        prices = {name: t.kind.cost for name, t in vocabulary.tables.items() if name != HULLS}
    else:
        modes = modes_by_kinds(vocabulary).get(step.about, ()) if step.about else ()
        gives_number = {mode.predicate.name: bool(mode.predicate.step) for mode in modes}
        alike = (m.predicate for m in modes if step.term[0] in gives_number)
        prices = {p.name: p.cost for p in alike if bool(p.step) == gives_number[step.term[0]]}
    total = sum(2**-bits for bits in prices.values())
    return {name: 2**-bits / total for name, bits in prices.items()}
