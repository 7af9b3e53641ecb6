"""The panels of a request, ready to be read: no frames, no desk, no labels and plain paper."""

from collections.abc import Sequence
from dataclasses import replace

from whichside.common.arrays import Picture
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.cutting import MAX_PANEL_SIDE, without_frame
from whichside.images.decoding import decode, decode_each
from whichside.images.folders import read_problem_file
from whichside.images.labels import label_place
from whichside.images.layout import Parting, Problem
from whichside.images.leaves import Leaf, Ruling, ruling_in
from whichside.images.paper import shrink
from whichside.images.ruling import without_own_ruling
from whichside.images.sheets import split_sheet

MAX_PANELS = 1000
"""In one list. An operation may allow fewer."""

MAX_LIST_PIXELS = 256_000_000
"""In one side, or in the queries: twenty photographs from a phone."""


def read_panels(images: Sequence[bytes], field: str) -> list[Picture]:
    """Each by itself, with no problem to tell what belongs to the paper."""
    return [panel_of(each) for each in leaves_of(images, field)]


def read_problem_panels(
    left: Sequence[bytes],
    right: Sequence[bytes],
    sheet: bytes | None,
    queries: Sequence[bytes] = (),
    parting: Parting | None = None,
) -> Problem:
    """From lists of panels, or else from `sheet`, which may also be a zip.

    The queries that are printed on a sheet come before `queries`. Only the examples decide what is
    paper and what is a label, and each query is then read as they were.
    """
    problem, ruling = _examples(left, right, sheet, parting)
    sent = [panel_of(each, ruling) for each in leaves_of(queries, "queries")]
    lists, notes = [problem.left, problem.right, problem.queries + sent], problem.notes
    if place := label_place(lists[:2]):
        lists = [list(map(place.erased_from, panels)) for panels in lists]
        notes = [*notes, "The small mark at the edge of each panel was taken for its label."]
    return replace(problem, left=lists[0], right=lists[1], queries=lists[2], notes=notes)


def read_sides(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None
) -> tuple[list[Picture], list[Picture]]:
    problem = read_problem_panels(left, right, sheet)
    return problem.left, problem.right


def _examples(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None, parting: Parting | None
) -> tuple[Problem, Ruling]:
    if sheet is not None:
        if left or right:
            raise InvalidInputError("send either sheet, or left and right, but not both")
        files = read_problem_file(sheet, "sheet")
        if files.sheet is not None:
            problem = split_sheet(decode(files.sheet, "sheet"), parting)
            # What the sheet's own cleaning has left in the panels stops at their frames.
            is_drawn = any(
                without_own_ruling(each) is not each for each in problem.left + problem.right
            )
            return problem, "drawing" if is_drawn else None
        left, right = files.left, files.right
    if not left and not right:
        raise InvalidInputError("left and right are empty: send their panels, or a sheet")
    for name, side in (("left", left), ("right", right)):
        if not side:
            raise InvalidInputError(f"{name} is empty: each side needs at least one panel")
    sides = leaves_of(left, "left"), leaves_of(right, "right")
    ruling = ruling_in(*sides)
    first, second = ([panel_of(each, ruling) for each in side] for side in sides)
    notes = ["The lines or dots of the paper were erased."] if ruling == "paper" else []
    return Problem(first, second, parting=parting or "left-right", notes=notes), ruling


def leaves_of(images: Sequence[bytes], field: str) -> list[Leaf]:
    if len(images) > MAX_PANELS:
        raise LimitExceededError(f"{field} has {len(images)} panels: the limit is {MAX_PANELS}")
    pictures = decode_each(images, field, MAX_LIST_PIXELS)
    return [Leaf.in_picture(shrink(each, MAX_PANEL_SIDE)) for each in pictures]


def panel_of(leaf: Leaf, ruling: Ruling = None) -> Picture:
    return without_frame(leaf.on_plain_paper(ruling))
