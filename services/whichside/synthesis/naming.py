"""Names a drawing by its geometry."""

from collections.abc import Container
from itertools import count, pairwise

from whichside.logo.drawing import Drawing, Stroke
from whichside.logo.geometry import is_closed, joints, length_of
from whichside.logo.primitives import RESERVED

CORNER = 15.0
POLYGONS = {
    3: "triangle",
    4: "quadrilateral",
    5: "pentagon",
    6: "hexagon",
    7: "heptagon",
    8: "octagon",
    9: "nonagon",
    10: "decagon",
}


def unused(name: str, taken: Container[str]) -> str:
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in names if each not in taken and each not in RESERVED)


def name_of(drawing: Drawing) -> str:
    first, *others = map(_stroke_name, sorted(drawing, key=length_of, reverse=True))
    if len(others) > 1:
        return f"{first}_with_{len(others)}_strokes"
    return f"{first}_and_{others[0]}" if others else first


def is_regular(stroke: Stroke) -> bool:
    """Whether it is a polygon with equal sides and equal angles."""
    turns, lengths = joints(stroke), [segment.length for segment in stroke.segments]
    return (
        is_closed(stroke)
        and _is_straight(stroke)
        and max(turns) - min(turns) < 10
        and max(lengths) < 1.1 * min(lengths)
    )


def _is_straight(stroke: Stroke) -> bool:
    return all(abs(segment.sweep) < CORNER for segment in stroke.segments)


def _stroke_name(stroke: Stroke) -> str:
    corners = [turn for turn in joints(stroke) if abs(turn) > CORNER]
    bends = corners + [segment.sweep for segment in stroke.segments if abs(segment.sweep) >= CORNER]
    is_one_handed = all(bend * bends[0] > 0 for bend in bends)
    if not is_closed(stroke):
        return _open_name(stroke, corners, bends, is_one_handed)
    if _is_straight(stroke):
        name = _polygon_name(stroke, corners, is_one_handed)
    elif len(stroke.segments) == 1:
        name = "circle"
    else:
        few = ("oval", "drop", "lens") if is_one_handed else ("blob", "bean", "crescent")
        name = few[len(corners)] if len(corners) < 3 else f"curved_{_gon(len(corners))}"
    return f"solid_{name}" if stroke.filled else name


def _gon(sides: int) -> str:
    return POLYGONS.get(sides, "polygon")


def _alternate(turns: list[float]) -> bool:
    return all(first * second < 0 for first, second in pairwise(turns))


def _polygon_name(stroke: Stroke, corners: list[float], is_convex: bool) -> str:
    sides = len(corners)
    right_angles = sum(abs(abs(corner) - 90) < 5 for corner in corners)
    if abs(sum(corners)) > 540 or (sides >= 6 and _alternate(corners)):
        return "star"
    if is_regular(stroke):
        return "square" if sides == 4 else _gon(sides)
    if sides == right_angles == 4:
        return "rectangle"
    if sides == 4 and abs(corners[0] - corners[2]) + abs(corners[1] - corners[3]) < 6:
        return "parallelogram"
    if sides == 3 and right_angles:
        return "right_triangle"
    return f"{'uneven' if is_convex else 'notched'}_{_gon(sides)}"


def _open_name(
    stroke: Stroke, corners: list[float], bends: list[float], is_one_handed: bool
) -> str:
    if not bends:
        return "line" if length_of(stroke) > 0.5 else "dot"
    if is_one_handed and abs(sum(bends)) > 350 and len(stroke.segments) > 3:
        return "angular_spiral" if _is_straight(stroke) else "spiral"
    if _is_straight(stroke):
        if len(corners) == 1:
            return "angle"
        return "zigzag" if _alternate(corners) else "hook" if is_one_handed else "crooked_line"
    if corners:
        return "scallop" if is_one_handed or _alternate(bends) else "kinked_curve"
    return "bow" if is_one_handed else "wave"
