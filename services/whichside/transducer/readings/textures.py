"""Marks that are seen together as a dotted line, or as a hatched or speckled patch."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.common.jit import kernel
from whichside.logo.geometry import Points
from whichside.rules.facts import starts_of
from whichside.transducer.geometry import polygons
from whichside.transducer.geometry.fitting import as_points, straightened
from whichside.transducer.geometry.point_sets import distances_within
from whichside.transducer.perception import canvas
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.readings.chains import row_through
from whichside.transducer.readings.seen import Seen, is_sliver

FEWEST_MARKS, FEWEST_SPECKS, MOST_MARKS = 5, 14, 600
SPECK, LARGEST_MARK = 3.5, 14.0
ROUGHNESS = 0.15
"""How far the edge of a texture strays, as a share of the spacing of its marks."""
WIDEST_GAP, WIDEST_IN_PATCH = 14.0, 7.0


def textures(
    figures: list[Figure], sizes: Floats, centres: Points, looks: Indices
) -> Iterator[tuple[Indices, Seen]]:
    """Each with its members. Figures that are alike have the same number in `looks`."""
    is_fine = np.array([_is_stroke(figure) for figure in figures]) | (sizes < SPECK)
    marks = np.flatnonzero(is_fine | (sizes < LARGEST_MARK))
    if not FEWEST_MARKS <= len(marks) <= MOST_MARKS:
        return
    gaps = _gaps_between([figures[mark] for mark in marks], sizes[marks], centres[marks])
    inks = np.unique([figures[mark].colour for mark in marks], axis=0, return_inverse=True)[
        1
    ].ravel()
    scales = np.log(sizes[marks])
    alike = np.outer(is_fine[marks], is_fine[marks]) | (np.abs(scales[:, None] - scales) < 0.9)
    gaps[~alike | (inks[:, None] != inks)] = np.inf

    def row(group: Indices) -> Seen | None:
        members = marks[group]
        return _row([figures[each] for each in members], sizes[members], centres[members])

    for group in _near_groups(gaps):
        if line := row(group):
            yield marks[group], line
            continue
        # Rows of unlike marks may cross or run side by side.
        sorts = [group[looks[marks[group]] == look] for look in np.unique(looks[marks[group]])]
        pieces = [s[g] for s in sorts if len(sorts) > 1 for g in _near_groups(gaps[np.ix_(s, s)])]
        rows = [(marks[piece], line) for piece in pieces if (line := row(piece))]
        if sum(len(members) for members, _ in rows) > 0.7 * len(group):
            yield from rows
        elif patch := _patch([figures[each] for each in marks[group]], gaps[np.ix_(group, group)]):
            yield marks[group], patch


def _is_stroke(figure: Figure) -> bool:
    return len(figure.paths) <= 2 and not figure.holes and all(map(is_sliver, figure.solids))


def _straight_chord(path: Path) -> complex:
    """From end to end, or 0 unless it is a straight line."""
    if path.is_solid and is_sliver(path):
        places = path.points @ (1, 1j)
        return complex(2 * max(places - places.mean(), key=abs))
    return path.chord if abs(path.chord) > 0.9 * path.length else 0j


@kernel
def _least_gaps(points: Points, starts: Indices, bounds: Floats) -> Floats:
    """Between runs of points. Those that `bounds` puts far apart are left as they are."""
    gaps = bounds.copy()
    for a in range(len(gaps)):
        gaps[a, a] = np.inf
        for b in range(a):
            if bounds[a, b] < WIDEST_GAP:
                least = np.inf
                for x, y in points[starts[a] : starts[a + 1]]:
                    for j in range(starts[b], starts[b + 1]):
                        least = min(least, (x - points[j, 0]) ** 2 + (y - points[j, 1]) ** 2)
                gaps[a, b] = gaps[b, a] = math.sqrt(least)
    return gaps


def _gaps_between(marks: list[Figure], sizes: Floats, centres: Points) -> Floats:
    rings = [polygons.resample(m.outline, int(s) + 4) for m, s in zip(marks, sizes, strict=True)]
    starts = starts_of(np.array([len(ring) for ring in rings]))
    bounds = distances_within(centres) - np.add.outer(sizes, sizes)
    return _least_gaps(np.concatenate(rings), starts, bounds)


def _spacings(gaps: Floats) -> Floats:
    """The gap to each mark's second nearest."""
    return np.asarray(np.minimum(np.partition(gaps, 1, axis=1)[:, 1], WIDEST_GAP))


