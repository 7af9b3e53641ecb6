"""Lays a problem's panels out as a sheet to print, which shows nothing of the answer."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image

from whichside.common.arrays import Picture
from whichside.common.errors import InvalidInputError
from whichside.images.layout import Problem
from whichside.images.pictures import ground_of, rgb_of, simplest
from whichside.images.sheets import split_sheet

_LEAST_CELL, _MOST_CELL = 300, 600
_LONGEST_SHEET = 4400
_A4_INCHES = (8.27, 11.69)
# In cells.
_ALLEY, _GAP, _MARGIN, _LINE = 0.1, 0.5, 0.4, 0.012

_NO_QUERIES = "The drawings to sort are left off, as they would pass for examples. A zip has them."
_UNREADABLE = "This sheet will print, but Whichside cannot read it back. Keep a zip as well."


def sheet_of(problem: Problem) -> tuple[Picture, str]:
    """The squarest sheet that reads back as this problem, and a warning if none does."""
    sizes = len(problem.left), len(problem.right)
    squarest = math.ceil(max(sizes) / round(math.sqrt(max(sizes) / 1.5)))
    # A short outer lane looks like queries, and a full one like part of a side.
    if problem.queries:
        depth = max(squarest, len(problem.queries))
        if _reads_back(sheet := _laid_out(problem, depth), problem):
            return sheet, ""
    sides = replace(problem, queries=[])
    for depth in dict.fromkeys((squarest, min(sizes))):
        if _reads_back(sheet := _laid_out(sides, depth), sides):
            return sheet, _NO_QUERIES * bool(problem.queries)
    return _laid_out(problem, max(squarest, len(problem.queries))), _UNREADABLE


def _reads_back(sheet: Picture, problem: Problem) -> bool:
    try:
        read = split_sheet(sheet)
    except InvalidInputError:
        return False
    one, other = ((p.parting, len(p.left), len(p.right), len(p.queries)) for p in (read, problem))
    return one == other


def _laid_out(problem: Problem, depth: int) -> Picture:
    """The sides in frames, with a line between them, and then the queries in a lane apart."""
    axis = int(problem.parting == "top-bottom")
    lists = [each for each in (problem.left, problem.right, problem.queries) if each]
    lanes = [math.ceil(len(each) / depth) for each in lists]
    size = _cell_size([panel for each in lists for panel in each], max(sum(lanes), depth))
    alley, gap, margin, line = (round(s * size.max()) for s in (_ALLEY, _GAP, _MARGIN, _LINE))
    pitch = size + alley
    starts = margin + np.cumsum([0, *(count * pitch[axis] - alley + gap for count in lanes)])
    extent = np.full(2, depth * pitch[1 - axis] - alley + 2 * margin)
    extent[axis] = starts[-1] - gap + margin

    sheet = np.full((*extent[::-1], 3), 255, np.uint8)
    for panels, count, start in zip(lists, lanes, starts, strict=False):
        origin = np.roll([start, margin], axis)
        rows = (depth, count)[axis]
        for index, panel in enumerate(panels):
            (x, y), (width, height) = origin + pitch * divmod(index, rows), size
            sheet[y - line : y + height + line, x - line : x + width + line] = 0
            sheet[y : y + height, x : x + width] = _fitted(panel, width, height)
    middle = starts[1] - (gap + line) // 2
    (sheet if axis else sheet.swapaxes(0, 1))[middle : middle + line, margin:-margin] = 0
    return simplest(sheet)


def as_pdf(sheet: Picture) -> bytes:
    """One A4 page, turned to suit the sheet."""
    image = PIL.Image.fromarray(sheet)
    inches = np.array(sorted(_A4_INCHES, reverse=image.width > image.height))
    dots = float((image.size / inches).max())
    width, height = np.rint(inches * dots).astype(int).tolist()
    page = PIL.Image.new(image.mode, (width, height), "white")
    page.paste(image, ((width - image.width) // 2, (height - image.height) // 2))
    file = io.BytesIO()
    # Without dates, the same problem gives the same file.
    page.save(
        file, "PDF", resolution=dots, quality=98, subsampling=0, creationDate=None, modDate=None
    )
    return file.getvalue()


def _cell_size(panels: Sequence[Picture], across: int) -> np.ndarray:
    """Small panels grow by a whole factor, which keeps their lines even."""
    shapes = np.array([panel.shape[1::-1] for panel in panels])
    longest = int(shapes.max())
    side = min(longest * math.ceil(_LEAST_CELL / longest), _MOST_CELL, _LONGEST_SHEET // across)
    shares = (shapes / shapes.max(axis=1, keepdims=True)).max(axis=0)
    return np.asarray(np.rint(shares.clip(0.5) * side), int)


def _fitted(panel: Picture, width: int, height: int) -> Picture:
    scale = min(width / panel.shape[1], height / panel.shape[0])
    columns, rows = (max(1, round(scale * length)) for length in panel.shape[1::-1])
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    cell = np.full((height, width, 3), ground_of(panel), np.uint8)
    x, y = (width - columns) // 2, (height - rows) // 2
    cell[y : y + rows, x : x + columns] = cv2.resize(
        rgb_of(panel), (columns, rows), interpolation=method
    )
    return cell
