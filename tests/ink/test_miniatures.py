"""Small crisp polygons keep their corners."""

import math

import cv2
import numpy as np
import pytest
from colours import described

from whichside.api import SynthesizeRequest
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.logo.drawing import Stroke
from whichside.logo.geometry import joining
from whichside.logo.render import render
from whichside.pipeline.operations.synthesis import synthesize
from whichside.synthesis.ink.tracing import trace


def polygons(sides, across, filled, radius=1.35):
    rng = np.random.default_rng(sides)
    places = np.linspace(-44, 44, across)
    for centre in (places[:, None] + 1j * places).ravel():
        turns = math.tau * (rng.random() + np.arange(sides + 1) / sides)
        corners = [(c.real, c.imag) for c in (centre + radius * np.exp(1j * turns)).tolist()]
        yield Stroke(tuple(map(joining, corners, corners[1:])), 0.2, filled=filled)


@pytest.mark.parametrize("filled", [True, False], ids=["solid", "outline"])
@pytest.mark.parametrize(
    ("sides", "name", "across"), [(3, "triangle", 1), (4, "square", 15), (48, "circle", 2)]
)
def test_small_figures_keep_their_shapes_alone_and_among_hundreds(sides, name, across, filled):
    panel = encode_png(render(tuple(polygons(sides, across, filled)), 1000, 1000))
    reply = synthesize(SynthesizeRequest(panels=[panel]), Context())
    words = ["solid" if filled else "hollow", name]
    assert described(reply.programs[0].source, reply.library, words) == {" ".join(words): across**2}


def test_a_speck_in_an_enlarged_scan_is_no_square():
    scan = render((*polygons(3, 1, False, radius=60),), 98, 98) // 128 * 255
    scan[5, 90] = 0
    enlarged = cv2.resize(scan, None, fx=8, fy=8, interpolation=cv2.INTER_NEAREST)
    assert not any(stroke.filled for stroke in trace(enlarged)[0])


def test_a_short_line_is_not_drawn_on_past_its_ends():
    for degrees in range(0, 180, 7):
        way = np.exp(1j * math.radians(degrees)) * (30 + degrees % 20)
        page = np.full((800, 800), 255, np.uint8)
        ends = [(round(400 + k * way.real), round(400 + k * way.imag)) for k in (-1, 1)]
        cv2.line(page, *ends, 0, 7)
        strokes = trace(cv2.resize(page, (200, 200), interpolation=cv2.INTER_AREA))[0]
        reach = max(math.hypot(s.x, s.y) for stroke in strokes for s in stroke.segments)
        assert reach < abs(way) / 8 + 2.5
