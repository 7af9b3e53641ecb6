import math

import numpy as np
import pytest

from whichside.images.decoding import decode
from whichside.logo.fidelity import fidelity
from whichside.logo.interpreter import run
from whichside.logo.primitives import PATTERNS
from whichside.logo.render import render, to_svg


def picture(source, width=200, height=200):
    return render(run(source).drawing, width, height)


def ink(gray):
    return (255 - gray.astype(float)).sum() / 255


@pytest.mark.parametrize("pixels", [1, 1.5, 2, 3.3, 12])
@pytest.mark.parametrize("heading", [0, 17, 45])
def test_a_line_is_as_wide_as_asked(pixels, heading):
    gray = picture(f"(width {pixels / 2}) (face {heading}) (forward 40)")
    assert ink(gray) == pytest.approx(80 * pixels + math.pi * pixels**2 / 4, abs=0.15 * 80)


def test_y_points_up_from_the_centre_of_a_wide_panel():
    rows, columns = np.nonzero(
        picture("(pen_up) (goto 30 10) (pen_down) (forward 0)", 200, 80) < 128
    )
    assert (columns.mean(), rows.mean()) == (159.5, 19.5)


def test_white_cuts_a_hole_in_a_solid():
    ring = picture("(fill (arc 20 360)) (white (fill (arc 10 360)))")
    assert ink(ring) == pytest.approx(4 * math.pi * (20.5**2 - 10.5**2), rel=0.02)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_svg_shows_the_same_picture(pattern):
    source = f"(fill (arc 12 -360)) (white (arc 6 -300)) (pen {pattern} 4 6 (arc 14 250))"
    svg = decode(to_svg(run(source).drawing, 300, 240).encode(), "svg")
    assert fidelity(picture(source, svg.shape[1], svg.shape[0]), svg) > 0.99


def test_fidelity_allows_a_hundredth_of_the_longer_side():
    def dots(*places):
        gray = np.full((50, 200), 255, np.uint8)
        for place in places:
            gray[place] = 0
        return gray

    assert fidelity(dots((9, 9)), dots((11, 11))) == 1
    assert fidelity(dots((9, 9)), dots((9, 12))) == 0
    assert fidelity(dots((9, 9), (30, 30)), dots((9, 9))) == pytest.approx(2 / 3)
    assert (fidelity(dots(), dots()), fidelity(dots(), dots((1, 1)))) == (1, 0)


def test_colours_are_painted_in_order_on_the_ground_as_pixels_and_as_svg():
    ran = run(
        "(ground 20 30 60) (colour 255 0 0) (fill (arc 20 360)) "
        "(save (colour 0 200 0) (fill (arc 10 360))) (white (fill (arc 5 360))) "
        "(width 4) (goto 0 -30)"
    )
    svg = decode(to_svg(ran.drawing, 100, 100, ran.ground).encode(), "svg")
    for painted in (render(ran.drawing, 100, 100, ran.ground), svg):
        assert painted[[2, 15, 35, 44, 70], 50].tolist() == [
            [20, 30, 60], [255, 0, 0], [0, 200, 0], [255, 255, 255], [255, 0, 0]
        ]  # fmt: skip


def test_a_drawing_in_greys_is_a_grey_picture():
    ran = run("(ground 40 40 40) (colour 200 200 200) (width 10) (forward 90) (goto 200 200)")
    assert render(ran.drawing, 100, 100, ran.ground)[50, [10, 70]].tolist() == [40, 200]


def test_a_program_may_have_a_ground_and_a_colour_of_its_own():
    own = "(define (ground colour) (forward colour)) (ground 30)"
    np.testing.assert_array_equal(picture(own), picture("(forward 30)"))


@pytest.mark.parametrize("ground", ["255 255 255", "150 150 150", "10 10 30"])
@pytest.mark.parametrize("width", [0.5, 12])
def test_fidelity_falls_with_any_ink_that_is_lost_or_recoloured(ground, width):
    def lines(*inks):
        strokes = (
            f"(colour {ink}) (pen_up) (goto -30 {30 * row - 20}) (pen_down) (goto 30 {30 * row})"
            for row, ink in enumerate(inks)
        )
        ran = run(f"(ground {ground}) (width {width}) {' '.join(strokes)}")
        return render(ran.drawing, 200, 200, ran.ground)

    panel = lines("200 0 0", "255 250 170")
    assert fidelity(panel, lines("205 5 0", "250 250 175")) > 0.98
    assert fidelity(panel, lines("200 0 0")) == pytest.approx(2 / 3, abs=0.06)
    assert fidelity(panel, lines("0 0 220", "255 250 170")) == pytest.approx(1 / 2, abs=0.06)


def test_fidelity_tells_a_grey_solid_from_a_black_one():
    disc = "(fill (arc 20 360))"
    assert fidelity(picture(f"(colour 150 150 150) {disc}"), picture(disc)) < 0.2
