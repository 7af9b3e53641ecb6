"""All the things of one kind in a batch of panels, so that a predicate is one array expression."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whichside.common.arrays import Floats, Indices
from whichside.logo.drawing import Drawing
from whichside.rules.facts import rows_of_runs, starts_of
from whichside.transducer.geometry.outlines import Outlines
from whichside.transducer.geometry.shapes import Shapes
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.thing import Thing

T_co = TypeVar("T_co", bound=Thing, covariant=True)
T = TypeVar("T", bound=Thing)
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Kind(Generic[T_co]):
    name: str
    """As rules name it."""
    predicate: str
    """As Prolog does."""
    noun: str
    cost: float
    find: Callable[["Batch"], Sequence[Sequence[T_co]]]
    """The things of each panel."""
    most_related: int = 16
    """A panel with more of them than this gets no facts about their pairs."""
    is_single: bool = False
    at_a_glance: bool = True
    """False for one that takes a second look, which a quick solve does without."""


class Batch:
    def __init__(
        self, scenes: Sequence[Scene], invented: Mapping[str, Drawing], functions: Sequence[str]
    ) -> None:
        self.scenes = scenes
        self.functions = functions
        """The names of the library's."""
        self.invented = invented
        """What each function invented for this request draws."""
        self.hulled: set[tuple[str, tuple[int, ...]]] = set()
        """The kind and the rows of the members of each hull to be constructed."""
        self._things: dict[str, Things[Any]] = {}

    def things(self, kind: Kind[T]) -> "Things[T]":
        if kind.name not in self._things:
            found = Things(self, kind)
            for known in self._things.values():
                found.borrow_from(known)
            self._things[kind.name] = found
        return self._things[kind.name]

    def forget(self, kind: Kind[T]) -> None:
        self._things.pop(kind.name, None)


class Things(Generic[T_co]):
    def __init__(self, batch: Batch, kind: Kind[T_co]) -> None:
        self.batch, self.kind = batch, kind
        by_panel = kind.find(batch)
        self.items = [thing for things in by_panel for thing in things]
        self.counts: Indices = np.array([len(things) for things in by_panel], np.intp)
        self.starts = starts_of(self.counts)
        self.panel: Indices = np.repeat(np.arange(len(by_panel)), self.counts)
        self.shapes = Shapes(Outlines.of([thing.outline for thing in self.items]))
        self._known: dict[object, object] = {}

    def __len__(self) -> int:
        return len(self.items)

    def borrow_from(self, other: "Things[Any]") -> None:
        """A reading that finds the very things of another kind need not measure them again."""
        pairs_alike = self.kind.most_related == other.kind.most_related
        if pairs_alike and self.items and self.items == other.items:
            self.shapes, self._known = other.shapes, other._known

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

    @cached_property
    def pairs(self) -> "Pairs[T_co]":
        return Pairs.among(self, self, self.kind.most_related**2)

    def with_pairs_up_to(self, most: int) -> "Things[T_co]":
        """A copy, so that what was measured with the usual pairs stays as it is."""
        wider = copy(self)
        wider._known, wider.pairs = {}, Pairs.among(wider, wider, most)
        return wider


@dataclass(frozen=True, eq=False)
class Pairs(Generic[T_co]):
    """Ordered pairs of things in the same panel, by their rows. One may be paired with itself."""

    first: Things[T_co]
    second: Things[T_co]
    firsts: Indices
    seconds: Indices

    @staticmethod
    def among(first: Things[T], second: Things[T], most: int) -> "Pairs[T]":
        """A panel that would have more than `most` has none."""
        few = np.flatnonzero((first.counts * second.counts <= most)[first.panel])
        owners, seconds = rows_of_runs(second.starts, first.panel[few])
        return Pairs(first, second, few[owners], seconds)
