"""What each reading finds in drawings that connected ink alone misreads."""

import cmath
import math
from itertools import pairwise

import numpy as np
import pytest

from whichside.common.context import Context
from whichside.ilp.terms.repeats import repeated_kinds
from whichside.pipeline.solving.checking import start_check
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse


def line(*points):
    moves = " ".join(f"(goto {p.real:.2f} {p.imag:.2f})" for p in points[1:])
    return f"(pen_up) (goto {points[0].real:.2f} {points[0].imag:.2f}) (pen_down) {moves}"


def corners(sides, radius, at=0):
    return [at + cmath.rect(radius, math.tau * k / sides) for k in range(sides)]


def closed(points):
    return line(*points, points[0])


def circle(radius, at=0, sweep=360):
    start = f"(goto {at.real:.2f} {at.imag - radius:.2f})"
    return f"(pen_up) {start} (face 0) (pen_down) (arc {radius} {sweep})"


def disc(radius, at=0):
    return f"(fill {circle(radius, at)})"


def round_about(points, each):
    """So many places along each side."""
    return [a + (b - a) * k / each for a, b in pairwise([*points, points[0]]) for k in range(each)]


def facts(*parts):
    return facts_of([" ".join(parts)], (), Context())


def value(term, *parts):
    return Evaluator(facts(*parts)).value(parse(term))[0]


def graph(places, links, node=disc):
    return [*(line(places[a], places[b]) for a, b in links), *(node(3, at) for at in places)]


def test_a_circle_inscribed_in_a_triangle_is_found_however_the_pen_ran():
    a, b, c = corners(3, 40)
    strokes = [
        line(a, b),
        line(b, c),
        line(c, a),
        circle(20, sweep=180),
        "(pen_up) (pen_down) (arc 20 180)",
    ]
    term = "some(x in shapes if circle(x) and some(y in shapes if triangle(y) and inscribed(x, y)))"
    assert value(term, *strokes)
    assert value("count(x in shapes)", *strokes) == 2


def test_a_dot_is_inside_both_of_two_crossing_circles():
    parts = circle(25, -12), circle(25, 12), disc(2)
    assert value("most(x in shapes: nesting(x))", *parts) == 2
    assert value("count(x in shapes if some(y in others(x) if crosses(x, y)))", *parts) == 2


def test_a_circle_is_completed_behind_a_square():
    square = closed([-14 - 20j, 14 - 20j, 14 - 44j, -14 - 44j])
    arc = "(pen_up) (goto 14 -20) (face 35) (pen_down) (arc 24.4 290)"
    assert value("count(x in shapes if circle(x) and occluded(x))", square, arc) == 1


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_clump_drawn_as_one_solid_is_counted_by_its_discs(count):
    half = math.degrees(math.acos(0.85))
    upper = f"(turn {2 * half - 180}) (arc 8 {180 - 2 * half}) " * (count - 2)
    end = f"(turn {2 * half - 180}) (arc 8 {360 - 2 * half}) "
    outline = f"(pen_up) (goto 20 4) (face {270 - half}) (pen_down) {(upper + end) * 2}"
    clump = f"(fill {outline})"
    assert value("count(x in figures)", clump) == 1
    assert value("count(x in shapes if circle(x) and solid(x))", clump) == count


@pytest.mark.parametrize(("sweep", "encloses"), [(335, True), (270, False)])
def test_an_outline_with_a_small_gap_encloses(sweep, encloses):
    assert value("some(x in shapes if inner(x))", circle(25, sweep=sweep), disc(3)) == encloses


def test_clusters_nest():
    pairs = [at + step for at in corners(3, 34) for step in (-6, 6)]
    dots = [disc(0.5, at + step) for at in pairs for step in corners(3, 1.8)]
    assert value("count(x in subclusters if member_count(x) = 3)", *dots) == 6
    assert value("count(x in superclusters if member_count(x) = 2)", *dots) == 3


def test_a_ring_of_marks_is_a_shape_that_encloses():
    marks = [circle(2, at) for at in round_about(corners(3, 40), 8)]
    term = "some(x in silhouettes if dotted(x) and triangle(x) and enclosing(x))"
    assert value(term, *marks, disc(9))


