"""Figures are recognised up to position, size and rotation, and become concepts."""

from itertools import pairwise
from random import Random

import pytest

from whichside.images.decoding import encode_png
from whichside.logo.drawing import Drawing, Pen, Stroke, segments_of
from whichside.logo.geometry import joining, points, reverse, transform
from whichside.logo.grouping import figures
from whichside.logo.interpreter import run
from whichside.logo.likeness import SAME, Shape, find, has_pens, match
from whichside.logo.render import render
from whichside.logo.syntax import parse
from whichside.pipeline.context import Context
from whichside.pipeline.operations.solve import SolveRequest, solve
from whichside.pipeline.operations.synthesis import SynthesizeRequest, synthesize
from whichside.synthesis.recurrence import recurring_figures
from whichside.synthesis.remainders import distances
from whichside.synthesis.separation import known_figures, separated

PENS = [Pen(), *(Pen(name, 1.6, 2.2) for name in ("zigzag", "circles", "squares", "triangles"))]
FLAG = [(-10, -10), (-10, 10), (12, 8), (0, -2)]
WEDGE = [(-10, -6), (12, -6), (4, 9), (-10, -6)]


def path(corners, pens=None) -> Drawing:
    sides = zip(pairwise(corners), pens or [Pen()] * len(corners), strict=False)
    return (Stroke(tuple(joining(a, b, pen=pen) for (a, b), pen in sides), 0.9),)


def somewhere(drawing: Drawing, rng: Random, x: float = 0) -> Drawing:
    shift = (x + rng.uniform(-3, 3), rng.uniform(-20, 20))
    return transform(
        drawing, scale=rng.uniform(0.8, 1.2), rotation=rng.uniform(0, 360), shift=shift
    )


def scribble(rng: Random, pens=None) -> Drawing:
    corners = [(x + rng.uniform(-7, 7), y + rng.uniform(-7, 7)) for x, y in FLAG[::-1]]
    return transform(path(corners, pens), scale=0.8)


@pytest.mark.parametrize("seed", range(20))
def test_a_match_undoes_any_placement(seed):
    rng = Random(seed)
    figure = scribble(rng)
    moved = somewhere(transform(figure, mirror=seed % 2 == 1), rng)
    pieces = tuple(reverse(Stroke((segment,))) for segment in moved[0].segments)
    distance, scale, rotation, shift, mirror = match(Shape(figure), Shape(pieces), mirror=True)
    assert distance < 0.015
    laid = transform(figure, scale=scale, rotation=rotation, shift=shift, mirror=mirror)
    assert points(laid[0])[[0, -1]] == pytest.approx(points(moved[0])[[0, -1]], abs=0.5)


def test_mirroring_and_pens_count_only_when_asked():
    flag, inked = Shape(path(FLAG)), Shape(path(FLAG, PENS))
    assert match(flag, Shape(transform(flag.drawing, mirror=True))).distance > 2 * SAME
    assert match(flag, inked).distance < 0.01
    assert match(flag, inked, pens=True).distance > 2 * SAME


def test_a_figure_is_found_under_another():
    both = transform(path(FLAG), scale=1.2, rotation=70) + path(WEDGE)
    assert len(figures(both)) == 1
    found = find(Shape(path(FLAG)), Shape(both, 160))
    assert found[:3] == pytest.approx((0, 1.2, 70), abs=0.2)


def test_pens_belong_to_a_figure_only_if_its_copies_agree_on_them():
    rng = Random(1)
    (same,) = recurring_figures([somewhere(path(FLAG, PENS[1:]), rng) for _ in range(5)])
    (varied,) = recurring_figures([path(FLAG, (PENS * 2)[k:]) for k in range(5)])
    assert has_pens(same)
    assert not has_pens(varied)


@pytest.mark.parametrize("drawings", [[], [()], [(), ()], [path(FLAG), path(WEDGE)]])
def test_nothing_recurs(drawings):
    assert recurring_figures(drawings) == []


def solved(left, right, queries):
    left, right, queries = (
        [encode_png(render(drawing, 512, 512)) for drawing in panels]
        for panels in (left, right, queries)
    )
    reply = solve(SolveRequest(left=left, right=right, queries=queries), Context())
    assert "unlike" in reply.rule.prolog
    return [prediction.side for prediction in reply.predictions]


