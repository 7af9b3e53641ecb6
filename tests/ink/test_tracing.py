"""Drawings are rendered, spoiled as a scanner would, and must be read back as they were drawn."""

import cmath
import math

import cv2
import numpy as np
import pytest

from whichside.common.colours import WHITE
from whichside.common.errors import LimitExceededError
from whichside.logo.drawing import Segment, Stroke
from whichside.logo.fidelity import fidelity
from whichside.logo.geometry import end_pose, is_closed, joining, length_of, points, signed_angle
from whichside.logo.render import render
from whichside.synthesis.ink.tracing import trace

WIDTH = 1.8


def line(*vertices, width=WIDTH, **options):
    ends = [(vertex.real, vertex.imag) for vertex in map(complex, vertices)]
    return Stroke(tuple(map(joining, ends, ends[1:])), width, **options)


def polygon(sides, radius, centre=0j, turned=0.0, **options):
    turns = [turned + math.tau * index / sides for index in range(sides + 1)]
    return line(*(centre + cmath.rect(radius, turn) for turn in turns), **options)


def circle(radius, centre=0j, width=WIDTH, **options):
    whole = Segment(centre.real, centre.imag - radius, 0, math.tau * radius, 360)
    return Stroke((whole,), width, **options)


def coarse(drawing):
    """Two tones at 98 pixels, with ragged edges."""
    noisy = render(drawing, 98, 98) + np.random.default_rng(1).normal(0, 12, (98, 98))
    return np.where(noisy < 128, 0, 255).astype(np.uint8)


def rescanned(drawing):
    """The coarse picture four times larger, blurred, faded and grainy, with two specks."""
    large = cv2.resize(coarse(drawing), (392, 392)).astype(np.float32)
    large[20:23, 30:33] = large[370:372, 340:343] = 0
    faded = 90 + 0.55 * cv2.GaussianBlur(large, (0, 0), 1.5)
    return (faded + np.random.default_rng(2).normal(0, 3, faded.shape)).astype(np.uint8)


def clean(drawing):
    return render(drawing, 512, 512)


@pytest.fixture(params=[coarse, rescanned, clean])
def read(request):
    return lambda *strokes: trace(request.param(strokes))[0]


def corners(stroke):
    pairs = list(zip(stroke.segments[-1:] + stroke.segments, stroke.segments, strict=False))
    return [
        complex(after.x, after.y)
        for before, after in pairs[not is_closed(stroke) :]
        if abs(signed_angle(after.heading - end_pose(before).heading)) > 12
    ]


def name(stroke):
    """Such as 'circle', 'solid 3-gon', 'oval', 'line', 'polyline' or 'curve'."""
    count = len(stroke.segments)
    is_straight = not any(segment.sweep for segment in stroke.segments)
    if not is_closed(stroke):
        return "curve" if not is_straight else "polyline" if count > 1 else "line"
    smooth = "circle" if count == 1 else "oval"
    shape = f"{count}-gon" if is_straight else "shape" if corners(stroke) else smooth
    return ("white " if stroke.erases else "solid ") * stroke.filled + shape


def names(drawing):
    return sorted(map(name, drawing))


def distance(point, stroke):
    return np.abs(points(stroke, 0.05).view(np.complex128) - point).min()


def ends(stroke):
    first, last = stroke.segments[0], end_pose(stroke)
    return complex(first.x, first.y), complex(last.x, last.y)


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize(("sides", "radius"), [(3, 5), (4, 6), (3, 30), (5, 12), (6, 14), (8, 30)])
def test_a_polygon_has_one_line_a_side(read, sides, radius, filled):
    for turned in (0.0, 0.4, 0.9):
        pen = {"filled": True, "width": 0.5} if filled else {"width": 1.5}
        drawn = polygon(sides, radius, 3 - 2j, turned, **pen)
        assert names(read(drawn)) == ["solid " * filled + f"{sides}-gon"]


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize("radius", [2.5, 4, 9, 35])
def test_a_circle_is_one_arc(read, radius, filled):
    (found,) = read(circle(radius, 4.3 + 1.2j, 1.3, filled=filled))
    assert name(found) == "solid " * filled + "circle"
    assert length_of(found) / math.tau == pytest.approx(radius + 0.5 * filled, abs=0.35)


