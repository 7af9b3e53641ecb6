"""Draws a problem's panels on many kinds of page, for pages.py and for the tests."""

import io
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

LAYOUTS = ("standard", "two rows", "stacked", "queries", "no frames")
KINDS = (
    "plain", "ruled", "squared", "dotted", "show-through", "numbered", "hand-drawn",
    "light on dark", "on a desk", "steep photograph", "PDF",
)  # fmt: skip
LEAF_KINDS = ("ruled", "squared", "dotted", "show-through", "numbered", "on a desk")
"""Those that a panel sent as a picture of its own can be on."""

RULING_COLOURS = (
    (165, 195, 235),
    (190, 190, 190),
    (160, 210, 175),
    (140, 170, 220),
    (215, 200, 225),
)
DESK_COLOURS = ((85, 62, 45), (40, 40, 44), (150, 110, 70), (60, 90, 70), (150, 150, 155))


@dataclass
class Plan:
    size: tuple[int, int]
    side: int
    corners: list[tuple[int, int]]
    """The top left of each panel: the first side, the second side, and then any queries."""


def plan(layout, side, rng):
    pitch = round(side * rng.uniform(1.07, 1.15))
    apart, margin = (round(side * rng.uniform(0.25, 0.5)) for _ in range(2))
    if layout == "two rows":
        places = [(c * pitch, r * (pitch + apart // 2)) for r in range(2) for c in range(6)]
    elif layout == "stacked":
        blocks = product(range(2), range(3), range(2))
        places = [(c * pitch, (2 * half + r) * pitch + half * apart) for half, c, r in blocks]
    else:
        places = [(c * pitch + (c > 1) * apart, r * pitch) for c in range(4) for r in range(3)]
    if layout == "queries":
        drop = int(rng.choice([0, pitch // 2]))
        places += [(4 * pitch + 2 * apart, r * pitch + drop) for r in range(2)]
    size = np.max(places, axis=0) + side + 2 * margin
    return Plan(tuple(size.tolist()), side, [(x + margin, y + margin) for x, y in places])


def sheet(panels, layout, kind, rng, side=230):
    """An RGB page of twelve panels. In the layout "queries", the first of each side is one too."""
    where = plan(layout, side, rng)
    pen = None if layout == "no frames" else _hand_frame if kind == "hand-drawn" else _ruled_frame
    page = _inked([*panels, panels[0], panels[6]], where, pen, rng)
    if kind == "numbered":
        page = numbered([page] * len(where.corners), where, rng)[-1]
    if kind == "show-through":
        back = [panels[index] for index in rng.permutation(12)] * 2
        return shown_through(page, _inked(back, where, pen, rng), where.side, rng)
    return _on_paper(page, kind, where.side, rng)


def leaves(panels, kind, rng, side=360):
    """Each panel as an RGB picture of its own."""
    where = Plan((side, side), side, [(0, 0)])
    pages = [_inked([panel], where, None, rng) for panel in panels]
    if kind == "numbered":
        return numbered(pages, Plan(where.size, side, where.corners * len(pages)), rng)
    if kind == "show-through":
        backs = pages[1:] + pages[:1]
        return [shown_through(*pair, side, rng) for pair in zip(pages, backs, strict=True)]
    return [_on_paper(page, kind, side, rng) for page in pages]


def file_of(page, kind):
    file = io.BytesIO()
    if kind == "PDF":
        PIL.Image.fromarray(page).save(file, "PDF", resolution=150, quality=90)
    elif kind in ("on a desk", "steep photograph", "show-through"):
        PIL.Image.fromarray(page).save(file, "JPEG", quality=85)
    else:
        PIL.Image.fromarray(page).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _inked(panels, where, pen, rng):
    page = np.full((*where.size[::-1], 3), 255, np.uint8)
    side, width = where.side, int(rng.integers(2, 5))
    for panel, (x, y) in zip(panels, where.corners, strict=False):
        large = cv2.resize(panel, (side, side), interpolation=cv2.INTER_CUBIC)
        page[y : y + side, x : x + side] = np.atleast_3d(large)
    for x, y in where.corners if pen else ():
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (side + width + 2) - width / 2 - 1.5
        pen(page, square + np.array([x, y]), width, rng)
    return page


def _ruled_frame(page, corners, width, rng):
    cv2.polylines(page, [corners.round().astype(np.int32)], True, (0, 0, 0), width)


def _hand_frame(page, corners, width, rng):
    """Four crooked strokes, which overshoot the corners or stop short of them."""
    side = corners[1, 0] - corners[0, 0]
    along = np.linspace(0, 1, 30)[:, None]
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        over = rng.uniform(-0.015, 0.06, 2)
        start, end = start + (start - end) * over[0], end + (end - start) * over[1]
        start, end = np.array([start, end]) + rng.uniform(-0.015, 0.015, (2, 2)) * side
        wave = np.sin(along * rng.uniform(3, 9) + rng.uniform(0, 6)) * rng.uniform(0, 0.008) * side
        path = start + (end - start) * along + wave
        cv2.polylines(page, [(16 * path).astype(np.int32)], False, (0, 0, 0), width, cv2.LINE_AA, 4)


def numbered(pages, where, rng):
    """Writes a label in each panel, on the page that is given for it."""
    font = PIL.ImageFont.load_default(round(where.side * rng.uniform(0.07, 0.11)))
    names = [
        [str(n + 1) for n in range(14)],
        "ABCDEFGHIJKLMN",
        [f"{n % 6 + 1}." for n in range(14)],
    ]
    places = (("lt", 0.03, 0.03), ("rt", 0.97, 0.03), ("ls", 0.03, 0.97), ("rs", 0.97, 0.97))
    (anchor, across, down), chosen = places[rng.integers(4)], names[rng.integers(3)]
    for page, (x, y), name in zip(pages, where.corners, chosen, strict=False):
        image = PIL.Image.fromarray(page)
        place = (x + across * where.side, y + down * where.side)
        PIL.ImageDraw.Draw(image).text(place, name, "black", font, anchor)
        page[:] = image
    return pages


def shown_through(page, back, side, rng):
    ghost = np.roll(back[:, ::-1], (rng.uniform(0.05, 0.25, 2) * side).astype(int), axis=(0, 1))
    ghost = cv2.GaussianBlur(ghost, (0, 0), side * rng.uniform(0.005, 0.012))
    return (page * (1 - rng.uniform(0.1, 0.25) * (1 - ghost / 255))).astype(np.uint8)


def _on_paper(page, kind, side, rng):
    if kind in ("ruled", "squared", "dotted"):
        return (page * (ruling(page.shape, kind, side, rng) / 255)).astype(np.uint8)
    if kind == "light on dark":
        ground = np.array([(0, 0, 0), (30, 30, 34), (25, 60, 45), (20, 30, 80)][rng.integers(4)])
        return (ground + (1 - page / 255) * (240 - ground)).astype(np.uint8)
    if kind in ("on a desk", "steep photograph"):
        return photographed(page, rng.uniform(*(0, 15) if kind == "on a desk" else (30, 45)), rng)
    return page


def ruling(shape, kind, side, rng):
    paper = np.full(shape, 255, np.uint8)
    colour = RULING_COLOURS[rng.integers(len(RULING_COLOURS))]
    step, width = side * rng.uniform(0.08, 0.2), int(rng.integers(1, 3))
    turn = np.exp(1j * np.radians(rng.choice([0, rng.uniform(-2, 2)])))
    marks = np.arange(-10, max(shape) / step + 10) * step + rng.uniform(0, step)

    def at(x, y):
        point = complex(x, y) * turn
        return round(point.real), round(point.imag)

    if kind == "dotted":
        for x, y in product(marks, marks):
            cv2.circle(paper, at(x, y), width + 1, colour, -1, cv2.LINE_AA)
        return paper
    for mark in marks:
        cv2.line(paper, at(marks[0], mark), at(marks[-1], mark), colour, width, cv2.LINE_AA)
        if kind == "squared":
            cv2.line(paper, at(mark, marks[0]), at(mark, marks[-1]), colour, width, cv2.LINE_AA)
    if kind == "ruled":
        x = shape[1] * rng.uniform(0.04, 0.12)
        cv2.line(paper, at(x, marks[0]), at(x, marks[-1]), (235, 150, 150), width, cv2.LINE_AA)
    return paper


def photographed(page, tilt, rng):
    """On a desk, by a camera that leans by so many degrees, in uneven light."""
    height, width = page.shape[:2]
    flat = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height)
    turn, _ = cv2.Rodrigues(np.radians([-tilt, rng.uniform(-6, 6), rng.uniform(-5, 5)]))
    points = np.c_[flat - flat.mean(axis=0), np.zeros(4)] @ turn.T
    distance = max(height, width) * rng.uniform(1, 1.6)
    seen = points[:, :2] / (1 + points[:, 2:] / distance)
    size = np.ptp(seen, axis=0) * rng.uniform(1.12, 1.4, 2)
    seen += size / 2 - (seen.min(axis=0) + seen.max(axis=0)) / 2
    view = cv2.getPerspectiveTransform(np.float32(flat), np.float32(seen))
    columns, rows = size.astype(int)
    paper = np.dstack([page * np.array([0.86, 0.84, 0.79]) + 18, np.ones((height, width))])
    paper = cv2.warpPerspective(np.float32(paper), view, (columns, rows))
    grain = cv2.resize(rng.normal(0, 5, (rows // 6, 8)), (columns, rows))[..., None]
    desk = DESK_COLOURS[rng.integers(len(DESK_COLOURS))] + grain
    photo = cv2.GaussianBlur(paper[..., :3] + desk * (1 - paper[..., 3:]), (0, 0), 0.7)
    light = np.linspace(*rng.uniform(0.75, 1.02, 2), columns)[:, None]
    return (photo * light + rng.normal(0, 2.5, (rows, columns, 1))).clip(0, 255).astype(np.uint8)
