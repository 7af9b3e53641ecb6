"""The form of a rule. facts.proto says what each field means."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from whichside.v1 import facts_pb2

Summary = Literal["count", "parity", "least", "most", "spread", "mean"]
Comparison = Literal[">", "<", "="]


@dataclass(frozen=True)
class Selection:
    kind: str
    having: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class Clause:
    """The goals that pick out some things and, with `measure`, look up their values."""

    of: Selection
    measure: str = ""
    to: Selection | None = None

    @property
    def selections(self) -> tuple[Selection, ...]:
        return (self.of, self.to) if self.to else (self.of,)

    def predicates(self) -> Iterator[tuple[str, str]]:
        """The kind and the name of each property, measure and relation that it uses."""
        for selection in self.selections:
            for name in (*selection.having, *selection.lacking):
                yield selection.kind, name
        if self.measure:
            yield self.of.kind, self.measure


@dataclass(frozen=True)
class Quantity:
    summary: Summary
    of: Selection
    measure: str = ""
    to: Selection | None = None

    @property
    def counts(self) -> bool:
        return self.summary in ("count", "parity")

    @property
    def clause(self) -> Clause:
        return Clause(self.of) if self.counts else Clause(self.of, self.measure, self.to)

    @property
    def selections(self) -> tuple[Selection, ...]:
        return self.clause.selections


@dataclass(frozen=True)
class Test:
    quantity: Quantity
    minus: Quantity | None
    comparison: Comparison
    threshold: float
    negated: bool = False

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return (self.quantity, self.minus) if self.minus else (self.quantity,)

    @property
    def selections(self) -> tuple[Selection, ...]:
        return tuple(s for quantity in self.quantities for s in quantity.selections)

    def predicates(self) -> Iterator[tuple[str, str]]:
        return (pair for quantity in self.quantities for pair in quantity.clause.predicates())


@dataclass(frozen=True)
class Theory:
    """A conjunction for one side, and so a disjunction for the other."""

    tests: tuple[Test, ...]
    describes_right: bool = False

    @property
    def clauses(self) -> list[Clause]:
        """Each once."""
        return list(dict.fromkeys(q.clause for test in self.tests for q in test.quantities))


def to_message(theory: Theory) -> facts_pb2.Theory:
    def selection(s: Selection | None) -> facts_pb2.Selection | None:
        return facts_pb2.Selection(kind=s.kind, having=s.having, lacking=s.lacking) if s else None

    def quantity(q: Quantity | None) -> facts_pb2.Quantity | None:
        if q is None:
            return None
        return facts_pb2.Quantity(
            summary=q.summary, of=selection(q.of), measure=q.measure, to=selection(q.to)
        )

    tests = (
        facts_pb2.Test(
            quantity=quantity(t.quantity),
            minus=quantity(t.minus),
            comparison=t.comparison,
            threshold=t.threshold,
            negated=t.negated,
        )
        for t in theory.tests
    )
    return facts_pb2.Theory(tests=tests, describes_right=theory.describes_right)


def from_message(message: facts_pb2.Theory) -> Theory:
    def selection(s: facts_pb2.Selection) -> Selection:
        return Selection(s.kind, tuple(s.having), tuple(s.lacking))

    def quantity(q: facts_pb2.Quantity) -> Quantity:
        to = selection(q.to) if q.HasField("to") else None
        return Quantity(cast(Summary, q.summary), selection(q.of), q.measure, to)

    tests = (
        Test(
            quantity(t.quantity),
            quantity(t.minus) if t.HasField("minus") else None,
            cast(Comparison, t.comparison),
            t.threshold,
            t.negated,
        )
        for t in message.tests
    )
    return Theory(tuple(tests), message.describes_right)
