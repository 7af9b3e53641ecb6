"""Reads a panel as the strokes that drew it."""

from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto

import cv2
import numpy as np

from whichside.common.arrays import Picture
from whichside.images.pictures import gray_of
from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import points, transform
from whichside.synthesis.ink.curves import Curve
from whichside.synthesis.ink.fitting.landing import SPACING, land_ends
from whichside.synthesis.ink.fitting.lines import Line, fit_path
from whichside.synthesis.ink.overlaps.tangles import find_tangles, separated
from whichside.synthesis.ink.pixels.bitmap import Bitmap, find_ink
from whichside.synthesis.ink.pixels.grain import grain_of
from whichside.synthesis.ink.pixels.limits import check_picture
from whichside.synthesis.ink.pixels.regions import Region, clean_regions
from whichside.synthesis.ink.routing.routes import route
from whichside.synthesis.ink.routing.rungs import lost_rungs, may_be_rung
from whichside.synthesis.ink.thinning.graph import skeleton_graph
from whichside.synthesis.ink.thinning.repairs import mend_gaps, prune_bumps, restore_tips
from whichside.synthesis.ink.wholes.beads import find_beads
from whichside.synthesis.ink.wholes.circles import find_circles
from whichside.synthesis.ink.wholes.fills import fills
from whichside.synthesis.ink.wholes.lobes import take_lobes
from whichside.synthesis.ink.wholes.marks import take_marks
from whichside.synthesis.ink.wholes.miniatures import take_miniatures
from whichside.synthesis.ink.wholes.solids import split_solids


class Doubt(Enum):
    """A choice that the ink leaves open. A rival reading takes it the other way."""

    GAP = auto()
    """A gap in a line was drawn, and is not the scanner's."""
    LOOP = auto()
    """A loop is a figure of its own, and not made by lines that cross."""


def trace(panel: Picture, rivals: int = len(Doubt)) -> list[Drawing]:
    """The best reading of a panel of dark ink on light paper, and at most `rivals` others."""
    gray = gray_of(panel)
    check_picture(gray)
    miniatures, gray = take_miniatures(gray)
    grain = grain_of(gray)
    bitmap = find_ink(gray, grain)
    marks, others = take_marks(clean_regions(bitmap), bitmap)
    if not others:
        return [(*_shrunk(marks, grain), *miniatures)]
    strokes, doubts = _figures(others, bitmap)
    alternatives = [_figures(others, bitmap, doubt)[0] for doubt in doubts[:rivals]]
    return [(*_shrunk(each + marks, grain), *miniatures) for each in (strokes, *alternatives)]


def warm_up() -> None:
    """Compiles every kernel, on a ring, and on a solid and a bead that sit on a bent line."""
    panel = np.full((100, 100), 255, np.uint8)
    cv2.polylines(panel, [np.array([(20, 20), (20, 80), (75, 80), (5, 50)])], False, 0, 2)
    for centre, thickness in (((20, 20), cv2.FILLED), ((80, 80), 1), ((70, 30), 1)):
        cv2.circle(panel, centre, 6, 0, thickness)
    trace(panel)


def _shrunk(strokes: list[Stroke], grain: float) -> Drawing:
    if grain == 1:
        return tuple(strokes)
    return transform(tuple(replace(s, width=s.width * grain) for s in strokes), scale=grain)


def _figures(
    regions: list[Region], bitmap: Bitmap, flipped: Doubt | None = None
) -> tuple[list[Stroke], list[Doubt]]:
    graph = skeleton_graph(bitmap)
    prune_bumps(graph)
    solids = split_solids(graph)
    painted = fills(solids, list(graph.edges), bitmap) if solids else []
    at_solid = {node for solid in solids for node in solid.nodes}
    restore_tips(graph, at_solid)
    doubts = [Doubt.GAP] if flipped != Doubt.GAP and mend_gaps(graph, at_solid) else []
    tangles = find_tangles(graph, at_solid) if flipped != Doubt.LOOP else []
    rungs = [edge for edge in graph.edges if may_be_rung(edge, graph, at_solid)]
    lobes = take_lobes(graph, at_solid)
    beads = find_beads(graph, [hole for r in regions for hole in r.holes], at_solid, bitmap)
    if flipped != Doubt.LOOP and any(bead.doubtful for bead in beads):
        beads = [bead for bead in beads if not bead.doubtful]
        doubts.append(Doubt.LOOP)
    beads += find_circles(graph, beads)
    paths, junctions = route(graph, [edge for bead in beads for edge in bead.edges], solids, bitmap)
    paths += lobes
    shapes = [fit_path(p.points, p.width, bitmap.grain, closed=p.closed) for p in paths]
    if any(path.stops != (None, None) for path in paths):
        figures: defaultdict[int, list[Curve]] = defaultdict(list)
        borders = [points(stroke, SPACING).view(np.complex128).ravel() for stroke in painted]
        for junction in set(map(junctions.find, at_solid)):
            figures[junction] += borders
        for bead in beads:
            figures[junctions.find(bead.edges[0].nodes[0])].append(bead.shape.points(SPACING))
        land_ends(paths, shapes, figures)
    routed = [Line(s, path.width, path.edges) for path, s in zip(paths, shapes, strict=True)]
    lines = separated([*routed, *beads], tangles, bitmap)
    lines += lost_rungs(rungs, lines)
    return painted + [Stroke(line.shape.segments(), line.width) for line in lines], doubts
