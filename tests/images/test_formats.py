import base64
import io
import struct
import zlib
from urllib.parse import quote

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from whichside.api import PanelsRequest
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import decode, decode_each, encode_png, from_raster, to_raster
from whichside.images.field import Image
from whichside.images.groups import read_group_panels
from whichside.images.palette import palette_of
from whichside.images.panels import MAX_PANEL_SIDE, read_panels, read_problem_panels, read_sides
from whichside.images.pictures import gray_of
from whichside.pipeline.operations.panels import cut_panels

ORIENTATION = 0x0112


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image = PIL.Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(file, format, **options)
    return file.getvalue()


def in_mode(panel, mode):
    return PIL.Image.fromarray(panel).convert(mode)


def turned(panel, format):
    """As a camera held sideways stores it."""
    exif = PIL.Image.Exif()
    exif[ORIENTATION] = 6
    return saved(
        np.rot90(panel).copy(), format, exif=exif, quality=None if format == "TIFF" else 95
    )


def with_faulty_tag(panel):
    """Stored sideways, with a resolution written as text."""
    tags = struct.pack("<HHHIIHHI4sI", 2, ORIENTATION, 3, 1, 6, 0x011A, 2, 3, b"72", 0)
    return saved(np.rot90(panel).copy(), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags)


def in_lab(panel):
    neutral = PIL.Image.new("L", panel.shape, 128)
    return PIL.Image.merge("LAB", [PIL.Image.fromarray(panel), neutral, neutral])


def on_clear(panel, channels):
    """Black everywhere, so that only the alpha channel tells ink from paper."""
    return np.dstack([*[np.zeros_like(panel)] * channels, 255 - panel])


def with_clear_index(panel, format):
    image = PIL.Image.fromarray((panel > 128).astype(np.uint8))
    image.putpalette([0, 0, 0, 9, 9, 9])
    return saved(image, format, transparency=1)


def tinted(panel, ink, paper):
    return np.where(panel[..., None] < 128, ink, paper).astype(np.uint8)


def as_svg(panel, size='width="120" height="120"'):
    dots = "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(panel < 128))
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><path d="{dots}"/></svg>'.encode()


def resized(panel, side):
    return PIL.Image.fromarray(panel).resize((side, side), PIL.Image.Resampling.LANCZOS)


def dimly_lit(panel):
    light = np.linspace(0.9, 0.5, len(panel)) * np.linspace(0.85, 1, len(panel))[:, None]
    noise = np.random.default_rng(0).normal(0, 3, panel.shape)
    return ((panel * 0.8 + 40) * light + noise).astype(np.uint8)


