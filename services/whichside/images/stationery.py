"""What examples show of the paper that they are on, so that new pictures can be read alike."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Ruling = Literal["paper", "drawing"] | None
Share = Annotated[float, Field(ge=0, le=1)]

_CONFIG = ConfigDict(extra="forbid", use_attribute_docstrings=True, frozen=True)


class LabelPlace(BaseModel):
    """Where the panels' numbers or letters stand."""

    model_config = _CONFIG

    bounds: list[Share] = Field(min_length=4, max_length=4)
    """Left, top, right and bottom, as shares of a panel."""
    height: float = Field(gt=0, le=1)
    """Of a label, as a share of the panel's."""


class Stationery(BaseModel):
    """What the examples have on their paper, besides the drawings."""

    model_config = _CONFIG

    ruling: Ruling = None
    """What faint, regular lines are taken for. If the examples have none, each picture decides."""
    labels: LabelPlace | None = None
    """A small mark here is erased."""


PLAIN = Stationery()
