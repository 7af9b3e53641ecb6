"""Odd-one-out tasks about a few shapes: one trait or relation, or two that go together.

Where two go together, the odd panel still has both, but on different things. What the rule does
not speak of is, by chance, the same throughout a task, the same within each panel, or free.
"""

import colorsys
from dataclasses import dataclass

import cv2
import numpy as np
from oddity_drawing import HANDED, PLAIN, Line, evenly, irregular, turned, unit

TRAITS = {
    "shape": "shape", "size": "size", "colour": "hue", "turn": "turn", "mirror": "flip",
    "place": "place", "larger": "size", "above": "place", "left": "place", "inner": "place",
    "outer": "place",
}  # fmt: skip
RELATIONS = {
    "same shape": "shape", "same size": "size", "same colour": "hue", "same turn": "turn",
    "mirror image": "flip", "contact": "place", "inside": "place", "level": "place",
}  # fmt: skip
"""Each with the attribute that it takes over."""
FAMILIES = (
    *("one trait", "one relation", "count", "alignment", "symmetry", "arrangement"),
    *("two traits", "two relations", "relation counted", "arrangement and relation"),
)


class NoRoomError(Exception):
    pass


@dataclass
class Thing:
    shape: np.ndarray
    size: float
    hue: float
    turn: float
    flip: bool
    place: complex | None = None
    within: "Thing | None" = None
    against: "Thing | None" = None
    level_with: "Thing | None" = None

    def outline(self):
        shape = self.shape.conj() if self.flip else self.shape
        return self.place + self.size * turned(self.turn) * shape