EXACT = {
    "png": saved,
    "gif": lambda panel: saved(panel, "GIF"),
    "bmp": lambda panel: saved(panel, "BMP"),
    "pgm": lambda panel: saved(panel, "PPM"),
    "lossless webp": lambda panel: saved(panel, "WEBP", lossless=True),
    "tiff": lambda panel: saved(panel, "TIFF", compression="tiff_lzw"),
    "fax tiff": lambda panel: saved(in_mode(panel, "1"), "TIFF", compression="group4"),
    "cmyk tiff": lambda panel: saved(in_mode(panel, "CMYK"), "TIFF"),
    "float tiff": lambda panel: saved(panel.astype(np.float32) / 255, "TIFF"),
    "1-bit": lambda panel: saved(in_mode(panel, "1")),
    "rgb": lambda panel: saved(in_mode(panel, "RGB")),
    "palette": lambda panel: saved(in_mode(panel, "RGB").quantize(4)),
    "16-bit png": lambda panel: saved(np.where(panel, 65535, 100).astype(np.uint16)),
    "16-bit tiff": lambda panel: saved(panel.astype(np.uint16) * 257, "TIFF"),
    "16-bit tiff where 0 is white": lambda panel: saved(
        (255 - panel).astype(np.uint16) * 257, "TIFF", tiffinfo={262: 0}
    ),
    "transparent 16-bit": lambda panel: saved((panel == 0).astype(np.uint16), transparency=0),
    "lab tiff": lambda panel: saved(in_lab(panel), "TIFF"),
    "unreadable exif": lambda panel: saved(panel, exif=b"not tags at all"),
    "12 bits in 16": lambda panel: saved(panel.astype(np.uint16) * 16),
    "rgba": lambda panel: saved(on_clear(panel, 3)),
    "grey and alpha": lambda panel: saved(on_clear(panel, 1)),
    "white on clear": lambda panel: saved(np.dstack([np.full_like(panel, 255), 255 - panel])),
    "off-white on clear": lambda panel: saved(np.dstack([np.full_like(panel, 238), 255 - panel])),
    "white svg": lambda panel: as_svg(panel).replace(b"<path", b'<path fill="white"'),
    "transparent webp": lambda panel: saved(on_clear(panel, 3), "WEBP", lossless=True),
    "transparent palette": lambda panel: with_clear_index(panel, "PNG"),
    "transparent gif": lambda panel: with_clear_index(panel, "GIF"),
    "exif png": lambda panel: turned(panel, "PNG"),
    "exif tiff": lambda panel: turned(panel, "TIFF"),
    "svg": as_svg,
    "svg with a prologue": lambda panel: (
        b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- caf\xc3\xa9 -->\r\n<!DOCTYPE svg PUBLIC '
        b'"-//W3C//DTD SVG 1.1//EN" "svg11.dtd">\r\n' + as_svg(panel)
    ),
    "svg with no namespace": lambda panel: as_svg(panel).replace(b"xmlns=", b"id="),
    "black on cream": lambda panel: saved(tinted(panel, (20, 20, 20), (235, 225, 190))),
}
CLOSE = {
    "jpeg": lambda panel: saved(panel, "JPEG", quality=60),
    "cmyk jpeg": lambda panel: saved(in_mode(panel, "CMYK"), "JPEG"),
    "exif jpeg": lambda panel: turned(panel, "JPEG"),
    "faulty exif jpeg": with_faulty_tag,
    "exif webp": lambda panel: turned(panel, "WEBP"),
    "avif": lambda panel: saved(panel, "AVIF"),
    "svg in millimetres": lambda panel: as_svg(
        panel, 'width="30mm" height="30mm" viewBox="0 0 120 120"'
    ),
    "svg with no size": lambda panel: as_svg(panel, 'viewBox="0 0 120 120"'),
    "small": lambda panel: saved(resized(panel, 70)),
    "large": lambda panel: saved(resized(panel, MAX_PANEL_SIDE + 200), "BMP"),
    "faded": lambda panel: saved(panel // 5 + 180),
    "dimly lit": lambda panel: saved(dimly_lit(panel), "JPEG"),
}


@pytest.mark.parametrize("form", EXACT)
def test_a_lossless_form_gives_the_clean_pixels(panels, form):
    for clean in panels[:3]:
        np.testing.assert_array_equal(gray_of(read_panels([EXACT[form](clean)], "left")[0]), clean)


@pytest.mark.parametrize("form", CLOSE)
def test_a_lossy_form_gives_the_clean_drawing(panels, likeness, form):
    for clean in panels[:3]:
        (panel,) = read_panels([CLOSE[form](clean)], "left")
        assert likeness(panel, clean) > 0.99
        assert np.median(panel) == 255
        assert max(panel.shape) <= MAX_PANEL_SIDE


def test_a_blank_photograph_stays_blank():
    (panel,) = read_panels([saved(dimly_lit(np.full((200, 200), 255)), "JPEG")], "left")
    assert panel.min() > 200


def test_clean_panels_are_left_alone(panels):
    soft = np.array(resized(panels[0], 300))
    np.testing.assert_array_equal(read_panels([saved(soft)], "left")[0], soft)


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: base64.b64encode(data).decode(),
        lambda data: base64.encodebytes(data).decode().replace("\n", "\r\n"),
        lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
        lambda data: "data:image/png;base64," + base64.b64encode(data).decode(),
        lambda data: "data:image/svg+xml;charset=utf-8," + quote(data),
    ],
    ids=["plain", "wrapped", "url-safe", "data url", "percent-encoded data url"],
)
@settings(max_examples=20, derandomize=True)
@given(data=st.binary())
def test_each_spelling_of_base64_gives_the_file(spell, data):
    assert TypeAdapter(Image).validate_python(spell(data)) == data


