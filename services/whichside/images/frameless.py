"""Finds the panels of a sheet that has no frames, from the bare alleys between its drawings."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats, Gray, Ints
from whichside.images.frames import SHORTEST_FRAME, Frame
from whichside.images.grid import Grid
from whichside.images.perspective import box

_MOST_LANES = 10
_FEWEST_PANELS = 8
"""Fewer figures than this line up by chance, in a picture that is a single panel."""
_PANEL = 0.92
"""The share of the step from one panel to the next that a panel is taken to fill."""


@dataclass(frozen=True)
class _Lanes:
    """A way to part the figures into columns, or into rows."""

    of_figure: Ints
    count: int
    steps: tuple[float, float]
    """The least and the greatest step at which evenly spaced lanes part them so."""
    doubt: float
    """Grows with each alley that is narrow enough to be chance."""


def frameless_grid(ink: Gray) -> Grid | None:
    figures = _without_captions(_figures(ink))
    if len(figures) < _FEWEST_PANELS:
        return None
    ways = product(_ways_to_part(figures[:, 0::2]), _ways_to_part(figures[:, 1::2]))
    merit, columns, rows = max(
        ((_merit(*way), *way) for way in ways), key=lambda way: way[0], default=(0, None, None)
    )
    if not (columns and rows) or merit < _FEWEST_PANELS - 1:
        return None
    across, down = _spans(figures, (columns, rows), np.array(ink.shape[::-1]))
    if min(np.ptp(spans, axis=1).min() for spans in (across, down)) < SHORTEST_FRAME:
        return None
    # Blank panels do not show, so a page that is half bare may have lost a side.
    if abs(across.mean() / ink.shape[1] - 0.5) > 0.17:
        return None
    return Grid(
        {
            (column, row): Frame(box(left, top, right, bottom).round(), is_inner=True)
            for column, (left, right) in enumerate(across)
            for row, (top, bottom) in enumerate(down)
        },
        has_lines=False,
    )


def _figures(ink: Gray) -> Floats:
    """The box (left, top, right, bottom) of each piece of ink, but for dirt and long rules."""
    stats = np.asarray(cv2.connectedComponentsWithStats(ink)[2][1:], np.float64)
    sizes = stats[:, 2:4]
    if not len(stats):
        return np.zeros((0, 4))
    extent = np.ptp(np.r_[stats[:, :2], stats[:, :2] + sizes], axis=0)
    is_rule = (sizes > 0.7 * extent).any(axis=1) & (stats[:, 4] < 0.03 * sizes.max(axis=1) ** 2)
    is_rule &= sizes.max(axis=1) > 0.4 * extent.max()
    is_dirt = sizes.max(axis=1) < 0.004 * max(ink.shape)
    return np.asarray(np.c_[stats[:, :2], stats[:, :2] + sizes][~is_rule & ~is_dirt])


def _runs(spans: Floats) -> Floats:
    """The stretches that the spans cover between them."""
    ordered = spans[np.argsort(spans[:, 0])]
    reach = np.maximum.accumulate(ordered[:, 1])
    is_first = np.r_[True, ordered[1:, 0] > reach[:-1]]
    return np.asarray(np.c_[ordered[is_first, 0], reach[np.r_[is_first[1:], True]]])


def _without_captions(figures: Floats) -> Floats:
    """Drops lines of close-set letters above and below the drawings."""
    for end in (0, 0, -1, -1):
        if len(figures) < _FEWEST_PANELS or len(runs := _runs(figures[:, 1::2])) < 2:
            break
        top, bottom = runs[end]
        is_in_line = (figures[:, 1] >= top) & (figures[:, 3] <= bottom)
        letters = _runs(figures[is_in_line, 0::2])
        is_close = letters[1:, 0] - letters[:-1, 1] < 0.35 * (bottom - top)
        is_low = bottom - top < min(0.6 * np.ptp(runs, axis=1).max(), 0.08 * np.ptp(runs))
        if is_low and is_close.sum() >= max(2, 0.6 * len(is_close)):
            figures = figures[~is_in_line]
    return figures


def _gaps_after(count: int) -> list[int]:
    """The lanes that may follow a wider alley: the second side's first, and a lane of queries."""
    if count % 2 == 0:
        return [count // 2]
    return [count // 2, count - 1] if count > 3 else []


def _ways_to_part(spans: Floats) -> list[_Lanes]:
    runs = _runs(spans)
    first, extent = runs[0, 0], float(np.ptp(runs))
    run_of = np.searchsorted(runs[:, 0], spans[:, 0], side="right") - 1
    ways = [_Lanes(np.zeros(len(spans), np.int64), 1, (extent, np.inf), 0)]
    for count in range(2, min(_MOST_LANES, len(runs)) + 1):
        steps = np.geomspace(extent / (count + 1.5), extent / (count - 1.6), 40)
        tried = np.array(list(product(steps, np.linspace(0, 1, 11), np.linspace(0.02, 0.9, 18))))
        step, gap, lead = tried.T[:, :, None]
        lanes = np.arange(count)
        wider = sum((lanes >= lane for lane in _gaps_after(count)), np.zeros(count))
        starts = first + step * (lanes + gap * wider - lead)
        lane_of = (runs[:, :1] >= starts[:, None]).sum(axis=2) - 1
        fits = (runs[:, 1] <= np.take_along_axis(starts, lane_of, axis=1) + step).all(axis=1)
        fits &= (np.diff(lane_of) <= 1).all(axis=1) & (lane_of[:, -1] == count - 1)
        for parted in np.unique(lane_of[fits], axis=0):
            fitting = step[fits & (lane_of == parted).all(axis=1)]
            alleys = (runs[1:, 0] - runs[:-1, 1])[np.diff(parted) > 0] / np.median(fitting)
            doubt = 2 * np.log(0.14 / alleys).clip(-0.3).sum()
            ways.append(_Lanes(parted[run_of], count, (fitting.min(), fitting.max()), doubt))
    return ways


def _merit(columns: _Lanes, rows: _Lanes) -> float:
    """The finest grid is best, as long as its cells are filled and about square."""
    cells = columns.count * rows.count
    filled = len(np.unique(columns.of_figure * rows.count + rows.of_figure))
    oblong = max(1, columns.steps[0] / rows.steps[1], rows.steps[0] / columns.steps[1])
    if filled < max(_FEWEST_PANELS, 0.8 * cells) or oblong > 1.6:
        return 0
    is_usual = filled == 12 or (filled, cells) == (14, 15)
    doubt = columns.doubt + rows.doubt + 15 * float(np.log(oblong))
    return filled - 1.5 * (cells - filled) + 5 * is_usual - doubt


def _spans(figures: Floats, lanes: tuple[_Lanes, _Lanes], page: Ints) -> list[Floats]:
    """Where each column and each row starts and ends: evenly spaced, and round its figures."""
    cells = np.unique(np.c_[lanes[0].of_figure, lanes[1].of_figure], axis=0)
    members = [(lanes[0].of_figure == c) & (lanes[1].of_figure == r) for c, r in cells]
    drawings = np.array([[figures[m, :2].min(axis=0), figures[m, 2:].max(axis=0)] for m in members])
    centres, steps = _lattice(cells, drawings, page)
    spans = []
    for axis in (0, 1):
        own = [drawings[cells[:, axis] == lane, :, axis] for lane in range(lanes[axis].count)]
        low, high = np.array([(each.min(), each.max()) for each in own]).T
        clear = 0.035 * steps[axis]
        side = max(_PANEL * steps[axis], (high - low).max() + 2 * clear)
        starts, earliest, latest = centres[axis] - side / 2, high + clear - side, low - clear
        # The lanes move together to hold their figures, as far as that serves.
        starts += np.median([(earliest - starts).max(), 0, (latest - starts).min()])
        starts = starts.clip(earliest - clear / 2, latest + clear / 2)
        before, after = np.r_[0, high[:-1] + 2], np.r_[low[1:] - 2, page[axis]]
        spans.append(np.c_[starts.clip(before), (starts + side).clip(max=after)])
    return spans


def _lattice(cells: Ints, drawings: Floats, page: Ints) -> tuple[list[Floats], Floats]:
    """The centres of the columns and of the rows, and their steps, by least squares.

    The unknowns of each axis are its origin, its step, and how much wider two alleys are.
    """
    counts = cells.max(axis=0) + 1
    designs = []
    for axis, count in enumerate(counts):
        design = np.zeros((count, 8))
        lanes = np.arange(count)
        terms = [lanes * 0 + 1, lanes, *(lanes >= lane for lane in _gaps_after(count))]
        design[:, 4 * axis : 4 * axis + len(terms)] = np.transpose(terms)
        designs.append(design)
    axis = counts.argmax()
    step = np.ptp(drawings[:, :, axis]) / counts[axis]
    # A drawing that fills its panel must lie in the middle, and a small one may lie anywhere.
    room = 0.25 * (0.9 * step - np.ptp(drawings, axis=1)).clip(0.1 * step)
    flush = [_flush_edges(cells[:, axis], drawings[:, :, axis], step) for axis in (0, 1)]
    scatter = np.where([edges is None for edges in flush], room, 0.4 * step).T.ravel()
    seen = np.r_[designs[0][cells[:, 0]], designs[1][cells[:, 1]]] / scatter[:, None]
    places = drawings.mean(axis=1).T.ravel() / scatter
    for design, edges in zip(designs, flush, strict=True):
        if edges is not None:
            seen = np.r_[seen, np.diff(design, axis=0) / (0.01 * step)]
            places = np.r_[places, np.diff(edges) / (0.01 * step)]

    def fit(rows: Floats, values: Floats, free: Bools) -> tuple[Floats, float]:
        unknowns = np.asarray(np.linalg.lstsq(rows * free, values)[0], np.float64)
        return unknowns, float(np.square(rows @ unknowns - values).sum())

    x, y, unit = *designs, np.eye(8)
    habits = [
        (unit[1] - unit[5], 0),  # Panels are square,
        (x[0] + x[-1], page[0]),  # the grid is in the middle of the page,
        (y[0] + y[-1], page[1]),
        (x[0] - y[0], 0),  # and the margins are alike.
    ]
    free = np.ones(8, bool)
    for row, value in habits:
        rows, values = np.r_[seen, [row / (0.02 * step)]], np.r_[places, value / (0.02 * step)]
        if fit(rows, values, free)[1] < fit(seen, places, free)[1] + 12:
            seen, places = rows, values
    for gap in (2, 3, 6, 7):
        (unknowns, error), without = fit(seen, places, free), free & (np.arange(8) != gap)
        if unknowns[gap] < 0 or fit(seen, places, without)[1] < error + 4:
            free = without
    unknowns = fit(seen, places, free)[0]
    return [x @ unknowns, y @ unknowns], unknowns[[1, 5]]


def _flush_edges(lanes: Ints, spans: Floats, step: float) -> Floats | None:
    """Where each lane's drawings all start, or all end, as labels or a base line make them do."""
    own = [spans[lanes == lane] for lane in range(lanes.max() + 1)]
    offsets = np.concatenate([np.abs(each - each.mean(axis=0)) for each in own])
    is_flush = np.percentile(offsets, 60, axis=0) < 0.008 * step
    if is_flush.sum() != 1:
        return None
    return np.array([np.median(each[:, is_flush]) for each in own])
