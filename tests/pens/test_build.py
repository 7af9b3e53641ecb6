"""What a figure is built of does not depend on how it is placed."""

from itertools import pairwise

import pytest

from whichside.common.call import Call
from whichside.logo.drawing import Stroke
from whichside.logo.geometry import joining, transform
from whichside.transducer.tabulation import tabulate

# Corners, the sweeps of the sides that are arcs, traits that hold, and traits that do not.
FIGURES = {
    "bow tie": (
        [(-20, -8), (20, 8), (20, -8), (-20, 8), (-20, -8)],
        {},
        "two_part balanced with_triangle self_meeting symmetric point_symmetric endless "
        "with_four_straight_lines with_six_straight_lines with_acute_angle with_obtuse_angle",
        "unbalanced with_curve with_quadrilateral with_regular_figure with_three_straight_lines",
    ),
    "square on a sector": (
        [(0, 0), (25, 0), (0, 25), (0, 0), (0, -9), (-9, -9), (-9, 0), (0, 0)],
        {1: 90},
        "unbalanced with_sector with_quadrilateral with_regular_figure with_curve symmetric",
        "balanced with_triangle with_acute_angle point_symmetric thin",
    ),
    "hourglass": (
        [(-14, -20), (14, -20), (3, 0), (14, 20), (-14, 20), (-3, 0), (-14, -20)],
        {},
        "necked with_six_straight_lines",
        "two_part self_meeting with_five_straight_lines",
    ),
    "lens": (
        [(-25, 0), (25, 0), (-25, 0)],
        {0: 60, 1: 60},
        "thin with_curve with_angle",
        "with_straight_line with_sector necked with_acute_angle",
    ),
    "hook": (
        [(0, 0), (25, 0), (25, 14), (15, 14)],
        {},
        "with_three_straight_lines with_straight_line",
        "endless symmetric with_obtuse_angle with_quadrilateral",
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_traits(name):
    corners, sweeps, holding, failing = FIGURES[name]
    sides = (joining(a, b, sweeps.get(index, 0)) for index, (a, b) in enumerate(pairwise(corners)))
    figure = (Stroke(tuple(sides)),)
    placed = [transform(figure, rotation=47 * k, scale=1 + k / 10, mirror=k > 2) for k in range(5)]
    table = tabulate(placed, {}, Call())["figure"]
    for truths in table.truths:
        held = {p.name for p, truth in zip(table.properties, truths, strict=True) if truth}
        assert set(holding.split()) <= held
        assert not set(failing.split()) & held
