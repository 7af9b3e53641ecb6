"""Pictures in colour and in grey, on any ground, from pixels to facts."""

import io
from collections import Counter
from random import Random

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest
from colours import GROUNDS, Figure, Style, described, is_read_rightly, panel, scene

from whichside.api import RenderRequest, SynthesizeRequest
from whichside.common.context import Context
from whichside.common.errors import LimitExceededError
from whichside.images.decoding import decode, encode_png
from whichside.images.palette import palette_of
from whichside.logo.drawing import inks_of
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.pipeline.operations import synthesis
from whichside.transducer.vocabulary.colour import NAMES

RED, BLUE, YELLOW = "(colour 255 0 0)", "(colour 0 0 255)", "(colour 255 240 0)"


def circle(radius, x=0, y=0):
    return f"(pen_up) (goto {x} {y - radius}) (face 0) (pen_down) (arc {radius} 360)"


def polygon(sides, length, x, y):
    start = f"(pen_up) (goto {x} {y}) (face 0) (pen_down)"
    return f"{start} (repeat {sides} (forward {length}) (turn {360 / sides}))"


def solid(outline):
    return f"(fill {outline})"


SQUARE = polygon(4, 40, -5, -10)
PLAIN = f"(width 2) {circle(14, -22, 20)} {solid(polygon(3, 30, 5, -35))} {polygon(4, 24, 10, 12)}"


def picture(*parts, side=200):
    ran = run(" ".join(parts))
    return render(ran.drawing, side, side, ran.ground)


def synthesized(*pictures):
    request = SynthesizeRequest(panels=list(map(encode_png, pictures)))
    return synthesis.synthesize(request, Context())


def figures_in(pixels):
    reply = synthesized(pixels)
    assert reply.programs[0].fidelity > 0.97
    words = [*NAMES, "solid", "inner", "circle", "triangle", "square"]
    return described(reply.programs[0].source, reply.library, words)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("kind", ["solids", "outlines"])
def test_scenes_keep_their_shapes_and_colours(kind, ground):
    rng = Random(7)
    for side, finish in ((96, "hard"), (128, "smooth"), (300, "jpeg")):
        figures = scene(rng, kind)
        file = panel(rng, figures, Style(GROUNDS[ground], side, finish))
        is_right, fidelity = is_read_rightly(file, figures)
        assert is_right and fidelity > 0.97


@pytest.mark.parametrize(
    ("parts", "figures"),
    [
        (
            [RED, solid(circle(20, -12)), BLUE, solid(polygon(4, 30, 0, -5))],
            ["red solid circle", "blue solid square"],
        ),
        (
            [RED, solid(circle(15, -14)), solid(circle(15, 14))],
            ["red solid circle"] * 2,
        ),
        (
            [BLUE, solid(polygon(4, 70, -35, -35)), YELLOW, solid(circle(20))],
            ["blue solid square", "yellow solid inner circle"],
        ),
        (
            ["(width 1.5)", RED, circle(25, -12), BLUE, SQUARE],
            ["red circle", "blue square"],
        ),
        (
            [YELLOW, solid(SQUARE), "(colour 0 0 0) (width 2)", SQUARE],
            ["yellow solid square"],
        ),
        (
            [solid(circle(12, -25)), "(colour 225 225 225)", solid(polygon(3, 30, 0, 0))],
            ["black solid circle", "grey solid triangle"],
        ),
        (
            ["(ground 0 0 0) (colour 255 255 255)", PLAIN],
            ["white circle", "white solid triangle", "white square"],
        ),
        (["(ground 0 140 0)"], []),
    ],
    ids=["hidden", "touching", "nested", "crossing", "border", "pale", "dark", "blank"],
)
def test_figures_are_those_that_a_person_sees(parts, figures):
    assert figures_in(picture(*parts)) == Counter(figures)


def as_jpeg(pixels):
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "JPEG", quality=50)
    return decode(file.getvalue(), "jpeg")


def photographed(pixels):
    light = np.linspace(0.9, 0.55, len(pixels))[:, None, None] * (1, 0.96, 0.88)
    grain = np.random.default_rng(0).normal(0, 4, (*pixels.shape[:2], 3))
    return (np.atleast_3d(pixels) * light + grain).clip(0, 255).astype(np.uint8)