def test_a_figure_with_its_pens_is_a_concept():
    rng = Random(2)
    left = [somewhere(path(FLAG, PENS[1:]), rng) for _ in range(7)]
    right = [somewhere(scribble(rng, PENS[1:]), rng) for _ in range(6)]
    other_pens = somewhere(path(FLAG, PENS[2:]), rng)
    assert solved(left[:6], right, [left[6], other_pens]) == ["left", "right"]


def test_two_figures_in_any_pens_are_a_concept_even_where_they_overlap():
    rng = Random(3)

    def panel(first, second):
        return somewhere(first, rng, -24) + somewhere(second, rng, 24)

    def flag():
        return path(FLAG, rng.choices(PENS, k=3))

    left = [panel(flag(), path(WEDGE)) for _ in range(6)]
    right = [panel(flag(), scribble(rng)) for _ in range(3)]
    right += [panel(scribble(rng), path(WEDGE)) for _ in range(3)]
    overlapping = transform(flag(), scale=1.3) + transform(path(WEDGE), rotation=50, shift=(14, 6))
    queries = [overlapping, panel(flag(), scribble(rng)), panel(scribble(rng), path(WEDGE))]
    assert solved(left, right, queries) == ["left", "right", "right"]


def programs_for(drawings):
    panels = [encode_png(render(drawing, 512, 512)) for drawing in drawings]
    reply = synthesize(SynthesizeRequest(panels=panels), Context())
    return reply.programs, reply.library


def is_drawn_apart(figure, strokes):
    return any(match(Shape(figure), Shape((s,)), pens=True).distance < SAME for s in strokes)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("wedge_recurs", [True, False])
def test_a_recurring_figure_is_written_apart_from_one_that_shares_its_corner(seed, wedge_recurs):
    rng = Random(seed)
    flag, wedge = path(FLAG, PENS[1:]), path(WEDGE)
    others = [
        somewhere(flag, rng, -24) + somewhere(wedge if wedge_recurs else (), rng, 24)
        for _ in range(4)
    ]
    # The wedge starts where the flag ends, so one pen stroke could have drawn both.
    cornered = transform(transform(wedge, shift=(10, 6)), rotation=110 + 10 * seed, shift=(0, -2))
    tangle = transform(flag + cornered, scale=1.5, rotation=rng.uniform(0, 360))
    programs, library = programs_for([tangle, *others])
    strokes = run(programs[0].source, library).drawing
    assert len(strokes) == 2
    assert is_drawn_apart(flag, strokes)
    assert is_drawn_apart(wedge, strokes)
    assert programs[0].fidelity > 0.97


def test_each_of_two_overlapping_figures_is_a_call_of_its_own():
    rng = Random(5)
    flag, wedge = path(FLAG), path(WEDGE)
    apart = [somewhere(flag, rng, -24) + somewhere(wedge, rng, 24) for _ in range(3)]
    tangle = transform(flag, scale=1.3) + transform(wedge, rotation=50, shift=(14, 6))
    programs, _ = programs_for([tangle, *apart])
    calls = [{form[0] for form in parse(program.source)} - {"width"} for program in programs]
    assert calls[0] == calls[1] == {"hook", "uneven_triangle"}


def test_a_figure_is_not_cut_out_of_one_that_merely_contains_it():
    kite = path([*WEDGE, (-14, -20), (12, -6)])
    assert separated(kite, known_figures([path(WEDGE)])) == kite


def test_separating_loses_no_ink():
    for seed in range(40):
        rng = Random(seed)
        known = [path(FLAG), path(WEDGE)]
        tangle = known[0] + transform(
            rng.choice([known[1], scribble(rng), path([*WEDGE, (-14, -7)])]),
            rotation=rng.uniform(0, 360),
            shift=(rng.uniform(-9, 9), rng.uniform(-9, 9)),
        )
        before, after = map(segments_of, (tangle, separated(tangle, known_figures(known))))
        assert max(distances(before, after).max(), distances(after, before).max()) < 2
