"""What it costs to state a term: each name once, and each operator each time."""

import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from whichside.rules.binders import BINDERS, EXTREMES, QUANTIFIERS
from whichside.rules.checking import Kinds, kind_of, predicate_of, within
from whichside.rules.facts import Facts
from whichside.rules.operators import COMPARISONS
from whichside.rules.productions import Shape, production_of
from whichside.rules.scales import compared, scale_of_term
from whichside.rules.terms import CONNECTIVES, TRUE, Compound, Term, head_of, parts_of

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
    bits: float
    """With the operators."""


class Step(NamedTuple):
    """One production in the derivation of a term."""

    term: Compound
    shape: Shape
    context: str
    """The place in the nearest binder, such as "count if"."""
    operators: tuple[str, ...]
    parts: tuple["Step", ...]
    name: str = ""
    """The kind, primitive or library term that it uses, if any."""
    name_bits: float = 0.0
    about: tuple[str, ...] = ()
    """The kinds that the name is said of."""

    @property
    def operator_bits(self) -> float:
        return sum(operator_prices().get(name, UNLISTED_BITS) for name in self.operators)

    def steps(self) -> Iterator["Step"]:
        yield self
        for part in self.parts:
            yield from part.steps()


def derivation_of(term: Term, facts: Facts) -> Step:
    assert isinstance(term, tuple)
    return _step(term, "rule", {}, facts, is_outermost=True)


def cost_of(term: Term, facts: Facts) -> Cost:
    steps = list(derivation_of(term, facts).steps())
    names = {step.name: step.name_bits for step in steps if step.name}
    return Cost(names, sum(names.values()) + sum(step.operator_bits for step in steps))


def exception_bits(exceptions: int, panels: int) -> float:
    """Says how many panels a rule gets wrong, and which. The first few are the most surprising."""
    # Sets are often faultless whatever their size, but a larger one can have more counts of faults.
    how_many = 2 * min(exceptions, 4) + (exceptions > 0) * math.log2(max(panels / 12, 1))
    return math.log2(math.comb(panels, exceptions)) + how_many


def name_of(call: Compound, kinds: tuple[str, ...]) -> str:
    """With its constants: five lines and six lines are two ideas."""
    constants = (f" {part:g}" for part in call[1:] if kinds and isinstance(part, float))
    return ".".join((*dict.fromkeys(kinds), call[0] + "".join(constants)))


def _step(
    term: Compound, context: str, kinds: Kinds, facts: Facts, is_outermost: bool = False
) -> Step:
    head, arguments = term[0], term[1:]
    name, bits, about, operators = "", 0.0, tuple[str, ...](), list[str]()
    places = [(context, kinds)] * len(arguments)
    if head in BINDERS:
        operators += _binder_operators(term, is_nested=bool(kinds))
        source, *inside = _contexts(term, is_nested=bool(kinds))
        places = [(source, kinds), *((each, within(term, kinds, facts)) for each in inside)]
    elif head in facts.tables:
        name, bits = head, facts.tables[head].kind.cost
        operators += ["belonging"] * len(arguments)
    elif predicate := predicate_of(term, kinds, facts):
        about = tuple(filter(None, (kind_of(each, kinds, facts) for each in arguments)))
        name, bits = name_of(term, about), predicate.cost
    elif head in COMPARISONS:
        operators += _comparison_operators(term, kinds, facts)
    elif head in ("and", "or"):
        # A list of tests is one idea, which each further test only extends.
        operators += ["and" if is_outermost else "also"] + ["also"] * (len(arguments) - 2)
    elif head == "not" and len(arguments[0]) == 3 and predicate_of(arguments[0], kinds, facts):
        operators.append("unrelated")
    # Which side is called left is no part of an idea.
    elif term != TRUE and not (head == "not" and is_outermost):
        operators.append(head)
    is_outermost &= head in CONNECTIVES
    parts = tuple(
        _step(part, *place, facts, is_outermost)
        for part, place in zip(parts_of(term), places, strict=False)
        if isinstance(part, tuple)
    )
    shape = Shape(production_of(term), tuple(part.shape for part in parts))
    return Step(term, shape, context, tuple(operators), parts, name, bits, about)


def _contexts(binder: Compound, is_nested: bool) -> list[str]:
    """Of its source, its condition and its bodies."""
    production, depth = production_of(binder), "inner " * is_nested
    picking = production if production in ("count", "exists", "hull") else "measure"
    bodies = [f"{depth}{production} of"] * len(binder[4:])
    return [f"{depth}{picking} in", f"{depth}{picking} if", *bodies]


def _binder_operators(term: Compound, is_nested: bool) -> Iterator[str]:
    name, body = term[0], head_of(term[4]) if term[4:] else ""
    if name in QUANTIFIERS + EXTREMES:
        goes_on = name in EXTREMES or body in (*COMPARISONS, *QUANTIFIERS)
        yield "quantifier" if goes_on else "exists"
    else:
        yield from [name] + ["nested_summary"] * is_nested
    if {name, body} in ({"least", "most"}, {"some", "all"}):
        yield "alternation"


def _comparison_operators(term: Compound, kinds: Kinds, facts: Facts) -> Iterator[str]:
    quantity, threshold = compared(term)
    scale = scale_of_term(quantity, kinds, facts)
    yield from ["equal"] * (term[0] in ("=", "!="))
    yield from ["-"] * (quantity is not term[1])
    if scale and threshold != scale.landmark and not (scale.whole_numbers and threshold == 0):
        yield "numeral" if scale.whole_numbers else "threshold"
        yield from ["offset"] * (not math.isnan(scale.landmark))
