"""Odd-one-out tasks about a panel's shapes as a set: their groups, their sorts and their order."""

import numpy as np
from oddity_drawing import turned
from oddity_relations import Task

FAMILIES = (
    *("groups counted", "members counted", "alike in groups"),
    *("all alike", "sorts counted", "same set", "order"),
)
BONDS = ("contact", "inside", "cluster")


class SetTask(Task):
    def __init__(self, rng, family, is_plain):
        self.bond = str(rng.choice(BONDS))
        self.groups, self.members = ((1, 3), (2, 2), (2, 2), (2, 3), (3, 2))[rng.integers(5)]
        super().__init__(rng, family, is_plain)
        self.values = self._different(self.count + 1) if self.taken else []

    def _claims(self):
        if self.family in ("groups counted", "members counted"):
            return []
        traits = ("shape", "colour", "size", "turn", "mirror")
        return [str(self.rng.choice(traits, p=(0.27, 0.27, 0.26, 0.1, 0.1)))]

    @property
    def title(self):
        return super().title + f", by {self.bond}" * (self.family in FAMILIES[:3])

    @property
    def is_sound(self):
        if self.family == "alike in groups":
            return self.groups > 1 and not (self.bond == "inside" and "size" in self.taken)
        return "flip" not in self.taken or self.family in ("all alike", "order")

    def _count(self):
        if self.family in FAMILIES[:3]:
            return self.groups * self.members
        least, most = {"all alike": (2, 5), "sorts counted": (4, 6)}.get(self.family, (2, 4))
        return max(int(self.rng.integers(least, most + 1)), 3 * (self.family == "order"))

    def _different(self, count):
        """Values of the task's attribute, in any order."""
        name, rng = self.taken[0], self.rng
        steps = rng.permutation(count) + rng.random()
        if name == "size":
            return list(1.25 * self.radius / min(1.45, 3.2 ** (1 / count)) ** steps)
        if name == "shape":
            shapes = {(s := self._thing().shape).tobytes(): s for _ in range(8 * count)}
            return list(shapes.values())[:count]
        if name == "flip":
            return list(steps.astype(int) % 2 == 0)
        return list(steps / count * (1 if name == "hue" else 360))

    def _unplaced(self, is_odd):
        if self.family in FAMILIES[:3]:
            return self._grouped(is_odd)
        rng, things = self.rng, self._things(self.count)
        sorts = np.arange(self.count)
        if self.family == "all alike":
            sorts = (sorts == 0) * int(is_odd != self.is_denied)
        elif self.family == "sorts counted":
            sorts %= 1 + (3 - self.number if is_odd else self.number)
        elif self.family == "same set":
            sorts[0] = self.count * is_odd
        else:
            self._arrange(things, False)
            sorts[:2] = sorts[:2][:: -1 if is_odd else 1]
        is_fixed = self.family in ("same set", "order")
        values = self.values if is_fixed else self._different(max(sorts.max() + 1, 2))
        if self.family == "order" and self.taken == ["size"]:
            values = np.sort(values) * rng.uniform(0.8, 1.1)
        for thing, sort in zip(things, sorts, strict=True):
            setattr(thing, self.taken[0], values[sort])
        return things

    def _grouped(self, is_odd):
        rng, sizes = self.rng, [self.members] * self.groups
        if self.family == "groups counted":
            change = is_odd * (1 if self.groups == 1 else rng.choice([-1, 1]))
            sizes = list(rng.integers(2, 4 - (self.groups > 2), self.groups + change))
        elif self.family == "members counted" and is_odd:
            sizes[0] -= 1
            sizes += [1] if len(sizes) == 1 or self.is_denied else [sizes.pop() + 1]
        things = self._things(sum(sizes))
        groups = np.split(np.array(things), np.cumsum(sizes)[:-1])
        if self.taken:
            for group, value in zip(groups, self._different(len(groups)), strict=True):
                for thing in group:
                    setattr(thing, self.taken[0], value)
            if is_odd:
                groups[0][1], groups[1][1] = groups[1][1], groups[0][1]
        start = rng.uniform(0, 360)
        for number, group in enumerate(groups):
            away = 0.28 * turned(start + 360 * number / len(groups)) * (len(groups) > 1)
            self._bind(list(group), 0.5 + 0.5j + away)
        return [thing for group in groups for thing in group]

    def _bind(self, group, middle):
        rng, start = self.rng, self.rng.uniform(0, 360)
        for number, thing in enumerate(group):
            if self.bond == "cluster":
                thing.size *= 0.07 / self.radius
                thing.place = middle + 0.095 * turned(start + 360 * number / len(group))
            elif self.bond == "contact":
                thing.size *= min(0.11 / self.radius, 1)
                thing.place, thing.against = (None, group[number - 1]) if number else (middle, None)
            elif number:
                thing.within, thing.size = group[0], rng.uniform(0.03, 0.05)
            else:
                thing.place, thing.size = middle, rng.uniform(0.19, 0.24)
