"""A path of the pen, once it is fitted with lines and arcs."""

from dataclasses import dataclass

import numpy as np

from whichside.synthesis.ink.curves import Curve, Shape
from whichside.synthesis.ink.fitting.chains import fit_open
from whichside.synthesis.ink.fitting.outlines import fit_closed
from whichside.synthesis.ink.thinning.graph import Edge

THICKEST_FINE_PEN = 2.6
LARGEST_FINE_FIGURE = 55.0


@dataclass(frozen=True, slots=True)
class Line:
    shape: Shape
    width: float
    edges: list[Edge]
    """Of the figure that it belongs to."""


def fit_path(curve: Curve, width: float, grain: float, *, closed: bool) -> Shape:
    """A thick pen hides detail, and a large figure wobbles however fine its pen is."""
    coarseness = max(width / THICKEST_FINE_PEN, 1.0)
    if grain < 0.95:
        extent = float(max(np.ptp(curve.real), np.ptp(curve.imag)))
        coarseness = max(coarseness, min(extent / LARGEST_FINE_FIGURE, 1 / grain))
    return (fit_closed if closed else fit_open)(curve / coarseness).scaled(coarseness)