@pytest.mark.parametrize("value", ["panel.png", "https://example.org/a", "é", 7, None])
def test_what_is_not_base64_is_refused(value):
    with pytest.raises(ValidationError, match="base64"):
        TypeAdapter(Image).validate_python(value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "an empty file"),
        (b"hello", "not an image"),
        (b"%PDF-1.7", "a PDF that cannot be read"),
        (b"<html><svg/></html>", "not an image"),
        (b"<svg", "not valid SVG"),
        (
            encode_png(np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8))[:900],
            "damaged",
        ),
    ],
)
def test_a_bad_file_is_named(panels, data, cause):
    with pytest.raises(InvalidInputError, match=rf"right\[1\] is .*{cause}"):
        read_sides([saved(panels[0])], [saved(panels[1]), data], None)


@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        ((255, 255, 255), (100, 150, 230)),
        ((255, 255, 255), (150, 150, 150)),
        ((255, 0, 0), (0, 128, 0)),
        ((255, 255, 0), (255, 255, 255)),
    ],
    ids=["white on blue", "white on grey", "red on green", "yellow on white"],
)
def test_ink_that_is_no_darker_than_its_paper_is_ink(panels, ink, paper):
    inked = panels[0] < 128
    coloured = np.where(inked[..., None], ink, paper).astype(np.uint8)
    palette = palette_of(read_panels([encode_png(coloured)], "left")[0])
    assert (palette.ground, palette.inks) == (paper, [ink])
    np.testing.assert_array_equal(palette.labels, inked)


def test_light_on_dark_is_read_alike_as_an_example_and_as_a_query(panels):
    dark = [saved(255 - panel) for panel in panels[:2]]
    framed = saved(255 - np.pad(panels[0], 2))
    for found in (read_sides(dark, dark, None)[0][0], *read_panels([dark[0], framed], "queries")):
        np.testing.assert_array_equal(found, 255 - panels[0])


def test_a_sheet_beside_a_folder_is_refused(panels):
    picture = saved(panels[0])
    with pytest.raises(InvalidInputError, match="either sheet or files"):
        cut_panels(PanelsRequest(sheet=picture, files={"left/1.png": picture}), Context())


def test_an_empty_side_is_named(panels):
    with pytest.raises(InvalidInputError, match="right is empty"):
        read_sides([saved(panels[0])], [], None)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["png", "gif", "bmp", "tiff", "lossless webp"]), st.data())
@pytest.mark.filterwarnings("ignore")
def test_a_corrupt_file_decodes_or_is_refused(form, data):
    file = bytearray(EXACT[form](np.eye(12, dtype=np.uint8) * 255))
    file[data.draw(st.integers(0, len(file) - 1))] = data.draw(st.integers(0, 255))
    try:
        assert decode(bytes(file), "panel").ndim in (2, 3)
    except InvalidInputError as error:
        assert str(error).startswith("panel ")


def png_claiming(side):
    """Its pixels are missing, so decoding it would give another error."""
    png = encode_png(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:41]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("side", [9_000, 12_000, 100_000])
def test_a_decompression_bomb_is_refused_from_its_header(side):
    with pytest.raises(LimitExceededError, match="64 million"):
        decode(png_claiming(side), "sheet")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([png_claiming(9000)], r"\[0\] has too many pixels"),
        ([png_claiming(7500)] * 5, " has more than 256 million"),
        ([b'<svg width="4096" height="4096"><use href="a.svg"/></svg>'] * 16, " has more than 256"),
        ([b"P5 7500 7500 255 "] * 5, " has more than 256 million"),
    ],
    ids=["one", "png", "svg", "pgm"],
)
def test_every_list_is_held_to_its_limits_before_any_is_decoded(files, message):
    first = [png_claiming(100)]
    for field, read in (
        ("right", lambda: read_problem_panels(first, files, None)),
        ("queries", lambda: read_problem_panels(first, first, None, files)),
        ("queries", lambda: read_problem_panels([], [], first[0], files)),
        ("b", lambda: read_group_panels({"a": first, "b": files})),
        ("queries", lambda: read_group_panels({"a": first}, files)),
    ):
        with pytest.raises(LimitExceededError, match=f"^{field}{message}"):
            read()