def test_free_curves_have_no_corners(read):
    turns = np.linspace(0, math.tau, 200)
    ellipse = (30 * np.cos(turns) + 12j * np.sin(turns)) * cmath.rect(1, 0.5)
    blob = (26 + 5 * np.cos(2 * turns) + 4 * np.sin(3 * turns)) * np.exp(1j * turns)
    spiral = (4 + 5 * turns) * np.exp(2.5j * turns)
    for curve, expected in ((ellipse, "oval"), (blob, "oval"), (spiral, "curve")):
        (found,) = read(line(*curve))
        assert (name(found), corners(found)) == (expected, [])
        assert max(distance(point, found) for point in curve) < 1.2


def test_a_sector_keeps_its_arc_and_its_corners(read):
    rim = [cmath.rect(30, turn) - 10j for turn in np.linspace(0.3, 2.2, 50)]
    (found,) = read(line(-10j, *rim, -10j))
    assert sorted(round(abs(s.sweep) / 109) for s in found.segments) == [0, 0, 1]


def test_an_acute_tip_is_sharp_and_full_length(read):
    (found,) = read(line(35 + 10j, -30 - 2j, -27 - 18j, 35 + 10j))
    assert name(found) == "3-gon"
    assert min(abs(corner - (35 + 10j)) for corner in corners(found)) < 2.5


def test_a_zigzag_keeps_its_teeth(read):
    (found,) = read(line(*(complex(4 * step - 32, 3 * (-1) ** step) for step in range(17))))
    assert len(found.segments) == 16


@pytest.mark.parametrize("degrees", [25, 60, 90])
def test_lines_carry_on_through_a_crossing(read, degrees):
    first, second = cmath.rect(35, 0.2), cmath.rect(35, 0.2 + math.radians(degrees))
    found = read(line(-first, first), line(-second, second))
    assert names(found) == ["line", "line"]
    assert list(map(length_of, found)) == pytest.approx([70, 70], abs=2)


def test_a_small_cross_is_two_lines(read):
    assert names(read(line(-3.5, 3.5), line(-3.5j, 3.5j))) == ["line", "line"]


def test_a_branch_ends_on_its_trunk(read):
    branch, trunk = sorted(read(line(-35j, 35j), line(-5j, 20 + 22j)), key=length_of)
    assert names([branch, trunk]) == ["line", "line"]
    assert min(distance(end, trunk) for end in ends(branch)) < 0.15


def test_overlapping_and_touching_outlines_are_separate_figures(read):
    assert names(read(circle(20, -10), polygon(3, 30, 10 + 3j))) == ["3-gon", "circle"]
    assert names(read(*(circle(5, 10 * step + 3j) for step in range(-2, 3)))) == ["circle"] * 5
    assert names(read(polygon(4, 25), line(25, 45))) == ["4-gon", "line"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (circle(22), polygon(4, 20, 22 + 20j, 0), ["4-gon", "circle"]),
        (circle(22), polygon(3, 20, 9.2 - 8j, 0.9), ["3-gon", "circle"]),
        (polygon(4, 30, 0, math.pi / 4), polygon(3, 20, 21.2 + 12j, 1.57), ["3-gon", "4-gon"]),
        (polygon(4, 30, 0, math.pi / 4), circle(15, 18 + 6.2j), ["4-gon", "circle"]),
        (polygon(5, 28), polygon(4, 18, 10 + 14j, 5.38), ["4-gon", "5-gon"]),
    ],
)
def test_outlines_stay_whole_where_their_ink_runs_together(read, first, second, expected):
    assert names(read(first, second)) == expected


def test_an_outline_that_another_hides_stays_open(read):
    hidden = line(-12 + 10j, -30 - 25j, 30 - 25j, 12 + 10j)
    assert sorted(map(is_closed, read(circle(15, 19j), hidden))) == [False, True]


def test_a_wire_cube_is_not_two_outlines(read):
    front = [-25 - 25j, 10 - 25j, 10 + 10j, -25 + 10j]
    squares = [line(*(z + back for z in [*front, front[0]])) for back in (0, 14 + 12j)]
    assert len(read(*squares, *(line(z, z + 14 + 12j) for z in front))) > 2


