"""Ways to change one thing in a scene. Each gives None where it does not apply or has no room."""

from collections.abc import Callable

from whichside.common.colours import difference
from whichside.dreaming.drawings.figures import (
    POINT_SPACING,
    Figure,
    Scene,
    drawing_of,
    figures_of,
    host_of,
)
from whichside.dreaming.drawings.mutations import MUTATIONS, Mutation, mirror, resize, turn
from whichside.dreaming.drawings.placement import Placement
from whichside.dreaming.drawings.sketch import Sketch, pick

Rearrange = Callable[[Figure, Scene, Sketch], Scene | None]
"""Is given the chosen figure and the others."""

ATTEMPTS = 12
PLAINLY_ANOTHER = 12
"""As a difference in colour."""


def move(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Moves a figure with whatever it holds, perhaps into or out of another."""
    held = [other for other in others if figure.encloses(other)]
    placement = Placement(sketch.corner, [other for other in others if other not in held])
    return (
        placement.figures if sketch.put(Figure.of(drawing_of([figure, *held])), placement) else None
    )


def remove(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    return others if others or sketch.rng.random() < 0.3 else None


def add(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    placement = Placement(sketch.corner, [figure, *others])
    return placement.figures if sketch.put(sketch.figure(len(others) + 2), placement) else None


def repeat(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    placement = Placement(sketch.corner, [figure, *others])
    return placement.figures if sketch.put(figure, placement) else None


def nest(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Puts a figure inside another, or takes it out."""
    placement = Placement(sketch.corner, others)
    hosts = [other for other in others if other.kind == "outline" and other.size > 8]
    if host_of(figure, others):
        return placement.figures if placement.place(figure, sketch.rng) else None
    if not hosts:
        return None
    host = sketch.rng.choice(hosts)
    guest = figure.sized(min(figure.size, host.size / 2))
    return placement.figures if placement.place(guest, sketch.rng, inside=host) else None


def swap(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Two figures trade places and sizes."""
    if not others:
        return None
    partner = sketch.rng.choice(others)
    placement = Placement(sketch.corner, [other for other in others if other is not partner])
    for one, two in ((figure, partner), (partner, figure)):
        moved = one.sized(max(two.size, 3.0)).at(two.centre)
        if not placement.is_free(moved):
            return None
        placement.figures.append(moved)
    return placement.figures


def pose_all(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    """Turns, mirrors or resizes the whole scene."""
    if not others:
        return None
    mutation = sketch.rng.choice([turn, turn, mirror, resize])
    whole = mutation(Figure.of(drawing_of([figure, *others])), sketch)
    placement = Placement(sketch.corner)
    return placement.figures if whole and placement.place(whole, sketch.rng, near=(0, 15)) else None


def recolour(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
    ink = sketch.ink()
    is_new = difference(ink, figure.strokes[0].colour) > PLAINLY_ANOTHER
    return [*others, figure.in_ink(ink)] if is_new else None


def _looks_the_same(first: Figure, second: Figure) -> bool:
    """As a circle does when it is turned."""
    if (first.kind, first.thickness) != (second.kind, second.thickness):
        return False
    return all(
        abs(one[:: len(one) // 64 + 1, None] - other).min(1).max() < 0.55 * POINT_SPACING
        for one, other in ((first.ink, second.ink), (second.ink, first.ink))
    )


def _in_place(mutation: Mutation) -> Rearrange:
    def rearrange(figure: Figure, others: Scene, sketch: Sketch) -> Scene | None:
        changed = mutation(figure, sketch)
        if not changed or _looks_the_same(figure, changed):
            return None
        if changed.kind == "solid" and any(map(changed.encloses, others)):
            return None
        placement = Placement(sketch.corner, others)
        if placement.is_free(changed):
            return [*others, changed]
        if any(map(figure.encloses, others)):
            return None
        host = host_of(figure, others)
        placed = placement.place(changed, sketch.rng, inside=host, near=(figure.centre, 12))
        return placement.figures if placed else None

    rearrange.__name__ = mutation.__name__
    return rearrange


CHANGES: dict[Rearrange, float] = {
    **{_in_place(mutation): weight for mutation, weight in MUTATIONS.items()},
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
        placement = Placement(sketch.corner)
        return (
            (placement.figures, add.__name__) if sketch.put(sketch.figure(1), placement) else None
        )
    changes = CHANGES | {recolour: 5} if len(sketch.inks) > 1 else CHANGES
    for _ in range(ATTEMPTS):
        rearrange, figure = pick(changes, sketch.rng), sketch.rng.choice(scene)
        changed = rearrange(figure, [other for other in scene if other is not figure], sketch)
        if changed is not None:
            if rearrange in (move, pose_all):  # These place several figures as one.
                changed = figures_of(drawing_of(changed))
            return changed, rearrange.__name__
    return None
