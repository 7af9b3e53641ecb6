"""Chains links into strokes, in which one line or arc with one pen is one piece."""

import cmath
import math
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichside.synthesis.pens.graph import Graph
from whichside.synthesis.pens.network import PENS, Recognised
from whichside.synthesis.pens.ridges import Heat, Places, heat_at

SPUR_PX = 7.0
SLACK_PX, CORNER_SLACK_PX = 1.7, 1.1
"""How far a merged piece may stray: less where the network saw a corner."""
PEN_CHANGE = 12.0
"""The evidence, in summed logits, that it takes to change pen along one line or arc."""
PEN_PRIOR = np.array([0, 0, 0, 1.3, 0.7], np.float32)
"""Added to the logits of `PATTERNS`: real ink rounds off the corners of small stamps."""


class Piece(NamedTuple):
    start: complex
    end: complex
    sweep: float
    places: Places
    outputs: NDArray[np.float32]
    """The network's outputs at each place."""

    def reversed(self) -> "Piece":
        return Piece(self.end, self.start, -self.sweep, self.places[::-1], self.outputs[::-1])

    def pen_votes(self) -> NDArray[np.float32]:
        """By place and pen: 0 for the likeliest, and less for the others."""
        logits = self.outputs[:, PENS] + PEN_PRIOR
        return np.asarray((logits - logits.max(1, keepdims=True)).clip(-5))

    def pen_evidence(self) -> NDArray[np.float32]:
        return np.asarray(self.pen_votes().sum(0))

    def direction(self) -> complex:
        """Where it sets off to."""
        return cmath.rect(1, cmath.phase(self.end - self.start) + math.radians(self.sweep) / 2)


def chains(graph: Graph, seen: Recognised, corner: Heat) -> list[list[Piece]]:
    degrees = np.bincount(np.ravel([link[:2] for link in graph.links]))
    pieces = []
    for link in graph.links:
        start, end = complex(graph.ends[link.first]), complex(graph.ends[link.last])
        places = graph.places(link)
        if 2 * len(places) > SPUR_PX or min(degrees[link.first], degrees[link.last]) > 1:
            pieces += _one_pen_each(Piece(start, end, graph.sweep(link), places, seen.at(places)))
    corners = {complex(end) for end in graph.ends if heat_at(corner, complex(end)) > 0.5}
    return [_merged(chain, corners) for chain in _walks(pieces)]


def _one_pen_each(piece: Piece) -> list[Piece]:
    """Cuts a piece where its pen changes, if the network saw no corner there."""
    before = piece.pen_votes().cumsum(0)
    gains = before.max(1) + (before[-1] - before).max(1) - before[-1].max()
    cut = int(gains.argmax()) + 1
    if gains[cut - 1] <= 2 * PEN_CHANGE:
        return [piece]
    start, end, sweep, places, outputs = piece
    joint, share = complex(places[cut - 1 : cut + 1].mean()), cut / len(places)
    first = Piece(start, joint, sweep * share, places[:cut], outputs[:cut])
    second = Piece(joint, end, sweep * (1 - share), places[cut:], outputs[cut:])
    return [*_one_pen_each(first), *_one_pen_each(second)]


def _walks(pieces: list[Piece]) -> list[list[Piece]]:
    """At each junction the straightest pairs run on. Way 2k is piece k, and 2k + 1 its reverse."""
    ways = [way for piece in pieces for way in (piece, piece.reversed())]
    leaving = defaultdict(list)
    for index, way in enumerate(ways):
        leaving[way.start].append(index)
    partner: dict[int, int] = {}
    pairs = [pair for indices in leaving.values() for pair in combinations(indices, 2)]
    for a, b in sorted(pairs, key=lambda p: abs(ways[p[0]].direction() + ways[p[1]].direction())):
        if a not in partner and b not in partner:
            partner[a], partner[b] = b, a
    walks, done = [], set()
    for index in sorted(range(len(ways)), key=partner.__contains__):
        walk = []
        while index >= 0 and index // 2 not in done:
            done.add(index // 2)
            walk.append(ways[index])
            index = partner.get(index ^ 1, -1)
        if walk:
            walks.append(walk)
    return walks


def _merged(chain: list[Piece], corners: set[complex]) -> list[Piece]:
    closed = chain[0].start == chain[-1].end
    joints = [_joined(chain[i - 1], piece, corners) for i, piece in enumerate(chain)]
    while len(chain) > 1:
        index = min(range(0 if closed else 1, len(chain)), key=lambda i: joints[i][0])
        if joints[index][0] > 1:
            break
        chain[index - 1] = joints[index][1]
        del chain[index], joints[index]
        for i in ((index - 1) % len(chain), index % len(chain)):
            joints[i] = _joined(chain[i - 1], chain[i], corners)
    return chain


def _joined(a: Piece, b: Piece, corners: set[complex]) -> tuple[float, Piece]:
    """One piece in place of two, and how far it strays as a share of what is allowed."""
    first, second = a.pen_evidence(), b.pen_evidence()
    if a.end != b.start or first.max() + second.max() - (first + second).max() > PEN_CHANGE:
        return math.inf, a
    places = np.append(a.places, b.places)
    piece = Piece(a.start, b.end, 0.0, places, np.vstack((a.outputs, b.outputs)))
    slack = CORNER_SLACK_PX if a.end in corners else SLACK_PX + 0.015 * len(places)
    chord = b.end - a.start
    if not chord:
        radii = np.abs(places - places.mean())
        sweep = math.copysign(360, a.sweep + b.sweep)
        return float(np.abs(radii - radii.mean()).max()) / slack, piece._replace(sweep=sweep)
    local = (places - a.start) / chord
    straying = float(np.abs(local - local.real.clip(0, 1)).max()) * abs(chord)
    if straying <= slack:
        return straying / slack, piece
    if a.end in corners and not (a.sweep and b.sweep) and min(len(a.places), len(b.places)) > 4:
        return math.inf, a
    # The circle through both ends that best fits the rest has its centre at 0.5 + rise * j.
    power = np.abs(local - 0.5) ** 2 - 0.25
    rise = float(power @ local.imag / (2 * local.imag @ local.imag + 1e-12))
    straying = float(np.abs(np.abs(local - complex(0.5, rise)) - math.hypot(0.5, rise)).max())
    side = math.copysign(1, local.imag.sum())
    sweep = 2 * side * math.degrees(math.atan2(0.5, -side * rise))
    length = math.radians(abs(sweep)) * math.hypot(0.5, rise) * abs(chord)
    if not 0.8 < length / (2 * len(places)) < 1.3:
        return math.inf, a
    return straying * abs(chord) / slack, piece._replace(sweep=sweep)