class Task:
    def __init__(self, rng, family, is_plain):
        self.rng, self.family, self.is_plain = rng, family, is_plain
        self.claims = self._claims()
        self.taken = [(TRAITS | RELATIONS)[claim] for claim in self.claims]
        self.is_handed = bool({"turn", "flip"} & set(self.taken)) or family == "symmetry"
        self.count = self._count()
        self.radius = (0.3, 0.2, 0.16, 0.135, 0.115, 0.1, 0.09, 0.085)[self.count - 1]
        self.modes = (
            {
                name: rng.choice(["task", "panel", "free"], p=(0.3, 0.3, 0.4))
                for name in ("shape", "size", "hue", "turn")
            }
            | {"flip": "task"}
            | dict.fromkeys(self.taken, "free")
        )
        if self.is_handed:
            self.modes["shape"] = "task" if "trait" in family else rng.choice(["task", "panel"])
        if "trait" in family and "flip" in self.taken:
            self.modes["flip"] = "task"
        self.usual, self.special = self._thing(), self._thing()
        self.special.flip = not self.usual.flip
        self.special.place = complex(*rng.uniform(0.25, 0.75, 2))
        self.is_denied, self.number = rng.random() < 0.3, rng.integers(1, 3)
        self.tone = rng.uniform((0.5, 0.55), 0.95)
        self.axis = rng.choice([0, 90, rng.uniform(0, 180)])
        self.plan = rng.uniform(-0.28, 0.28, (self.count, 2)) @ (1, 1j)

    def _claims(self):
        if self.family in ("count", "alignment", "symmetry", "arrangement"):
            return []
        kinds = self.rng.permutation(list(TRAITS if "trait" in self.family else RELATIONS))
        return [str(each) for each in kinds[: 1 + self.family.startswith("two")]]

    @property
    def title(self):
        return ": ".join(filter(None, (self.family, " and ".join(self.claims))))

    @property
    def is_sound(self):
        """Some pairs contradict each other, or cannot be seen."""
        taken, claims = self.taken, set(self.claims)
        sized, nested = "size" in taken, claims & {"inner", "outer", "inside"}
        clash = len(set(taken)) < len(taken) or (sized and nested)
        clash = clash or (self.is_handed and "shape" in taken) or {"turn", "flip"} <= set(taken)
        if self.family == "one trait":
            return self.claims[0] in list(TRAITS)[:6]
        if self.family == "arrangement and relation":
            return "place" not in taken
        return not clash

    def _count(self):
        least, most = {
            "one trait": (1, 1), "one relation": (2, 3), "count": (2, 6), "alignment": (3, 5),
            "symmetry": (4, 4), "arrangement": (2, 4), "two traits": (2, 3),
            "two relations": (3, 4), "relation counted": (4, 5), "arrangement and relation": (3, 3),
        }[self.family]  # fmt: skip
        return int(self.rng.integers(least, most + 1))

    def _thing(self):
        rng = self.rng
        if self.is_plain:
            shapes = HANDED if self.is_handed else PLAIN + HANDED[:2]
            shape = unit(evenly(shapes[rng.integers(len(shapes))], 240))
        else:
            shape = irregular(rng, 0.2 if self.is_handed else 0.6)
        size = self.radius * 2 ** rng.uniform(-1, 0)
        return Thing(shape, size, rng.random(), rng.uniform(0, 360), bool(rng.integers(2)))

    def _things(self, count):
        own, things = self._thing(), [self._thing() for _ in range(count)]
        for thing in things:
            for name, mode in self.modes.items():
                if mode != "free":
                    setattr(thing, name, getattr(self.usual if mode == "task" else own, name))
        return things

    def _other(self, name, value):
        """Plainly different."""
        rng = self.rng
        if name == "shape":
            shapes = (self._thing().shape for _ in range(99))
            return next(shape for shape in shapes if not np.array_equal(shape, value))
        if name == "size":
            ratio = rng.uniform(1.35, 1.9)
            return value / ratio if value > 0.7 * self.radius else value * ratio
        if name == "hue":
            return (value + rng.uniform(0.15, 0.85)) % 1
        return value + rng.uniform(40, 320) if name == "turn" else not value

    def _give(self, trait, thing, others):
        name, rng = TRAITS[trait], self.rng
        if trait == "place":
            thing.place = self.special.place
        elif trait == "larger":
            thing.size = self.radius * rng.uniform(0.85, 1.15)
            for other in others:
                other.size = thing.size / rng.uniform(1.4, 2)
        elif trait in ("above", "left"):
            way = 1j if trait == "above" else -1
            for each in (thing, *others):
                along = rng.uniform(0.1, 0.35) * (1 if each is thing else -1)
                each.place = 0.5 + 0.5j + way * complex(along, rng.uniform(-0.35, 0.35))
        elif trait in ("inner", "outer"):
            self._relate("inside", *(others[0], thing)[:: 1 if trait == "inner" else -1])
        else:
            setattr(thing, name, getattr(self.special, name))
            for other in others:
                setattr(other, name, self._other(name, getattr(thing, name)))

    def _relate(self, relation, first, second):
        name = RELATIONS[relation]
        if relation == "inside":
            first.size, second.within = max(first.size, self.rng.uniform(0.2, 0.28)), first
            second.size = first.size * self.rng.uniform(0.2, 0.33)
        elif relation == "contact":
            second.against = first
        elif relation == "level":
            second.level_with = first
        else:
            setattr(
                second,
                name,
                getattr(first, name) ^ True if name == "flip" else getattr(first, name),
            )

    def _unrelate(self, relation, things):
        """So that it holds of no pair by chance, as far as that can be had."""
        name = RELATIONS[relation]
        for index, thing in enumerate(things[1:] if name != "place" else (), 1):
            first = getattr(things[0], name)
            if name == "size":
                things[0].size = self.radius * self.rng.uniform(1, 1.1) if index == 1 else first
                thing.size = things[0].size / 1.3**index
            elif name == "hue":
                thing.hue = (first + (index + self.rng.uniform(-0.2, 0.2)) / len(things)) % 1
            else:
                setattr(thing, name, first if name == "flip" else self._other(name, first))

    def panel(self, is_odd):
        for _ in range(40):
            things = self._unplaced(is_odd)
            if _placed(things, self.rng):
                return [Line(t.outline(), True, False, self._ink(t.hue)) for t in things]
        raise NoRoomError

    def _ink(self, hue):
        if self.is_plain and "hue" not in self.taken:
            return (0, 0, 0)
        return tuple(round(255 * level) for level in colorsys.hsv_to_rgb(hue, *self.tone))

    def _unplaced(self, is_odd):
        rng, family, claims = self.rng, self.family, self.claims
        things = self._things(self.count + (is_odd and family == "count") * rng.choice([-1, 1]))
        for relation in claims if "relation" in family else ():
            self._unrelate(relation, things)
        if claims and "relation" in family:
            things = [things[index] for index in rng.permutation(len(things))]
        if family == "one trait":
            name = self.taken[0]
            self._give(claims[0], things[0], [])
            if is_odd and name == "place":
                things[0].place += rng.uniform(0.15, 0.4) * turned(rng.uniform(0, 360))
            elif is_odd:
                setattr(things[0], name, self._other(name, getattr(self.special, name)))
        elif family == "two traits":
            self._give(claims[0], things[0], things[1:])
            chosen = things[1 if is_odd else 0]
            self._give(claims[1], chosen, [each for each in things if each is not chosen])
        elif family == "one relation" and is_odd == self.is_denied:
            self._relate(claims[0], things[0], things[1])
        elif family == "two relations":
            self._relate(claims[0], things[0], things[1])
            self._relate(claims[1], things[0], things[2 if is_odd else 1])
        elif family == "relation counted":
            for pair in range(3 - self.number if is_odd else self.number):
                self._relate(claims[0], things[2 * pair], things[2 * pair + 1])
        elif family in ("alignment", "symmetry", "arrangement", "arrangement and relation"):
            self._arrange(things, is_odd)
        return things

    def _arrange(self, things, is_odd):
        rng, family = self.rng, self.family
        middle = 0.5 + 0.5j + complex(*rng.uniform(-0.08, 0.08, 2))
        if family == "arrangement":
            offsets = self.plan.copy()
        elif family == "symmetry":
            half = rng.uniform(-0.3, 0.3, 2) + 1j * rng.uniform(0.12, 0.3, 2)
            offsets = np.append(half, half.conj()) * turned(self.axis)
            for thing, image in zip(things[:2], things[2:], strict=True):
                vars(image).update(
                    vars(thing), flip=not thing.flip, turn=2 * self.axis - thing.turn
                )
        else:
            along = np.linspace(-1, 1, len(things)) + rng.uniform(-0.1, 0.1, len(things))
            offsets = along * rng.uniform(0.28, 0.38) * turned(rng.uniform(0, 360))
        if family == "arrangement and relation":
            self._relate(self.claims[0], things[0], things[1 if is_odd else 2])
        elif is_odd:
            sideways = 1j * offsets[0] / abs(offsets[0]) * rng.choice([-1, 1])
            offsets[rng.integers(len(things))] += rng.uniform(0.14, 0.25) * sideways
        for thing, offset in zip(things, offsets, strict=True):
            thing.place = middle + offset


