"""Takes a known figure out of a tangle in which it overlaps another.

Two intricate figures can be joined up in many ways where they meet, and one may hide a stretch of
the other. A figure that other panels draw settles both.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from whichside.logo.drawing import Drawing, Segment, segments_of
from whichside.logo.geometry import length_of, transform
from whichside.logo.grouping import FEWEST_SEGMENTS, LONGEST_TANGLE, cross, figures
from whichside.logo.likeness import SAME, TANGLE_SAMPLES, Shape, find, is_like
from whichside.synthesis.remainders import NEAR, distances, remainder

MOST_KNOWN = 12
MOST_STROKES, MOST_SEGMENTS = 8, 40
"""A panel with more strokes, or a tangle with more segments, is not searched."""
LEAST_ON = 0.98
"""The share of some strokes that must run along others to count as lying on them."""
FOUND = 0.045
"""The furthest that a figure is from a tangle that draws it, in radii of the figure."""
FOUND_IN_REMAINDER = 0.1
"""The same, where the first figure has taken some of its ink."""


def known_figures(drawings: Iterable[Drawing]) -> list[Shape]:
    """Each figure in them, once."""
    known: list[Shape] = []
    for figure in (figure for drawing in drawings if drawing for figure in figures(drawing)):
        if len(known) == MOST_KNOWN:
            break
        shape = Shape(figure)
        if not any(is_like(shape, other, SAME / 3) for other in known):
            known.append(shape)
    return known


def separated(drawing: Drawing, known: Sequence[Shape]) -> Drawing:
    """Where two figures overlap, all the strokes of one and then all those of the other."""
    is_lines = all(not (stroke.filled or stroke.erases) for stroke in drawing)
    if known and is_lines and 0 < len(drawing) <= MOST_STROKES:
        for tangle in figures(drawing):
            if parted := _parted(tangle, known):
                drawing = tuple(stroke for stroke in drawing if stroke not in tangle) + parted
    return drawing


def _parted(tangle: Drawing, known: Sequence[Shape]) -> Drawing:
    """Empty unless it is two known figures, or one that the rest of it crosses."""
    count = len(segments_of(tangle))
    smaller = [k for k in known if len(segments_of(k.drawing)) + FEWEST_SEGMENTS <= count]
    if not smaller or count > MOST_SEGMENTS or sum(map(length_of, tangle)) > LONGEST_TANGLE:
        return ()
    whole = Shape(tangle)
    if any(is_like(shape, whole) for shape in known):
        return ()
    found = _found(smaller, tangle, FOUND)
    first = max(found, key=lambda figure: sum(map(length_of, figure)), default=())
    if not first or not (rest := remainder(tangle, first)):
        return ()
    seconds = _found(smaller, rest, FOUND_IN_REMAINDER) + found
    second = next((s for s in seconds if _lies_on(rest, s) and _lies_on(s, tangle)), None)
    if not second and not cross(first, rest):
        return ()
    # Strokes that were read apart are truer to the ink than a figure laid over it.
    own = tuple(stroke for stroke in tangle if _lies_on((stroke,), first))
    others = tuple(stroke for stroke in tangle if stroke not in own)
    if own and others and _lies_on(first, own) and _lies_on(second or rest, others):
        return own + others
    return _inked(first, tangle) + (_inked(second, tangle) if second else rest)


def _found(shapes: Sequence[Shape], tangle: Drawing, limit: float) -> list[Drawing]:
    """Each shape that the tangle draws, where it draws it."""
    within = Shape(tangle, TANGLE_SAMPLES)
    return [
        transform(shape.drawing, scale=at.scale, rotation=at.rotation, shift=at.shift)
        for shape in shapes
        if (at := find(shape, within)).distance < limit
    ]


def _lies_on(strokes: Drawing, others: Drawing) -> bool:
    return bool(np.mean(distances(segments_of(strokes), segments_of(others)) < 2 * NEAR) > LEAST_ON)


def _inked(figure: Drawing, tangle: Drawing) -> Drawing:
    """Each segment takes the pen of the tangle's segment that runs along the most of it."""

    def inked(segment: Segment) -> Segment:
        def missed(read: Segment) -> float:
            return float(distances([segment], [read]).clip(max=NEAR).sum())

        return segment._replace(pen=min(segments_of(tangle), key=missed).pen)

    return tuple(replace(tangle[0], segments=tuple(map(inked, s.segments))) for s in figure)
