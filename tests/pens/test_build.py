"""What a figure is built of does not depend on how it is placed."""

from itertools import pairwise

import pytest
from drawn_facts import column, facts_of

from whichside.logo.drawing import Stroke
from whichside.logo.geometry import joining, transform

# Corners, the sweeps of the sides that are arcs, traits that hold, and traits that do not.
FIGURES = {
    "bow tie": (
        [(-20, -8), (20, 8), (20, -8), (-20, 8), (-20, -8)],
        {},
        "two_part balanced with_triangle self_meeting symmetric point_symmetric endless "
        "with_lines(x,4) with_lines(x,6) with_acute_angle with_obtuse_angle",
        "unbalanced with_curve with_quadrilateral with_regular_figure with_lines(x,3)",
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
        "necked with_lines(x,6)",
        "two_part self_meeting with_lines(x,5)",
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
        "with_lines(x,3) with_straight_line",
        "endless symmetric with_obtuse_angle with_quadrilateral",
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_traits(name):
    corners, sweeps, holding, failing = FIGURES[name]
    sides = (joining(a, b, sweeps.get(index, 0)) for index, (a, b) in enumerate(pairwise(corners)))
    figure = (Stroke(tuple(sides)),)
    placed = [transform(figure, rotation=47 * k, scale=1 + k / 10, mirror=k > 2) for k in range(5)]
    facts = facts_of(*placed)
    for traits, truth in ((holding, True), (failing, False)):
        for trait in traits.split():
            assert column(facts, "figures", trait).tolist() == [truth] * 5, trait
