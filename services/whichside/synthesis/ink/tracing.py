"""Reads a panel as the strokes that drew it."""

from collections import defaultdict

import numpy as np

from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import points
from whichside.synthesis.ink.beads import find_beads
from whichside.synthesis.ink.bitmap import Bitmap, Pixels, find_ink
from whichside.synthesis.ink.fills import fills
from whichside.synthesis.ink.fitting import fit_open
from whichside.synthesis.ink.graph import skeleton_graph
from whichside.synthesis.ink.landing import SPACING, land_ends
from whichside.synthesis.ink.marks import take_marks
from whichside.synthesis.ink.outlines import fit_closed
from whichside.synthesis.ink.regions import Region, clean_regions
from whichside.synthesis.ink.repairs import mend_gaps, prune_bumps, restore_tips
from whichside.synthesis.ink.routing import route
from whichside.synthesis.ink.solids import split_solids


def trace(gray: Pixels) -> list[Drawing]:
    """The readings of a panel of dark ink on light paper, the best first."""
    bitmap = find_ink(gray)
    marks, others = take_marks(clean_regions(bitmap), bitmap)
    return [(*(_figures(others, bitmap) if others else ()), *marks)]


def _figures(regions: list[Region], bitmap: Bitmap) -> list[Stroke]:
    graph = skeleton_graph(bitmap)
    prune_bumps(graph)
    solids = split_solids(graph)
    painted = fills(solids, list(graph.edges), bitmap) if solids else []
    inner = [edge for solid in solids for edge in solid.edges]
    at_solid = {node for edge in inner for node in edge.nodes}
    restore_tips(graph, at_solid)
    mend_gaps(graph, at_solid)
    beads = find_beads(graph, [hole for r in regions for hole in r.holes], solids, bitmap)
    beads = [bead for bead in beads if not bead.doubtful]
    paths, junctions = route(graph, [edge for bead in beads for edge in bead.edges], inner, bitmap)
    shapes = [fit_closed(path.points) if path.closed else fit_open(path.points) for path in paths]
    if any(path.stops != (None, None) for path in paths):
        figures = defaultdict(list)
        borders = [points(stroke, SPACING).view(np.complex128).ravel() for stroke in painted]
        for junction in set(map(junctions.find, at_solid)):
            figures[junction] += borders
        for bead in beads:
            figures[junctions.find(bead.edges[0].nodes[0])].append(bead.shape.points(SPACING))
        land_ends(paths, shapes, figures)
    lines = [Stroke(s.segments(), path.width) for path, s in zip(paths, shapes, strict=True)]
    return painted + lines + [Stroke(bead.shape.segments(), bead.width) for bead in beads]