def test_groups_are_held_to_their_total_before_any_is_decoded():
    with pytest.raises(LimitExceededError, match="groups have over 512"):
        read_group_panels({name: [png_claiming(2000)] * 50 for name in "abc"})


def test_a_list_has_a_limit_on_pixels_too():
    with pytest.raises(LimitExceededError, match="left has more than 2 million"):
        list(decode_each([encode_png(np.zeros((1000, 1000), np.uint8))] * 3, "left", 2_000_000))


def svg(body):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink"'
    return f'<svg {namespaces} width="64" height="64">{body}</svg>'.encode()


@pytest.fixture
def black_file(tmp_path):
    path = tmp_path / "black.png"
    path.write_bytes(encode_png(np.zeros((64, 64), np.uint8)))
    return path


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{}"/>',
        '<image l:href="file://{}"/>',
        '<image href="#/../{}"/>',
        '<use href="{}#x"/>',
        '<filter id="f"><feImage href="{}"/></filter>',
    ],
)
def test_an_svg_may_not_refer_to_a_file(black_file, body):
    with pytest.raises(InvalidInputError, match="outside file"):
        decode(svg(body.format(black_file)), "panel")


def test_an_svg_may_embed_a_raster_but_not_an_svg(black_file):
    def embedding(content, kind):
        url = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        return svg(f'<image width="64" height="64" href="{url}"/>')

    assert decode(embedding(black_file.read_bytes(), "png"), "panel").max() == 0
    inner = svg(f'<image width="64" height="64" href="{black_file}"/>')
    with pytest.raises(InvalidInputError, match="SVG inside"):
        decode(embedding(inner, "svg+xml"), "panel")


def test_an_svg_entity_reads_no_file(black_file):
    doctype = f'<!DOCTYPE svg [<!ENTITY x SYSTEM "file://{black_file}">]>'.encode()
    with pytest.raises(InvalidInputError, match="not valid SVG"):
        decode(doctype + svg("<text>&x;</text>"), "panel")


@pytest.mark.parametrize(
    "body",
    [
        "<g>" * 200 + "</g>" * 200,
        "<g/>" * 30_000,
        '<circle id="a0" r="30"/>'
        + "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 9 + "</g>" for n in range(6)),
        '<g id="loop"><use href="#loop"/></g>',
    ],
    ids=["deep", "wide", "multiplying", "looping"],
)
def test_an_svg_that_unfolds_too_far_is_refused(body):
    with pytest.raises(LimitExceededError):
        decode(svg(body), "panel")


def test_an_svg_is_drawn_without_its_filters():
    square = '<rect x="9" y="9" width="30" height="30" {}/>'
    blur = '<filter id="f"><feGaussianBlur stdDeviation="9"/></filter>'
    blurred = decode(svg(blur + square.format('style="filter:url(#f)"')), "panel")
    np.testing.assert_array_equal(blurred, decode(svg(square.format("")), "panel"))


def test_a_raster_holds_its_array(panels):
    wide = panels[0][:50]
    for picture in (wide, tinted(wide, (200, 30, 30), (9, 9, 60))):
        np.testing.assert_array_equal(from_raster(to_raster(picture)), picture)


def test_an_svg_that_draws_for_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr("whichside.images.svg.MAX_SVG_SECONDS", 0.3)
    veils = '<rect width="4000" height="4000" opacity=".1" stroke="red"/>' * 5000
    with pytest.raises(LimitExceededError, match="to draw"):
        decode(svg(veils).replace(b'"64"', b'"4000"'), "panel")
