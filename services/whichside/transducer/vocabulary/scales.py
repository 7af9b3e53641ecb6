"""Clusters within clusters, and classes of like things, as kinds of thing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichside.common.arrays import Floats
from whichside.transducer.perception.groups import Group
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.readings.classes import classes_by
from whichside.transducer.readings.scales import Supercluster, clusters_of, finest_clusters
from whichside.transducer.vocabulary import colour, nearness, sameness, shape
from whichside.transducer.vocabulary.defining import lend, measure
from whichside.transducer.vocabulary.groups import CLUSTER, HULL, member_count
from whichside.transducer.vocabulary.whole_shapes import SHAPE, lend_outline

CLEARLY = 4.0
"""The difference that a yes against a no makes."""


def _find_classes(batch: Batch) -> list[list[Group]]:
    """Each way of differing is in units of what a hand would vary by anyway."""
    things = batch.things(SHAPE)
    pairs, sizes = things.pairs, things.shapes.size
    if len(pairs.firsts) == len(things):
        return [[] for _ in batch.scenes]

    def apart(values: NDArray[Any]) -> Floats:
        return np.asarray(np.abs(values[pairs.firsts] * 1.0 - values[pairs.seconds]))

    like = sameness.twin_limits(things)
    differences = [
        CLEARLY * apart(things.of(shape.solid)),
        CLEARLY * apart(things.of(shape.closed)),
        np.minimum(colour.colour_difference(pairs) / 10, CLEARLY),
        1.6 * sameness.shape_contrast(pairs) / like,
        0.7 * CLEARLY * apart(things.of(shape.oval)),
        apart(np.log(sizes)) / 0.22,
        1.2 * sameness.pose_contrast(pairs) / like,
        things.of(nearness.gaps) / 8,
    ]
    return classes_by(np.nan_to_num(differences), things)


SUBCLUSTER = Kind(
    "subclusters", "subcluster", "tight cluster", 5, lambda b: finest_clusters(b.things(SHAPE)),
    at_a_glance=False,
)  # fmt: skip
SUPERCLUSTER = Kind(
    "superclusters", "supercluster", "cluster of clusters", 5,
    lambda batch: clusters_of(batch.things(SUBCLUSTER), batch.things(SHAPE)), at_a_glance=False,
)  # fmt: skip
CLASS = Kind("classes", "like_class", "class of like things", 5, _find_classes, at_a_glance=False)

for _kind in (SUBCLUSTER, SUPERCLUSTER, CLASS):
    lend_outline(_kind, is_searched=False)
for _kind in (SUBCLUSTER, CLASS):
    lend(CLUSTER, _kind, member_count)
lend(CLUSTER, SUPERCLUSTER, member_count, by=lambda groups: groups.each(lambda g: g.member_count))
lend(HULL, CLASS, nearness.separation)


@measure(SUPERCLUSTER, cost=3, step=0.3, knee=4, noun="number of levels", unit="level")
def level(groups: Things[Supercluster]) -> Floats:
    """2 for a cluster of tight clusters, 3 for a cluster of those, and so on."""
    return groups.each(lambda group: group.level)
