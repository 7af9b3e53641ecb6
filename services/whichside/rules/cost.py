"""What it costs to state a term: each name once, and each operator each time."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from whichside.rules.binders import BINDERS, EXTREMES, QUANTIFIERS
from whichside.rules.checking import Kinds, kind_of, predicate_of, within
from whichside.rules.facts import Facts
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import compared, scale_of_term
from whichside.rules.terms import TRUE, Compound, Term, conjuncts, head_of

PRICES = Path(__file__).with_name("prices.json")
UNLISTED_BITS = 4.0
"""For an operator that the search never writes."""


@cache
def operator_prices() -> dict[str, float]:
    """In bits. A few are not operators but ways of using one, such as a stated `threshold`."""
    prices: dict[str, float] = json.loads(PRICES.read_bytes())
    return prices


class Cost(NamedTuple):
    names: dict[str, float]
    """The bits of each kind, primitive and library term."""
    operators: Counter[str]

    @property
    def operator_bits(self) -> float:
        prices = operator_prices()
        return sum(prices.get(name, UNLISTED_BITS) * n for name, n in self.operators.items())

    @property
    def bits(self) -> float:
        return sum(self.names.values()) + self.operator_bits


def cost_of(term: Term, facts: Facts) -> Cost:
    cost = Cost({}, Counter())
    _add(cost, term, {}, facts, is_outermost=True)
    return cost


def exception_bits(exceptions: int, panels: int) -> float:
    """Says how many panels a rule gets wrong, and which. The first few are the most surprising."""
    # Sets are often faultless whatever their size, but a larger one can have more counts of faults.
    how_many = 2 * min(exceptions, 4) + (exceptions > 0) * math.log2(max(panels / 12, 1))
    return math.log2(math.comb(panels, exceptions)) + how_many


def name_of(call: Compound, kinds: tuple[str, ...]) -> str:
    """With its constants: five lines and six lines are two ideas."""
    constants = (f" {part:g}" for part in call[1:] if kinds and isinstance(part, float))
    return ".".join((*dict.fromkeys(kinds), call[0] + "".join(constants)))


def _add(cost: Cost, term: Term, kinds: Kinds, facts: Facts, is_outermost: bool = False) -> None:
    if not isinstance(term, tuple) or term == TRUE:
        return
    name, parts = term[0], term[1:]
    if name in BINDERS:
        cost.operators.update(_binder_operators(term, is_nested=bool(kinds)))
        _add(cost, term[2], kinds, facts)
        kinds, parts = within(term, kinds, facts), (*conjuncts(term[3]), *term[4:])
    elif name in facts.tables:
        cost.names[name] = facts.tables[name].kind.cost
        cost.operators.update(["belonging"] * len(parts))
    elif predicate := predicate_of(term, kinds, facts):
        about = tuple(filter(None, (kind_of(part, kinds, facts) for part in parts)))
        cost.names[name_of(term, about)] = predicate.cost
    elif name in COMPARISONS:
        cost.operators.update(_comparison_operators(term, kinds, facts))
    elif name in ("and", "or"):
        cost.operators["and" if is_outermost else "also"] += len(parts) - 1
    elif name == "not" and len(parts[0]) == 3 and predicate_of(parts[0], kinds, facts):
        cost.operators["unrelated"] += 1
    elif not (name == "not" and is_outermost):  # Which side is called left is no part of an idea.
        cost.operators[name] += 1
    for part in parts:
        _add(cost, part, kinds, facts, is_outermost and name in ("and", "or", "not", "iff"))


def _binder_operators(term: Compound, is_nested: bool) -> Iterator[str]:
    name, _, _, condition, *bodies = term
    yield from ["also"] * (len(conjuncts(condition)) - 1)
    if name in QUANTIFIERS + EXTREMES:
        yield "exists" if bodies == [TRUE] else "quantifier"
    else:
        yield name
    if is_nested and name not in QUANTIFIERS + EXTREMES:
        yield "nested_summary"
    if {name, head_of(bodies[0]) if bodies else ""} in ({"least", "most"}, {"some", "all"}):
        yield "alternation"


def _comparison_operators(term: Compound, kinds: Kinds, facts: Facts) -> Iterator[str]:
    quantity, threshold = compared(term)
    scale = scale_of_term(quantity, kinds, facts)
    yield from ["equal"] * (term[0] in ("=", "!="))
    yield from ["-"] * (quantity is not term[1])
    if scale and threshold != scale.landmark and not (scale.whole_numbers and threshold == 0):
        yield "numeral" if scale.whole_numbers else "threshold"
        yield from ["offset"] * (not math.isnan(scale.landmark))
