"""Tells which frames of a grid make each side, and which are queries."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError
from whichside.images.frames import Frame
from whichside.images.grid import Grid
from whichside.images.layout import PARTINGS, Parting, side_names
from whichside.images.quantiles import median_of

_LANES = ("column", "row")


@dataclass(frozen=True)
class Sides:
    """Each list goes column by column."""

    first: list[Frame]
    second: list[Frame]
    queries: list[Frame]
    parting: Parting
    other_parting: Parting | None
    notes: list[str]


class _Alley(NamedTuple):
    width: float
    """In frames."""
    has_line: bool


class _Cut(NamedTuple):
    axis: int
    lanes_before: int
    reason: str


def sides_of(whole: Grid, ink: Gray, wanted: Parting | None) -> Sides:
    alleys = _alleys(whole, ink)
    grid, queries, query_note = _without_queries(whole, alleys)
    alleys = _alleys(grid, ink) if queries else alleys
    cuts = [_wanted_cut(alleys, PARTINGS.index(wanted))] if wanted else _likeliest_cuts(alleys)
    axis, lanes_before, reason = cuts[0]
    cells = sorted(grid.frames)
    first = [grid.frames[cell] for cell in cells if cell[axis] < lanes_before]
    second = [grid.frames[cell] for cell in cells if cell[axis] >= lanes_before]
    one, other = side_names(PARTINGS[axis])
    notes = [
        f"The sheet of {grid.count(0)} × {grid.count(1)} panels (across × down) was parted "
        f"{reason}, into {one} ({len(first)}) and {other} ({len(second)}).",
        *query_note,
    ]
    rival = PARTINGS[cuts[1].axis] if len(cuts) > 1 else None
    if rival:
        notes.append(f"It could as well be parted into {' and '.join(side_names(rival))}.")
    return Sides(first, second, queries, PARTINGS[axis], rival, notes)


def _without_queries(grid: Grid, alleys: list[list[_Alley]]) -> tuple[Grid, list[Frame], list[str]]:
    """An outer lane holds queries if it stands apart from enough panels to make both sides."""
    has_marks = any(_wide(each) or _marked_lane(each) for each in alleys)
    for axis, end in ((0, -1), (1, -1), (0, 0), (1, 0)):
        lanes, depth = grid.count(axis), grid.count(1 - axis)
        if lanes < 3:
            continue
        lane = {cell for cell in grid.frames if cell[axis] == end % lanes}
        rest = grid.without(lane)
        alley, others = alleys[axis][end], alleys[axis][:-1] if end else alleys[axis][1:]
        is_apart = _is_wider(alley, min(others)) or alley.has_line > min(o.has_line for o in others)
        is_short = len(lane) < depth and lanes % 2 == 1 and not rest.gaps()
        if (is_apart and (lanes > 4 or is_short)) or (is_short and not has_marks):
            name = f"{'last' if end else 'first'} {_LANES[axis]}"
            queries = [grid.frames[cell] for cell in sorted(lane)]
            return rest, queries, [f"Its {name} ({len(queries)}) was taken for queries."]
    return grid, [], []


def _wanted_cut(alleys: list[list[_Alley]], axis: int) -> _Cut:
    lanes = len(alleys[axis]) + 1
    cut = _marked_cut(alleys, axis)
    if not cut and lanes % 2:
        raise InvalidInputError(
            f"parting is {PARTINGS[axis]}, but the sheet has {lanes} {_LANES[axis]}(s) of frames, "
            "and no wider gap or line shows where the sides part"
        )
    return _Cut(axis, cut.lanes_before if cut else lanes // 2, "as asked")


def _likeliest_cuts(alleys: list[list[_Alley]]) -> list[_Cut]:
    """One cut, or two that are as likely as each other."""
    columns, rows = (len(each) + 1 for each in alleys)
    wide = [_wide(each) for each in alleys]
    if max(wide) > 1 or (min(wide) > 0 and min(columns, rows) > 3):
        raise InvalidInputError(
            "sheet has wide gaps between more than two groups of frames, as a page of several "
            "problems has: crop it to one"
        )
    if cuts := [cut for axis in (0, 1) if (cut := _marked_cut(alleys, axis))]:
        # A lone alley is the weaker sign, for captions may have widened it.
        cuts.sort(key=lambda cut: len(alleys[cut.axis]) == 1)
        best, last = (alleys[cut.axis][cut.lanes_before - 1] for cut in (cuts[0], cuts[-1]))
        is_even = 2 * cuts[-1].lanes_before == len(alleys[cuts[-1].axis]) + 1
        return cuts if is_even and not best.has_line and not _is_wider(best, last) else cuts[:1]
    axes = (1, 0) if rows == 2 and columns > 4 else (0, 1)
    counts = (columns, rows)
    if cuts := [_Cut(a, counts[a] // 2, "in the middle") for a in axes if counts[a] % 2 == 0]:
        return cuts
    raise InvalidInputError(
        f"sheet has {columns} × {rows} frames (across × down), and no wider gap "
        "or line shows where the sides part: send the panels as left and right"
    )


def _marked_cut(alleys: list[list[_Alley]], axis: int) -> _Cut | None:
    own, crosswise = alleys[axis], alleys[1 - axis]
    # A lone alley can only be compared with those that run the other way.
    lane = _marked_lane([*own, min(crosswise)] if len(own) == 1 and crosswise else own)
    if not lane or lane > len(own):
        return None
    is_widest = own[lane - 1] == max(own) and not own[lane - 1].has_line
    return _Cut(axis, lane, "at its widest gap" if is_widest else "at its dividing line")


def _marked_lane(alleys: list[_Alley]) -> int:
    """How many lanes come before the one alley that stands out, or 0 if none does."""
    if len(alleys) < 2:
        return 0
    second, widest = sorted(alleys)[-2:]
    if _is_wider(widest, second):
        return alleys.index(widest) + 1
    lined = [index + 1 for index, alley in enumerate(alleys) if alley.has_line]
    return lined[0] if len(lined) == 1 else 0


def _is_wider(alley: _Alley, other: _Alley) -> bool:
    return alley.width > 1.25 * max(0, other.width) + 0.04


def _wide(alleys: list[_Alley]) -> int:
    return sum(alley.width > 1.5 * min(alleys).width + 0.12 for alley in alleys)


def _alleys(grid: Grid, ink: Gray) -> list[list[_Alley]]:
    """By axis."""
    return [[_alley(grid, ink, a, lane) for lane in range(grid.count(a) - 1)] for a in (0, 1)]


def _alley(grid: Grid, ink: Gray, axis: int, lane: int) -> _Alley:
    """The space after a lane."""
    widths, has_line = [], True
    for cell, frame in grid.frames.items():
        after = grid.frames.get((lane + 1, cell[1]) if axis == 0 else (cell[0], lane + 1))
        if cell[axis] != lane or not after:
            continue
        step = after.centre - frame.centre
        along = frame.corners[1 if axis else 3] - frame.corners[0]
        size = (frame.size[axis] + after.size[axis]) / 2
        pitch = float(np.linalg.norm(step - along * (step @ along) / (along @ along)))
        widths.append(pitch / size - 1)
        reach = (pitch - size) / 2 + 0.03 * size * grid.has_lines
        shares = 0.5 + np.linspace(-reach, reach, int(pitch) + 1) / pitch
        # A caption crosses one of these paths, and a line crosses them all, between two frames.
        for aside in (-0.35, 0, 0.35):
            if has_line:
                x, y = (frame.centre + aside * along + np.outer(shares, step)).astype(int).T
                path = ink[y.clip(0, ink.shape[0] - 1), x.clip(0, ink.shape[1] - 1)]
                has_line = int(np.count_nonzero(np.diff(path, prepend=0) == 1)) > 2 * grid.has_lines
    return _Alley(median_of(widths), has_line) if widths else _Alley(0.0, False)
