"""The outlines that are left when texture is ignored."""

from collections.abc import Mapping

import numpy as np

from whichside.common.arrays import Indices
from whichside.logo.drawing import Pattern, Stroke
from whichside.logo.geometry import length_of
from whichside.transducer.geometry.fitting import straightened
from whichside.transducer.geometry.polygons import signed_area
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.things import Things
from whichside.transducer.readings.courses import smooth_course
from whichside.transducer.readings.implied import implied_polygons
from whichside.transducer.readings.seen import Manner, Seen, Shape, as_line
from whichside.transducer.readings.textures import (
    FEWEST_MARKS,
    is_hatching,
    silhouette_of,
    textures,
)

FEWEST_MESHES, LARGEST_MESH = 12, 25.0
FEWEST_BRISTLES = 14
FEWEST_SEGMENTS = 10
"""Of a jagged line."""
ROUGHNESS = 0.3
"""How far the course of a jagged line strays."""
MANNERS: dict[Pattern, Manner] = {"plain": "plain", "zigzag": "jagged"}
"""Any other pen draws a row of marks."""


def silhouettes(things: Things[Figure], looks: Indices) -> list[list[Shape]]:
    found: list[list[Shape]] = [[] for _ in things.counts]
    for rows in things.panels():
        panel, figures, shapes = things.panel[rows.start], things.items[rows], things.shapes
        groups = list(implied_polygons(figures, shapes.pockets[rows]))
        if len(figures) >= FEWEST_MARKS and not groups:
            groups += textures(figures, shapes.size[rows], shapes.centre_points[rows], looks[rows])
        scene = things.batch.scenes[panel]
        pens = {
            path: _pattern_of(stroke)
            for path, stroke in zip(scene.paths, scene.run.drawing, strict=True)
        }
        grouped = {member for members, _ in groups for member in members.tolist()}
        alone = (figure for index, figure in enumerate(figures) if index not in grouped)
        found[panel] += [_made_of([figures[m] for m in members], seen) for members, seen in groups]
        found[panel] += [_made_of([f], s) if (s := _silhouette(f, pens)) else f for f in alone]
    return found


def _pattern_of(stroke: Stroke) -> Pattern:
    patterned = [segment for segment in stroke.segments if segment.pen.pattern != "plain"]
    if sum(segment.length for segment in patterned) <= length_of(stroke) / 4:
        return "plain"
    return max(patterned, key=lambda segment: segment.length).pen.pattern


def _made_of(figures: list[Figure], seen: Seen) -> Seen:
    seen.owner, seen.colour = figures[0].owner, figures[0].colour
    seen.members = [figure.owner for figure in figures]
    return seen


def _silhouette(figure: Figure, pens: Mapping[Path, Pattern]) -> Seen | None:
    """None for a figure that has no texture."""
    if not figure.paths:
        return None
    if len(figure.holes) >= FEWEST_MARKS and is_hatching(figure.lines):
        return Seen(outline=silhouette_of([figure.outline], 8), manner="hatched")
    if _is_meshed(figure) or (
        len(figure.lines) > FEWEST_MARKS and len(figure.ends) >= FEWEST_BRISTLES
    ):
        return Seen(outline=silhouette_of([figure.outline], 12), manner="speckled")
    outline, pen = figure.outline, pens.get(max(figure.paths, key=lambda p: p.length), "plain")
    manner = MANNERS.get(pen, "dotted")
    segments = sum(len(path.stroke.segments) for path in figure.paths)
    if segments >= FEWEST_SEGMENTS:
        course = smooth_course(outline, is_patterned=pen == "zigzag")
        outline, manner = (outline, manner) if course is None else (course, "jagged")
    if manner == "jagged" and figure.is_closed:
        outline = straightened(outline, ROUGHNESS)
    if manner == "plain":
        return as_line(figure)
    return Seen(
        outline=outline, is_closed=figure.is_closed, is_solid=figure.is_solid, manner=manner
    )


def _is_meshed(figure: Figure) -> bool:
    holes = figure.holes
    return len(holes) >= FEWEST_MESHES and np.median(list(map(signed_area, holes))) < LARGEST_MESH
