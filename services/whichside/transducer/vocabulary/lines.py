"""How lines run and meet."""

import math

import numpy as np

from whichside.common.arrays import Floats, Indices
from whichside.logo.geometry import joints
from whichside.transducer.perception.bays import Bay
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.landmarks import Angle
from whichside.transducer.perception.paths import Corner, Path
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import graded, link, measure, tally
from whichside.transducer.vocabulary.kinds import ANGLE, BAY, CORNER, FIGURE, SIDE, STROKE, WHOLE


@graded(STROKE, SIDE, cost=1, adjective="straight")
def straight(paths: Things[Path]) -> Floats:
    """Keeps close to its chord."""
    return paths.each(lambda path: path.straightness)


def _turns(path: Path) -> list[float]:
    """Within its segments and between them, but not back into the first."""
    segments = path.stroke.segments
    return [*(segment.sweep for segment in segments), *joints(path.stroke)[: len(segments) - 1]]


@measure(
    FIGURE, also=[WHOLE], stated=[STROKE], cost=3, step=40, knee=300,
    noun="degrees of turning", high="is wiggly", low="is not wiggly", high_over=500, low_under=2000,
)  # fmt: skip
def wiggliness(things: Things[Figure | Path]) -> Floats:
    """The degrees through which its strokes turn, left and right added."""
    paths = ([thing] if isinstance(thing, Path) else thing.paths for thing in things.items)
    return np.array([sum(abs(t) for path in each for t in _turns(path)) for each in paths], float)


@measure(
    STROKE, cost=4, step=12, knee=40, noun="degrees of turning back",
    high="turns both ways", low="turns one way only", low_under=45, high_over=10,
)  # fmt: skip
def counterturn(paths: Things[Path]) -> Floats:
    """The degrees through which it turns against its main direction of turning."""
    return paths.each(lambda path: (sum(map(abs, _turns(path))) - abs(sum(_turns(path)))) / 2)


@measure(
    STROKE, cost=4, step=0.08, knee=0.3, landmark=0,
    noun="winding", high="winds outwards anticlockwise", low="winds outwards clockwise",
)  # fmt: skip
def winding(paths: Things[Path]) -> Floats:
    """The turns that it makes about its centre, going from its inner end to its outer."""

    def turns(path: Path) -> float:
        offsets = (path.points - path.points.mean(axis=0)) @ (1, 1j)
        half = len(offsets) // 2
        outward = np.abs(offsets[half:]).mean() - np.abs(offsets[:half]).mean()
        swept = np.angle(offsets[1:] * offsets[:-1].conj()).sum() / (2 * math.pi)
        return float(swept * np.sign(outward))

    return paths.each(lambda path: np.nan if path.is_closed or path.is_straight else turns(path))


@measure(
    STROKE, stated=[SIDE], cost=3.5, topic="distance", step=1, knee=10,
    noun="distance between the ends", high="has its ends far apart",
    low="has its ends close together",
)  # fmt: skip
def span(paths: Things[Path]) -> Floats:
    """The distance between its ends."""
    return paths.each(lambda path: abs(path.chord))


@measure(
    SIDE, cost=3.5, step=0.02, landmark=0,
    noun="bulge", high="bulges outwards", low="curves inwards",
)  # fmt: skip
def bulge(sides: Things[Path]) -> Floats:
    """How far a side of an outline bows outwards, as a share of its length."""
    return sides.each(
        lambda s: -s.sag * s.handedness / s.length if s.handedness and not s.is_closed else np.nan
    )


@measure(BAY, cost=3, step=0.05, knee=0.3, noun="depth", high="is deep", low="is shallow")
def bay_depth(bays: Things[Bay]) -> Floats:
    """Its depth over the width of its mouth."""
    return bays.each(lambda bay: bay.depth / (bay.mouth + 1))


@measure(
    BAY, cost=4, topic="size", step=0.5, knee=5, noun="width of the mouth",
    high="has a wide mouth", low="has a narrow mouth",
)  # fmt: skip
def mouth_width(bays: Things[Bay]) -> Floats:
    """The narrowest passage on the way to its middle."""
    return bays.each(lambda bay: bay.passage)


@measure(
    CORNER, ANGLE, cost=1.5, step=6, noun="angle", high="is blunt", low="is sharp",
    more="is wider than", low_under=88, high_over=80,
)  # fmt: skip
def corner_angle(corners: Things[Corner | Angle]) -> Floats:
    """The angle between its two sides: 0 to 180."""
    return corners.each(lambda c: c.degrees if isinstance(c, Angle) else abs(180 - abs(c.turn)))


@measure(stated=[CORNER], cost=1, step=0.5, landmark=0, noun="salience")
def salience(corners: Things[Corner]) -> Floats:
    """1 if it points out of the outline that it is on, -1 if into it, and 0 on an open line."""
    return corners.each(lambda corner: np.sign(corner.turn * corner.handedness))


@tally(FIGURE, cost=5, unit="straight line")
def straight_line_count(figures: Things[Figure]) -> Floats:
    """How many straight lines it has, if they run through junctions. 0 past 24 segments."""
    return figures.each(lambda figure: figure.layout.straight_lines[0])


@tally(stated=[FIGURE], cost=4, unit="straight edge")
def edge_count(figures: Things[Figure]) -> Floats:
    """How many straight lines it has, if junctions cut them."""
    return figures.each(lambda figure: figure.layout.straight_lines[1])


@tally(stated=[FIGURE], cost=4, unit="arc")
def arc_count(figures: Things[Figure]) -> Floats:
    """How many of its edges bend. 0 past 24 segments."""
    return figures.each(lambda figure: sum(bool(edge.sweep) for edge in figure.layout.edges))


@link(STROKE, cost=3, verb="branches from")
def grows_from(strokes: Things[Path], _: Things[Path]) -> tuple[Indices, Indices]:
    """The first ends on the second, and its other end is free."""
    rows = {stroke: row for row, stroke in enumerate(strokes.items)}
    trunks = strokes.each(lambda stroke: rows.get(stroke.parent or stroke), int)
    branches = np.flatnonzero(trunks != np.arange(len(strokes)))
    return branches, trunks[branches]
