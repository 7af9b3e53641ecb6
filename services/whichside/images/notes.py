"""Sentences on what was not taken for drawing, and on where that may have gone wrong."""

from collections.abc import Sequence
from itertools import compress

from whichside.images.folders import named
from whichside.images.labels import has_ink_at
from whichside.images.layout import Problem, side_names

RULING = "The lines or dots of the paper were erased."
_LABELS = "The small mark at the edge of each panel was taken for its label."


def show_through_note(where: str) -> str:
    return (
        f"What shows through the paper was erased from {where}. "
        "A grey figure that is just as pale may have gone with it."
    )


def notes_on(problem: Problem, lost_show_through: Sequence[bool]) -> list[str]:
    """The flags are for the left panels, the right ones and the queries, in that order."""
    lists = (problem.left, problem.right, problem.queries)
    names = [
        f"{name} {index + 1}"
        for name, panels in zip((*side_names(problem.parting), "new"), lists, strict=True)
        for index in range(len(panels))
    ]
    notes = []
    if erased := list(compress(names, lost_show_through)):
        notes.append(show_through_note(named(erased)))
    if place := problem.stationery.labels:
        notes.append(_LABELS)
        is_kept = (has_ink_at(panel, place) for panels in lists for panel in panels)
        if kept := list(compress(names, is_kept)):
            notes.append(
                f"In {named(kept)} there is still ink at that place: a label that a figure "
                "touches is read as part of the figure."
            )
    return notes
