"""Tells solid areas from lines, by how thick the ink is along its centre."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichside.common.jit import kernel
from whichside.synthesis.ink.bitmap import Bitmap, Contour, Pixels
from whichside.synthesis.ink.curves import Flags, Floats
from whichside.synthesis.ink.graph import Edge, Graph

USUAL_RADIUS = 1.0
THICKEST_PEN = 4.2
THINNEST_SOLID = 2.0
LONGEST_TIP = 3.5
"""A thin end no longer than this is a corner of the solid, and not a line that leaves it."""


@dataclass(frozen=True, slots=True)
class Solids:
    mask: Pixels
    edges: list[Edge]
    """The centre lines that lay in solids."""


def split_solids(graph: Graph, bitmap: Bitmap) -> Solids | None:
    """Takes the solid parts out of the graph, cutting edges where lines run into them."""
    inner: list[Edge] = []
    lines: list[Edge] = []
    for edges in graph.components():
        if max(edge.radii.max() for edge in edges) < THINNEST_SOLID:
            lines += edges
            continue
        thin, thick = _split_component(graph, edges)
        lines += thin
        inner += thick
    if not inner:
        return None
    mask = bitmap.mask.copy()
    for edges, extra, value in ((lines, 1.5, 0), (inner, 0.25, 1)):
        for edge in edges if lines else ():
            reach = edge.radii * bitmap.scale + (extra if value else extra * bitmap.scale)
            _stamp(mask, bitmap.to_pixels(edge.points), reach, value)
    mask &= bitmap.mask
    # What is left beside a line, far from any solid's centre, is not solid.
    _, labels = cv2.connectedComponents(mask)
    kept = np.zeros(labels.max() + 1, np.uint8)
    columns, rows = bitmap.to_pixels(np.concatenate([edge.points for edge in inner])).T
    kept[labels[rows, columns]] = 1
    kept[0] = 0
    return Solids(kept.take(labels), inner)


def _pen_radius(edges: list[Edge]) -> float:
    """Of the pen that drew the lines of a figure, or of a usual pen if it seems to have none."""
    radii = np.sort(np.concatenate([edge.radii for edge in edges]))
    length = sum(edge.length for edge in edges)
    low, middle, high = (radii.item(int(len(radii) * share)) for share in (0.15, 0.5, 0.9))
    if middle < THICKEST_PEN and high < 1.45 * low and length > middle * (3 + 3.5 * middle):
        return middle
    thin = radii[: radii.searchsorted(THINNEST_SOLID)]
    return thin.item(len(thin) * 2 // 5) if length * len(thin) > 10 * len(radii) else USUAL_RADIUS


def _split_component(graph: Graph, edges: list[Edge]) -> tuple[list[Edge], list[Edge]]:
    pen = _pen_radius(edges)
    core, rim = max(THINNEST_SOLID, 1.35 * pen + 1.0), 1.2 * pen + 0.45
    solid_nodes: set[int] = set()
    flags = {edge: _spread(edge.radii, core, rim, False, False) for edge in edges}
    for _ in range(2):
        for edge, solid in flags.items():
            solid_nodes.update(edge.nodes[side] for side in (0, 1) if solid[-side])
        flags = {
            edge: _spread(edge.radii, core, rim, *(node in solid_nodes for node in edge.nodes))
            for edge in edges
        }
    thin, thick = [], []
    free = {node for edge in edges for node in edge.nodes if graph.degree(node) == 1}
    for edge, solid in flags.items():
        if not solid.any():
            thin.append(edge)
            continue
        graph.remove(edge)
        for part, is_solid in _parts(graph, edge, solid, free):
            if is_solid:
                thick.append(part)
            else:
                thin.append(part)
                graph.add(part)
    return thin, thick


def _parts(graph: Graph, edge: Edge, solid: Flags, free: set[int]) -> list[tuple[Edge, bool]]:
    last = len(solid) - 1
    changes = (np.flatnonzero(solid[1:] != solid[:-1]) + 1).tolist()
    cuts = sorted({0, *changes, last})
    nodes = [edge.nodes[0], *(graph.new_node() for _ in cuts[2:]), edge.nodes[1]]
    parts = []
    for index in range(len(cuts) - 1):
        span = slice(cuts[index], cuts[index + 1] + 1)
        part = Edge((nodes[index], nodes[index + 1]), edge.points[span].copy(), edge.radii[span])
        is_tip = not free.isdisjoint(part.nodes) and _tapers(part)
        is_neck = 0 < index < len(cuts) - 2 and part.length < 2.5
        parts.append((part, bool(solid[cuts[index]]) or is_tip or is_neck))
    return parts


def _tapers(part: Edge) -> bool:
    """Whether the part is short, or thins steadily as the point of a narrow solid does."""
    if part.length < LONGEST_TIP:
        return True
    quarters = [chunk.mean() for chunk in np.array_split(part.radii, 4)]
    return part.length < 14 and bool(np.abs(np.diff(quarters)).min() > 0.13)


@kernel
def _spread(radii: Floats, core: float, rim: float, from_start: bool, from_end: bool) -> Flags:
    """Points thicker than `core` are solid, and so are their neighbours down to `rim`."""
    solid = np.zeros(len(radii), np.bool_)
    for backwards in (False, True):
        inside = from_end if backwards else from_start
        for step in range(len(radii)):
            index = len(radii) - 1 - step if backwards else step
            inside = radii[index] >= (rim if inside else core)
            solid[index] |= inside
    return solid


@kernel
def _stamp(mask: Pixels, centres: Contour, radii: Floats, value: int) -> None:
    height, width = mask.shape
    for index in range(len(radii)):
        x, y, reach = centres[index, 0], centres[index, 1], int(radii[index])
        for row in range(max(y - reach, 0), min(y + reach + 1, height)):
            half = int((radii[index] ** 2 - (row - y) ** 2) ** 0.5)
            for column in range(max(x - half, 0), min(x + half + 1, width)):
                mask[row, column] = value
