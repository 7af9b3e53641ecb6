"""The recognition model reads strokes with patterned pens as single segments."""

import importlib.util
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from pen_figures import path

from whichside.api import SynthesizeRequest
from whichside.common.context import Context
from whichside.dreaming.drawings.patterned import TileModel
from whichside.images.decoding import decode, encode_png
from whichside.logo.drawing import Drawing, Pen, Segment, Stroke
from whichside.logo.fidelity import fidelity
from whichside.logo.geometry import transform
from whichside.logo.likeness import Shape, match
from whichside.logo.render import render
from whichside.pipeline.operations.synthesis import synthesize
from whichside.synthesis.ink.tracing import trace
from whichside.synthesis.pens import network
from whichside.synthesis.pens.reading import readings

PENS = [Pen(), *(Pen(pattern, 1.8, 2.5) for pattern in network.PATTERNS[1:])]
CLASSIC = Path(__file__).parents[3] / "shared/data/classic"
KITE = [(0, 0), (22, -3), (30, 14), (6, 20), (0, 0)]


def patterns(drawing: Drawing) -> list[str]:
    return sorted(segment.pen.pattern for stroke in drawing for segment in stroke.segments)


def read(drawing: Drawing, side: int = 512) -> Drawing:
    return readings(render(drawing, side, side))[0]


@pytest.mark.parametrize("seed", range(12))
def test_each_patterned_stroke_is_one_segment(seed):
    rng = Random(seed)
    drawn = path(KITE, rng.sample(PENS, 4))
    drawn = transform(drawn, scale=rng.uniform(0.8, 1.3), rotation=rng.uniform(0, 360))
    seen = read(drawn)
    assert patterns(seen) == patterns(drawn)
    assert match(Shape(drawn), Shape(seen), pens=True).distance < 0.04
    assert fidelity(render(drawn, 512, 512), render(seen, 512, 512)) > 0.97


def test_strokes_run_on_through_a_crossing():
    drawn = path([(-20, -15), (20, 15)], PENS[2:3]) + path([(-20, 15), (20, -15)], PENS[1:2])
    assert patterns(read(drawn)) == ["circles", "zigzag"]


@pytest.mark.parametrize("radius", [8, 22, 40])
@pytest.mark.parametrize("pen", PENS[:3])
def test_a_ring_is_closed_though_it_has_no_corner(radius, pen):
    (stroke,) = read((Stroke((Segment(0, -radius, 0, 2 * np.pi * radius, 360, pen),), 0.9),))
    (ring,) = stroke.segments
    assert (abs(ring.sweep), ring.pen.pattern) == (pytest.approx(360, abs=1), pen.pattern)


@pytest.mark.parametrize("side", [400, 1100])
def test_the_size_of_the_picture_does_not_matter(side):
    drawn = path(KITE, PENS[1:])
    assert patterns(read(drawn, side)) == patterns(drawn)


def test_a_solid_beside_a_patterned_figure_is_kept():
    solid = transform(path(KITE, [Pen()] * 4), shift=(-40, -35))[0]
    drawn = (*path(KITE, PENS[1:]), replace(solid, filled=True))
    seen = read(drawn)
    assert [stroke.filled for stroke in seen] == [False, True]
    assert fidelity(render(drawn, 512, 512), render(seen, 512, 512)) > 0.97


@pytest.mark.parametrize("side", [100, 512])
def test_large_beads_stay_separate_figures(side):
    panel = render(path([(-30, 0), (30, 0)], [Pen("circles", 6, 10)]), side, side)
    assert readings(panel) == trace(panel, 0)


def test_the_marks_one_by_one_are_a_rival_reading():
    best, rival = readings(render(path([(-15, 0), (15, 0)], [Pen("circles", 2, 3)]), 512, 512), 1)
    assert patterns(best) == ["circles"]
    assert len(rival) == 11


@pytest.mark.parametrize("shape", [(512, 512), (1, 600), (700, 3)])
@pytest.mark.parametrize("ink", [0, 0.002, 0.005])
def test_specks_and_slivers_are_read_without_patterns(shape, ink):
    panel = np.where(np.random.default_rng(0).random(shape) < ink, 0, 255).astype(np.uint8)
    assert set(patterns(readings(panel)[0])) <= {"plain"}


def test_the_program_keeps_the_pens():
    panel = encode_png(render(path(KITE, PENS[1:]), 512, 512))
    (program,) = synthesize(SynthesizeRequest(panels=[panel]), Context()).programs
    assert program.fidelity > 0.97
    assert all(pattern in program.source for pattern in network.PATTERNS[1:])


def test_dreams_repeat_from_a_seed():
    first, second = (TileModel().imagine(20, np.random.default_rng(5)) for _ in range(2))
    for (drawing, picture), (again, its_picture) in zip(first, second, strict=True):
        assert drawing == again
        assert np.array_equal(picture, its_picture)


def test_inference_computes_what_training_did(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    script = Path(__file__).parents[2] / "scripts" / "train_recognition.py"
    spec = importlib.util.spec_from_file_location("train_recognition", script)
    training = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(training)
    torch.manual_seed(0)
    tiles = TileModel().imagine(training.BATCH, np.random.default_rng(0))
    learner = training.Learner(100, Random(0))
    learner.learn(tiles, training.exact_labels(tiles), awake=False)
    learner.model.save(tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz") as stored:
        weights = {name: stored[name].astype(np.float32) for name in stored.files}
    monkeypatch.setattr(network, "_weights", lambda: weights)

    gray = tiles[0][1]
    active = network.near_ink(gray)
    cells = torch.nn.functional.pixel_unshuffle(1 - torch.tensor(gray[None, None]) / 255, 2)
    dense = learner.model(cells, torch.tensor(active[None, None]).float())[0].detach().numpy()
    assert network.recognise(gray).outputs[1:] == pytest.approx(dense[:, active].T, abs=0.05)


@pytest.mark.parametrize(("side", "width", "enlarged"), [(256, 3, 1), (512, 9, 1), (100, 2, 5)])
def test_the_steps_of_pixels_are_no_pattern(side, width, enlarged):
    panel = np.full((side, side), 255, np.uint8)
    corners = (np.array([(0.1, 0.2), (0.9, 0.35), (0.4, 0.9)]) * side).astype(np.int32)
    cv2.polylines(panel, [corners], True, 0, width - 1)
    assert patterns(readings(panel.repeat(enlarged, 0).repeat(enlarged, 1))[0]) == ["plain"] * 3


@pytest.mark.skipif(not CLASSIC.exists(), reason="needs ../shared")
def test_the_rough_edges_of_an_enlarged_scan_are_no_pattern():
    for problem in sorted(CLASSIC.iterdir())[::4]:
        for file in problem.glob("*/*"):
            large = cv2.resize(decode(file.read_bytes(), "panel"), (400, 400))
            panel = np.where(cv2.GaussianBlur(large, (0, 0), 1.2) < 128, 0, 255).astype(np.uint8)
            assert set(patterns(readings(panel)[0])) <= {"plain"}, file