WEAR = {
    "cream jpeg": lambda gray: as_jpeg((gray[..., None] * (0.95, 0.9, 0.78)).astype(np.uint8)),
    "blurred": lambda gray: cv2.GaussianBlur(gray, (0, 0), 2),
    "shrunk": lambda gray: cv2.resize(gray, (70, 70), interpolation=cv2.INTER_AREA),
    "faded": lambda gray: gray // 5 + 180,
    "faded photograph": lambda gray: photographed(gray // 2 + 120),
}


@pytest.mark.parametrize("wear", WEAR)
def test_worn_black_ink_on_paper_gets_no_colour(wear):
    (program,) = synthesized(WEAR[wear](picture(PLAIN))).programs
    assert "colour" not in program.source and "ground" not in program.source
    assert program.fidelity > 0.95


def test_colours_survive_a_dim_photograph():
    drawn = picture(RED, solid(circle(14, -22)), YELLOW, solid(polygon(3, 30, 5, -35)))
    assert figures_in(photographed(drawn)) == {"red solid circle": 1, "yellow solid triangle": 1}


def test_an_invented_figure_is_drawn_in_any_ink_and_the_program_gives_its_redraw():
    hook = "(width 1.5) (pen_up) (goto -30 0) (pen_down) (forward 40) (turn 100) (forward 25) "
    hook += "(turn 100) (forward 15) (turn -120) (forward 15) (turn 110) (forward 20)"
    reply = synthesized(*(picture("(ground 20 20 50)", ink, hook) for ink in (RED, BLUE, YELLOW)))
    (invented,) = (each for each in reply.library if "heading size" in each.source)
    assert "colour" not in invented.source
    inks = []
    for program in reply.programs:
        assert invented.name in program.source
        inks += inks_of(run(program.source, reply.library).drawing)
        request = RenderRequest(source=program.source, library=reply.library, width=200, height=200)
        assert synthesis.render(request, Context()).image == program.redraw
    np.testing.assert_allclose(inks, [(255, 0, 0), (0, 0, 255), (255, 240, 0)], atol=3)


def test_a_colour_photograph_is_refused():
    clouds = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(400, 400)), (0, 0), 20)
    clouds = cv2.equalizeHist(cv2.normalize(clouds, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U))
    with pytest.raises(LimitExceededError, match="photograph"):
        synthesized(np.dstack([clouds, clouds, clouds.T]))


@pytest.mark.parametrize("seed", range(12))
def test_any_scribble_in_colour_is_redrawn(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.choice([1, 3, 40, 150], 2).tolist()
    pixels = np.full((height, width, 3), rng.integers(0, 256, 3), np.uint8)
    for _ in range(6):
        corners = rng.integers(-9, max(height, width) + 9, (3, 2))
        cv2.polylines(
            pixels, [corners], True, rng.integers(0, 256, 3).tolist(), int(rng.integers(1, 9))
        )
    (program,) = synthesized(pixels).programs
    assert decode(program.redraw, "redraw").shape[:2] == (height, width)
    assert program.fidelity > 0.8 or min(height, width) < 150


def test_a_black_hairline_between_two_rows_of_pixels_is_not_grey():
    shapes = '<path d="M20 20h60v50h-60z M20 100h80"/><circle cx="90" cy="130" r="20"/>'
    svg = f'<svg width="160" height="160" fill="none" stroke="black">{shapes}</svg>'
    assert "colour" not in synthesized(decode(svg.encode(), "svg")).programs[0].source


@pytest.mark.parametrize("is_dark", [False, True], ids=["on white", "on black"])
@pytest.mark.parametrize("side", [100, 160])
@pytest.mark.parametrize("width", [0.7, 1, 1.2])
def test_a_fine_line_along_the_pixel_grid_has_its_full_ink(width, side, is_dark):
    for corner in (-25, -24, -20):
        for drawn in (polygon(4, 20, corner, -20), f"{polygon(4, 20, corner, -20)} (forward 40)"):
            pixels = picture(f"(width {width})", drawn, side=side)
            assert palette_of(255 - pixels if is_dark else pixels).inks == [(255 * is_dark,) * 3]


@pytest.mark.parametrize(("width", "level"), [(1, 128), (2, 128), (2, 70), (2, 190)])
def test_a_hard_grey_line_along_the_pixel_grid_is_grey(width, level):
    image = PIL.Image.new("L", (160, 160), 255)
    PIL.ImageDraw.Draw(image).rectangle((30, 40, 110, 100), outline=level, width=width)
    assert palette_of(np.array(image)).inks == [(level,) * 3]


@pytest.mark.parametrize("shape", ["circle", "triangle", "square"])
def test_a_smooth_grey_outline_two_pixels_wide_is_grey(shape):
    drawn = [Figure(shape, "grey", (120, 120, 120), 0.2, is_solid=False)]
    file = panel(Random(0), drawn, Style(GROUNDS["white"], 96, "smooth"))
    assert figures_in(decode(file, "panel")) == {f"grey {shape}": 1}
