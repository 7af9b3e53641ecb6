"""Figures are recognised up to position, size and rotation, and become concepts."""

from random import Random

import numpy as np
import pytest
from pen_figures import FLAG, PENS, WEDGE, path, scribble, somewhere

from whichside.api import SolveRequest
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.logo.alignment import FAR, compare
from whichside.logo.drawing import Stroke
from whichside.logo.geometry import points, reverse, transform
from whichside.logo.grouping import figures
from whichside.logo.likeness import SAME, Shape, find, has_pens, match
from whichside.logo.render import render
from whichside.pipeline.operations.solve import solve
from whichside.synthesis.recurrence import recurring_figures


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


@pytest.mark.parametrize("radius", [0.1, 1, 30, 1000])
def test_each_point_is_held_against_its_nearest_at_any_size(radius):
    rng = np.random.default_rng(0)
    shape, target = np.zeros((2, 40, 5))
    for samples, size in ((shape, 1), (target, radius)):
        samples[:, :2], samples[:, 4] = rng.normal(0, size, (40, 2)), rng.integers(0, 2, 40)
    misses = ((shape[:, None, :2] - target[:, :2] / radius) ** 2).sum(axis=2)
    misses += 0.3**2 * (shape[:, None, 4] != target[:, 4])
    error, _, _ = compare(shape, target, complex(radius), 0j, 0.3, False)
    assert error == pytest.approx(np.minimum(misses.min(axis=1), FAR**2).mean())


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
