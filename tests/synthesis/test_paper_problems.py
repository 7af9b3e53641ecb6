import numpy as np
import pytest

from whichside.logo.geometry import joints, length_of, points
from whichside.synthesis.naming import name_of
from whichside.synthesis.paper.concepts import CONCEPTS, draw_side


def sides(drawing):
    return [len(stroke.segments) for stroke in drawing]


def middle(stroke):
    return points(stroke).mean(0)


def has_three_in_line(drawing):
    places = np.array([points(stroke)[:-1].mean(0) @ (1, 1j) for stroke in drawing])
    a, b, c = np.meshgrid(places, places, places)
    is_trio = (a != b) & (b != c) & (a != c)
    return np.abs(((b - a) * (c - a).conj()).imag)[is_trio].min() < 1


def faces_the_hollow(drawing):
    arc, triangle = drawing
    path = points(arc)
    crown = path[len(path) // 2]
    return (middle(triangle) - crown) @ (path[0] + path[-1] - 2 * crown) > 0


IS_LEFT = {
    4: lambda d: min(joints(d[0])) > 0,
    14: lambda d: sum(map(length_of, d)) > 100,
    16: lambda d: d[0].segments[0].sweep > 0,
    21: lambda d: min(map(length_of, d)) < 50,
    23: lambda d: len(d) == 1,
    24: lambda d: any(name_of((stroke,)) == "circle" for stroke in d),
    36: lambda d: sides(sorted(d, key=lambda stroke: middle(stroke)[1])) == [4, 3],
    40: has_three_in_line,
    53: lambda d: len(min(d, key=length_of).segments) == min(sides(d)),
    60: lambda d: len(set(sides(d))) < len(d),
    75: faces_the_hollow,
    85: lambda d: sum(sides(d)) == 3,
    94: lambda d: not (d[0].filled or d[-1].filled),
    96: lambda d: min(map(length_of, d)) < 5,
}


@pytest.mark.parametrize("number", CONCEPTS)
@pytest.mark.parametrize("is_left", [True, False])
def test_every_panel_is_on_its_side_and_the_seed_fixes_it(number, is_left):
    panels = draw_side(number, 3, is_left=is_left, count=12)
    assert all(IS_LEFT[number](panel) == is_left for panel in panels)
    assert draw_side(number, 3, is_left=is_left, count=2) == panels[:2]
    assert draw_side(number, 4, is_left=is_left, count=2) != panels[:2]
