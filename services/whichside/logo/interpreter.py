"""Runs LOGO.

>>> len(run("(repeat 3 (forward 20) (turn 120))").drawing[0].segments)
3

Evaluation is pure: it gives numbers, functions and actions. Performing an action moves the turtle.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from whichside.common.colours import WHITE, Colour
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.checking import Checker, Definition
from whichside.logo.drawing import Drawing, Pen
from whichside.logo.geometry import Pose
from whichside.logo.loading import HasSource, by_name, load, read_program
from whichside.logo.primitives import ACTIONS
from whichside.logo.syntax import MAX_NUMBER, Term
from whichside.logo.turtle import MAX_DISTANCE, Turtle

MAX_STEPS = 300_000
MAX_DEPTH = 150

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class State(NamedTuple):
    """One call that the program itself makes, and the turtle's pose after it."""

    primitive: str
    arguments: tuple[float | str, ...]
    pose: Pose
    strokes: tuple[int, ...] = ()
    """Those that it drew or added to, by their index."""


class Loop(NamedTuple):
    """One that the program itself runs."""

    poses: list[Pose]
    """After each round."""
    states: range


@dataclass(frozen=True)
class Run:
    drawing: Drawing
    states: tuple[State, ...]
    """`start` comes first. Loops are unrolled, and a library function is one step."""
    ground: Colour = WHITE
    loops: tuple[Loop, ...] = ()


def execute(
    actions: Sequence[Term], definitions: Mapping[str, Definition], max_steps: int = MAX_STEPS
) -> Run:
    """Runs terms that are known to be well typed."""
    machine = _Machine(definitions, max_steps)
    machine.perform(machine.evaluate(("do", *actions), {}, 0), 0, is_traced=True)
    machine.turtle.end_stroke()
    ground = machine.turtle.paper
    strokes = (replace(s, erases=True) if s.colour == ground else s for s in machine.turtle.strokes)
    return Run(tuple(strokes), tuple(machine.states), ground, tuple(machine.loops))


def run(source: str, library: Iterable[HasSource] = (), max_steps: int = MAX_STEPS) -> Run:
    definitions, types = load(library)
    own, actions = read_program(source)
    definitions = by_name([*definitions.values(), *own]) if own else definitions
    Checker(definitions, types).check_actions(actions)
    return execute(actions, definitions, max_steps)


class _Closure(NamedTuple):
    parameters: tuple[str, ...]
    body: tuple[Term, ...]
    scope: dict[str, Any]


class _Action(NamedTuple):
    name: str
    arguments: list[Any]
    body: "_Action | None" = None
    """What a defined function does."""


class _Machine:
    """A value is a number, a closure, an action, or the name of a function or pattern."""

    def __init__(self, definitions: Mapping[str, Definition], max_steps: int) -> None:
        self.turtle = Turtle()
        self.states = [State("start", (), self.turtle.pose)]
        self.loops: list[Loop] = []
        self._recorded = 0
        self._definitions = definitions
        self._steps, self._max_steps = 0, max_steps

    def evaluate(self, term: Term, scope: dict[str, Any], depth: int) -> Any:
        if isinstance(term, str):
            return scope.get(term, term)
        if not isinstance(term, tuple):
            return term
        self._spend(len(term), depth)
        if term[0] == "lambda":
            return _Closure(term[1], term[2:], scope)
        function, *arguments = [self.evaluate(part, scope, depth + 1) for part in term]
        return self._apply(function, arguments, depth + 1)

    def _apply(self, function: Any, arguments: list[Any], depth: int) -> Any:
        if isinstance(function, _Closure):
            parameters, body, scope = function
            self._spend(len(scope), depth)
            scope = scope | dict(zip(parameters, arguments, strict=True))
            return self.evaluate(body[0] if len(body) == 1 else ("do", *body), scope, depth)
        if function in ACTIONS and function not in self._definitions:
            return _Action(function, arguments)
        if function in _OPERATORS:
            return _calculate(function, *arguments)
        _, parameters, body = self._definitions[function]
        value = self._apply(_Closure(parameters, body, {}), arguments, depth)
        return _Action(function, arguments, value) if isinstance(value, _Action) else value

    def perform(self, action: _Action, depth: int, *, is_traced: bool) -> None:
        self._spend(1, depth)
        name, arguments, body = action
        if body:
            self.perform(body, depth + 1, is_traced=False)
        elif name == "for":
            for index in self._rounds(arguments[0], is_traced):
                step = self._apply(arguments[1], [float(index)], depth + 1)
                self.perform(step, depth + 1, is_traced=is_traced)
            return
        elif ACTIONS[name].is_block:
            self._perform_block(name, arguments, depth + 1, is_traced)
            return
        else:
            getattr(self.turtle, name)(*arguments)
        if is_traced:
            self._record(name, arguments)

    def _perform_block(self, name: str, arguments: list[Any], depth: int, is_traced: bool) -> None:
        turtle = self.turtle
        count = len(ACTIONS[name].parameters)

        def perform_body() -> None:
            for action in arguments[count:]:
                self.perform(action, depth, is_traced=is_traced)

        if is_traced and name not in ("do", "repeat"):
            self._record(name, arguments)
        if name in ("do", "repeat"):
            for _ in self._rounds(arguments[0] if count else 1, is_traced and name == "repeat"):
                perform_body()
        elif name in ("save", "scale"):
            with turtle.saved(*arguments[:count]):
                perform_body()
        elif name == "pen":
            if not all(0 <= measure <= MAX_DISTANCE for measure in arguments[1:count]):
                raise InvalidInputError(f"a pen's size and spacing go from 0 to {MAX_DISTANCE:,}")
            pen, turtle.pen = turtle.pen, Pen(*arguments[:count])
            perform_body()
            turtle.pen = pen
        elif name == "white":
            ink = turtle.ink
            turtle.end_stroke()
            turtle.ink = WHITE
            perform_body()
            turtle.end_stroke()
            turtle.ink = ink
        else:
            turtle.end_stroke()
            filled, turtle.filled = turtle.filled, True
            perform_body()
            turtle.end_stroke()
            turtle.filled = filled

    def _rounds(self, count: float, is_traced: bool) -> Iterator[int]:
        rounds, first, poses = range(round(count)), len(self.states), []
        self._spend(len(rounds), 0)
        for index in rounds:
            yield index
            poses.append(self.turtle.pose)
        if is_traced:
            self.loops.append(Loop(poses, range(first, len(self.states))))

    def _record(self, name: str, arguments: list[Any]) -> None:
        plain = tuple(value for value in arguments if not isinstance(value, tuple))
        strokes = tuple(dict.fromkeys(self.turtle.drawn_in[self._recorded :]))
        self._recorded = len(self.turtle.drawn_in)
        self.states.append(State(name, plain, self.turtle.pose, strokes))

    def _spend(self, steps: int, depth: int) -> None:
        self._steps += steps
        if self._steps > self._max_steps:
            raise LimitExceededError(f"the program takes more than {self._max_steps:,} steps")
        if depth > MAX_DEPTH:
            raise LimitExceededError(f"the program's calls are nested more than {MAX_DEPTH} deep")


def _calculate(symbol: str, first: float, second: float) -> float:
    if symbol == "/" and second == 0:
        raise InvalidInputError(f"the program divides {first:g} by zero")
    result: float = _OPERATORS[symbol](first, second)
    if abs(result) > MAX_NUMBER:
        raise LimitExceededError(f"({symbol} {first:g} {second:g}) is beyond {MAX_NUMBER:,.0f}")
    return result
