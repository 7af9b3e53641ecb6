"""Thinks up figures and arranges them into a scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar, get_args

import numpy as np

from whichside.common.colours import BLACK, Colour
from whichside.dreaming.drawings import compounds, families
from whichside.dreaming.drawings.curves import circle, polar
from whichside.dreaming.drawings.figures import Figure, Kind, Scene, drawing_of
from whichside.dreaming.drawings.placement import Placement
from whichside.dreaming.drawings.prior import Prior
from whichside.logo.drawing import Drawing, Pattern, Pen, recoloured
from whichside.logo.geometry import length_of, transform

Choice = TypeVar("Choice")

SMALLEST_INTRICATE = 7.0
SMALLEST_PATTERNED = 18.0
CLOSEST_PITCH = 7.0
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)[1:]


def pick(weights: dict[Choice, float], rng: Random) -> Choice:
    return rng.choices(list(weights), list(weights.values()))[0]


@dataclass(frozen=True)
class Sketch:
    """One dream in the making."""

    rng: Random
    prior: Prior
    memory: Sequence[Figure]
    """Figures seen before, to reuse."""
    novelty: float
    """The chance that a figure is new rather than remembered."""
    corner: complex
    width: float
    inks: Sequence[Colour] = (BLACK,)

    def ink(self) -> Colour:
        return self.rng.choice(self.inks) if len(self.inks) > 1 else self.inks[0]

    def scene(self) -> Scene:
        rng, count, placement = self.rng, self.prior.count(self.rng), Placement(self.corner)
        figures = sorted(self._cast(count), key=lambda figure: -figure.size)
        layouts = {self._scatter: 10.0}
        if count > 1:
            layouts |= {self._chain: 1.2, self._nest: 0.8, self._line_up: 1.2}
        if count > 3:
            layouts |= {self._cluster: 3.0, self._line_up: 3.0}
        pick(layouts, rng)(figures, placement)
        return placement.figures

    def figure(self, count: int, size: float | None = None) -> Figure:
        """A figure that suits a scene of `count`."""
        if self.memory and self.rng.random() >= self.novelty:
            remembered = self.rng.choice(self.memory)
            return remembered.sized(size) if size else remembered
        size = size or self.prior.size(count, self.rng)
        return self._invent(self.prior.kind(count, self.rng), size)

    def put(self, figure: Figure, placement: Placement) -> Figure | None:
        """Adds the figure anywhere, and as often as is usual inside another."""
        hosts = [
            other for other in placement.figures if other.kind == "outline" and other.size > 10
        ]
        if hosts and self.prior.is_nested(self.rng):
            host = self.rng.choice(hosts)
            guest = figure.sized(min(figure.size, host.size / 2))
            if placed := placement.place(guest, self.rng, inside=host):
                return placed
        return placement.place(figure, self.rng)

    def patterned(self, strokes: Drawing) -> Drawing:
        size = round(self.rng.uniform(2.5, 4), 1)
        pen = Pen(self.rng.choice(PATTERNS), size, round(size * self.rng.uniform(1.4, 2), 1))
        return tuple(
            replace(s, filled=False, segments=tuple(part._replace(pen=pen) for part in s.segments))
            for s in strokes
            if not s.erases
        )

    def _invent(self, kind: Kind, size: float) -> Figure:
        rng = self.rng
        plain = size < SMALLEST_INTRICATE * max(self.width / 1.4, 1) and rng.random() < 0.85
        strokes: Drawing
        if kind == "dot":
            strokes, size = (replace(circle(), filled=True),), rng.uniform(0.5, 1.4)
        elif kind == "compound":
            strokes = (compounds.cross if plain else pick(compounds.COMPOUND, rng))(rng)
        elif kind == "open":
            strokes = ((families.line if plain else pick(families.OPEN, rng))(rng),)
        else:
            outline = pick(families.SIMPLE if plain else families.CLOSED, rng)(rng)
            strokes = (replace(outline, filled=kind == "solid"),)
        strokes = recoloured(tuple(replace(s, width=self.width) for s in strokes), self.ink())
        if size > SMALLEST_PATTERNED and self.prior.is_patterned(rng):
            strokes = self.patterned(strokes)
        scale = size / Figure.of(strokes, length_of(strokes[0]) / 16).size
        rotation = rng.choice([0, 0, rng.choice([90, 180, 270]), *[rng.uniform(0, 360)] * 3])
        mirror = bool(rotation) and rng.random() < 0.5
        return Figure.of(transform(strokes, scale=scale, rotation=rotation, mirror=mirror))

    def _cast(self, count: int) -> list[Figure]:
        """People repeat themselves: a crowd is made of a few figures, copied exactly or loosely."""
        rng = self.rng
        if not count:
            return []
        distinct = min(count, rng.choice([1, 2, 2, 3, 3, 4, 6]))
        originals = [self.figure(count) for _ in range(distinct)]
        repeated = [figure for figure in originals if figure.size**2 * count < 1500] or originals
        turned, resized = rng.random() < 0.4, rng.random() < 0.3
        copies = rng.choices(repeated, k=count - distinct)
        if turned or resized:
            copies = [
                copy.posed(rng.uniform(0.6, 1.3) ** resized, rng.uniform(0, 360) * turned)
                for copy in copies
            ]
        if len(self.inks) > 1 and rng.random() < 0.6:
            copies = [copy.in_ink(self.ink()) for copy in copies]
        return originals + copies

    def _scatter(self, figures: list[Figure], placement: Placement) -> None:
        if len(figures) == 1 and self.rng.random() < 0.5:
            placement.place(figures[0], self.rng, near=(0, 8))
        for figure in figures[len(placement.figures) :]:
            self.put(figure, placement)

    def _nest(self, figures: list[Figure], placement: Placement) -> None:
        host = placement.place(self._invent("outline", self.rng.uniform(30, 46)), self.rng)
        for figure in figures[1:]:
            guest = figure.sized(host.size * 0.6) if host and len(figures) < 5 else figure
            placed = placement.place(guest, self.rng, inside=host) or placement.place(
                figure, self.rng
            )
            if placed and placed.kind == "outline" and placed.size > 12:
                host = placed

    def _cluster(self, figures: list[Figure], placement: Placement) -> None:
        count, start = self.rng.randint(1, 3), self.rng.uniform(0, 360)
        centres = [polar(28, start + 360 * at / count) for at in range(count)]
        for figure in figures:
            near = self.rng.choice(centres), figure.size * math.sqrt(len(figures) / count) * 1.2 + 4
            if not placement.place(figure, self.rng, near=near):
                placement.place(figure, self.rng)

    def _line_up(self, figures: list[Figure], placement: Placement) -> None:
        """Along a line, round a ring or in rows. A figure or two may stay out of it."""
        rng = self.rng
        count = len(figures) - rng.choice([0, 0, 1, 2]) * (len(figures) > 4)
        columns = count if count < 4 else rng.choice([min(count, 7), math.isqrt(count - 1) + 1])
        spots = [complex(at % columns, at // columns) for at in range(count)]
        if count > 5 and rng.random() < 0.4:
            spots = [polar(count / 6, 360 * at / count) for at in range(count)]
        turn = polar(1, rng.choice([0, 0, 90, rng.uniform(0, 360)]))
        members = figures[len(figures) - count :]
        span = 2 * max(abs(spot - sum(spots) / count) for spot in spots) + 1
        pitch = min(2 * members[0].size + rng.uniform(4, 14), 1.7 * self.corner.real / span)
        pitch = max(pitch, CLOSEST_PITCH)
        if rng.random() < 0.7:
            rng.shuffle(members)
        room = pitch / 2 - 1.5
        row = [
            (one if one.size < room else one.sized(room)).at(spot * pitch * turn)
            for one, spot in zip(members, spots, strict=True)
        ]
        self._place_together(row, placement)
        self._scatter(figures[: len(figures) - count], placement)

    def _chain(self, figures: list[Figure], placement: Placement) -> None:
        """Two or three figures that touch or overlap."""
        rng, chain = self.rng, figures[:1]
        overlap, direction = rng.choice([0, 0, rng.uniform(0.5, 1)]), rng.uniform(0, 360)
        for figure in figures[1 : rng.randint(2, 3)]:
            outwards = polar(1, direction + rng.uniform(-60, 60))
            ink, other = chain[-1].ink, figure.ink
            meeting = (
                ink[np.argmax((ink / outwards).real)] - other[np.argmin((other / outwards).real)]
            )
            depth = overlap * min(figure.size, chain[-1].size) * outwards
            chain.append(figure.at(figure.centre + complex(meeting) - depth))
        self._place_together(chain, placement)
        self._scatter(figures[len(chain) :], placement)

    def _place_together(self, figures: list[Figure], placement: Placement) -> None:
        if not placement.place(Figure.of(drawing_of(figures)), self.rng):
            self._scatter(figures, placement)
