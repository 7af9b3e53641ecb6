"""Ways to change one figure where it stands. Each gives None where it does not apply."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

from whichside.dreaming.drawings.curves import edge, polar, warp
from whichside.dreaming.drawings.figures import Figure
from whichside.dreaming.drawings.sketch import Sketch
from whichside.logo.drawing import Drawing, Pen
from whichside.logo.geometry import end_pose

Mutation = Callable[[Figure, Sketch], Figure | None]


def resize(figure: Figure, sketch: Sketch) -> Figure | None:
    scale = sketch.rng.uniform(1.25, 2.4) ** sketch.rng.choice([-1, 1])
    return figure.posed(scale) if figure.size * scale > 2.5 else None


def turn(figure: Figure, sketch: Sketch) -> Figure | None:
    return figure.posed(
        rotation=sketch.rng.choice([90, 180, 270, *[sketch.rng.uniform(15, 345)] * 3])
    )


def mirror(figure: Figure, sketch: Sketch) -> Figure | None:
    return figure.posed(rotation=sketch.rng.choice([0, 180]), mirror=True)


def stretch(figure: Figure, sketch: Sketch) -> Figure | None:
    axis = polar(1, sketch.rng.choice([0, 90, sketch.rng.uniform(0, 180)]))
    gain = sketch.rng.uniform(0.3, 0.7) if sketch.rng.random() < 0.6 else sketch.rng.uniform(1.4, 2)
    return _warped(figure, lambda point: point + (gain - 1) * (point / axis).real * axis)


def distort(figure: Figure, sketch: Sketch) -> Figure | None:
    """Pushes the neighbourhood of one point, which makes a dent, a bulge or a lopsided figure."""
    spot = complex(sketch.rng.choice(figure.ink.tolist())) - figure.centre
    push = polar(figure.size * sketch.rng.uniform(0.25, 0.5), sketch.rng.uniform(0, 360))
    reach = 0.7 * figure.size + 1e-9
    return _warped(
        figure, lambda point: point + push * math.exp(-((abs(point - spot) / reach) ** 2))
    )


def _warped(figure: Figure, move: Callable[[complex], complex]) -> Figure:
    centre = figure.centre
    return Figure.of(
        tuple(warp(s, lambda point: centre + move(point - centre)) for s in figure.strokes)
    )


def fill(figure: Figure, sketch: Sketch) -> Figure | None:
    """Makes an outline solid, or a solid an outline."""
    if figure.kind not in ("outline", "solid"):
        return None
    (stroke,) = figure.strokes
    return Figure.of((replace(stroke, filled=not stroke.filled, width=sketch.width),))


def reshape_side(figure: Figure, sketch: Sketch) -> Figure | None:
    """Bends a side, straightens it, or breaks it at a new corner."""
    rng, strokes = sketch.rng, list(figure.strokes)
    index = rng.randrange(len(strokes))
    sides = list(strokes[index].segments)
    at = rng.choices(range(len(sides)), [side.length + 1e-9 for side in sides])[0]
    start, end = complex(*sides[at][:2]), complex(*end_pose(sides[at])[:2])
    if abs(end - start) < 6:
        return None
    pen, sign = sides[at].pen, rng.choice([-1, 1])
    if rng.random() < 0.5:
        corner = start + (end - start) * cmath.rect(0.6, sign * rng.uniform(0.35, 0.7))
        sides[at : at + 1] = [edge(start, corner, 0, pen), edge(corner, end, 0, pen)]
    else:
        sides[at] = edge(start, end, 0 if sides[at].sweep else sign * rng.uniform(50, 130), pen)
    strokes[index] = replace(strokes[index], segments=tuple(sides))
    return Figure.of(tuple(strokes))


def cut(figure: Figure, sketch: Sketch) -> Figure | None:
    """Takes away a stroke or a side, which opens a closed figure."""
    strokes = list(figure.strokes)
    stroke = strokes.pop(sketch.rng.randrange(len(strokes)))
    if strokes:
        return Figure.of(tuple(strokes))
    if stroke.filled or figure.kind == "dot":
        return None
    *kept, last = stroke.segments
    shortened = last._replace(length=last.length * 0.75, sweep=last.sweep * 0.75)
    return Figure.of((replace(stroke, segments=tuple(kept or [shortened])),))


def change_pen(figure: Figure, sketch: Sketch) -> Figure | None:
    if figure.kind in ("solid", "dot") or figure.size < 12:
        return None
    if figure.strokes[0].segments[0].pen == Pen():
        strokes = sketch.patterned(figure.strokes)
        return Figure.of(strokes) if strokes else None
    plain: Drawing = tuple(
        replace(s, segments=tuple(part._replace(pen=Pen()) for part in s.segments))
        for s in figure.strokes
    )
    return Figure.of(plain)


def substitute(figure: Figure, sketch: Sketch) -> Figure | None:
    return sketch.figure(3, max(figure.size, 3.0)).at(figure.centre)


MUTATIONS: dict[Mutation, float] = {
    substitute: 3,
    resize: 2,
    turn: 2,
    fill: 1.5,
    stretch: 1.2,
    distort: 1.2,
    reshape_side: 1.2,
    mirror: 0.8,
    cut: 0.6,
    change_pen: 0.1,
}
