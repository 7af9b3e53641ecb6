"""How strokes run, and what they add up to."""

import math

import cv2
import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.logo.geometry import joints
from whichside.transducer.perception import canvas
from whichside.transducer.perception.bays import Bay
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.paths import Path
from whichside.transducer.perception.thing import Thing
from whichside.transducer.perception.things import Things
from whichside.transducer.vocabulary.defining import measure, tally, trait
from whichside.transducer.vocabulary.kinds import BAY, FIGURE, LOBE, PART, SIDE, STROKE, WHOLE


@trait(STROKE, SIDE, cost=1, adjective="straight")
def straight(paths: Things[Path]) -> Bools:
    """Keeps close to its chord."""
    return paths.each(lambda path: path.is_straight, bool)


@trait(STROKE, SIDE, cost=2, adjective="curved")
def curved(paths: Things[Path]) -> Bools:
    """Not straight."""
    return ~paths.of(straight)


@measure(
    WHOLE, FIGURE, cost=3.5, topic="shape", step=0.06,
    noun="curvedness", high="is mostly made of curves", low="is mostly made of straight lines",
)  # fmt: skip
def curvedness(figures: Things[Figure]) -> Floats:
    """The share of its length that is not straight."""
    bent = figures.each(lambda f: sum(side.length for side in f.sides if not side.is_straight))
    return np.asarray(bent / (figures.each(lambda f: sum(s.length for s in f.sides)) + 1e-9))


def _turns(path: Path) -> list[float]:
    """Within its segments and between them, but not back into the first."""
    segments = path.stroke.segments
    return [*(segment.sweep for segment in segments), *joints(path.stroke)[: len(segments) - 1]]


@measure(
    FIGURE, also=[WHOLE], cost=3, step=40, knee=300,
    noun="wiggliness", high="is wiggly", low="is not wiggly",
)  # fmt: skip
def wiggliness(figures: Things[Figure]) -> Floats:
    """The degrees through which its strokes turn, left and right added."""
    return figures.each(lambda figure: sum(abs(t) for path in figure.paths for t in _turns(path)))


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
    STROKE, cost=3.5, topic="distance", step=1, knee=10,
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


@tally(FIGURE, cost=3.3, topic="shape", unit="corner", more="has more corners than")
def corner_count(figures: Things[Figure]) -> Floats:
    """How many corners its strokes have."""
    return figures.each(lambda figure: len(figure.corners))


@tally(FIGURE, cost=4.5, unit="hole", more="has more holes than")
def hole_count(figures: Things[Figure]) -> Floats:
    """How many white regions it encloses."""
    return figures.each(lambda figure: len(figure.holes))


@tally(WHOLE, cost=5.5, unit="piece")
def piece_count(figures: Things[Figure]) -> Floats:
    """Into how many pieces corners and junctions cut its lines."""

    def pieces(figure: Figure) -> float:
        junctions = [node.outline[0] for node in figure.junctions]
        cuts = sum(len(node.passing) for node in figure.junctions)
        if junctions and figure.corners:
            corners = np.array([corner.outline[0] for corner in figure.corners])
            cuts -= (np.abs((corners[:, None] - junctions) @ (1, 1j)).min(axis=1) < 3).sum()
        return len(figure.sides) + cuts

    return figures.each(pieces)


@measure(
    BAY, cost=3, step=0.05, knee=0.3,
    noun="depth", high="is deep", low="is shallow",
)  # fmt: skip
def bay_depth(bays: Things[Bay]) -> Floats:
    """Its depth over the width of its mouth."""
    return bays.each(lambda bay: bay.depth / (bay.mouth + 1))


@trait(BAY, cost=2, adjective="deep")
def deep(bays: Things[Bay]) -> Bools:
    """More than half as deep as its mouth is wide."""
    return np.asarray(bays.of(bay_depth) > 0.5)


@measure(
    STROKE, cost=4, step=12, knee=40,
    noun="turning", high="turns both ways", low="turns one way only",
)  # fmt: skip
def counterturn(paths: Things[Path]) -> Floats:
    """The degrees through which it turns against its main direction of turning."""
    return paths.each(lambda path: (sum(map(abs, _turns(path))) - abs(sum(_turns(path)))) / 2)


@tally(FIGURE, cost=4.5, unit="loose end")
def end_count(figures: Things[Figure]) -> Floats:
    """How many of its strokes' ends are free."""
    return figures.each(lambda figure: len(figure.ends))


@tally(SIDE, STROKE, LOBE, cost=4.5, unit="small mark")
def mark_count(things: Things[Thing]) -> Floats:
    """How many small parts lie on it, and on no other of its kind more closely."""
    parts = things.batch.things(PART)
    counts, marks = (
        np.zeros(len(things)),
        np.where(parts.shapes.size < 12, parts.shapes.centre, np.nan),
    )
    for rows in things.panels():
        panel = things.panel[rows.start]
        nearby = marks[parts.starts[panel] : parts.starts[panel + 1]]
        nearby = nearby[~np.isnan(nearby)]
        if 0 < len(nearby) < 12 and rows.stop - rows.start < 40:
            gaps = np.abs(things.shapes.rings[rows, :, None] - nearby).min(axis=1)
            gaps[things.shapes.size[rows] < 12] = np.inf
            np.add.at(counts, rows.start + gaps.argmin(axis=0), gaps.min(axis=0) < 7)
    return np.where(things.shapes.size < 12, np.nan, counts)


@tally(FIGURE, cost=5.5, unit="peak")
def peak_count(things: Things[Thing]) -> Floats:
    """How many times its outline rises to a top and falls again."""

    def peaks(thing: Thing) -> int:
        heights = np.roll(thing.outline[:, 1], -thing.outline[:, 1].argmin()).tolist()
        count, rising, extreme = 0, True, heights[0]
        for height in (*heights, heights[0]):
            if (extreme - height if rising else height - extreme) > 2.5:
                count, rising = count + rising, not rising
            extreme = max(extreme, height) if rising else min(extreme, height)
        return count

    return things.each(peaks)


@measure(
    WHOLE, cost=5.5, step=2, knee=8,
    noun="loose line", high="has a line that bounds no region",
    low="has only lines that bound a region",
)  # fmt: skip
def loose_length(figures: Things[Figure]) -> Floats:
    """About how much of its line has the outside on both sides."""

    def loose(panel: int) -> float:
        scene = figures.batch.scenes[panel]
        bodies = cv2.morphologyEx(
            canvas.filled(scene.ink), cv2.MORPH_OPEN, np.ones((9, 9), np.uint8)
        )
        beyond = scene.ink > cv2.dilate(bodies, np.ones((9, 9), np.uint8))
        return np.count_nonzero(beyond) / canvas.SCALE**2

    return np.array([loose(panel) for panel in figures.panel])
