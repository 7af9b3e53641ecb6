"""The strokes that the recognition model sees in a panel, in panel units."""

import cmath
import math

import cv2
import numpy as np

from whichside.common.arrays import Gray
from whichside.logo.drawing import PANEL_UNITS, Drawing, Pen, Segment, Stroke
from whichside.logo.geometry import joining
from whichside.logo.marks import OUTLINE_SHARE
from whichside.synthesis.pens import network
from whichside.synthesis.pens.chains import Piece, chains
from whichside.synthesis.pens.graph import link_up
from whichside.synthesis.pens.network import DARK_BELOW
from whichside.synthesis.pens.ridges import Heat, heat_at

WORKING_SIDE_PX = 512
MARGIN_PX = 16
STAMP_OUTLINE_PX = 1.8


def at_working_size(gray: Gray) -> Gray:
    factor = WORKING_SIDE_PX / max(gray.shape)
    size = [max(1, round(side * factor)) for side in gray.shape[::-1]]
    smoothing = cv2.INTER_AREA if factor <= 1 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(gray, size, interpolation=smoothing), np.uint8)


def read_strokes(gray: Gray, smallest_mark: float) -> Drawing:
    """Empty if it sees no lines, or too many. The panel must be at the working size."""
    left, top, width, height = cv2.boundingRect((gray < DARK_BELOW).view(np.uint8))
    if not width:
        return ()
    padding = [(MARGIN_PX, MARGIN_PX + -side % 2**network.LEVELS) for side in (height, width)]
    crop = np.pad(gray[top : top + height, left : left + width], padding, constant_values=255)
    seen = network.recognise(crop)
    corner = seen.heat(network.CORNER)
    graph = link_up(seen.heat(network.LINE), corner)
    if graph is None:
        return ()
    centre = complex(gray.shape[1] - 1, gray.shape[0] - 1) / 2
    origin = centre - complex(left - MARGIN_PX, top - MARGIN_PX)
    unit = PANEL_UNITS / max(gray.shape)
    depth = cv2.distanceTransform((crop < DARK_BELOW).view(np.uint8), cv2.DIST_L2, 3)
    depth = np.asarray(cv2.dilate(depth, np.ones((3, 3), np.uint8)), np.float32)
    return tuple(
        Stroke(
            tuple(_segment(piece, origin, unit, smallest_mark) for piece in chain),
            unit * _width(chain, depth),
        )
        for chain in chains(graph, seen, corner)
    )


def _segment(piece: Piece, origin: complex, unit: float, smallest_mark: float) -> Segment:
    pen = Pen(network.PATTERNS[int(piece.pen_evidence().argmax())])
    if pen.pattern != "plain":
        logs = np.median(piece.outputs[:, [network.SIZE, network.SPACING]], axis=0)
        pen = Pen(pen.pattern, *(unit * network.TYPICAL_MARK_PX * np.exp(logs)).tolist())
    if pen.size < smallest_mark:
        pen = Pen()
    start, end = (unit * (place - origin).conjugate() for place in (piece.start, piece.end))
    if start != end:
        return joining((start.real, start.imag), (end.real, end.imag), piece.sweep, pen)
    arm = unit * complex(piece.start - piece.places.mean()).conjugate()
    heading = math.degrees(cmath.phase(arm)) + piece.sweep / 4
    return Segment(start.real, start.imag, heading, math.tau * abs(arm), piece.sweep, pen)


def _width(chain: list[Piece], depth: Heat) -> float:
    """In pixels, from the best witness: a plain line, else a zigzag, else a stamp's outline."""
    patterns = [min(int(piece.pen_evidence().argmax()), 2) for piece in chain]
    witness = min(patterns)
    if witness == 2:
        return STAMP_OUTLINE_PX / OUTLINE_SHARE
    places = np.concatenate(
        [p.places for p, kind in zip(chain, patterns, strict=True) if kind == witness]
    )
    width = 2 * float(np.median([heat_at(depth, place) for place in places[::3]])) - 0.7
    return max(1.0, width * (0.8 if witness else 1.0))
