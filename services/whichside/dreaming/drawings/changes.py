"""Ways to change one thing in a scene. Each gives None where it does not apply or has no room."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

from whichside.dreaming.drawings.curves import edge, polar, warp
from whichside.dreaming.drawings.figures import (
    POINT_SPACING,
    Figure,
    drawing_of,
    figures_of,
    host_of,
)
from whichside.dreaming.drawings.floor import Floor
from whichside.dreaming.drawings.sketch import Sketch, pick
from whichside.logo.drawing import Drawing, Pen
from whichside.logo.geometry import end_pose

Scene = list[Figure]
Rework = Callable[[Figure, Sketch], Figure | None]
Rearrange = Callable[[Figure, Scene, Sketch], Scene | None]
"""Is given the chosen figure and the others."""

ATTEMPTS = 12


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


def move(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Moves a figure with whatever it holds, perhaps into or out of another."""
    held = [other for other in others if figure.encloses(other)]
    floor = Floor(sketch.corner, [other for other in others if other not in held])
    return floor.figures if sketch.put(Figure.of(drawing_of([figure, *held])), floor) else None


def remove(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    return others if others or sketch.rng.random() < 0.3 else None


def add(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    floor = Floor(sketch.corner, [figure, *others])
    return floor.figures if sketch.put(sketch.figure(len(others) + 2), floor) else None


def repeat(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    floor = Floor(sketch.corner, [figure, *others])
    return floor.figures if sketch.put(figure, floor) else None


def nest(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Puts a figure inside another, or takes it out."""
    floor = Floor(sketch.corner, others)
    hosts = [other for other in others if other.kind == "outline" and other.size > 8]
    if host_of(figure, others):
        return floor.figures if floor.place(figure, sketch.rng) else None
    if not hosts:
        return None
    host = sketch.rng.choice(hosts)
    guest = figure.sized(min(figure.size, host.size / 2))
    return floor.figures if floor.place(guest, sketch.rng, inside=host) else None


def swap(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Two figures trade places and sizes."""
    if not others:
        return None
    partner = sketch.rng.choice(others)
    floor = Floor(sketch.corner, [other for other in others if other is not partner])
    for one, two in ((figure, partner), (partner, figure)):
        moved = one.sized(max(two.size, 3.0)).at(two.centre)
        if not floor.is_free(moved):
            return None
        floor.add(moved)
    return floor.figures


def pose_all(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Turns, mirrors or resizes the whole scene."""
    if not others:
        return None
    whole = sketch.rng.choice([turn, turn, mirror, resize])(
        Figure.of(drawing_of([figure, *others])), sketch
    )
    floor = Floor(sketch.corner)
    return floor.figures if whole and floor.place(whole, sketch.rng, near=(0, 15)) else None


def _looks_the_same(first: Figure, second: Figure) -> bool:
    """As a circle does when it is turned."""
    if (first.kind, first.thickness) != (second.kind, second.thickness):
        return False
    return all(
        abs(one[:: len(one) // 64 + 1, None] - other).min(1).max() < 0.55 * POINT_SPACING
        for one, other in ((first.ink, second.ink), (second.ink, first.ink))
    )


def _in_place(rework: Rework) -> Rearrange:
    def rearrange(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
        changed = rework(figure, sketch)
        if not changed or _looks_the_same(figure, changed):
            return None
        if changed.kind == "solid" and any(map(changed.encloses, others)):
            return None
        floor = Floor(sketch.corner, others)
        if floor.is_free(changed):
            return [*others, changed]
        if any(map(figure.encloses, others)):
            return None
        host = host_of(figure, others)
        placed = floor.place(changed, sketch.rng, inside=host, near=(figure.centre, 12))
        return floor.figures if placed else None

    rearrange.__name__ = rework.__name__
    return rearrange


_REWORKS: dict[Rework, float] = {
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
CHANGES: dict[Rearrange, float] = {
    **{_in_place(rework): weight for rework, weight in _REWORKS.items()},
    move: 3,
    add: 1.5,
    remove: 1.5,
    pose_all: 1.5,
    repeat: 1,
    nest: 1,
    swap: 1,
}


def change(scene: Scene, sketch: Sketch) -> tuple[Scene, str] | None:
    """The scene with one thing changed, and the name of that change."""
    if not scene:
        floor = Floor(sketch.corner)
        return (floor.figures, add.__name__) if sketch.put(sketch.figure(1), floor) else None
    for _ in range(ATTEMPTS):
        rearrange, figure = pick(CHANGES, sketch.rng), sketch.rng.choice(scene)
        changed = rearrange(figure, [other for other in scene if other is not figure], sketch)
        if changed is not None:
            moved_together = rearrange in (move, pose_all)
            return figures_of(
                drawing_of(changed)
            ) if moved_together else changed, rearrange.__name__
    return None
