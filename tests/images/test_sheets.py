import io
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest

from whichside.common.errors import InvalidInputError
from whichside.images.cutting import without_frame
from whichside.images.decoding import decode, encode_png
from whichside.images.folders import read_problem
from whichside.images.panels import read_sides
from whichside.images.pictures import gray_of
from whichside.images.sheets import split_sheet

CLASSIC = Path(__file__).parents[3] / "shared/data/classic"


def lay_out(panels, columns=4, rows=3, *, gap=12, middle=50, line=2, margin=20):
    """A sheet of the panels, column by column, with `middle` more space between its halves."""
    side = len(panels[0])
    pitch = side + 2 * line + gap
    size = (rows * pitch - gap + 2 * margin, columns * pitch - gap + middle + 2 * margin)
    sheet = np.full(size, 255, np.uint8)
    for index, panel in enumerate(panels[: columns * rows]):
        column, row = divmod(index, rows)
        x = margin + column * pitch + (middle if column >= columns // 2 else 0)
        y = margin + row * pitch
        sheet[y : y + side + 2 * line, x : x + side + 2 * line] = np.pad(panel, line)
    return sheet


def enlarged(sheet, scale=3.3):
    return cv2.resize(sheet, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def padded(sheet, widths=60):
    return np.pad(sheet, widths, constant_values=255)


def faded(sheet):
    noise = np.random.default_rng(0).normal(0, 3, sheet.shape)
    return (sheet / 255 * 65 + 160 + noise).astype(np.uint8)


def skewed(sheet, degrees):
    page = PIL.Image.fromarray(sheet)
    return np.array(page.rotate(degrees, PIL.Image.Resampling.BICUBIC, expand=True, fillcolor=255))


def specked(sheet):
    return np.where(np.random.default_rng(0).random(sheet.shape) < 0.002, 0, sheet)


def titled(sheet):
    page = padded(sheet, ((90, 40), (10, 10)))
    cv2.putText(page, "BP no. 8: Odd Boxes", (30, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.3, 0, 3)
    return page


def boxed(sheet):
    return padded(np.pad(padded(sheet, 8), 3), 15)


def scratched(sheet):
    page = sheet.copy()
    page[len(page) // 5] = 255
    return page


def as_jpeg(sheet, quality=50):
    file = io.BytesIO()
    PIL.Image.fromarray(sheet).save(file, "JPEG", quality=quality)
    return decode(file.getvalue(), "sheet")


def photographed(sheet):
    """At an angle on a dark table, lit from one side, blurred and noisy."""
    page = enlarged(padded(sheet, 30), 2.5)
    height, width = page.shape
    flat = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32([width, height])
    seen = np.float32([[0.13, 0.09], [0.9, 0.13], [0.97, 0.93], [0.04, 0.9]])
    view = cv2.getPerspectiveTransform(flat, seen * np.float32([width, height]))
    photo = cv2.warpPerspective(page * 0.85 + 30, view, (width, height), borderValue=70)
    light = np.linspace(0.95, 0.55, width) * np.linspace(1, 0.85, height)[:, None]
    noise = np.random.default_rng(0).normal(0, 4, page.shape)
    return as_jpeg((cv2.GaussianBlur(photo, (0, 0), 1) * light + noise).astype(np.uint8), 80)


def bowed(sheet, amount=0.012):
    """A page that does not lie flat."""
    page = enlarged(padded(sheet, 20), 2)
    y, x = np.indices(page.shape, np.float32)
    sag = amount * len(page) * np.sin(x / page.shape[1] * 2 * np.pi)
    return cv2.remap(page, x, y + sag.astype(np.float32), cv2.INTER_LINEAR, borderValue=255)


def shadowed(sheet):
    """The shadow of a hand or a phone lies over a corner."""
    y, x = np.indices(sheet.shape)
    shade = cv2.GaussianBlur(np.where(x + y < 0.45 * sheet.shape[1], 0.5, 0.9), (0, 0), 4)
    return (sheet * shade).astype(np.uint8)


WEAR = {
    "small": lambda sheet: cv2.resize(sheet, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA),
    "bowed": bowed,
    "shadowed": shadowed,
    "skewed fax": lambda sheet: np.where(skewed(sheet, -2) < 150, 0, 255).astype(np.uint8),
    "blurred": lambda sheet: cv2.GaussianBlur(enlarged(sheet, 2), (0, 0), 1.6),
    "on a dark ground": lambda sheet: np.pad(sheet, 80, constant_values=20),
    "very faded": lambda sheet: sheet // 8 + 215,
    "black corners": lambda sheet: np.array(PIL.Image.fromarray(sheet).rotate(3, 3, True)),
    "large scan": enlarged,
    "odd scale": lambda sheet: enlarged(sheet, 1.37),
    "wide margins": lambda sheet: padded(sheet, ((200, 500), (90, 130))),
    "faded": faded,
    "skewed": lambda sheet: skewed(sheet, 1.5),
    "skewed far": lambda sheet: skewed(enlarged(sheet, 2), -7),
    "faded and skewed": lambda sheet: faded(skewed(enlarged(sheet, 2), 2.5)),
    "specked": specked,
    "specked scan": lambda sheet: specked(enlarged(sheet, 2)),
    "titled": titled,
    "boxed": boxed,
    "cropped inside its outer lines": lambda sheet: sheet[22:-22, 22:-22],
    "cropped at the right": lambda sheet: sheet[:, :-22],
    "cropped at the bottom": lambda sheet: sheet[:-22],
    "scratched": scratched,
    "jpeg": as_jpeg,
    "photographed": photographed,
    "titled photograph": lambda sheet: photographed(titled(sheet)),
}


def sides_of(sheet):
    problem = split_sheet(sheet)
    return problem.left, problem.right


def assert_same(found, wanted):
    assert len(found) == len(wanted)
    for panel, clean in zip(found, wanted, strict=True):
        np.testing.assert_array_equal(panel, clean)


@pytest.mark.parametrize(
    ("columns", "rows", "layout"),
    [
        (4, 3, {}),
        (4, 3, {"middle": 0}),
        (4, 3, {"margin": 0, "line": 1}),
        (4, 3, {"gap": -2, "middle": 0}),
        (4, 3, {"gap": -2}),
        (4, 3, {"gap": 45, "line": 7}),
        (6, 2, {}),
        (4, 2, {}),
        (8, 4, {}),
        (2, 3, {}),
        (2, 1, {}),
        (8, 1, {}),
        (4, 1, {"margin": 0, "middle": 70}),
    ],
)
def test_a_clean_grid_gives_its_panels_exactly(panels, columns, rows, layout):
    left, right = sides_of(lay_out(panels, columns, rows, **layout))
    half = columns * rows // 2
    assert_same(left, panels[:half])
    assert_same(right, panels[half : 2 * half])


@pytest.mark.parametrize(
    ("radius", "shade", "wobble"),
    [(10, 0, 0), (0, 205, 0), (0, 0, 2)],
    ids=["round", "pale", "shaky"],
)
def test_frames_need_not_be_ruled_in_black(panels, radius, shade, wobble):
    page = PIL.Image.fromarray(lay_out(panels, line=0, gap=24))
    pen, rng = PIL.ImageDraw.Draw(page), np.random.default_rng(0)
    for column, row in np.ndindex(4, 3):
        x, y = 18 + 144 * column + 50 * (column > 1), 18 + 144 * row
        if wobble:
            path = np.array(
                [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
            )
            points = path * 62 + (x, y) + rng.uniform(-wobble, wobble, path.shape)
            pen.line(points.ravel().tolist(), shade, 2)
        else:
            pen.rounded_rectangle((x, y, x + 123, y + 123), radius, outline=shade, width=2)
    left, right = sides_of(np.array(page))
    assert [(panel < 128).sum() for panel in left + right] == pytest.approx(
        [(panel < 128).sum() for panel in panels[:12]], rel=0.1
    )
    assert {cv2.connectedComponents((p < 128).astype(np.uint8))[0] for p in left + right} == {2}


def test_the_wider_gap_parts_sides_of_different_sizes(panels):
    left, right = sides_of(lay_out(panels, 5, 2))
    assert_same(left, panels[:4])
    assert_same(right, panels[4:10])


def test_a_cropped_sheet_may_have_blank_panels(panels):
    drawn = [np.full_like(panels[0], 255)] * 6 + panels[:6]
    left, right = sides_of(lay_out(drawn)[:-22])
    assert [(p < 128).sum() for p in left + right] == [(p < 128).sum() for p in drawn]


def test_a_side_may_lack_a_frame(panels):
    left, right = sides_of(lay_out(panels[:11]))
    assert_same(left + right, panels[:11])
    assert len(left) == 6


def test_sides_may_be_stacked(panels):
    top, bottom = sides_of(lay_out(panels, 4, 3).T.copy())
    by_columns = [0, 3, 1, 4, 2, 5]
    assert_same(top, [panels[index].T for index in by_columns])
    assert_same(bottom, [panels[6 + index].T for index in by_columns])


def test_a_box_round_each_side_is_not_a_frame(panels):
    halves = [boxed(lay_out(panels[start:], 2, 3, middle=0)) for start in (0, 6)]
    left, right = sides_of(np.hstack(halves))
    assert_same(left + right, panels[:12])


@pytest.mark.parametrize("wear", WEAR)
def test_a_worn_sheet_gives_the_clean_panels(panels, likeness, wear):
    left, right = sides_of(WEAR[wear](lay_out(panels)))
    assert (len(left), len(right)) == (6, 6)
    assert min(map(likeness, left + right, panels)) > 0.97


@pytest.mark.parametrize("first", [0, 2], ids=["mixed figures", "only squares"])
def test_square_figures_are_not_taken_for_missing_frames(panels, first):
    figures = (panels[first::3] * 2) if first else panels
    left, right = sides_of(lay_out(figures, line=0))
    assert [(p < 128).sum() for p in left + right] == [(p < 128).sum() for p in figures[:12]]


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (300, 500)])
@pytest.mark.parametrize("levels", [(255, 256), (0, 1), (0, 256)], ids=["white", "black", "noise"])
def test_a_blank_or_noisy_page_is_refused(shape, levels):
    page = np.random.default_rng(0).integers(*levels, shape).astype(np.uint8)
    with pytest.raises(InvalidInputError, match="no frames"):
        split_sheet(page)
    assert without_frame(page).shape == shape


@pytest.mark.parametrize("seed", range(4))
def test_any_scribble_is_cut_up_or_refused(seed):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        shape = rng.integers(1, 260, 2)
        page = np.full(shape, rng.choice([255, 255, 200, 40, 0]), np.uint8)
        size = rng.uniform(0.1, 1.1) * shape[::-1]
        for _ in range(rng.integers(1, 14)):
            centre = rng.choice([0.15, 0.5, 0.5, 0.85], 2) * shape[::-1]
            box = cv2.boxPoints((centre, size, rng.choice([0.0, 0, 3, 45]))).astype(np.int32)
            cv2.drawContours(
                page, [box], 0, int(rng.choice([0, 0, 150])), int(rng.choice([1, 4, 20, -1]))
            )
        assert without_frame(page).size
        try:
            assert all(side and side[0].size for side in sides_of(page))
        except InvalidInputError as error:
            assert "frames" in str(error)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sheet: sheet[:, :-60], "run off its edge"),
        (lambda sheet: sheet[60:], "run off its edge"),
        (lambda sheet: np.vstack([padded(sheet, 10)] * 2), "several problems"),
        (lambda sheet: sheet[:, :-125], "run off its edge"),
        (lambda sheet: sheet[:-120], "run off its edge"),
        (lambda sheet: np.hstack([sheet, sheet[:, 300:]]), "several problems"),
    ],
    ids=[
        "cut at the right",
        "cut at the top",
        "two problems",
        "a sliver at the right",
        "a sliver at the bottom",
        "three groups",
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(panels, spoil, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_sides([], [], encode_png(spoil(lay_out(panels))))


def test_a_grid_with_no_middle_is_refused(panels):
    with pytest.raises(InvalidInputError, match="3 × 3 frames"):
        split_sheet(lay_out(panels, 3, 3, middle=0))


@pytest.mark.parametrize(("line", "margin"), [(1, 0), (3, 0), (2, 6)])
def test_a_lone_panel_loses_its_frame(panels, line, margin):
    blank = np.full_like(panels[0], 255)
    for panel in [*panels[:3], blank]:
        np.testing.assert_array_equal(without_frame(padded(np.pad(panel, line), margin)), panel)


@pytest.mark.parametrize("thickness", [2, -1], ids=["outline", "filled"])
def test_a_large_square_is_a_figure(thickness):
    panel = np.full((100, 100), 255, np.uint8)
    inset = 14 if thickness > 0 else 3
    cv2.rectangle(panel, (inset, inset), (99 - inset, 99 - inset), 0, thickness)
    np.testing.assert_array_equal(without_frame(panel), panel)


@pytest.mark.skipif(not CLASSIC.exists(), reason="needs the classic problems")
def test_the_classic_sheets_give_their_published_panels(likeness):
    for sheet in CLASSIC.glob("*/sheet.gif"):
        files = read_problem(sheet.parent)
        published = (files.left, files.right)
        page = gray_of(decode(sheet.read_bytes(), ""))
        for found, side in zip(sides_of(page), published, strict=True):
            assert len(found) == 6
            for data in side:
                clean = without_frame(decode(data, ""))
                margin = (len(clean) - 98) // 2  # One problem's panels have a white border.
                clean = clean[margin : margin + 98, margin : margin + 98]
                assert max(likeness(panel, clean) for panel in found) > 0.97, sheet


@pytest.mark.parametrize(
    ("columns", "rows", "parting", "other"),
    [(6, 2, "top-bottom", "left-right"), (4, 4, "left-right", "top-bottom")],
)
def test_two_partings_that_are_as_likely_are_both_offered(panels, columns, rows, parting, other):
    sheet = lay_out(panels, columns, rows, middle=0)
    problem = split_sheet(sheet)
    assert (problem.parting, problem.other_parting) == (parting, other)
    assert split_sheet(sheet, other).other_parting is None
    assert_same(split_sheet(sheet, "left-right").left, panels[: columns * rows // 2])
    upper = [panel for at, panel in enumerate(panels[: columns * rows]) if at % rows < rows / 2]
    assert_same(split_sheet(sheet, "top-bottom").left, upper)


def test_a_parting_that_the_sheet_lacks_is_refused(panels):
    with pytest.raises(InvalidInputError, match=r"parting is top-bottom, but .* 3 row"):
        split_sheet(lay_out(panels), "top-bottom")


def test_a_line_parts_sides_that_no_gap_does(panels):
    sheet = lay_out(panels, 4, 4, gap=20, middle=0)
    sheet[len(sheet) // 2] = 0
    problem = split_sheet(sheet)
    assert (problem.parting, problem.other_parting) == ("top-bottom", None)


def test_a_framed_drawing_outside_the_grid_is_not_left_out_in_silence(panels):
    sheet = padded(lay_out(panels), ((0, 120), (0, 0)))
    sheet[-90:-26, 300:364] = np.pad(panels[12][::2, ::2], 2)
    assert "1 framed drawing(s) outside the grid" in " ".join(split_sheet(sheet).notes)


def test_hatched_frames_that_are_cut_off_are_noticed(panels):
    hatched = np.where(np.indices(panels[0].shape).sum(axis=0) % 12 < 2, 0, 255).astype(np.uint8)
    with pytest.raises(InvalidInputError, match="run off its edge"):
        split_sheet(lay_out(panels[:12] + [hatched] * 3, 5, 3, middle=0)[:, :-70])


def test_a_title_over_a_sheet_without_frames_is_no_panel(panels):
    left, right = sides_of(titled(lay_out(panels, line=0)))
    assert [(p < 128).sum() for p in left + right] == [(p < 128).sum() for p in panels[:12]]
