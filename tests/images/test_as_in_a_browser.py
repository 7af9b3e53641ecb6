"""Files whose look depends on the reader. Chromium says what is right."""

import base64
import io
import struct

import numpy as np
import PIL.Image
import pytest

from whichside.common.errors import LimitExceededError
from whichside.images.decoding import decode

SIDE = 64
BOX = '<rect x="12" y="12" width="40" height="40" stroke-width="4" {}/>'
DRAW_IO_PAINT = (
    'fill="#ffffff" stroke="#000000" style="fill: light-dark(#ffffff, var(--ge-dark-color, '
    '#121212)); stroke: light-dark(rgb(0, 0, 0), rgb(255, 255, 255));"'
)
ADAPTIVE = (
    "<style>@supports (color: light-dark(#000, #fff)) { #top { --bg: light-dark(#fc0, #121212) } }"
    "@supports not (color: light-dark(#000, #fff)) { #top { --bg: blue } }</style>"
)
NOTICE = (
    '<switch><g requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"/>'
    '<rect width="64" height="9"/></switch>'
)
DARK_PAGE = "color-scheme: dark; background-color: light-dark(#ffffff, #121212)"

STYLED = {
    "draw.io": ("background: transparent; color-scheme: light dark", BOX.format(DRAW_IO_PAINT)),
    "draw.io, dark": (DARK_PAGE, BOX.format(DRAW_IO_PAINT)),
    "draw.io, adaptive": ("", ADAPTIVE + BOX.format('style="fill: var(--bg, #ffffff)"')),
    "draw.io's notice": ("", BOX.format(DRAW_IO_PAINT) + NOTICE),
    "fallback": ("", BOX.format('style="fill: var(--a, var(--b, none)); stroke: VAR(--c,red)"')),
    "inherited": ("--a: red", f'<g style="--a: blue">{BOX}</g>'.format('style="fill:var(--a)"')),
    "attribute": ("--a: red", BOX.format('fill="var(--a)" stroke="light-dark(blue, white)"')),
    "letter case": ("--A: red; --a: blue", BOX.format('style="FILL: var(--A)"')),
    "in a function": ("--g: 200", BOX.format('style="fill: rgb(0, var(--g), 0)"')),
    "width": ("--w: 10px", BOX.format('stroke="red" style="stroke-width: var(--w)"')),
    "undefined": ("fill: blue", BOX.format('fill="red" style="fill: var(--absent)"')),
    "cycle": ("--a: var(--b); --b: var(--a)", BOX.format('style="fill: var(--a, red)"')),
    "bound where declared": (
        "--a: red; --b: var(--a)",
        BOX.format('style="--a: blue; fill: var(--b)"'),
    ),
    "scheme where used": (
        "--a: light-dark(red, blue)",
        BOX.format('style="color-scheme: dark; fill: var(--a)"'),
    ),
    "cascade": (
        "",
        "<style>:root { --a: red } #b { fill: var(--a) } .c { fill: blue; stroke: lime !important }"
        " rect::before, p:unknown { fill: pink } rect::after { stroke: pink !important }</style>"
        + BOX.format('id="b" class="c" style="stroke: black"'),
    ),
    "media": (
        "",
        "<style>svg { --a: red } @media (prefers-color-scheme: dark) { svg { --a: white } }"
        "@media screen and (prefers-color-scheme: light) { rect { stroke: blue } }</style>"
        + BOX.format('style="fill: var(--a)"'),
    ),
    "use": (
        "",
        '<defs><g id="a"><rect width="20" height="20" style="fill: var(--a)"/></g></defs>'
        '<use href="#a" style="--a: red"/><use href="#a" x="30" style="--a: blue"/>',
    ),
}


def svg(style, body):
    size = f'width="{SIDE}" height="{SIDE}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" id="top" {size} style="{style}">'
    return f"{head}{body}</svg>".encode()


def bmp(header_size, bits, masks, *, has_bit_fields, is_top_down=False):
    """A blue square, on a red ground whose spare bits are zero."""
    red, _, blue, _ = masks
    pixels = np.full((SIDE, SIDE), red, f"<u{bits // 8}")
    pixels[8:30, 20:50] = 2**bits - 1 - sum(masks[:3]) + blue
    height, compression = -SIDE if is_top_down else SIDE, 3 * has_bit_fields
    header = struct.pack("<IiiHHI20x4I", header_size, SIDE, height, 1, bits, compression, *masks)
    header = (header + b"BGRs").ljust(header_size, b"\0")[:header_size]
    start = 14 + header_size
    return b"BM" + struct.pack("<I4xI", start + pixels.nbytes, start) + header + pixels.tobytes()


@pytest.fixture(scope="module")
def assert_as_shown(browser):
    page = browser.new_page(viewport={"width": SIDE, "height": SIDE}, color_scheme="light")

    def compare(data, media_type):
        url = f"data:{media_type};base64,{base64.b64encode(data).decode()}"
        page.set_content(f'<body style="margin: 0"><img style="display: block" src="{url}">')
        shown = np.array(PIL.Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
        assert np.ptp(shown, axis=(0, 1)).any()
        assert abs(np.atleast_3d(decode(data, "panel")) - shown).max() < 10

    return compare


@pytest.mark.parametrize("name", STYLED)
def test_an_svg_is_styled_as_in_a_browser(assert_as_shown, name):
    assert_as_shown(svg(*STYLED[name]), "image/svg+xml")


def test_variables_that_unfold_without_end_are_stopped(monkeypatch):
    monkeypatch.setattr("whichside.images.svg.MAX_SVG_SECONDS", 1)
    style = "--v0: red;" + "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(60))
    with pytest.raises(LimitExceededError):
        decode(svg(style, BOX.format('fill="var(--v60)"')), "panel")


ARGB, XRGB = (0xFF0000, 0xFF00, 0xFF, 0xFF000000), (0xFF0000, 0xFF00, 0xFF, 0)
BITMAPS = {
    "version 3": bmp(40, 32, XRGB, has_bit_fields=False),
    "version 4": bmp(108, 32, ARGB, has_bit_fields=False),
    "version 5": bmp(124, 32, ARGB, has_bit_fields=False),
    "top down": bmp(124, 32, ARGB, has_bit_fields=False, is_top_down=True),
    "no mask": bmp(124, 32, XRGB, has_bit_fields=False),
    "bit fields": bmp(124, 32, ARGB, has_bit_fields=True),
    "16 bits": bmp(124, 16, (0x7C00, 0x3E0, 0x1F, 0x8000), has_bit_fields=True),
}


@pytest.mark.parametrize("name", BITMAPS)
def test_a_bmp_is_as_clear_as_in_a_browser(assert_as_shown, name):
    assert_as_shown(BITMAPS[name], "image/bmp")


def test_a_drawing_that_is_all_in_a_bmps_undeclared_alpha_is_read(panels):
    image, file = PIL.Image.new("RGBA", panels[0].shape[::-1]), io.BytesIO()
    image.putalpha(PIL.Image.fromarray(255 - panels[0]))
    image.save(file, "BMP")
    np.testing.assert_array_equal(decode(file.getvalue(), "panel"), panels[0])
