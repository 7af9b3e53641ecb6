"""What is left of a tangle of strokes when one figure is taken out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from whichside.common.arrays import Floats
from whichside.logo.drawing import Drawing, Segment, segments_of
from whichside.logo.geometry import end_pose, joining, points, pose_at, reverse
from whichside.synthesis.ink.curves import distances_to

STEP = 0.5
NEAR = 0.65
"""A line this close to the figure may be the figure's own."""
LEAST_CLEAR = 0.15
"""A segment stays if this share of it, and a unit or more, is clear of the figure."""
LONGEST_APPROACH = 4.0
"""An end that runs near the figure for longer belongs to the figure."""
WIDEST_JOINT, LONGEST_HIDDEN = 2.0, 10.0


def distances(segments: Iterable[Segment], others: Iterable[Segment]) -> Floats:
    """To the others, from each point along the segments."""
    own, theirs = (
        np.concatenate([points(segment, STEP) for segment in each]).view(np.complex128).ravel()
        for each in (segments, others)
    )
    return distances_to(own, theirs)


def remainder(tangle: Drawing, figure: Drawing) -> Drawing:
    """The pieces are joined up again, also where the figure hides a stretch between them."""
    taken = segments_of(figure)
    pieces = (_clear_part(segment, taken) for segment in segments_of(tangle))
    strokes = [replace(tangle[0], segments=(piece,)) for piece in pieces if piece]
    while len(strokes) > 1:
        ways = [(stroke, reverse(stroke)) for stroke in strokes]
        one, other, first, second = min(
            (
                (one, other, *pair)
                for one, other in combinations(range(len(ways)), 2)
                for pair in product(ways[one], ways[other])
            ),
            key=lambda choice: math.dist(end_pose(choice[2])[:2], choice[3].segments[0][:2]),
        )
        gap = joining(end_pose(first)[:2], second.segments[0][:2], 0.0, first.segments[-1].pen)
        between = [gap] if gap.length > WIDEST_JOINT else []
        if gap.length > LONGEST_HIDDEN or (between and distances(between, taken).max() > 3 * NEAR):
            break
        strokes[one] = replace(first, segments=(*first.segments, *between, *second.segments))
        del strokes[other]
    return tuple(strokes)


def _clear_part(segment: Segment, taken: Sequence[Segment]) -> Segment | None:
    is_clear = distances([segment], taken) > NEAR
    if is_clear.mean() < LEAST_CLEAR or is_clear.sum() * STEP < 1:
        return None
    start, cut_off = (
        share if share * segment.length > LONGEST_APPROACH else 0.0
        for share in (int(each.argmax()) / len(each) for each in (is_clear, is_clear[::-1]))
    )
    kept = 1 - start - cut_off
    x, y, heading = pose_at(segment, start)
    return Segment(x, y, heading, kept * segment.length, kept * segment.sweep, segment.pen)
