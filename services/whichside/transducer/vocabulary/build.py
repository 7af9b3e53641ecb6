"""How a figure is built, as things that are plainly so or not: its lines, angles and cells."""

import math
from collections.abc import Callable

import numpy as np

from whichside.common.arrays import Bools
from whichside.transducer.geometry.shapes import RING
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.layout import Cell, Layout
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary import proportions, shape, symmetry
from whichside.transducer.vocabulary.defining import Function, trait
from whichside.transducer.vocabulary.kinds import FIGURE

Figures = Things[Figure]

RIGHT_WITHIN = 6.0
NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight or more")


def _said(qualifier: str, cost: float = 3) -> Callable[[Function], Function]:
    """Nobody picks a figure out by a long description, such as "the one with an obtuse angle"."""
    return trait(FIGURE, cost=cost, only_counted=True, qualifier=qualifier)


def _layouts(figures: Figures) -> list[Layout]:
    return [Layout(figure) for figure in figures.items]


def _where(figures: Figures, test: Callable[[Layout], object]) -> Bools:
    return np.array([bool(test(layout)) for layout in figures.of(_layouts)], np.bool_)


def _containing(figures: Figures, test: Callable[[Cell], bool]) -> Bools:
    return _where(figures, lambda layout: any(map(test, layout.cells)))


@_said("with a curve")
def with_curve(figures: Figures) -> Bools:
    """Some line of it bends."""
    return _where(figures, lambda layout: any(edge.sweep for edge in layout.edges))


@_said("with a straight line")
def with_straight_line(figures: Figures) -> Bools:
    """Some line of it is straight."""
    return _where(figures, lambda layout: max(layout.straight_lines))


def _line_counts(layout: Layout) -> set[int]:
    fewest, most = layout.straight_lines
    return {min(count, len(NUMBERS) + 1) for count in range(fewest, most + 1)}


def _define_line_count(count: int, word: str) -> None:
    def has_count(figures: Figures) -> Bools:
        return _where(figures, lambda layout: count in _line_counts(layout))

    has_count.__name__ = f"with_{word.replace(' ', '_')}_straight_lines"
    has_count.__doc__ = f"Has {word}. A line through a junction may count as one or two."
    _said(f"with {word} straight lines", cost=3.5)(has_count)


for _count, _word in enumerate(NUMBERS, 2):
    _define_line_count(_count, _word)


@_said("with an angle")
def with_angle(figures: Figures) -> Bools:
    """Its line turns sharply somewhere."""
    return figures.each(lambda figure: bool(figure.corners or figure.junctions), bool)


@_said("with an acute angle")
def with_acute_angle(figures: Figures) -> Bools:
    """Two of its straight lines meet at less than a right angle."""
    return _where(figures, lambda layout: min(layout.angles, default=90) < 90 - RIGHT_WITHIN)


@_said("with an obtuse angle")
def with_obtuse_angle(figures: Figures) -> Bools:
    """Two of its straight lines meet at more than a right angle."""
    return _where(figures, lambda layout: max(layout.angles, default=90) > 90 + RIGHT_WITHIN)


@_said("whose line crosses or touches itself")
def self_meeting(figures: Figures) -> Bools:
    """Three or more lines leave some point."""
    return _where(figures, lambda layout: any(len(e) > 2 for e in layout.leaving.values()))


@_said("with no loose end")
def endless(figures: Figures) -> Bools:
    """Every line of it leads on to another."""
    return figures.each(lambda figure: not figure.ends, bool)


@trait(FIGURE, cost=3, adjective="two-part", only_counted=True)
def two_part(figures: Figures) -> Bools:
    """Encloses exactly two cells."""
    return _where(figures, lambda layout: len(layout.cells) == 2)


def _balanced(layout: Layout) -> bool:
    return len(layout.cells) == 2 and layout.cells[0].area < 1.6 * layout.cells[1].area


@_said("with two parts of like size")
def balanced(figures: Figures) -> Bools:
    """Has two cells, of much the same area."""
    return _where(figures, _balanced)


@_said("with a large part and a small one")
def unbalanced(figures: Figures) -> Bools:
    """Has two cells, one much the larger."""
    return figures.of(two_part) & ~figures.of(balanced)


@_said("that contains a triangle")
def with_triangle(figures: Figures) -> Bools:
    """One of its cells has three straight sides."""
    return _containing(figures, lambda cell: cell.is_polygon and len(cell.sides) == 3)


@_said("that contains a quadrilateral")
def with_quadrilateral(figures: Figures) -> Bools:
    """One of its cells has four straight sides."""
    return _containing(figures, lambda cell: cell.is_polygon and len(cell.sides) == 4)


def _is_regular(cell: Cell) -> bool:
    lengths = [side.length for side in cell.sides]
    even = max(lengths) < 1.14 * min(lengths) + 0.4 and max(cell.turns) - min(cell.turns) < 22
    return even and (cell.is_polygon or len(lengths) == 1)


@_said("that contains a regular figure")
def with_regular_figure(figures: Figures) -> Bools:
    """One of its cells is a circle, or has equal straight sides and equal angles."""
    return _containing(figures, _is_regular)


def _is_sector(cell: Cell) -> bool:
    arcs = [side for side in cell.sides if side.sweep]
    lines = [side.length for side in cell.sides if not side.sweep]
    if len(arcs) != 1 or arcs[0].sweep < 0 or not 0 < len(lines) < 3:
        return False
    if len(lines) == 1:
        return abs(arcs[0].sweep - 180) < 20
    radius = arcs[0].length / math.radians(arcs[0].sweep)
    return max(lines) < 1.15 * min(lines) and 0.65 < radius / lines[0] < 1.5


@_said("that contains a sector")
def with_sector(figures: Figures) -> Bools:
    """One of its cells is a slice of a circle."""
    return _containing(figures, _is_sector)


@trait(FIGURE, cost=3, adjective="symmetric", only_counted=True)
def symmetric(figures: Figures) -> Bools:
    """Its outline is its own mirror image."""
    return np.asarray(figures.of(symmetry.asymmetry) < 0.06)


@_said("that looks the same upside down")
def point_symmetric(figures: Figures) -> Bools:
    """Half a turn leaves its outline as it was."""
    power = np.abs(figures.shapes.spectra[:, np.arange(RING) % 2 == 0]) ** 2
    return np.asarray(np.sqrt(power.sum(axis=1)) < 0.05)


def _is_sliver(cell: Cell) -> bool:
    """A square's area is 0.063 of its squared perimeter, and an equilateral triangle's 0.048."""
    return cell.area < 0.032 * sum(edge.length for edge in cell.edges) ** 2


@trait(FIGURE, cost=3, adjective="thin", only_counted=True)
def thin(figures: Figures) -> Bools:
    """More than twice as long as it is wide, or made of slivers."""
    slivers = _where(figures, lambda layout: layout.cells and all(map(_is_sliver, layout.cells)))
    return np.asarray(slivers | (figures.shapes.elongation > 2.3))


@trait(FIGURE, cost=3, adjective="necked", only_counted=True)
def necked(figures: Figures) -> Bools:
    """One cell that narrows between two bulges."""
    single = _where(figures, lambda layout: len(layout.cells) == 1)
    pinched = (figures.of(shape.bay_count) > 1) & (figures.of(proportions.neck_width) < 0.75)
    return np.asarray(single & pinched)
