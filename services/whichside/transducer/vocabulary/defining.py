"""The decorators that define predicates. facts.proto explains costs, steps and wordings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from whichside.transducer.perception.things import Kind
from whichside.v1.facts_pb2 import Predicate, Wording

Function = TypeVar("Function", bound=Callable[..., Any])
Role = Literal["property", "measure", "relation"]
Kinds = Iterable[Kind[Any]]

UNUSUAL = 2.0
"""The extra bits for a predicate on the kinds in `also`, of which it is less often said."""


@dataclass(frozen=True)
class Definition:
    role: Role
    kind: Kind[Any]
    predicate: Predicate
    compute: Callable[..., Any]
    per_function: bool = False


DEFINITIONS: list[Definition] = []


def _definer(
    role: Role, on: Kinds, also: Kinds, template: Predicate, per_function: bool = False
) -> Callable[[Function], Function]:
    def define(compute: Function) -> Function:
        for kinds, extra in ((on, 0.0), (also, UNUSUAL)):
            for kind in kinds:
                predicate = Predicate(name=compute.__name__)
                predicate.MergeFrom(template)
                predicate.cost += extra
                DEFINITIONS.append(Definition(role, kind, predicate, compute, per_function))
        return compute

    return define


def trait(
    *on: Kind[Any],
    cost: float,
    also: Kinds = (),
    topic: str = "",
    only_counted: bool = False,
    **wording: str,
) -> Callable[[Function], Function]:
    """A property: `function(things)` says of each thing whether it holds."""
    template = Predicate(
        cost=cost, topic=topic, only_counted=only_counted, wording=Wording(**wording)
    )
    return _definer("property", on, also, template)


def measure(
    *on: Kind[Any],
    cost: float,
    step: float,
    knee: float = 0,
    landmark: float | None = None,
    also: Kinds = (),
    per_function: bool = False,
    topic: str = "",
    **wording: str,
) -> Callable[[Function], Function]:
    """`function(things)` gives each thing a number, or NaN.

    With `per_function` there is one measure for each invented function. It is computed as
    `function(things, drawing)`, and "{}" in its wording stands for the function's name.
    """
    template = Predicate(
        cost=cost, step=step, knee=knee, landmark=landmark, topic=topic, wording=Wording(**wording)
    )
    return _definer("measure", on, also, template, per_function)


def tally(
    *on: Kind[Any], cost: float, unit: str, also: Kinds = (), more: str = "", topic: str = ""
) -> Callable[[Function], Function]:
    """A measure that counts something that each thing has."""
    noun = f"number of {unit}s"
    return measure(
        *on, cost=cost, step=0.3, knee=4, also=also, unit=unit, noun=noun, more=more, topic=topic
    )


def relation(
    *on: Kind[Any],
    cost: float,
    step: float,
    knee: float = 0,
    landmark: float | None = None,
    topic: str = "",
    also: Kinds = (),
    **wording: str,
) -> Callable[[Function], Function]:
    """`function(things, firsts, seconds)` gives each ordered pair of rows a number, or NaN."""
    template = Predicate(
        cost=cost,
        step=step,
        knee=knee,
        landmark=landmark,
        topic=topic,
        wording=Wording(**wording),
    )
    return _definer("relation", on, also, template)
