"""Cuts a whole page into the panels of its two sides, and its queries."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from whichside.common.arrays import Bools, Gray, Picture
from whichside.common.errors import InvalidInputError
from whichside.images.cutting import MAX_PANEL_SIDE, cut_out
from whichside.images.desk import without_desk
from whichside.images.erasing import contrast_of, erase_specks, grown
from whichside.images.frameless import frameless_grid
from whichside.images.frames import Frame
from whichside.images.grid import Cell, Grid
from whichside.images.grid_search import check_uncut, darkest_channel, framed_grid, ink_mask, strays
from whichside.images.layout import Parting, Problem
from whichside.images.margins import outer_band
from whichside.images.notes import RULING, show_through_note
from whichside.images.paper import has_dark_ground, shrink
from whichside.images.partings import sides_of
from whichside.images.pictures import gray_of
from whichside.images.rectifying import panels_in
from whichside.images.ruling import without_last_crumbs, without_own_ruling, without_ruling
from whichside.images.show_through import without_show_through

_SEARCH_SIDE = 1600
_CLEANING_SIDE = 2600


@dataclass(frozen=True)
class _Sheet:
    page: Picture
    """Dark on light."""
    ink: Gray
    """A mask, at the size of the search. The grid is in its pixels."""
    grid: Grid
    is_negative: bool
    notes: tuple[str, ...] = ()

    def in_page(self, frame: Frame) -> Frame:
        scale = np.divide(self.page.shape[:2], self.ink.shape)[::-1]
        return replace(frame, corners=frame.corners * scale)


def split_sheet(picture: Picture, parting: Parting | None = None) -> Problem:
    """Each side's panels, column by column, without their frames."""
    page, slant = without_desk(picture)
    sheet = _cleaned(_sheet_in(page))
    notes = list(sheet.notes)
    if sheet.grid.has_lines:
        check_uncut(sheet.grid, sheet.ink)
        if count := len(strays(sheet.grid, sheet.ink)):
            notes.append(f"{count} framed drawing(s) outside the grid were left out.")
    speck_area = _speck_area(sheet)
    grid = replace(sheet.grid, frames=sheet.grid.frames | _worn_frames(sheet, speck_area))
    sides = sides_of(grid, sheet.ink, parting)

    found = {cell: sheet.in_page(frame) for cell, frame in sheet.grid.frames.items()}
    in_page = replace(sheet.grid, frames=found)
    frames = list(map(sheet.in_page, sides.first + sides.second + sides.queries))
    panels = []
    for panel in panels_in(sheet.page, frames, in_page, slant):
        panel = shrink(erase_specks(panel, speck_area) if speck_area else panel, MAX_PANEL_SIDE)
        panels.append(255 - panel if sheet.is_negative else panel)
    middle, end = len(sides.first), len(sides.first + sides.second)
    left, right, queries = panels[:middle], panels[middle:end], panels[end:]
    return Problem(left, right, queries, sides.parting, sides.other_parting, sides.notes + notes)


def _sheet_in(page: Picture) -> _Sheet:
    """Frames come first, in either shade, and only then the gaps between drawings."""
    survey = gray_of(shrink(page, 800))
    is_negative = has_dark_ground(survey)
    sheet = _framed(255 - page if is_negative else page, is_negative)
    if sheet.grid.is_complete():
        return sheet
    tried = [sheet]
    small = shrink(sheet.page, _CLEANING_SIDE)
    if (unruled := without_own_ruling(small)) is not small:
        sheet = replace(_framed(unruled, is_negative), notes=(RULING,))
        tried.insert(0, sheet)
    if np.median(survey) < 200:
        tried.append(_framed(page if is_negative else 255 - page, not is_negative))
    best = max(tried, key=lambda each: len(each.grid.frames))
    # A few square figures may pass for frames, but much of the ink then lies outside them.
    framed_ink = best.ink[best.grid.mask(best.ink.shape, 1.2) > 0].sum()
    if len(best.grid.frames) < 12 and framed_ink <= 0.6 * best.ink.sum():
        best = _frameless(sheet) or best
    if not best.grid.frames:
        raise InvalidInputError(
            "sheet has no frames that make a grid, nor eight or more drawings in rows and columns. "
            "Draw a box round each panel, crop the page to them, or send them as left and right"
        )
    return best