def _gap(first, second):
    return np.abs(first[::2, None] - second[::2]).min()


def _is_within(point, outline):
    contour = np.column_stack((outline.real, outline.imag)).astype(np.float32)
    return cv2.pointPolygonTest(contour, (point.real, point.imag), False) > 0


def _placed(things, rng):
    """Each after those that it depends on, clear of all that it should not touch or be in."""
    done = []
    for thing in sorted(
        things, key=lambda t: (bool(t.within or t.against or t.level_with), t.place is None)
    ):
        given = thing.place
        for _ in range(30 if given is None else 1):
            thing.place = _try_place(thing, rng) if given is None else given
            own = thing.outline()
            fits = max(np.abs(own.real - 0.5).max(), np.abs(own.imag - 0.5).max()) < 0.47
            if fits and all(_agree(thing, own, other) for other in done):
                break
        else:
            return False
        done.append(thing)
    return True


def _try_place(thing, rng):
    anywhere = complex(*rng.uniform(0.05, 0.95, 2))
    if thing.within:
        return thing.within.place + thing.within.size * complex(*rng.uniform(-0.4, 0.4, 2))
    if thing.level_with:
        return complex(anywhere.real, thing.level_with.place.imag)
    if thing.against:
        way, other = turned(rng.uniform(0, 360)), thing.against.outline()
        thing.place = thing.against.place + way * (thing.size + thing.against.size + 0.02)
        for _ in range(12):
            thing.place -= way * max(np.abs(thing.outline()[:, None] - other).min() - 0.004, 0)
        return thing.place
    return anywhere


def _agree(thing, own, other):
    theirs = other.outline()
    if thing.against is other:
        return _gap(own, theirs) < 0.014
    is_inside = _is_within(own[0], theirs)
    apart = _gap(own, theirs) > (0.025 if is_inside else 0.04) and not _is_within(theirs[0], own)
    return apart and is_inside == (thing.within is other)
