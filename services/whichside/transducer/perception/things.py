"""All the things of one kind in a batch of panels, so that a predicate is one array expression."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whichside.common.arrays import Bools, Floats, Indices
from whichside.logic.facts import pair_counts, starts_of
from whichside.logo.drawing import Drawing
from whichside.transducer.geometry.shapes import Shapes
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing

T_co = TypeVar("T_co", bound=Thing, covariant=True)
T = TypeVar("T", bound=Thing)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Kind(Generic[T_co]):
    name: str
    noun: str
    cost: float
    find: Callable[["Batch"], Sequence[Sequence[T_co]]]
    """The things of each panel."""
    most_related: int = 16
    """A panel with more of them than this gets no facts about their pairs."""


class Batch:
    def __init__(self, scenes: Sequence[Scene], invented: Mapping[str, Drawing]) -> None:
        self.scenes = scenes
        self.invented = invented
        """What each function invented for this request draws."""
        self._things: dict[str, Things[Any]] = {}

    def things(self, kind: Kind[T]) -> "Things[T]":
        if kind.name not in self._things:
            self._things[kind.name] = Things(self, kind)
        return self._things[kind.name]


class Things(Generic[T_co]):
    def __init__(self, batch: Batch, kind: Kind[T_co]) -> None:
        self.batch, self.kind = batch, kind
        by_panel = kind.find(batch)
        self.items = [thing for things in by_panel for thing in things]
        self.counts: Indices = np.array([len(things) for things in by_panel], np.intp)
        self.starts = starts_of(self.counts)
        self.panel: Indices = np.repeat(np.arange(len(by_panel)), self.counts)
        self.shapes = Shapes([thing.outline for thing in self.items])
        self._known: dict[object, object] = {}

    def __len__(self) -> int:
        return len(self.items)

    def each(self, function: Callable[[T_co], object], dtype: type = float) -> NDArray[Any]:
        return np.array([function(thing) for thing in self.items], dtype)

    def of(self, function: Callable[["Things[T_co]"], Result]) -> Result:
        """`function(self)`, computed once however many predicates build on it."""
        if function not in self._known:
            self._known[function] = function(self)
        return cast(Result, self._known[function])

    def panels(self) -> Iterator[slice]:
        """The rows of each panel that has any."""
        return (slice(a, b) for a, b in pairwise(self.starts.tolist()) if b > a)

    def by_panel(self, function: Callable[[slice], ArrayLike], most: int = 200) -> Floats:
        """Fills each panel's rows. A panel of more than `most` things is left undefined."""
        values = np.full(len(self), np.nan)
        for rows in self.panels():
            if rows.stop - rows.start <= most:
                values[rows] = function(rows)
        return values

    def is_greatest(self, values: Floats, by: float) -> Bools:
        """Marks the thing, in each panel with several, that leads the rest by more than `by`."""
        order = np.lexsort((np.nan_to_num(values, nan=-np.inf), self.panel))
        marks = np.zeros(len(self), np.bool_)
        last = self.starts[1:][self.counts > 1] - 1
        marks[order[last]] = values[order[last]] - values[order[last - 1]] > by
        return marks

    def least_with_another(self, pair_values: Floats) -> Floats:
        """For each thing, the least value of its pairs with other things."""
        firsts, seconds = self.pairs
        least = np.full(len(self), np.inf)
        np.minimum.at(least, firsts, np.where(firsts == seconds, np.inf, pair_values))
        return np.where(np.isinf(least), np.nan, least)

    @cached_property
    def pairs(self) -> tuple[Indices, Indices]:
        """The rows of the first and the second thing of each ordered pair within a panel."""
        counts = pair_counts(self.counts, self.kind.most_related)
        panel = np.repeat(np.arange(len(counts)), counts)
        first, second = np.divmod(
            np.arange(len(panel)) - starts_of(counts)[panel], self.counts[panel]
        )
        return first + self.starts[panel], second + self.starts[panel]
