"""What is on a page but is no drawing, and what looks so but is."""

import cv2
import numpy as np
import page_drawing
import pytest

from whichside.common.errors import InvalidInputError
from whichside.images.decoding import encode_png
from whichside.images.erasing import contrast_of
from whichside.images.groups import read_group_panels
from whichside.images.palette import palette_of
from whichside.images.panels import read_panels, read_problem_panels
from whichside.images.pictures import rgb_of

PAGES = [
    (layout, kind)
    for index, kind in enumerate(page_drawing.KINDS)
    for layout in ("standard", page_drawing.LAYOUTS[1 + index % 3])
]
PALE = {"yellow": (255, 235, 60), "light blue": (165, 195, 235), "grey": (170, 170, 170)}


def marks_of(panel):
    """Everything that can be seen in it, at one size."""
    return cv2.resize(contrast_of(panel), (120, 120), interpolation=cv2.INTER_AREA) > 24


def count_figures(panel):
    return cv2.connectedComponents(marks_of(panel).astype(np.uint8))[0] - 1


def assert_alike(found, wanted):
    assert len(found) == len(wanted)
    for marks in zip(map(marks_of, found), map(marks_of, wanted), strict=True):
        for one, other in (marks, marks[::-1]):
            near_other = cv2.dilate(other.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
            assert (one & ~near_other).sum() < 4


def read_sheet(panels, layout, kind, seed=0, **options):
    page = page_drawing.sheet(panels[:12], layout, kind, np.random.default_rng(seed))
    return read_problem_panels([], [], page_drawing.file_of(page, kind), **options)


def read_leaves(pictures, queries=()):
    files = list(map(encode_png, pictures))
    return read_problem_panels(files[:6], files[6:12], None, list(map(encode_png, queries)))


def every_panel(problem):
    return problem.left + problem.right + problem.queries


@pytest.mark.parametrize(("layout", "kind"), PAGES)
def test_a_sheet_gives_its_drawings_and_nothing_else(panels, layout, kind):
    problem = read_sheet(panels, layout, kind)
    queries = [panels[0], panels[6]] if layout == "queries" else []
    assert_alike(every_panel(problem), panels[:12] + queries)
    assert problem.parting == ("top-bottom" if layout in ("two rows", "stacked") else "left-right")
    assert (len(problem.left), problem.other_parting) == (6, None)
    assert problem.left[0].shape[0] == pytest.approx(problem.left[0].shape[1], rel=0.03)


@pytest.mark.parametrize("kind", ["plain", "squared", "light on dark", "steep photograph"])
def test_a_sheet_needs_no_frames(panels, kind):
    problem = read_sheet(panels, "no frames", kind)
    found, wanted = (
        [(contrast_of(panel) > 110).mean() for panel in each]
        for each in (every_panel(problem), panels[:12])
    )
    assert found == pytest.approx(wanted, rel=0.25)
    assert "no frames" in " ".join(problem.notes)


@pytest.mark.parametrize("width", [200, 280])
@pytest.mark.parametrize("desk", [60, 255])
def test_a_steep_view_keeps_the_proportions_of_the_frames(panels, width, desk):
    framed = [
        np.pad(np.pad(cv2.resize(p, (width, 200)), 3), 14, constant_values=255) for p in panels
    ]
    page = np.block([framed[row:12:3] for row in range(3)])
    page = np.pad(page, 50, constant_values=255)
    flat = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(page.shape[::-1])
    seen = np.float32([(480, 150), (1420, 170), (1850, 1350), (120, 1320)])
    view = cv2.getPerspectiveTransform(flat, seen)
    photograph = cv2.warpPerspective(page, view, (2000, 1500), borderValue=desk)
    for panel in every_panel(read_problem_panels([], [], encode_png(photograph))):
        assert panel.shape[1] / panel.shape[0] == pytest.approx(width / 200, rel=0.06)


@pytest.mark.parametrize("kind", page_drawing.LEAF_KINDS)
def test_single_pictures_give_their_drawings_as_examples_and_as_queries(panels, kind):
    leaves = page_drawing.leaves(panels[:14], kind, np.random.default_rng(0))
    assert_alike(every_panel(read_leaves(leaves, leaves[12:])), panels[:14])


@pytest.mark.parametrize("start", range(3))
def test_ruling_along_the_very_edge_leaves_nothing(panels, start):
    paper = np.full((220, 220), 255, np.uint8)
    for offset in range(4):
        paper[start + offset :: 30] = paper[:, start + offset :: 30] = 225
    leaf = np.minimum(cv2.blur(paper, (3, 3)), cv2.resize(panels[0], (220, 220)))
    (found,) = read_panels([encode_png(leaf)], "left")
    assert found[:8].min() > 250 and found[:, :8].min() > 250


def test_a_dark_ground_may_be_squared_too(panels):
    leaves = page_drawing.leaves(panels[:3], "squared", np.random.default_rng(0))
    assert_alike(read_panels([encode_png(255 - leaf) for leaf in leaves], "panels"), panels[:3])


@pytest.mark.parametrize("colour", [(225, 225, 225), (255, 220, 225)])
def test_a_pale_area_beside_a_crisp_line_is_not_show_through(colour):
    picture = np.full((200, 200, 3), 255, np.uint8)
    cv2.circle(picture, (60, 60), 35, (0, 0, 0), 1, cv2.LINE_AA)
    cv2.circle(picture, (140, 140), 35, colour, -1, cv2.LINE_AA)
    assert count_figures(read_panels([page_drawing.file_of(picture, "show-through")], "")[0]) == 2


def test_enlarged_grey_drawings_in_crisp_frames_are_not_show_through(panels):
    grey = [
        cv2.resize(panel, (60, 60), interpolation=cv2.INTER_AREA) // 5 + 204 for panel in panels
    ]
    assert [count_figures(p) for p in every_panel(read_sheet(grey, "standard", "plain"))] == [
        1
    ] * 12


def test_a_desk_is_erased_when_a_corner_of_the_paper_is_out_of_sight(panels):
    (photograph,) = page_drawing.leaves(panels[:1], "on a desk", np.random.default_rng(1))
    (found,) = read_panels([encode_png(photograph[:, photograph.shape[1] // 5 :])], "queries")
    assert count_figures(found) == 1


@pytest.mark.parametrize("ground", [(0, 0, 0), (30, 60, 120)])
def test_a_pale_square_on_a_dark_ground_is_not_paper(ground):
    picture = np.full((200, 200, 3), ground, np.uint8)
    picture[30:170, 30:170] = 255
    cv2.circle(picture, (100, 100), 20, ground, -1)
    assert read_panels([encode_png(picture)], "left")[0].shape[:2] == (200, 200)


@pytest.mark.parametrize("colour", PALE)
@pytest.mark.parametrize("kind", ["ruled", "squared", "dotted", "show-through"])
def test_pale_figures_outlive_the_paper(panels, kind, colour):
    drawn = [rgb_of(panel).copy() for panel in panels[:12]]
    for index, panel in enumerate(drawn):
        panel[84:] = 255
        cv2.circle(panel, (20 + 7 * index, 103), 10, PALE[colour], -1 if index % 2 else 2)
    for found, clean in zip(every_panel(read_sheet(drawn, "standard", kind)), drawn, strict=True):
        is_pale = (clean == PALE[colour]).all(axis=2)
        assert marks_of(found)[is_pale].mean() > 0.85
        assert count_figures(found) == count_figures(clean)


@pytest.mark.parametrize("shade", [0, 190], ids=["black", "pale"])
def test_a_grid_that_stops_at_the_frames_is_drawing(panels, shade):
    drawn = [panel.copy() for panel in panels[:12]]
    for panel in drawn:
        panel[10::20] = panel[:, 10::20] = shade
    query = page_drawing.leaves(drawn[:1], "plain", np.random.default_rng(0))
    problem = read_sheet(drawn, "standard", "plain", queries=[encode_png(query[0])])
    assert_alike(every_panel(problem), [*drawn, drawn[0]])


def test_ruling_that_tells_the_sides_apart_is_drawing(panels):
    rng = np.random.default_rng(0)
    leaves = page_drawing.leaves(panels[:7], "squared", rng)
    pictures = leaves[:6] + page_drawing.leaves(panels[6:12], "plain", rng)
    assert_alike(every_panel(read_leaves(pictures, leaves[6:])), pictures + leaves[6:])


@pytest.mark.parametrize("shapes", ["dots", "rings", "ring or square"])
def test_a_small_figure_in_every_corner_is_no_label(panels, shapes):
    drawn = [panel.copy() for panel in panels[:12]]
    for index, panel in enumerate(drawn):
        if shapes == "ring or square" and index < 6:
            cv2.rectangle(panel, (4, 4), (14, 14), 0, 1)
        else:
            cv2.circle(panel, (9, 9), 5, 0, -1 if shapes == "dots" else 1)
    assert_alike(every_panel(read_sheet(drawn, "standard", "plain")), drawn)
    assert_alike(every_panel(read_leaves(drawn)), drawn)


def test_queries_change_neither_the_examples_nor_each_other(panels):
    numbered = page_drawing.leaves(panels[:12], "numbered", np.random.default_rng(0))
    alone, among = read_leaves(panels, numbered[:1]), read_leaves(panels, numbered)
    for one, other in zip(every_panel(alone), every_panel(among), strict=False):
        np.testing.assert_array_equal(one, other)


def test_any_number_of_groups_lose_their_labels(panels):
    numbered = page_drawing.leaves(panels[:7], "numbered", np.random.default_rng(0))
    files = list(map(encode_png, numbered))
    groups, queries = read_group_panels({"panels": files[:6]}, files[6:])
    assert_alike(groups["panels"] + queries, panels[:7])


def test_a_label_that_a_figure_touches_is_named(panels):
    leaves = page_drawing.leaves(panels[:13], "numbered", np.random.default_rng(0))
    untouched = read_leaves(leaves, leaves[12:])
    assert "still ink" not in " ".join(untouched.notes)
    place = np.reshape(untouched.stationery.labels.bounds, (2, 2)).mean(axis=0) * 360
    for index in (2, 12):
        cv2.line(leaves[index], place.astype(int).tolist(), (180, 180), (0, 0, 0), 9)
    assert "In left 3, new 1 there is still ink" in read_leaves(leaves, leaves[12:]).notes[-1]
    touched = [cv2.resize(leaf, (120, 120), interpolation=cv2.INTER_AREA) for leaf in leaves]
    assert "In top 3 there is still ink" in read_sheet(touched, "two rows", "plain").notes[-1]


def test_erased_show_through_is_named_with_its_risk(panels):
    rng = np.random.default_rng(0)
    shown = page_drawing.leaves(panels[:3], "show-through", rng)
    (note,) = read_leaves([*panels[:7], shown[0], *panels[8:12]], [panels[0], shown[1]]).notes
    assert "erased from right 2, new 2. A grey figure" in note
    assert (
        "from the sheet. A grey figure" in read_sheet(panels, "standard", "show-through").notes[1]
    )
    assert not read_leaves(panels).notes


def test_frames_that_show_through_are_no_ruling(panels):
    page = page_drawing.sheet(panels[:12], "two rows", "plain", np.random.default_rng(0))
    back = cv2.GaussianBlur(np.roll(page[:, ::-1], (16, 14), axis=(0, 1)), (0, 0), 1.3)
    file = encode_png((page * (0.76 + 0.24 * back / 255)).astype(np.uint8))
    problem = read_problem_panels([], [], file)
    assert_alike(every_panel(problem), panels[:12])
    assert "lines or dots" not in " ".join(problem.notes)


@pytest.mark.parametrize("seed", range(4))
def test_crooked_frames_do_not_tilt_their_drawings(seed):
    bar = np.full((230, 230), 255, np.uint8)
    bar[50:54, 30:200] = 0
    for panel in every_panel(read_sheet([bar] * 12, "two rows", "hand-drawn", seed)):
        ink = contrast_of(panel).astype(float)
        left, right = (np.average(range(len(ink)), weights=ink[:, x]) for x in (45, 185))
        assert abs(left - right) < 1


def test_a_figure_that_touches_a_crooked_frame_keeps_its_side_by_the_edge():
    drawn = np.full((230, 230), 255, np.uint8)
    cv2.rectangle(drawn, (7, 70), (120, 160), 0, 2)
    drawn[114:117, :7] = 0
    for panel in every_panel(read_sheet([drawn] * 12, "standard", "hand-drawn")):
        assert (panel[80:100, :16].min(axis=1) < 128).all()


def test_a_leaf_on_a_desk_keeps_its_size():
    disc = cv2.circle(np.full((360, 360), 255, np.uint8), (180, 180), 120, 0, -1)
    (photograph,) = page_drawing.leaves([disc], "on a desk", np.random.default_rng(0))
    (found,) = read_panels([encode_png(photograph)], "left")
    assert (found < 128).mean() == pytest.approx((disc < 128).mean(), rel=0.02)


def test_light_hatching_is_ink_on_a_sheet_and_alone(panels):
    hatched = [panel.copy() for panel in panels[:12]]
    for panel in hatched:
        panel[3::8] = panel[4::8] = 0
    chalked = np.array([(240, 240, 240), (20, 30, 80)], np.uint8)[hatched[0] // 255]
    alone = read_panels([encode_png(chalked)], "left")
    for panel in alone + every_panel(read_sheet(hatched, "standard", "light on dark")):
        palette = palette_of(panel)
        assert max(palette.ground) < 100 and palette.inks == [(255, 255, 255)]


def scribble(panels, rng):
    """Some kind of page, cropped, squeezed and daubed at random."""
    layout, kind = rng.choice(page_drawing.LAYOUTS), rng.choice(page_drawing.KINDS)
    page = page_drawing.sheet(panels[:12], layout, kind, rng, side=int(rng.integers(30, 90)))
    top, left = (rng.integers(0, side // 2) * rng.integers(2) for side in page.shape[:2])
    page = cv2.resize(page[top:, left:], None, fx=rng.choice([0.05, 0.4, 1, 1]), fy=1)
    for _ in range(rng.integers(4)):
        start, end = (rng.random((2, 2)) * page.shape[1::-1]).astype(int).tolist()
        cv2.rectangle(page, start, end, rng.integers(0, 256, 3).tolist(), int(rng.choice([-1, 2])))
    return page


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.filterwarnings("error")
def test_a_spoilt_page_is_read_or_refused_with_a_cause(panels, seed):
    rng = np.random.default_rng(seed)
    for _ in range(10):
        file = encode_png(scribble(panels, rng))
        assert all(each.size for each in every_panel(read_problem_panels([file], [file], None)))
        try:
            assert all(each.size for each in every_panel(read_problem_panels([], [], file)))
        except InvalidInputError as error:
            assert "frames" in str(error)
