"""The structure of the program: which function drew what, with what arguments, in what loops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.logo.interpreter import Loop, State
from whichside.rules.terms import Term, head_of, subterms
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.vocabulary.defining import measure, spelled, tally, trait
from whichside.transducer.vocabulary.kinds import FIGURE

MOST_ARGUMENTS = 8


@dataclass(eq=False, kw_only=True)
class Step(Thing):
    """A call that draws, or a loop of them. Its outline is where it starts to draw."""

    strokes: tuple[int, ...]
    origin: State | Loop


def _steps(scene: Scene, drawn: list[tuple[State | Loop, tuple[int, ...]]]) -> list[Step]:
    return [
        Step(outline=scene.paths[strokes[0]].points[:1], strokes=strokes, origin=origin)
        for origin, strokes in drawn
        if strokes
    ]


def _find_steps(batch: Batch) -> list[list[Step]]:
    return [_steps(s, [(state, state.strokes) for state in s.run.states]) for s in batch.scenes]


def _find_loops(batch: Batch) -> list[list[Step]]:
    def strokes(scene: Scene, loop: Loop) -> tuple[int, ...]:
        return tuple(each for index in loop.states for each in scene.run.states[index].strokes)

    return [_steps(s, [(loop, strokes(s, loop)) for loop in s.run.loops]) for s in batch.scenes]


STEP = Kind("steps", "step", "step of the program", 7, _find_steps, at_a_glance=False)
LOOP = Kind("loops", "loop", "loop in the program", 6, _find_loops, at_a_glance=False)


def figures_drawn(steps: Things[Step]) -> list[Indices]:
    figures = steps.batch.things(FIGURE)
    rows = {path: row for row, figure in enumerate(figures.items) for path in figure.paths}
    drawn = (
        {rows.get(steps.batch.scenes[panel].paths[stroke], -1) for stroke in step.strokes}
        for panel, step in zip(steps.panel, steps.items, strict=True)
    )
    return [np.array(sorted(each - {-1}), np.intp) for each in drawn]


def _origins(steps: Things[Step]) -> list[Any]:
    return [step.origin for step in steps.items]


def _called(steps: Things[Step]) -> Any:
    return np.array([spelled(state.primitive) for state in steps.of(_origins)])


@trait(
    stated=[STEP], per_function=lambda batch: {n: n for n in map(spelled, batch.functions)}, cost=1,
    verb='calls "{}"',
)  # fmt: skip
def calls(steps: Things[Step], function: str) -> Bools:
    """It is a call of that function."""
    return np.asarray(steps.of(_called) == function)


def functions_asked_of(rules: Sequence[Term]) -> list[str]:
    """A rule may ask for calls of a function that none of these programs happens to use."""
    names = (head_of(term) for rule in rules for term in subterms(rule))
    return [name.removeprefix("calls_") for name in names if name.startswith("calls_")]


def _arguments(steps: Things[Step]) -> Floats:
    values = np.full((MOST_ARGUMENTS, len(steps)), np.nan)
    for row, state in enumerate(steps.of(_origins)):
        numbers = [each for each in state.arguments if not isinstance(each, str)][:MOST_ARGUMENTS]
        values[: len(numbers), row] = numbers
    return values


def _define_argument(place: int) -> None:
    def argument(steps: Things[Step]) -> Floats:
        """That one of the numbers that it is called with."""
        return np.asarray(steps.of(_arguments)[place - 1])

    argument.__name__ = f"argument_{place}"
    measure(stated=[STEP], cost=2, step=1, knee=10, noun=f"argument {place}")(argument)


for _place in range(1, MOST_ARGUMENTS + 1):
    _define_argument(_place)


@tally(LOOP, cost=2, unit="round")
def round_count(loops: Things[Step]) -> Floats:
    """How many times it goes round."""
    return np.array([len(loop.poses) for loop in loops.of(_origins)], float)


@measure(
    LOOP,
    cost=4,
    step=1,
    knee=10,
    noun="stride",
    high="takes long strides",
    low="takes short strides",
)
def stride(loops: Things[Step]) -> Floats:
    """How far the turtle is carried by each round, on average."""

    def mean(loop: Loop) -> float:
        moves = [math.dist(a[:2], b[:2]) for a, b in pairwise(loop.poses)]
        return sum(moves) / len(moves) if moves else math.nan

    return np.array([mean(loop) for loop in loops.of(_origins)])
