"""A problem's panels, the ways in which its sides may lie, and what they are called in each."""

from dataclasses import dataclass, field
from typing import Literal

from whichside.common.arrays import Picture
from whichside.images.stationery import PLAIN, Stationery

Parting = Literal["left-right", "top-bottom"]

PARTINGS: tuple[Parting, Parting] = ("left-right", "top-bottom")
"""By the axis across which the sides part."""


@dataclass(frozen=True)
class Problem:
    left: list[Picture]
    right: list[Picture]
    queries: list[Picture] = field(default_factory=list)
    parting: Parting = "left-right"
    other_parting: Parting | None = None
    """One that is as likely."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how the panels were found, and on what was not taken for drawing."""
    stationery: Stationery = PLAIN


def side_names(parting: Parting) -> tuple[str, str]:
    first, second = parting.split("-")
    return first, second
