"""Groups of like figures, clusters of near ones, and the patterns that they form."""

from collections.abc import Callable

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.transducer.geometry.point_sets import distances_within
from whichside.transducer.geometry.shapes import DIRECTIONS, from_horizontal
from whichside.transducer.perception.figures import Figure
from whichside.transducer.perception.groups import (
    Group,
    group_alike,
    group_linked,
    group_near,
    group_related,
    links,
)
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.vocabulary import containment, sameness, shape, size
from whichside.transducer.vocabulary.defining import measure, relation, tally, trait
from whichside.transducer.vocabulary.kinds import FIGURE, PART, owners

CLASSES: dict[str, tuple[float, Callable[[Things[Figure]], Bools]]] = {
    "figures": (0.5, lambda figures: np.ones(len(figures), np.bool_)),
    "solid figures": (2, shape.solid),
    "outline figures": (2, shape.hollow),
    "triangles": (2, shape.triangle),
    "circles": (2, shape.circle),
    "squares": (3, shape.square),
    "dots": (2.5, shape.dot),
    "crosses": (2.5, shape.cross),
    "inner figures": (2.5, containment.inner),
    "outside figures": (3, containment.outside),
    "small figures": (3, size.small),
    "twinned figures": (4, sameness.twinned),
}


def _find_groups(batch: Batch) -> list[list[Group]]:
    figures = batch.things(FIGURE)
    return group_alike(figures, {name: figures.of(test) for name, (_, test) in CLASSES.items()})


def _find_families(batch: Batch) -> list[list[Group]]:
    figures = batch.things(FIGURE)
    return group_related(figures, figures.of(sameness.same_shape))


def _find_runs(batch: Batch) -> list[list[Group]]:
    parts = batch.things(PART)
    parents, figures, solid = parts.of(links)[0], parts.of(owners), parts.of(shape.solid)
    runs = group_linked(parts, (figures == figures[parents]) & (solid == solid[parents]))
    for run in (run for panel in runs for run in panel):
        run.labels = ("solid",) if solid[run.rows[0]] else ()
    return runs


GROUP = Kind("group", "group", 3.5, _find_groups)
CLUSTER = Kind("cluster", "cluster", 4.5, lambda batch: group_near(batch.things(FIGURE)), 0)
FAMILY = Kind("family", "set of like-shaped figures", 4.5, _find_families, 0)
RUN = Kind("run", "run of like parts", 6, _find_runs, 0)


def _define_class(name: str, cost: float) -> None:
    def has_label(groups: Things[Group]) -> Bools:
        return groups.each(lambda group: name in group.labels, bool)

    has_label.__name__ = f"of_{name.replace(' ', '_')}"
    has_label.__doc__ = f"Holds all the {name} of its panel."
    trait(GROUP, cost=cost - 0.5, noun=f"group of {name}")(has_label)


for _name, (_cost, _) in CLASSES.items():
    _define_class(_name, _cost)


@trait(RUN, cost=1.5, noun="run of outline parts")
def of_outline_parts(runs: Things[Group]) -> Bools:
    """Its parts are white inside."""
    return runs.each(lambda run: not run.labels, bool)


@tally(CLUSTER, FAMILY, cost=1.5, unit="member")
def member_count(groups: Things[Group]) -> Floats:
    """How many figures it holds."""
    return groups.each(lambda group: len(group.rows))


def _with_three(groups: Things[Group], values: Floats) -> Floats:
    return np.where(groups.of(member_count) > 2, values, np.nan)


@measure(
    GROUP, also=[CLUSTER, FAMILY], cost=2.5, topic="alignment", step=0.03, knee=0.1,
    noun="alignment", high="does not lie on a straight line", low="lies on a straight line",
)  # fmt: skip
def scatter(groups: Things[Group]) -> Floats:
    """The width of the hull of three or more centres over its length."""
    return _with_three(groups, 1 / groups.shapes.elongation)


@measure(
    GROUP, FAMILY, also=[CLUSTER], cost=3, topic="distance", step=1, knee=8,
    noun="spread", high="is spread out", low="is close together", more="is more spread out than",
)  # fmt: skip
def extent(groups: Things[Group]) -> Floats:
    """The size of the hull of its members' centres."""
    return np.where(groups.of(member_count) > 1, groups.shapes.size, np.nan)


@tally(GROUP, cost=4, unit="outer corner")
def group_corner_count(groups: Things[Group]) -> Floats:
    """How many corners the hull of its centres has, seen coarsely."""
    return _with_three(groups, np.maximum(groups.shapes.coarse_corners, 3))


@measure(
    GROUP, also=[CLUSTER, FAMILY], cost=3.5, topic="direction", step=6, landmark=45,
    noun="direction", high="stretches vertically", low="stretches horizontally",
)  # fmt: skip
def group_steepness(groups: Things[Group]) -> Floats:
    """The angle of its long axis to the horizontal."""
    return from_horizontal(groups.shapes.long_axis)


@measure(
    GROUP, cost=5.5, step=0.02, knee=0.06,
    noun="regularity", high="does not form an equilateral triangle",
    low="forms an equilateral triangle",
)  # fmt: skip
def unlike_equilateral(groups: Things[Group]) -> Floats:
    """How far the hull of its centres is from an equilateral triangle."""
    shapes = groups.shapes
    return _with_three(groups, np.log(shapes.elongation) + 1 - shapes.inscribed[0])