def _near_groups(gaps: Floats) -> Iterator[Indices]:
    if len(gaps) < FEWEST_MARKS:
        return
    spacings = _spacings(gaps)
    linked = gaps < np.minimum(1.7 * np.minimum.outer(spacings, spacings) + 2, WIDEST_GAP)
    left = np.asarray(linked.any(axis=1))
    while left.sum() >= FEWEST_MARKS:
        group = newest = np.arange(len(left)) == left.argmax()
        while (newest := linked[newest].any(axis=0) & ~group).any():
            group = group | newest
        left &= ~group
        if group.sum() >= FEWEST_MARKS:
            yield np.flatnonzero(group)


def _row(marks: list[Figure], sizes: Floats, centres: Points) -> Seen | None:
    if not (found := row_through(centres)):
        return None
    order, is_closed = found
    places = centres[order] @ (1, 1j)
    steps = np.abs(np.diff(places))
    # Lines side by side are hatching, and uneven steps are chance.
    if np.median(steps) < np.median(sizes) or steps.std() > 0.33 * steps.mean():
        return None
    course = []
    for index, mark in enumerate(marks[each] for each in order):
        way = places[min(index + 1, len(steps))] - places[max(index - 1, 0)]
        chord = mark.lines[0].chord if len(mark.paths) == len(mark.lines) == 1 else 0j
        ahead = (chord * way.conjugate()).real
        if abs(chord) > 1 and abs(ahead) > 0.6 * abs(chord * way):
            course += list((mark.lines[0].points @ (1, 1j))[:: 1 if ahead > 0 else -1])
        else:
            course.append(places[index])
    if not is_closed:
        return Seen(outline=as_points(course + course[-2:0:-1]), is_closed=False, manner="dotted")
    outline = straightened(polygons.anticlockwise(as_points(course)), ROUGHNESS * steps.mean() / 2)
    return Seen(outline=outline, manner="dotted")


def is_hatching(lines: list[Path]) -> bool:
    """Whether most of them are long, straight and parallel."""
    chords = np.array([chord for chord in map(_straight_chord, lines) if abs(chord) > SPECK])
    if len(chords) < max(FEWEST_MARKS - 1, len(lines) / 2):
        return False
    return bool(abs(np.sum(chords**2 / np.abs(chords))) > 0.8 * np.abs(chords).sum())


def _patch(marks: list[Figure], gaps: Floats) -> Seen | None:
    spacing = float(np.median(_spacings(gaps)))
    is_hatched = is_hatching([path for mark in marks for path in mark.paths])
    if spacing > WIDEST_IN_PATCH or not (is_hatched or len(marks) >= FEWEST_SPECKS):
        return None
    outline = silhouette_of([mark.outline for mark in marks], 2 * spacing + 3)
    outline = straightened(outline, ROUGHNESS * (spacing + 1))
    return Seen(outline=outline, manner="hatched" if is_hatched else "speckled")


def silhouette_of(outlines: list[Points], reach: float) -> Points:
    """What a disc of that radius cannot get into, or their hull if that is much the same."""
    hull = polygons.hull_of(np.concatenate(outlines))
    margin = int(reach * canvas.SCALE) + 3
    left, top, width, height = cv2.boundingRect(canvas.to_pixels(hull).astype(np.int32))
    corner = np.array([left, top]) - margin
    clear = np.ones((height + 2 * margin, width + 2 * margin), np.uint8)
    pixels = [np.rint(canvas.to_pixels(each) - corner).astype(np.int32) for each in outlines]
    cv2.polylines(clear, pixels, True, 0, 2)
    near = canvas.filled((cv2.distanceTransform(clear, cv2.DIST_L2, 5) < margin - 3).view(np.uint8))
    body = (cv2.distanceTransform(near, cv2.DIST_L2, 5) > margin - 3).view(np.uint8)
    contours, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return hull
    contour = np.asarray(max(contours, key=cv2.contourArea) + corner, np.int32)
    outline = polygons.anticlockwise(canvas.smooth_outline(contour))
    return hull if polygons.signed_area(outline) > 0.9 * polygons.signed_area(hull) else outline
