"""Small things that a figure's geometry gives rise to: necks, bases, peaks, arms, angles, cells."""

from dataclasses import dataclass

import numpy as np

from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.layout import Cell
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things

FOOT = 1.5
"""What comes this near to the floor touches it."""
PEAK = 2.5
"""The least rise and fall."""


@dataclass(eq=False, kw_only=True)
class Arm(Thing):
    pointing: float


@dataclass(eq=False, kw_only=True)
class Angle(Thing):
    degrees: float


@dataclass(eq=False, kw_only=True)
class Face(Thing):
    """Its outline joins its vertices."""

    cell: Cell


def find_necks(figures: Things[Figure]) -> list[list[Thing]]:
    """The line across each closed figure's neck."""
    necks: list[list[Thing]] = [[] for _ in figures.counts]
    for panel, figure, neck in zip(figures.panel, figures.items, figures.shapes.necks, strict=True):
        if figure.is_closed and neck.lobes:
            necks[panel].append(Thing(outline=neck.lobes[0][[0, -1]], owner=figure.owner))
    return necks


def base_of(figure: Figure) -> list[Thing]:
    """The line between the ends of what would touch the floor."""
    x, y = figure.outline.T
    floor = y.min()
    foot = x[y < floor + FOOT]
    return [Thing(outline=np.array([[foot.min(), floor], [foot.max(), floor]]), owner=figure.owner)]


def peaks_of(figure: Figure) -> list[Thing]:
    """Where its outline rises to a top and falls again."""
    lowest = int(figure.outline[:, 1].argmin())
    heights, peaks, rising, extreme = figure.outline[:, 1].tolist(), [], True, lowest
    for index in range(lowest - len(heights), lowest + 1):
        change = heights[index] - heights[extreme]
        if (-change if rising else change) > PEAK:
            peaks += [extreme] * rising
            rising, extreme = not rising, index
        elif (change > 0) == rising:
            extreme = index
    return [Thing(outline=figure.outline[[peak]], owner=figure.owner) for peak in peaks]


def arms_of(figure: Figure) -> list[Thing]:
    return [
        Arm(outline=junction.outline, owner=figure.owner, pointing=direction)
        for junction in figure.junctions
        for direction in junction.arms
    ]


def angles_of(figure: Figure) -> list[Angle]:
    return [
        Angle(outline=np.array([[at.real, at.imag]]), owner=figure.owner, degrees=degrees)
        for at, degrees in figure.layout.angles
    ]


def cells_of(figure: Figure) -> list[Face]:
    def vertices(cell: Cell) -> list[tuple[float, float]]:
        return [(edge.start.real, edge.start.imag) for edge in cell.edges]

    cells = figure.layout.cells
    return [Face(outline=np.array(vertices(c)), owner=figure.owner, cell=c) for c in cells]
