"""Clusters within clusters, as two kinds of thing."""

from whichside.transducer.perception.things import Kind
from whichside.transducer.readings.scales import clusters_of, finest_clusters
from whichside.transducer.vocabulary.defining import lend
from whichside.transducer.vocabulary.groups import CLUSTER, member_count
from whichside.transducer.vocabulary.whole_shapes import SHAPE, lend_outline

SUBCLUSTER = Kind(
    "subclusters", "subcluster", "tight cluster", 5, lambda b: finest_clusters(b.things(SHAPE))
)
SUPERCLUSTER = Kind(
    "superclusters", "supercluster", "cluster of clusters", 5,
    lambda batch: clusters_of(batch.things(SUBCLUSTER), batch.things(SHAPE)),
)  # fmt: skip

for _kind in (SUBCLUSTER, SUPERCLUSTER):
    lend_outline(_kind, is_searched=False)
    lend(CLUSTER, _kind, member_count)
