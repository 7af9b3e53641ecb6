from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from whichside.common.call import Call
from whichside.common.errors import CancelledError, InvalidInputError, LimitExceededError
from whichside.dreaming.drawings import families
from whichside.dreaming.drawings.figures import figures_of, host_of
from whichside.dreaming.drawings.model import DrawingModel, Wish
from whichside.dreaming.drawings.prior import BUILT_IN, Prior
from whichside.dreaming.drawings.source import spell
from whichside.dreaming.service import dream_drawings
from whichside.images.decoding import from_raster
from whichside.logo.drawing import inks_of
from whichside.logo.fidelity import fidelity
from whichside.logo.geometry import end_pose, is_closed, points, signed_angle
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest

TRIANGLE = "(pen_up) (goto -30 -30) (pen_down) (fill (repeat 3 (forward 20) (turn 120)))"
CIRCLE = "(pen_up) (goto 20 10) (pen_down) (arc 10 360)"
ODD_STYLES = [
    "",
    "(forward 0)",
    "(width 0) (forward 30)",
    "(width 900) (arc 5 360)",
    "(forward 4000)",
    "(arc 10 2000)",
    "(arc 0 90)",
    "(arc 9000 0.01)",
    "(white (fill (arc 20 360)))",
    "(forward 20) (turn 180) (forward 20)",
    "(fill (forward 20))",
    "(pen circles 3 5 (arc 20 360)) (pen_up) (goto 300 0) (pen_down) (arc 1 360)",
    "(repeat 8 (pen_up) (forward 6) (pen_down) (forward 0))",
]


def dream(**fields):
    return list(dream_drawings(DreamDrawingsRequest(**fields), Call()).dreams)


def scenes(dreams):
    return [figures_of(run(each.source).drawing) for each in dreams]


def test_a_seed_fixes_the_dreams_whatever_the_count():
    first = [each.source for each in dream(count=70, seed=5)]
    assert [each.source for each in dream(count=120, seed=5, render=True)][:70] == first
    assert [each.source for each in dream(count=70, seed=6)] != first


def test_the_prior_is_broad():
    found = scenes(dream(count=600))
    assert {0, 1, 2, 3, 4, 8} <= {len(scene) for scene in found}
    kinds = Counter(figure.kind for scene in found for figure in scene)
    assert len(kinds) == 5 and min(kinds.values()) > 20
    assert sum(any(host_of(figure, scene) for figure in scene) for scene in found) > 10


def test_the_shipped_prior_has_every_tally_and_rules_nothing_out():
    fitted = Prior.fitted().tallies
    assert {k: len(bins) for k, bins in fitted.items()} == {k: len(b) for k, b in BUILT_IN.items()}
    assert min(map(min, fitted.values())) > 0


@pytest.mark.parametrize(("width", "height"), [(100, 100), (200, 100), (16, 400)])
def test_dreams_stay_in_the_panel(width, height):
    reach = np.array([width, height]) * 50 / max(width, height)
    for each in dream(count=150, width=width, height=height):
        for stroke in run(each.source).drawing:
            assert (np.abs(points(stroke)) <= reach).all()


def test_a_program_draws_the_dream_that_it_labels():
    for picture in DrawingModel().imagine(Wish(150), np.random.default_rng(1)):
        drawn = run(spell(picture.drawing)).drawing
        assert list(map(is_closed, drawn)) == list(map(is_closed, picture.drawing))
        assert fidelity(render(picture.drawing, 100, 100), render(drawn, 100, 100)) > 0.99


def test_smooth_figures_have_no_false_corners():
    for seed in range(100):
        for family in (families.blob, families.ellipse):
            segments = family(Random(seed)).segments
            for before, after in pairwise(segments + segments[:1]):
                assert abs(signed_angle(after.heading - end_pose(before).heading)) < 4.1


def test_the_hand_is_imperfect_but_legible():
    scores = []
    for each in dream(count=60, render=True, width=120, height=90):
        by_hand, exact = from_raster(each.raster), render(run(each.source).drawing, 120, 90)
        assert not each.source or (by_hand != exact).any()
        scores.append(fidelity(exact, by_hand))
    assert np.mean(scores) > 0.95


def test_at_temperature_zero_one_thing_changes():
    dreams = dream(count=200, style=[f"{TRIANGLE} {CIRCLE}"], temperature=0)
    assert all(each.parent == 0 and len(each.changes) == 1 for each in dreams)
    assert len({each.changes[0] for each in dreams}) > 10
    for each, scene in zip(dreams, scenes(dreams), strict=True):
        assert len(scene) == {"add": 3, "repeat": 3, "remove": 1}.get(each.changes[0], 2)


@pytest.mark.parametrize("drawings", [2, 7, 12])
def test_every_drawing_of_a_style_is_copied_as_often(drawings):
    dreams = dream(count=3 * drawings, style=[TRIANGLE] * drawings, temperature=0)
    assert Counter(each.parent for each in dreams) == dict.fromkeys(range(drawings), 3)


def test_free_recombination_keeps_the_style():
    dreams = dream(count=200, style=[TRIANGLE] * 6, temperature=1)
    assert not any(each.HasField("parent") for each in dreams)
    kinds = Counter(figure.kind for scene in scenes(dreams) for figure in scene)
    assert kinds["solid"] > 0.7 * kinds.total()


@pytest.mark.parametrize("temperature", [0, 0.6, 1])
def test_any_program_can_be_a_style(temperature):
    style = ODD_STYLES
    for seed in range(3):
        dreams = dream(count=120, seed=seed, style=style, temperature=temperature)
        assert len(scenes(dreams)) == 120
        style = [each.source for each in dreams[:40]]


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"count": 20_001}, LimitExceededError, "count"),
        ({"count": 9, "render": True, "width": 4000, "height": 4000}, LimitExceededError, "width"),
        ({"temperature": float("nan")}, InvalidInputError, "temperature"),
        ({"style": ["", "(fly)"]}, InvalidInputError, r"style\[1\]"),
        ({"style": ["(repeat 4000 (forward 1) (turn 1))"]}, LimitExceededError, "segments"),
    ],
)
def test_bad_requests_are_named(fields, error, words):
    with pytest.raises(error, match=words):
        dream(**fields)


def test_cancelling_stops_the_dreams():
    with pytest.raises(CancelledError):
        dream_drawings(DreamDrawingsRequest(count=20_000), Call(is_cancelled=lambda: True))


def test_a_style_gives_its_ground_and_its_inks():
    style = [f"(ground 20 20 40) (colour 255 0 0) {TRIANGLE} (colour 255 255 255) {CIRCLE}"]
    dreams = dream(count=60, style=style, temperature=0.7, render=True)
    runs = [run(each.source) for each in dreams]
    assert {each.ground for each in runs} == {(20, 20, 40)}
    assert {ink for each in runs for ink in inks_of(each.drawing)} == {(255, 0, 0), (255,) * 3}
    assert any("recolour" in each.changes for each in dreams)


def test_dreams_in_colour_show_what_their_programs_draw():
    dreams = dream(count=40, in_colour=True, render=True, width=200, height=200)
    runs = [run(each.source) for each in dreams]
    assert len({each.ground for each in runs}) > 2
    assert max(len(inks_of(each.drawing)) for each in runs) > 2
    for each, ran in zip(dreams, runs, strict=True):
        assert fidelity(from_raster(each.raster), render(ran.drawing, 200, 200, ran.ground)) > 0.9