def test_outlines_that_touch_are_not_a_figure_of_eight(read):
    turns = np.linspace(0, math.tau, 200)
    egg = (15 + 1.5 * np.cos(3 * turns)) * np.exp(1j * turns)
    assert names(read(line(*(egg - 17)), line(*(17 - egg)))) == ["oval", "oval"]
    assert len(read(line(*(30 * np.cos(turns) + 14j * np.sin(2 * turns))))) == 1


@pytest.mark.parametrize("seed", range(10))
def test_jagged_hairline_outlines_stay_closed_and_apart_when_they_touch(seed):
    random = np.random.default_rng(seed)
    panel = np.full((128, 128), 255, np.uint8)
    for way in (1, -1):
        reaches = np.append(24, random.uniform(12, 22, 17))
        outline = 64 + 64j + way * (reaches * np.exp(1j * math.tau * np.arange(18) / 18) - 24)
        cv2.polylines(panel, [outline.view(np.float64).reshape(-1, 2).astype(np.int32)], True, 0)
    assert list(map(is_closed, trace(panel)[0])) == [True, True]


def test_halftone_is_one_solid():
    panel = np.full((98, 98), 255, np.uint8)
    panel[20:71:2, 20:71:2] = 0
    assert names(trace(panel)[0]) == ["solid 4-gon"]


def test_solids_are_told_from_the_lines_that_they_sit_on(read):
    blob = circle(3.2, 20j, 0.5, filled=True)
    assert names(read(line(-30j, 20j), blob)) == ["line", "solid circle"]
    assert names(read(circle(19), blob)) == ["circle", "solid circle"]


def test_a_hole_is_painted_white_after_its_solid(read):
    hole = polygon(3, 9, width=0.5, filled=True, colour=WHITE, erases=True)
    found = read(circle(28, filled=True), hole)
    assert list(map(name, found)) == ["solid circle", "white 3-gon"]


@pytest.mark.parametrize("width", [1.5, 3, 5])
def test_a_thick_line_is_a_line_with_its_width(read, width):
    (found,) = read(line(-35 - 20j, 30j, 35 - 25j, width=width))
    assert (name(found), len(found.segments)) == ("polyline", 2)
    assert found.width == pytest.approx(width, abs=0.3, rel=0.12)


def test_a_one_pixel_gap_is_mended_and_a_drawn_gap_is_not():
    panel = coarse([circle(30)])
    panel[:40, 49] = 255
    assert list(map(names, trace(panel))) == [["circle"], ["curve"]]
    assert len(trace(panel, rivals=0)) == 1
    panel[:40, 47:52] = 255
    assert list(map(names, trace(panel))) == [["curve"]]


def test_specks_and_frame_remnants_go_but_dots_stay():
    panel = coarse([circle(20)])
    panel[5, 80] = panel[:, :3] = panel[-1] = 0
    panel[10:12, 10:12] = 0
    assert sorted(round(length_of(stroke) / math.tau) for stroke in trace(panel)[0]) == [0, 20]


@pytest.mark.parametrize("side", [150, 512, 2000])
def test_hairlines_survive_at_any_size(side):
    panel = np.full((side, side), 255, np.uint8)
    triangle = np.array([(0.2, 0.8), (0.5, 0.1), (0.9, 0.7)]) * side
    cv2.polylines(panel, [triangle.astype(np.int32)], True, 0, 1)
    assert names(trace(panel)[0]) == ["3-gon"]


def test_a_small_clean_figure_keeps_its_short_sides():
    notched = line(0, 12, 12 + 8j, 8 + 8j, 6 + 4j, 4 + 8j, 8j, 0, width=1.1)
    assert names(trace(clean([notched]))[0]) == ["7-gon"]


