"""Modes, literals and clauses, and which clauses a task's declarations allow.

An argument is an int: a variable from 0, with the head's first; `~id` for a constant; ANY for a
variable that occurs once; or OPEN for a constant that is yet to be chosen.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from whichside.ilp.settings import Settings

ANY = 1 << 20
OPEN = ANY + 1


@dataclass(frozen=True, eq=False)
class Mode:
    index: int
    predicate: str
    template: Sequence[str]
    """The text around the places."""
    roles: str
    """A character a place: + input, - output, # constant, ? input or output."""
    types: Sequence[str]
    recall: int
    """How often a clause may use it on the same inputs; 0 for any number."""
    negated: bool
    definition: str
    """facts, rules, head, equality or missing."""
    lazy: str = ""
    """If its constants are computed from the examples, from which: positives or both."""

    def write(self, arguments: Iterable[str]) -> str:
        places = zip(arguments, self.template[1:], strict=True)
        text = self.template[0] + "".join(argument + after for argument, after in places)
        return f"\\+({text})" if self.negated else text


SAME = Mode(-1, "(=)/2", ("", "=", ""), "+-", ("", ""), 0, False, "equality")
"""Makes two of the head's variables one. It is written by giving them one name."""


class Literal(NamedTuple):
    mode: Mode
    arguments: tuple[int, ...]

    def variables(self, roles: str = "+-?") -> list[int]:
        places = zip(self.arguments, self.mode.roles, strict=True)
        return [argument for argument, role in places if role in roles and 0 <= argument < ANY]

    @property
    def constants(self) -> list[int]:
        return [~each for each in self.arguments if each < 0]

    def renamed(self, names: Mapping[int, int]) -> "Literal":
        return Literal(self.mode, tuple(names.get(each, each) for each in self.arguments))

    def with_constants(self, ids: Iterable[int]) -> "Literal":
        """With these in its OPEN places."""
        chosen = iter(ids)
        arguments = (~next(chosen) if each == OPEN else each for each in self.arguments)
        return Literal(self.mode, tuple(arguments))

    def write(self, constants: Mapping[int, str]) -> str:
        return self.mode.write(
            constants[~each] if each < 0 else "_" if each == ANY else f"V{each}"
            for each in self.arguments
        )


Body = tuple[Literal, ...]


def length(body: Body) -> int:
    return sum(literal.mode is not SAME for literal in body)


class Clause(NamedTuple):
    head: Mode
    body: Body

    @property
    def constants(self) -> list[int]:
        return [each for literal in self.body for each in literal.constants]

    @property
    def size(self) -> int:
        return 1 + length(self.body)

    def write(self, constants: Mapping[int, str]) -> str:
        literals = [Literal(self.head, tuple(range(len(self.head.roles)))), *self.body]
        while same := next((each for each in literals if each.mode is SAME), None):
            literals.remove(same)
            literals = [each.renamed({same.arguments[1]: same.arguments[0]}) for each in literals]
        head, *body = (literal.write(constants) for literal in literals)
        return f"{head} :- {', '.join(body) or 'true'}"


@dataclass(frozen=True)
class Theory:
    clauses: tuple[Clause, ...] = ()
    tabled: frozenset[str] = frozenset()
    """Predicates whose recursion would loop on this data without a table."""

    @property
    def size(self) -> int:
        return sum(clause.size for clause in self.clauses)

    def __add__(self, other: "Theory") -> "Theory":
        return Theory(self.clauses + other.clauses, self.tabled | other.tabled)


