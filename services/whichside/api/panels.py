"""The panels that a solve would see."""

from pydantic import Field

from whichside.api.model import Model
from whichside.images.field import Image
from whichside.images.folders import MAX_ZIP_ENTRIES
from whichside.images.panels import MAX_PANELS


class PanelsRequest(Model):
    sheet: Image | None = None
    """A whole page, or a zip of a problem's folder."""
    files: dict[str, Image] = Field(default={}, max_length=MAX_ZIP_ENTRIES)
    """Instead of a sheet: the files of a problem's folder, by their paths."""
    queries: list[Image] = Field(default=[], max_length=MAX_PANELS)
    """Single panels."""


class PanelsReply(Model):
    left: list[Image]
    right: list[Image]
    queries: list[Image]