def _framed(page: Picture, is_negative: bool) -> _Sheet:
    grid, ink = framed_grid(shrink(page, _SEARCH_SIDE))
    return _Sheet(page, ink, grid, is_negative)


def _frameless(sheet: _Sheet) -> _Sheet | None:
    gray = darkest_channel(shrink(sheet.page, _SEARCH_SIDE))
    found = []
    for share in (0.45, 0.12):
        ink = ink_mask(gray, share)
        if grid := frameless_grid(ink):
            notes = (*sheet.notes, "It has no frames, so the edges of its panels are estimated.")
            found.append(_Sheet(sheet.page, ink, grid, sheet.is_negative, notes))
    # Pale figures show only in the second mask, and so does the back of the page.
    return min(found[::-1], key=lambda each: abs(len(each.grid.frames) - 12), default=None)


def _cleaned(sheet: _Sheet) -> _Sheet:
    """Without the marks that also run through the margins, and so belong to the paper."""
    marked = shrink(sheet.page, _CLEANING_SIDE)
    margin = cv2.resize(_margin_of(sheet).astype(np.uint8), marked.shape[1::-1]) > 0
    side = sheet.grid.least_side * len(marked) / len(sheet.ink)
    unruled = without_ruling(marked, margin, side)
    page = without_show_through(unruled, margin, side)
    notes = [RULING] * (unruled is not marked)
    notes += [show_through_note("the sheet")] * (page is not unruled)
    if not notes:
        return sheet
    if len(notes) == 2:
        page = without_last_crumbs(page, marked, margin, side)
    ink = ink_mask(gray_of(shrink(page, _SEARCH_SIDE)), 0.4, smooth=False)
    ink = np.asarray(cv2.resize(ink, sheet.ink.shape[::-1]), np.uint8)
    return replace(sheet, page=page, ink=ink, notes=tuple(dict.fromkeys([*sheet.notes, *notes])))


def _margin_of(sheet: _Sheet) -> Bools:
    """The page near the frames, and clear of them and of any that may be missing."""
    grid = sheet.grid
    inside = Grid(grid.frames | grid.expected()).mask(sheet.ink.shape, 1) > 0
    inside = grown(inside, round(0.035 * grid.least_side) + 1)
    return grown(inside, round(0.6 * grid.least_side)) & ~inside & ~outer_band(inside.shape, 0.004)


def _worn_frames(sheet: _Sheet, speck_area: float) -> dict[Cell, Frame]:
    """A frame too worn to find still has its drawing, where the grid says that it should be."""

    def has_drawing(frame: Frame) -> bool:
        panel = cut_out(sheet.page, sheet.in_page(frame))
        return bool((contrast_of(erase_specks(panel, speck_area)) > 127).any())

    return {cell: frame for cell, frame in sheet.grid.expected().items() if has_drawing(frame)}


def _speck_area(sheet: _Sheet) -> float:
    """How large the page's dirt is, going by its margins, where no dot is part of a drawing."""
    ink, grid = sheet.ink, sheet.grid
    side = grid.least_side
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink)
    x, y = np.nan_to_num(centres).astype(int).T
    areas = stats[:, cv2.CC_STAT_AREA]
    is_dirt = (grid.mask(ink.shape, 1)[y, x] == 0) & (areas <= (0.025 * side) ** 2 + 2)
    # Dirt lies all over a page, and the dots of a title or a binding do not.
    patches = {(column, row) for column, row in centres[is_dirt] // side}
    if len(patches) < 8 or min(np.ptp(list(patches), axis=0)) < 2:
        return 0
    return 1.5 * float(np.percentile(areas[is_dirt], 90)) * (len(sheet.page) / len(ink)) ** 2
