"""The panels of a request, ready to be read: no frames, white paper and black ink."""

from collections.abc import Sequence

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import decode, decode_each
from whichside.images.folders import read_problem_file
from whichside.images.frames import without_frame
from whichside.images.paper import in_grey, is_light_on_dark, shrink
from whichside.images.sheets import split_sheet

MAX_PANELS = 1000
"""In one list. An operation may allow fewer."""

MAX_PANEL_SIDE = 2048
"""A larger panel is scaled down to this."""

MAX_LIST_PIXELS = 256_000_000
"""In one side, or in the queries: twenty photographs from a phone."""


def read_panels(images: Sequence[bytes], field: str) -> list[Gray]:
    if len(images) > MAX_PANELS:
        raise LimitExceededError(f"{field} has {len(images)} panels: the limit is {MAX_PANELS}")
    pictures = decode_each(images, field, MAX_LIST_PIXELS)
    return [without_frame(in_grey(shrink(each, MAX_PANEL_SIDE))) for each in pictures]


def read_sides(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None
) -> tuple[list[Gray], list[Gray]]:
    """The two sides, from lists of panels or else from `sheet`, which may also be a zip."""
    first, second = _sides(left, right, sheet)
    # A black ground in only some panels is part of their drawing, and may be the very rule.
    if all(map(is_light_on_dark, first + second)):
        raise InvalidInputError(
            "every panel is light on dark: invert the images, so that ink is darker than paper"
        )
    return first, second


def _sides(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None
) -> tuple[list[Gray], list[Gray]]:
    if sheet is not None:
        if left or right:
            raise InvalidInputError("send either sheet, or left and right, but not both")
        files = read_problem_file(sheet, "sheet")
        if files.sheet is not None:
            sides = split_sheet(in_grey(decode(files.sheet, "sheet")))
            first, second = ([shrink(panel, MAX_PANEL_SIDE) for panel in side] for side in sides)
            return first, second
        left, right = files.left, files.right
    if not left and not right:
        raise InvalidInputError("left and right are empty: send their panels, or a sheet")
    for name, side in (("left", left), ("right", right)):
        if not side:
            raise InvalidInputError(f"{name} is empty: each side needs at least one panel")
    return read_panels(left, "left"), read_panels(right, "right")