def test_a_hatched_patch_has_the_shape_of_its_silhouette():
    lines = [line(complex(-w, 2 * w - 25), complex(w, 2 * w - 25)) for w in range(1, 26, 2)]
    assert value("all(x in silhouettes: hatched(x) and triangle(x))", *lines)


def test_a_stippled_patch_is_one_thing():
    dots = [disc(0.5, complex(x, y)) for x in range(-20, 21, 4) for y in range(-20, 21, 4)]
    assert value("all(x in silhouettes: speckled(x) and square(x))", *dots)


def test_a_jagged_outline_is_seen_as_its_course():
    teeth = closed([at * (1 + 0.06 * (-1) ** k) for k, at in enumerate(corners(60, 30))])
    assert value("all(x in silhouettes: jagged(x) and circle(x))", teeth)
    assert not value("some(x in silhouettes if jagged(x))", closed(corners(12, 30)))


@pytest.mark.parametrize(("spin", "count"), [(1, 1), (1j, 3)])
def test_corners_imply_a_triangle_only_if_they_line_up(spin, count):
    places = corners(3, 30)
    wedges = [
        line(*(at + (places[k - j] - at) * spin / 5 for j in (1, 0, 2)))
        for k, at in enumerate(places)
    ]
    assert value("count(x in silhouettes)", *wedges) == count


def test_a_crossing_is_not_a_node():
    cross = graph(corners(4, 30), [(0, 2), (1, 3)])
    assert value("count(x in nodes if leaf(x))", *cross) == value("count(x in nodes)", *cross) == 4
    assert value("network_count(drawing)", *cross) == 2


def test_a_link_stops_at_each_node_on_its_way():
    chain = graph([-30 + 0j, 0j, 30 + 0j, 30j], [(0, 2), (1, 3)])
    assert value("link_count(drawing)", *chain) == value("most(x in nodes: degree(x))", *chain) == 3


def test_a_bent_link_makes_a_cycle_and_prolog_agrees():
    parts = *graph([-20j, 20j, -20 + 0j], [(0, 2), (1, 2)]), circle(20, sweep=180)
    panels, rule = Evaluator(facts(*parts)), parse("cycle_count(drawing) = 1")
    assert panels.value(rule)[0]
    assert start_check(rule, panels, Context())()


@pytest.mark.parametrize(("end", "most"), [(-50j, 1), (-30j, 2)])
def test_a_line_parts_two_dots_only_if_it_reaches_the_border(end, most):
    parts = line(50j, end), disc(2, -20), disc(2, 20)
    term = "most(x in spaces if reaches_border(x): count(y in figures(x)))"
    assert value(term, *parts) == most


def test_the_inside_of_an_outline_does_not_reach_the_border():
    term = "count(x in spaces if not reaches_border(x) and some(y in figures(x) if solid(y)))"
    assert value(term, circle(30), disc(2)) == 1


@pytest.mark.parametrize("sides", [3, 4, 5, 6, 8])
def test_a_shaky_hand_adds_no_sides(sides):
    places = round_about(corners(sides, 32), 5)
    shaky = closed([at + cmath.rect(0.6, 2.4 * k) for k, at in enumerate(places)])
    assert value("most(x in figures: side_count(x))", shaky) == sides


def test_a_circle_has_no_count_of_sides():
    assert not value("some(x in figures if defined(side_count(x)))", circle(20))


def test_only_readings_that_see_something_new_are_searched():
    readings = {"shapes", "silhouettes", "subclusters"}
    assert readings <= repeated_kinds(facts(circle(10, -20), closed(corners(3, 10, 20))))
    assert "shapes" not in repeated_kinds(facts(circle(20, -10), circle(20, 10)))


def test_a_blank_panel_is_one_white_region():
    tables = facts("(pen_up)").tables
    kinds = ("shapes", "silhouettes", "subclusters", "superclusters", "nodes", "spaces")
    assert [len(tables[kind]) for kind in kinds] == [0, 0, 0, 0, 0, 1]