@measure(
    GROUP, cost=5.5, topic="symmetry", step=0.02, knee=0.06,
    noun="symmetry", high="is not symmetric about its centre", low="is symmetric about its centre",
)  # fmt: skip
def group_asymmetry(groups: Things[Group]) -> Floats:
    """How far its centres are from each other's places after half a turn, in sizes."""

    def misfit(group: Group) -> float:
        offsets = (group.centres - group.centres.mean(axis=0)) @ (1, 1j)
        return float(np.abs(offsets[:, None] + offsets).min(axis=1).mean())

    found = groups.each(lambda group: misfit(group) if 2 < len(group.rows) < 50 else np.nan)
    return np.asarray(found / groups.shapes.size)


@measure(
    GROUP, cost=5, step=0.04, knee=0.15,
    noun="spacing", high="is unevenly spaced", low="is evenly spaced",
)  # fmt: skip
def uneven_spacing(groups: Things[Group]) -> Floats:
    """How much the distances of its members from their nearest neighbours vary."""

    def variation(group: Group) -> float:
        nearest = np.partition(distances_within(group.centres), 1)[:, 1] + 1
        return float(np.log(nearest.max() / nearest.min()))

    return groups.each(lambda group: variation(group) if 2 < len(group.rows) < 100 else np.nan)


@measure(
    GROUP, cost=5.5, step=0.6, knee=2,
    noun="convergence", high="has axes that do not meet in one point",
    low="has axes that meet in one point",
)  # fmt: skip
def divergence(groups: Things[Group]) -> Floats:
    """By how much the axes of three or more long members miss their nearest common point."""
    shapes = groups.batch.things(FIGURE).shapes
    angles, is_long = np.radians(shapes.axis), shapes.elongation > 2

    def miss(group: Group) -> float:
        if len(group.rows) < 3 or not is_long[group.rows].all():
            return np.nan
        normals = np.column_stack((-np.sin(angles[group.rows]), np.cos(angles[group.rows])))
        offsets = (normals * group.centres).sum(axis=1)
        # The penalty keeps nearly parallel axes from meeting far outside the panel.
        meeting = np.linalg.solve(normals.T @ normals + 1e-3 * np.eye(2), normals.T @ offsets)
        return float(np.sqrt(np.mean((normals @ meeting - offsets) ** 2)))

    return groups.each(miss)


@relation(
    GROUP, cost=3.5, step=2, landmark=0,
    noun="separation", high="can be parted by a straight line from", low="overlaps",
)  # fmt: skip
def separation(groups: Things[Group], firsts: Indices, seconds: Indices) -> Floats:
    """The widest empty band between their hulls. It is negative if they overlap."""
    reach = groups.shapes.reach
    return np.asarray(-(reach[firsts] + np.roll(reach, DIRECTIONS // 2, 1)[seconds]).min(axis=1))


def _trend(groups: Things[Group], along: Callable[[Group, int], Floats]) -> Floats:
    """From -1 to 1: how steadily three or more members grow as a coordinate does."""
    sizes = groups.batch.things(FIGURE).shapes.size

    def trend(index: int, group: Group) -> float:
        if not 2 < len(group.rows) < 50:
            return np.nan
        places, logs = along(group, index), np.log(sizes[group.rows])
        growth = np.tanh(10 * (logs[:, None] - logs)) * np.sign(places[:, None] - places)
        return float(growth.sum() / (len(logs) * (len(logs) - 1)))

    return np.array([trend(*each) for each in enumerate(groups.items)])


@measure(
    GROUP, cost=4.5, step=0.1, landmark=0,
    noun="order", high="grows in size to the right", low="grows in size to the left",
)  # fmt: skip
def growth_right(groups: Things[Group]) -> Floats:
    """From -1 to 1: how steadily its members grow from left to right."""
    return _trend(groups, lambda group, _: group.centres[:, 0])


@measure(
    GROUP, cost=4.5, step=0.1, landmark=0,
    noun="order", high="grows in size upwards", low="grows in size downwards",
)  # fmt: skip
def growth_up(groups: Things[Group]) -> Floats:
    """From -1 to 1: how steadily its members grow from bottom to top."""
    return _trend(groups, lambda group, _: group.centres[:, 1])


@measure(
    GROUP, cost=4.5, step=0.08,
    noun="order", high="is in order of size", low="is not in order of size",
)  # fmt: skip
def gradation(groups: Things[Group]) -> Floats:
    """From 0 to 1: how steadily its members grow along its axis, either way."""
    angles = np.radians(groups.shapes.axis)
    return np.abs(
        _trend(groups, lambda group, i: group.centres @ (np.cos(angles[i]), np.sin(angles[i])))
    )


@tally(CLUSTER, cost=3.5, unit="different shape")
def variety(clusters: Things[Group]) -> Floats:
    """To how many sets of like-shaped figures its members belong."""
    family = np.full(len(clusters.batch.things(FIGURE)), np.nan)
    for index, each in enumerate(clusters.batch.things(FAMILY).items):
        family[each.rows] = index
    return clusters.each(
        lambda c: np.nan if np.isnan(family[c.rows[0]]) else len(set(family[c.rows]))
    )


@tally(CLUSTER, FAMILY, cost=3.5, unit="solid member")
def solid_count(groups: Things[Group]) -> Floats:
    """How many of its figures are solid."""
    solid = groups.batch.things(FIGURE).of(shape.solid)
    return groups.each(lambda group: solid[group.rows].sum())
