"""The panels of a request, ready to be read: no frames, no desk, no labels and plain paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from whichside.common.arrays import Picture
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.bare import is_bare
from whichside.images.cutting import MAX_PANEL_SIDE, without_frame
from whichside.images.decoding import check_headers, decode, decode_each
from whichside.images.folders import read_problem_file
from whichside.images.labels import label_place, without_label
from whichside.images.layout import Parting, Problem
from whichside.images.leaves import Leaf, ruling_in
from whichside.images.notes import RULING, notes_on
from whichside.images.paper import even_out, shrink
from whichside.images.ruling import without_own_ruling
from whichside.images.sheets import split_sheet
from whichside.images.stationery import PLAIN, LabelPlace, Ruling, Stationery

MAX_PANELS = 1000
"""In one list. An operation may allow fewer."""

MAX_LIST_PIXELS = 256_000_000
"""In one side, or in the queries: twenty photographs from a phone."""

_LABELS_JUDGED_ON = 24


class _Panel(NamedTuple):
    picture: Picture
    lost_show_through: bool


def read_panels(
    images: Sequence[bytes], field: str, stationery: Stationery = PLAIN
) -> list[Picture]:
    """Each by itself, as examples with this stationery were read."""
    return _pictures(_read_each(images, field, stationery))


def read_new_panels(
    images: Sequence[bytes], field: str, stationery: Stationery = PLAIN
) -> tuple[list[Picture], Stationery]:
    """As `read_panels`, and if the examples had no labels, without any that these have."""
    panels = read_panels(images, field, stationery)
    if stationery.labels:
        return panels, stationery
    labels = label_place([panels[:_LABELS_JUDGED_ON]])
    panels = [without_label(panel, labels) for panel in panels]
    return panels, Stationery(ruling=stationery.ruling, labels=labels)


def read_examples(
    groups: Mapping[str, Sequence[bytes]],
) -> tuple[dict[str, list[Picture]], Stationery]:
    """By field. Together they show what is paper and what is a label."""
    panels, stationery = _read_together(groups)
    return {field: _pictures(own) for field, own in panels.items()}, stationery


def read_problem_panels(
    left: Sequence[bytes],
    right: Sequence[bytes],
    sheet: bytes | None,
    queries: Sequence[bytes] = (),
    parting: Parting | None = None,
) -> Problem:
    """From lists of panels, or else from `sheet`, which may also be a zip.

    The queries that are printed on a sheet come before `queries`, but a zip's are not read. Only
    the examples decide what is paper and what is a label, and each query is then read as they were.
    """
    check_list(queries, "queries")
    if sheet is not None:
        if left or right:
            raise InvalidInputError("send either sheet, or left and right, but not both")
        files = read_problem_file(sheet, "sheet")
        left, right, sheet = files.left, files.right, files.sheet
    if sheet is None:
        problem, lost = _from_lists(left, right, parting)
    else:
        problem = _from_sheet(sheet, parting)
        lost = [False] * len(problem.left + problem.right + problem.queries)
    sent = _read_each(queries, "queries", problem.stationery)
    problem = replace(problem, queries=problem.queries + _pictures(sent))
    lost += [panel.lost_show_through for panel in sent]
    return replace(problem, notes=problem.notes + notes_on(problem, lost))


def read_sides(
    left: Sequence[bytes], right: Sequence[bytes], sheet: bytes | None
) -> tuple[list[Picture], list[Picture]]:
    problem = read_problem_panels(left, right, sheet)
    return problem.left, problem.right


def check_list(images: Sequence[bytes], field: str) -> int:
    """Holds it to the limits, by its headers. Returns the pixels that its panels will keep."""
    if len(images) > MAX_PANELS:
        raise LimitExceededError(f"{field} has {len(images)} panels: the limit is {MAX_PANELS}")
    sizes = check_headers(images, field, MAX_LIST_PIXELS)
    return sum(w * h * MAX_PANEL_SIDE**2 // max(w, h, MAX_PANEL_SIDE) ** 2 for w, h in sizes)


def _check_examples(pixels: int) -> None:
    if pixels > 2 * MAX_LIST_PIXELS:
        raise LimitExceededError(f"the groups have over {2 * MAX_LIST_PIXELS:,} pixels in all")


def _from_sheet(sheet: bytes, parting: Parting | None) -> Problem:
    problem = split_sheet(decode(sheet, "sheet"), parting)
    # What the sheet's own cleaning has left in the panels stops at their frames.
    is_drawn = any(without_own_ruling(each) is not each for each in problem.left + problem.right)
    labels = label_place([problem.left, problem.right])
    left, right, queries = (
        [without_label(panel, labels) for panel in panels]
        for panels in (problem.left, problem.right, problem.queries)
    )
    stationery = Stationery(ruling="drawing" if is_drawn else None, labels=labels)
    return replace(problem, left=left, right=right, queries=queries, stationery=stationery)


def _from_lists(
    left: Sequence[bytes], right: Sequence[bytes], parting: Parting | None
) -> tuple[Problem, list[bool]]:
    """And for each panel, whether it lost show-through."""
    if not left and not right:
        raise InvalidInputError("left and right are empty: send their panels, or a sheet")
    for name, side in (("left", left), ("right", right)):
        if not side:
            raise InvalidInputError(f"{name} is empty: each side needs at least one panel")
    sides, stationery = _read_together({"left": left, "right": right})
    problem = Problem(
        _pictures(sides["left"]),
        _pictures(sides["right"]),
        parting=parting or "left-right",
        notes=[RULING] * (stationery.ruling == "paper"),
        stationery=stationery,
    )
    return problem, [panel.lost_show_through for panel in sides["left"] + sides["right"]]


def _read_each(images: Sequence[bytes], field: str, stationery: Stationery) -> list[_Panel]:
    check_list(images, field)
    panels = [_panel_of(leaf, stationery.ruling) for leaf in _leaves_of(images, field)]
    return _unlabelled(panels, stationery.labels)


def _read_together(
    groups: Mapping[str, Sequence[bytes]],
) -> tuple[dict[str, list[_Panel]], Stationery]:
    _check_examples(sum(check_list(images, field) for field, images in groups.items()))
    leaves, pixels = {}, 0
    for field, images in groups.items():
        leaves[field] = _leaves_of(images, field)
        pixels += sum(leaf.picture.shape[0] * leaf.picture.shape[1] for leaf in leaves[field])
        _check_examples(pixels)
    ruling = ruling_in(*leaves.values())
    panels = {field: [_panel_of(leaf, ruling) for leaf in own] for field, own in leaves.items()}
    labels = label_place([_pictures(own) for own in panels.values()])
    panels = {field: _unlabelled(own, labels) for field, own in panels.items()}
    return panels, Stationery(ruling=ruling, labels=labels)


def _leaves_of(images: Sequence[bytes], field: str) -> list[Leaf]:
    pictures = decode_each(images, field, MAX_LIST_PIXELS)
    return [
        Leaf.in_picture(shrink(picture, MAX_PANEL_SIDE), is_bare=is_bare(file))
        for picture, file in zip(pictures, images, strict=True)
    ]


def _panel_of(leaf: Leaf, ruling: Ruling) -> _Panel:
    plain, lost_show_through = leaf.on_plain_paper(ruling)
    return _Panel(even_out(plain) if leaf.is_bare else without_frame(plain), lost_show_through)


def _unlabelled(panels: list[_Panel], place: LabelPlace | None) -> list[_Panel]:
    return [panel._replace(picture=without_label(panel.picture, place)) for panel in panels]


def _pictures(panels: list[_Panel]) -> list[Picture]:
    return [panel.picture for panel in panels]