def test_clusters_are_kept_at_every_scale():
    pairs = [complex(x + step, y) for x in (-34, 34) for y in (-13, 13) for step in (-5, 5)]
    dots = [disc(0.5, at + step) for at in pairs for step in (-1.6j, 1.6j)]
    assert value("count(x in subclusters)", *dots) == 8
    assert value("count(x in superclusters if level(x) = 2 and member_count(x) = 2)", *dots) == 4
    assert value("count(x in superclusters if level(x) = 3 and member_count(x) = 2)", *dots) == 2


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (lambda at: circle(5, at), lambda at: disc(5, at)),
        (lambda at: circle(4, at), lambda at: circle(10, at)),
        (lambda at: circle(6, at), lambda at: closed(corners(3, 7, at))),
    ],
    ids=["fill", "size", "shape"],
)
def test_classes_form_by_whichever_likeness_parts_the_things(usual, other):
    parts = [(other if k % 2 else usual)(at) for k, at in enumerate(corners(5, 32))]
    assert value("count(x in classes)", *parts) == 2
    assert value("least(x in classes: member_count(x))", *parts) == 2


def test_a_link_is_a_thing_with_its_nodes():
    parts = *graph([-20j, 20j, -20 + 0j], [(0, 2), (1, 2)]), circle(20, sweep=180)
    assert value("count(x in links if straight(x) and count(y in nodes(x)) = 2)", *parts) == 2
    assert value("most(x in links: path_length(x))", *parts) == pytest.approx(60, abs=6)


def test_a_silhouette_has_the_figures_that_make_it():
    marks = [circle(2, at) for at in round_about(corners(3, 40), 8)]
    assert value("most(x in silhouettes: count(y in figures(x)))", *marks, disc(9)) == 24


def test_a_side_points_out_of_its_outline():
    term = "pointing(last(x in sides: altitude(x)))"
    square = [20 + 20j, -20 + 20j, -20 - 20j, 20 - 20j]
    assert value(term, closed(square)) == value(term, closed(square[::-1])) == pytest.approx(90)


def test_the_mouth_of_a_bay_is_its_narrowest_passage():
    width = value("most(x in bays: mouth_width(x))", circle(20, sweep=300))
    assert width == pytest.approx(20, abs=2)


def test_the_ink_between_discs_that_all_but_touch_is_no_shape():
    parts = disc(3, -3.4), disc(3, 3.4), line(-0.9, 0.9), f"(white {disc(0.1, 1j)})"
    assert value("count(x in shapes)", *parts) == 2


@pytest.mark.parametrize(("headland", "bays"), [(18, 2), (4, 1)])
def test_dents_side_by_side_are_two_bays_if_a_headland_parts_them(headland, bays):
    shore = [25 + 20j, 15 + 20j, 10, headland * 1j, -10, -15 + 20j, -25 + 20j]
    assert value("count(x in bays)", closed([*shore, -25 - 20j, 25 - 20j])) == bays


@pytest.mark.parametrize(("length", "count"), [(40, 1), (12, 0)])
def test_a_slight_turn_is_a_corner_only_between_long_lines(length, count):
    bent = line(-length, 0j, cmath.rect(length, math.radians(14)))
    assert value("count(x in corners)", bent) == count


def test_a_triangle_is_whole_though_its_tip_was_lost_beyond_another_outline():
    sides = line(-0.8 + 20j, -14 - 5j, 14 - 5j), line(14 - 5j, 0.8 + 20j), circle(20)
    assert value("most(x in shapes if triangle(x): top(x))", *sides) == pytest.approx(21.5, abs=0.3)


@pytest.mark.parametrize("seed", range(6))
def test_irregular_outlines_that_touch_are_just_those_shapes(seed):
    rng = np.random.default_rng(seed)

    def star(at):
        """Its tips to the left and right are 11 from its middle."""
        reaches = np.where(np.arange(14) % 2, rng.uniform(5, 7, 14), rng.uniform(9, 11, 14))
        reaches[[0, 7]] = 11
        return (at + reaches * np.exp(2j * np.pi * np.arange(14) / 14)).tolist()

    stars = [star(at) for at in (-22, 0, 22)]
    # One pen runs along all the upper halves, and back along the lower ones.
    upper = line(*(point for each in stars[::-1] for point in each[:8]))
    lower = line(*(point for each in stars for point in (*each[7:], each[0])))
    assert value("count(x in shapes)", upper, lower) == 3
    assert value("all(x in shapes: closed(x) and concave(x))", upper, lower)
