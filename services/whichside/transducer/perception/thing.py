"""Anything in a drawing that a rule can speak of."""

from dataclasses import dataclass

from whichside.logo.geometry import Points


@dataclass(eq=False, kw_only=True)
class Thing:
    outline: Points
    """A polygon, anticlockwise. A line's goes out and back, and a point's has one vertex."""
    owner: int = 0
    """The index of its figure in the panel."""
