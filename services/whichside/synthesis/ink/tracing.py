"""Reads a panel as the strokes that drew it."""

from collections import defaultdict

import numpy as np

from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import points
from whichside.synthesis.ink.beads import find_beads
from whichside.synthesis.ink.bitmap import Bitmap, Pixels, find_ink
from whichside.synthesis.ink.curves import Chain, Curve, Shape, unit
from whichside.synthesis.ink.fitting import fit_open
from whichside.synthesis.ink.graph import skeleton_graph
from whichside.synthesis.ink.marks import filled, read_mark
from whichside.synthesis.ink.outlines import fit_closed
from whichside.synthesis.ink.regions import Region, clean_regions, erase, regions_of
from whichside.synthesis.ink.repairs import mend_gaps, prune_bumps, restore_tips
from whichside.synthesis.ink.routing import Port, route
from whichside.synthesis.ink.solids import split_solids


def trace(gray: Pixels) -> list[Drawing]:
    """The readings of a panel of dark ink on light paper, the best first."""
    bitmap = find_ink(gray)
    marks, others = [], []
    for region in clean_regions(bitmap):
        if mark := read_mark(region, bitmap):
            marks.append(mark)
            erase(bitmap.mask, region)
        else:
            others.append(region)
    return [(*(_figures(others, bitmap) if others else ()), *marks)]


def _figures(regions: list[Region], bitmap: Bitmap) -> list[Stroke]:
    graph = skeleton_graph(bitmap)
    prune_bumps(graph)
    strokes = []
    inner = []
    if solids := split_solids(graph, bitmap):
        inner = solids.edges
        for region in regions_of(solids.mask):
            strokes.append(filled(region.outer, bitmap))
            strokes += [filled(hole, bitmap, "white") for hole in region.holes]
    fixed = {node for edge in inner for node in edge.nodes}
    restore_tips(graph, fixed)
    mend_gaps(graph, fixed)
    beads = find_beads(graph, [hole for r in regions for hole in r.holes], inner, bitmap)
    paths, junctions = route(graph, inner + [e for bead in beads for e in bead.edges], bitmap)
    shapes = [fit_closed(path.points) if path.closed else fit_open(path.points) for path in paths]
    if any(any(path.stops) for path in paths):
        hosts: defaultdict[int, list[Curve]] = defaultdict(list)
        for junction in {junctions.find(node) for node in fixed}:
            hosts[junction] += [points(s, 0.2).view(np.complex128).ravel() for s in strokes]
        for bead in beads:
            for junction in {junctions.find(edge.nodes[0]) for edge in bead.edges}:
                hosts[junction].append(bead.shape.points(0.2))
        for path, shape in zip(paths, shapes, strict=True):
            sampled = shape.points(0.2)
            for junction in set(path.passes):
                hosts[junction].append(sampled)
        for path, shape in zip(paths, shapes, strict=True):
            for side, stop in enumerate(path.stops):
                if stop and hosts[stop.junction]:
                    _land(shape, side, stop, np.concatenate(hosts[stop.junction]))
    strokes += [Stroke(s.segments(), path.width) for path, s in zip(paths, shapes, strict=True)]
    return strokes + [Stroke(bead.shape.segments(), bead.width) for bead in beads]


def _land(shape: Shape, side: int, stop: Port, host: Curve) -> None:
    """Carries an end on until it lies on what it runs into."""
    assert isinstance(shape, Chain)
    end = shape.vertices.item(-side)
    chord = end - shape.vertices.item(-2 if side else 1)
    heading = unit(chord) * np.exp(1j * shape.bends[-side] * (1 if side else -1))
    offsets = (host - end) * heading.conjugate()
    costs = np.abs(offsets.imag) + 0.2 * np.abs(offsets.real)
    own = np.abs(offsets) < 1e-6
    best = int(np.where(own, np.inf, costs).argmin())
    if costs[best] < 4:
        shape.vertices[-side] = host[best]