@pytest.mark.parametrize("seed", range(40))
def test_random_scribbles_are_redrawn_faithfully(seed):
    random = np.random.default_rng(seed)
    strokes = []
    for _ in range(random.integers(1, 6)):
        vertices = random.uniform(-42, 42, (random.integers(3, 6), 2)).view(np.complex128).ravel()
        pen = {"width": random.uniform(1.2, 3), "filled": random.random() < 0.2}
        is_round = random.random() < 0.4
        radius = random.uniform(3, 20)
        strokes.append(
            circle(radius, vertices[0] / 2, **pen) if is_round else line(*vertices, **pen)
        )
    panel = coarse(strokes) if seed % 2 else render(strokes, 240, 180)
    for reading in trace(panel):
        assert {type(n) for s in reading for part in s.segments for n in (s.width, *part[:5])} == {
            float
        }
        assert fidelity(panel, render(reading, *panel.shape[::-1])) >= 0.9


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (98, 98), (700, 700)])
def test_blank_and_black_panels(shape):
    assert trace(np.full(shape, 250, np.uint8)) == [()]
    black = np.zeros(shape, np.uint8)
    assert (render(trace(black)[0], *shape[::-1]) < 128).mean() > 0.9


def test_dense_blurred_hatching_is_not_a_photograph():
    hatching = [line(x - 41j, x + 41j, width=1.5) for x in range(-44, 45, 4)]
    assert names(trace(rescanned(hatching))[0]) == ["line"] * 23


def test_noise_and_photographs_are_refused():
    random = np.random.default_rng(0)
    with pytest.raises(LimitExceededError, match="noise"):
        trace(random.integers(0, 256, (1500, 1500), np.uint8))
    clouds = cv2.GaussianBlur(random.normal(size=(400, 400)), (0, 0), 20)
    with pytest.raises(LimitExceededError, match="photograph"):
        trace(cv2.equalizeHist(cv2.normalize(clouds, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)))
    dots = np.full((180, 180), 255, np.uint8)
    dots[::3, ::3] = 0
    with pytest.raises(LimitExceededError, match="limit is 2000"):
        trace(dots)


def test_a_lens_has_two_tips_and_an_ellipse_has_none():
    arc = 45 * np.exp(1j * np.linspace(math.pi / 2 - 0.8, math.pi / 2 + 0.8, 40))
    arc -= 1j * arc[0].imag
    (found,) = trace(clean([line(*arc, *-arc[1:])]))[0]
    assert len(corners(found)) == 2
    turns = np.linspace(0, math.tau, 200)
    assert names(trace(clean([line(*(32 * np.cos(turns) + 14j * np.sin(turns)))]))[0]) == ["oval"]


def test_a_cleanly_drawn_ellipse_is_no_circle_though_it_is_nearly_round():
    turns = np.linspace(0, math.tau, 200)
    assert names(trace(clean([line(*(33 * np.cos(turns) + 30j * np.sin(turns)))]))[0]) == ["oval"]


def test_tiny_rings_on_lines_are_kept_if_there_are_several():
    panel = np.full((100, 100), 255, np.uint8)
    places = np.array([(20, 20), (80, 25), (70, 80), (25, 70)])
    cv2.polylines(panel, [places], True, 0)
    for place in places.tolist():
        cv2.circle(panel, place, 2, 255, cv2.FILLED)
        cv2.circle(panel, place, 2, 0)
    assert names(trace(panel)[0]).count("circle") == 4


def test_a_short_line_between_two_outlines_is_kept():
    found = trace(clean([circle(15, -17, 1), circle(15, 17, 1), line(-2, 2, width=1)]))[0]
    assert names(found) == ["circle", "circle", "line"]


def test_a_scrap_that_a_faint_line_has_shed_is_no_figure():
    panel = np.full((100, 100), 255, np.uint8)
    panel[50, 20:70] = panel[50, 71:74] = 0
    assert names(trace(panel, rivals=0)[0]) == ["line"]


def test_a_pencil_line_is_whole_where_it_fades_and_broken_where_it_stops():
    panel, places = np.full((100, 100), 255, np.uint8), np.arange(10, 90)
    panel[places, places // 2 + 20] = np.where(places % 4, 150, 0)
    assert len(trace(panel)) == 1
    assert names(trace(panel)[0]) == ["line"]
    panel[46:54] = 255
    assert names(trace(panel)[0]) == ["line", "line"]