@dataclass(frozen=True)
class Language:
    """The clauses that may be learned for one head."""

    head: Mode
    modes: tuple[Mode, ...]
    settings: Settings
    single_types: frozenset[str] = frozenset()
    """Types of which a clause has no variable but the head's."""
    calls: tuple[Mode, ...] = ()
    """The modes of learned predicates, this one among them if it may be recursive."""
    mentioned: frozenset[int] = frozenset()
    """Head variables that a body must use, whatever the settings say."""
    admits: Callable[[Clause], bool] | None = None
    """The task's own say on a clause, if it has one."""

    @property
    def recursive(self) -> bool:
        return any(mode.predicate == self.head.predicate for mode in self.calls)

    @cached_property
    def arity(self) -> int:
        return len(self.head.roles)

    @cached_property
    def required(self) -> int:
        """A bit for each head variable that the body must supply."""
        roles = "-" if self.settings.non_datalog else "+-?"
        places = enumerate(self.head.roles)
        return sum(1 << place for place, role in places if role in roles or place in self.mentioned)

    @cached_property
    def outputs(self) -> int:
        return sum(1 << place for place, role in enumerate(self.head.roles) if role == "-")

    @cached_property
    def _inputs(self) -> tuple[int, ...]:
        return tuple(place for place, role in enumerate(self.head.roles) if role != "-")

    @property
    def is_finite(self) -> bool:
        """Facts mention only so many terms, so a table makes any recursion on them terminate."""
        return all(mode.definition == "facts" for mode in self.modes)

    def with_settings(self, **changes: Any) -> "Language":
        return replace(self, settings=replace(self.settings, **changes))

    def fillings(
        self, mode: Mode, types: Sequence[str], most_new: int
    ) -> Iterator[tuple[int, ...]]:
        """Arguments for `mode`: variables of these types, each at most once, ANY and OPEN."""
        waiting: list[tuple[int, ...]] = [()]
        while waiting:
            filled = waiting.pop()
            if len(filled) == len(mode.roles):
                yield filled
                continue
            role, kind = mode.roles[len(filled)], mode.types[len(filled)]
            options = [v for v, each in enumerate(types) if each == kind and v not in filled]
            if role != "+" and kind not in self.single_types and filled.count(ANY) < most_new:
                options.append(ANY)
            waiting += ((*filled, each) for each in reversed([OPEN] if role == "#" else options))

    def supplied(self, body: Iterable[Literal]) -> int:
        """The required variables that `body` supplies.

        An output is supplied only by a literal that produces it from what does not depend on it.
        """
        bits = 0
        depends = {place: self.outputs & 1 << place for place in range(self.arity)}
        for literal in body:
            read = 0
            for variable in literal.variables("+"):
                read |= depends.get(variable, 0)
            for variable in literal.variables():
                if variable >= self.arity:
                    depends.setdefault(variable, read)
                else:
                    bits |= 1 << variable & ~(self.outputs if literal.mode.negated else read)
        return bits & self.required

    def conjoin(self, bodies: Iterable[Body]) -> Body:
        """One body from several that share only the head's variables, in an order that runs."""
        fresh = count(self.arity)
        literals: list[Literal] = []
        for body in bodies:
            own = dict.fromkeys(v for each in body for v in each.variables() if v >= self.arity)
            names = dict(zip(own, fresh, strict=False))
            literals += (literal.renamed(names) for literal in body)
        return tuple(self.in_running_order(literals))

    def in_running_order(self, literals: Iterable[Literal]) -> Iterator[Literal]:
        """Each test as soon as its variables are bound, and otherwise the order given."""
        waiting = list(literals)
        bound = set(self._inputs)
        while waiting:
            tests = (
                each
                for each in waiting
                if bound.issuperset(each.variables()) and each.mode.definition != "head"
            )
            ready = (
                each
                for each in waiting
                if bound.issuperset(each.variables("+")) and not each.mode.negated
            )
            chosen = next(tests, None) or next(ready, waiting[0])
            waiting.remove(chosen)
            bound.update(chosen.variables())
            yield chosen

    def allows(self, body: Body) -> bool:
        """Whether a body in running order keeps to the limits on size, depth and recall."""
        depths = dict.fromkeys(range(self.arity), 0)
        anonymous = 0
        for literal in body:
            depth = 1 + max((depths.get(v, 0) for v in literal.variables("+")), default=0)
            new = [v for v in literal.variables() if v not in depths]
            anonymous += literal.arguments.count(ANY)
            if depth > self.settings.i and (new or ANY in literal.arguments):
                return False
            depths.update(dict.fromkeys(new, depth))
        uses = Counter((each.mode, tuple(each.variables("+"))) for each in body)
        return (
            length(body) <= self.settings.max_body
            and len(depths) + anonymous <= self.settings.max_vars
            and not any(0 < mode.recall < times for (mode, _), times in uses.items())
        )

    def accepts(self, body: Body) -> bool:
        """Whether a whole clause is allowed, reads only what is bound, and is admitted."""
        bound = set(self._inputs)
        for literal in body:
            if not bound.issuperset(literal.variables("+")):
                return False
            bound.update(() if literal.mode.negated else literal.variables())
        return self.allows(body) and (not self.admits or self.admits(Clause(self.head, body)))
