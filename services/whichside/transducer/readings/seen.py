"""A shape that is seen in the ink, though no one figure has its outline."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from whichside.transducer.geometry.fitting import polygon_corners
from whichside.transducer.geometry.polygons import signed_area
from whichside.transducer.perception.figures import Figure, Part
from whichside.transducer.perception.paths import Path

Manner = Literal["plain", "occluded", "dotted", "hatched", "speckled", "jagged", "implied"]


@dataclass(eq=False, kw_only=True)
class Seen(Part):
    is_solid: bool = False
    manner: Manner = "plain"
    members: list[int] = field(default_factory=list)
    """The figures that make a silhouette, by their index in the panel."""

    @cached_property
    def vertex_count(self) -> int:
        """0 unless it is a polygon."""
        return len(polygon_corners(self.outline, 0.0)) if self.is_closed else 0


Shape = Figure | Seen
"""A reading keeps each figure in which it sees nothing new."""


def is_sliver(solid: Path) -> bool:
    """A short bold line may be traced as a solid."""
    return signed_area(solid.outline) < min(0.8, 0.035 * solid.length) * solid.length


def as_line(figure: Figure) -> Seen | None:
    """A figure that is only a sliver."""
    if len(figure.paths) == len(figure.solids) == 1 and is_sliver(figure.solids[0]):
        return Seen(outline=figure.outline, is_closed=False)
    return None
