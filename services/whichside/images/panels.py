"""The panels of a request, ready to be read: no frames, white paper and black ink."""

from collections.abc import Sequence
from dataclasses import replace

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import decode, decode_each
from whichside.images.folders import read_problem_file
from whichside.images.frames import MAX_PANEL_SIDE, without_frame
from whichside.images.layout import Parting, Problem
from whichside.images.paper import in_grey, is_light_on_dark, shrink
from whichside.images.sheets import split_sheet

MAX_PANELS = 1000
"""In one list. An operation may allow fewer."""

MAX_LIST_PIXELS = 256_000_000
"""In one side, or in the queries: twenty photographs from a phone."""


def read_panels(images: Sequence[bytes], field: str) -> list[Gray]:
    if len(images) > MAX_PANELS:
        raise LimitExceededError(f"{field} has {len(images)} panels: the limit is {MAX_PANELS}")
    pictures = decode_each(images, field, MAX_LIST_PIXELS)
    return [without_frame(in_grey(shrink(each, MAX_PANEL_SIDE))) for each in pictures]


def read_problem_panels(
    left: Sequence[bytes],
    right: Sequence[bytes],
    sheet: bytes | None,
    queries: Sequence[bytes] = (),
    parting: Parting | None = None,
) -> Problem:
    """From lists of panels, or else from `sheet`, which may also be a zip.

    The queries that are printed on a sheet come before `queries`.
    """
    problem = _examples(left, right, sheet, parting)
    # A black ground in only some panels is part of their drawing, and may be the very rule.
    if all(map(is_light_on_dark, problem.left + problem.right)):
        raise InvalidInputError(
            "every panel is light on dark: invert the images, so that ink is darker than paper"
        )
    return replace(problem, queries=problem.queries + read_panels(queries, "queries"))


def read_sides(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None
) -> tuple[list[Gray], list[Gray]]:
    problem = read_problem_panels(left, right, sheet)
    return problem.left, problem.right


def _examples(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None, parting: Parting | None
) -> Problem:
    if sheet is not None:
        if left or right:
            raise InvalidInputError("send either sheet, or left and right, but not both")
        files = read_problem_file(sheet, "sheet")
        if files.sheet is not None:
            return split_sheet(in_grey(decode(files.sheet, "sheet")), parting)
        left, right = files.left, files.right
    if not left and not right:
        raise InvalidInputError("left and right are empty: send their panels, or a sheet")
    for name, side in (("left", left), ("right", right)):
        if not side:
            raise InvalidInputError(f"{name} is empty: each side needs at least one panel")
    first, second = read_panels(left, "left"), read_panels(right, "right")
    return Problem(first, second, parting=parting or "left-right")
