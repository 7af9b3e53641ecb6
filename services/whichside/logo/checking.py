"""Infers simple types, so that a program which passes cannot go wrong except by its numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.primitives import ACTIONS, ARITHMETIC, PATTERNS, REDEFINABLE, RESERVED
from whichside.logo.syntax import Form, Term, show

MAX_DEPTH = 120
MAX_STEPS = 500_000


@dataclass(eq=False, slots=True)
class _Unknown:
    value: "Type | None" = None


Type: TypeAlias = str | _Unknown | tuple[Any, ...]
"""A function's type is those of its parameters, then that of its result."""

_PARAMETER_TYPES: dict[str, Type] = {"pattern": "pattern", "step": ("number", "action")}
_BUILT_IN: dict[str, Type] = {
    **{
        name: (*(_PARAMETER_TYPES.get(each, "number") for each in primitive.parameters), "action")
        for name, primitive in ACTIONS.items()
    },
    **dict.fromkeys(ARITHMETIC, ("number", "number", "number")),
    **dict.fromkeys(PATTERNS, "pattern"),
}


class Definition(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: tuple[Term, ...]

    @classmethod
    def of(cls, term: Term) -> "Definition":
        match term:
            case ("define", tuple(header), *body) if body:
                name, *parameters = _new_names(header)
                return cls(name, tuple(parameters), tuple(body))
        raise _error(term, "expected (define (NAME PARAMETER...) BODY...)")

    @property
    def form(self) -> Form:
        return ("define", (self.name, *self.parameters), *self.body)


def _new_names(names: Form) -> Form:
    for name in names:
        if not isinstance(name, str) or name in RESERVED:
            raise _error(names, f"{show(name)[:40]} cannot be used as a new name")
    if len(set(names)) < len(names):
        raise _error(names, "a name is used twice")
    return names


def _error(term: Term, fault: str) -> InvalidInputError:
    text = show(term)
    return InvalidInputError(f"in {text if len(text) < 60 else text[:57] + '...'}: {fault}")


class Checker:
    """Definitions may come in any order, but none may call itself."""

    def __init__(self, definitions: Mapping[str, Definition], known: Mapping[str, Type]) -> None:
        self.types: dict[str, Type] = {**_BUILT_IN, **known}
        for name in REDEFINABLE.intersection(definitions):
            if self.types[name] is _BUILT_IN[name]:
                del self.types[name]
        self._definitions = definitions
        self._unfinished: set[str] = set()
        self._steps = 0
        for name in definitions:
            self._infer(name, {}, 0)

    def check_actions(self, terms: Iterable[Term]) -> None:
        for term in terms:
            self._expect("action", term, {}, 0, term)

    def _infer(self, term: Term, scope: dict[str, Type], depth: int) -> Type:
        if isinstance(term, str):
            return scope.get(term) or self.types.get(term) or self._define(term, depth + 1)
        if not isinstance(term, tuple):
            return "number"
        self._spend(depth)
        head, *arguments = term
        if head == "lambda":
            if len(term) < 3 or not isinstance(term[1], tuple):
                raise _error(term, "expected (lambda (PARAMETER...) BODY...)")
            return self._function(_new_names(term[1]), term[2:], scope, depth + 1)
        function = _known(self._infer(head, scope, depth + 1))
        if isinstance(function, _Unknown):
            function.value = tuple(_Unknown() for _ in term)
            function = function.value
        if not isinstance(function, tuple):
            raise _error(term, f"{show(head)[:40]} is not a function")
        *wanted, result = function
        if head in ACTIONS and ACTIONS[head].is_block:
            wanted += ["action"] * (len(arguments) - len(wanted))
        if len(arguments) != len(wanted):
            plural = "" if len(wanted) == 1 else "s"
            raise _error(term, f"expected {len(wanted)} argument{plural}, found {len(arguments)}")
        for parameter, argument in zip(wanted, arguments, strict=True):
            if parameter != "number" or not isinstance(argument, float):
                self._expect(parameter, argument, scope, depth + 1, term)
        return _known(result)

    def _define(self, name: str, depth: int) -> Type:
        if name == "define":
            raise InvalidInputError("define may stand only at the top of a program")
        if name not in self._definitions:
            raise InvalidInputError(f"{name} is not a primitive, and the library does not have it")
        if name in self._unfinished:
            raise InvalidInputError(f"{name} calls itself; use repeat or for")
        self._unfinished.add(name)
        _, parameters, body = self._definitions[name]
        self.types[name] = self._settle(self._function(parameters, body, {}, depth), depth)
        return self.types[name]

    def _function(
        self, parameters: Sequence[str], body: Sequence[Term], scope: dict[str, Type], depth: int
    ) -> Type:
        unknowns = {name: _Unknown() for name in parameters}
        self._spend(depth, len(scope))
        result = self._infer(body[0] if len(body) == 1 else ("do", *body), scope | unknowns, depth)
        return (*unknowns.values(), result)

    def _expect(
        self, wanted: Type, term: Term, scope: dict[str, Type], depth: int, within: Term
    ) -> None:
        found = self._infer(term, scope, depth)
        if not self._unify(wanted, found, depth):
            raise _error(within, f"expected {_describe(wanted)}, found {_describe(found)}")

    def _unify(self, first: Type, second: Type, depth: int) -> bool:
        """A type that contains itself gets through here, and later runs out of depth."""
        first, second = _known(first), _known(second)
        if first is second:
            return True
        self._spend(depth)
        if isinstance(first, _Unknown):
            first.value = second
        elif isinstance(second, _Unknown):
            second.value = first
        elif isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
            return all(self._unify(*pair, depth + 1) for pair in zip(first, second, strict=True))
        else:
            return isinstance(first, str) and first == second
        return True

    def _settle(self, found: Type, depth: int) -> Type:
        """What is still unknown becomes a number, so that the type can be shared between runs."""
        self._spend(depth)
        found = _known(found)
        if isinstance(found, tuple):
            return tuple(self._settle(part, depth + 1) for part in found)
        return "number" if isinstance(found, _Unknown) else found

    def _spend(self, depth: int, steps: int = 1) -> None:
        self._steps += steps
        if depth > MAX_DEPTH or self._steps > MAX_STEPS:
            raise LimitExceededError("the functions are nested too deeply to check their types")


def _known(found: Type) -> Type:
    while isinstance(found, _Unknown) and found.value is not None:
        found = found.value
    return found


def _describe(found: Type) -> str:
    found = _known(found)
    if isinstance(found, tuple):
        return f"a function of {len(found) - 1} argument{'' if len(found) == 2 else 's'}"
    return "an action" if found == "action" else f"a {found}"
