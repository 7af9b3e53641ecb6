"""The decorators that define primitives. facts.proto explains costs, steps and wordings.

A primitive is said of the kinds given first, of those in `also` for more bits, and of those in
`stated` only where a term asks. For a relation, a kind stands for two things of it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.v1.facts_pb2 import Predicate, Wording

Function = TypeVar("Function", bound=Callable[..., Any])
About = Kind[Any] | tuple[Kind[Any], Kind[Any]]

UNUSUAL = 2.0
"""The extra bits for the kinds in `also` and `stated`, of which it is less often said."""


@dataclass(frozen=True)
class Definition:
    kinds: tuple[Kind[Any], ...]
    predicate: Predicate
    compute: Callable[..., Any]
    per_function: Callable[[Batch], Mapping[str, Any]] | None
    is_sparse: bool


DEFINITIONS: list[Definition] = []
DOUBTS: dict[object, Callable[[Things[Any]], Mapping[str, Floats]]] = {}
"""By the kind or the primitive that they are about."""
_STEPS: dict[object, Callable[[Things[Any]], Floats]] = {}


def measure(
    *on: About,
    also: Iterable[About] = (),
    stated: Iterable[About] = (),
    per_function: Callable[[Batch], Mapping[str, Any]] | None = None,
    arity: int = 1,
    is_sparse: bool = False,
    **fields: Any,
) -> Callable[[Function], Function]:
    """`function(things)` gives each thing a number, or NaN.

    With `per_function` there is one for each function that it lists. It is computed as
    `function(things, value)`, and "{}" in its wording stands for the function's name.
    """
    words = {key: fields.pop(key) for key in [*fields] if key in Wording.DESCRIPTOR.fields_by_name}

    def define(compute: Function) -> Function:
        quiet = [each for each in stated if each not in (*on, *also)]
        for about in (*on, *also, *quiet):
            predicate = Predicate(name=compute.__name__, wording=Wording(**words), **fields)
            predicate.cost += UNUSUAL * (about not in on)
            predicate.is_auxiliary = about in quiet
            kinds = about if isinstance(about, tuple) else (about,) * arity
            DEFINITIONS.append(Definition(kinds, predicate, compute, per_function, is_sparse))
        return compute

    return define


def spelled(function: str) -> str:
    """A function's name as a term spells it."""
    return re.sub(r"\W", "_", function, flags=re.ASCII)


def trait(*on: About, **fields: Any) -> Callable[[Function], Function]:
    """A property: `function(things)` says of each thing whether it holds."""
    return measure(*on, **fields)


def graded(*on: About, **fields: Any) -> Callable[[Callable[..., Floats]], Callable[..., Bools]]:
    """A property with a margin: `function(things)` gives the steps by which each one has it."""

    def define(steps: Callable[..., Floats]) -> Callable[..., Bools]:
        @wraps(steps)
        def holds(things: Things[Any]) -> Bools:
            return np.asarray(things.of(steps) > 0)

        _STEPS[holds] = steps
        DOUBTS[holds] = lambda things: {steps.__name__: np.abs(things.of(steps))}
        return trait(*on, **fields)(holds)

    return define


def steps_to(holds: Callable[..., Bools], things: Things[Any]) -> Floats:
    """Of a graded property."""
    return things.of(_STEPS[holds])


def doubt(about: Kind[Any] | Callable[..., Any]) -> Callable[[Function], Function]:
    """`function(things)` says how nearly each was seen otherwise: see Table in facts.proto."""

    def define(compute: Function) -> Function:
        DOUBTS[about] = compute
        return compute

    return define


def tally(*on: About, unit: str, **fields: Any) -> Callable[[Function], Function]:
    """A measure that counts something that each thing has."""
    return measure(*on, step=0.3, knee=4, unit=unit, noun=f"number of {unit}s", **fields)


def relation(*on: About, **fields: Any) -> Callable[[Function], Function]:
    """`function(pairs)` gives each pair a number, or NaN."""
    return measure(*on, arity=2, **fields)


def link(*on: About, **fields: Any) -> Callable[[Function], Function]:
    """`function(first, second)` lists the rows of the pairs of things for which it holds."""
    return measure(*on, arity=2, is_sparse=True, **fields)


def lend(
    source: Kind[Any],
    kind: Kind[Any],
    *primitives: Callable[..., Any],
    stated: Iterable[Callable[..., Any]] = (),
    by: Callable[..., Any] | None = None,
) -> None:
    """Says of `kind` what is said of `source`, at the same price. `by` computes it another way."""
    lent = (*primitives, *stated)
    for known in [d for d in DEFINITIONS if d.compute in lent and set(d.kinds) == {source}]:
        predicate = Predicate()
        predicate.CopyFrom(known.predicate)
        predicate.is_auxiliary = known.compute not in primitives
        kinds = (kind,) * len(known.kinds)
        DEFINITIONS.append(
            replace(known, kinds=kinds, predicate=predicate, compute=by or known.compute)
        )
