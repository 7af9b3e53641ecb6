"""The panels that a solve would see, and a problem as a file."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field

from whichside.api.model import Model
from whichside.images.field import Image
from whichside.images.layout import Parting, Problem, side_names
from whichside.images.listing import MAX_ZIP_ENTRIES
from whichside.images.panels import MAX_PANELS
from whichside.images.stationery import PLAIN, Stationery


class Layout(Model):
    """How the sides lie, and how their panels were found."""

    parting: Parting = "left-right"
    """If the sides are stacked, sentences call `left` the top and `right` the bottom."""
    other_parting: Parting | None = None
    """One that is as likely. To choose it, send it as the request's `parting`."""
    text: str = ""
    """How the sheet was parted, and what was not taken for drawing."""
    stationery: Stationery = PLAIN
    """The ruling and the labels that the examples have. Queries are read by it."""

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(
            parting=problem.parting,
            other_parting=problem.other_parting,
            text=" ".join(problem.notes),
            stationery=problem.stationery,
        )

    def name_of(self, side: str) -> str:
        """What a person would call "left" or "right". Any other word is returned as it is."""
        return dict(zip(("left", "right"), side_names(self.parting), strict=True)).get(side, side)

    def panel_name(self, field: str) -> str:
        """People count from one: "left[0]" is "left 1"."""
        side, _, index = field.removesuffix("]").rpartition("[")
        name = {"queries": "new", "panels": "panel"}.get(side) or self.name_of(side)
        return f"{name.removeprefix('groups.')} {int(index) + 1}" if index.isdecimal() else field

    def panel_names(self, fields: Iterable[str]) -> str:
        return ", ".join(map(self.panel_name, fields))


class MisdrawnPanel(Model):
    name: str
    """Such as "left[0]" or "queries[1]"."""
    fidelity: float
    """The F1 of ink between the panel and its redraw, from 0 to 1."""

    @property
    def index(self) -> int:
        """Within its own list."""
        return int(self.name.removesuffix("]").rpartition("[")[2])


class PanelsRequest(Model):
    sheet: Image | None = None
    """A whole page, or a zip of a problem's folder."""
    files: dict[str, Image] = Field(default={}, max_length=MAX_ZIP_ENTRIES)
    """Instead of a sheet: the files of a problem's folder, by their paths."""
    queries: list[Image] = Field(default=[], max_length=MAX_PANELS)
    """Single panels."""
    parting: Parting | None = None
    """How to part a sheet. By default its gaps and lines decide."""
    may_be_groups: bool = False
    """Read a zip or a folder that does not have two sides as groups, a folder each."""


class PanelsReply(Model):
    left: list[Image]
    """The left or top side's panels, as PNG."""
    right: list[Image]
    """The right or bottom side's panels, as PNG."""
    queries: list[Image]
    """Those on the sheet, those in the folder, and then those of the request."""
    groups: dict[str, list[Image]] = {}
    """With `may_be_groups`: the panels of each group, in place of the sides."""
    layout: Layout = Layout()
    """How the sheet was parted."""


class ExportRequest(Model):
    left: list[Image] = Field(default=[], max_length=MAX_PANELS)
    """The panels of one side."""
    right: list[Image] = Field(default=[], max_length=MAX_PANELS)
    """The panels of the other side."""
    sheet: Image | None = None
    """A page of panels, or a zip, in place of `left` and `right`."""
    groups: dict[str, Annotated[list[Image], Field(min_length=1)]] = Field(
        default={}, max_length=100
    )
    """For a zip, in place of two sides: any number of groups, by the names of their folders."""
    queries: list[Image] = Field(default=[], max_length=MAX_PANELS)
    """Drawings to sort. A sheet shows them apart from the sides."""
    parting: Parting | None = None
    """How the sides lie. By default as on `sheet`, or else side by side."""
    format: Literal["png", "pdf", "zip"] = "png"
    """`png` and `pdf` give a sheet to print, of up to 48 panels a side and 12 queries."""


class ExportReply(Model):
    file: Image
    """The PNG, PDF or zip. It shows nothing of the answer."""
    warning: str
    """What would be lost in reading the sheet back. Usually empty."""
