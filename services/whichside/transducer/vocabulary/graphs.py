"""The nodes and links of graphs as kinds of thing."""

import numpy as np

from whichside.common.arrays import Indices
from whichside.transducer.perception.things import Batch, Kind, Things
from whichside.transducer.readings.graphs import GraphNode, Link, graph_in
from whichside.transducer.vocabulary import colour, lines, shape, size
from whichside.transducer.vocabulary.defining import lend, link
from whichside.transducer.vocabulary.kinds import FIGURE, STROKE
from whichside.transducer.vocabulary.whole_shapes import lend_outline


def _find_links(batch: Batch) -> list[list[Link]]:
    nodes = batch.things(NODE)
    found: list[list[Link]] = [[] for _ in batch.scenes]
    for panel, node in zip(nodes.panel, nodes.items, strict=True):
        found[panel] += node.links
    return found


NODE = Kind(
    "nodes", "graph_node", "node", 3, lambda b: list(map(graph_in, b.scenes)), 24, at_a_glance=False
)
LINK = Kind("links", "graph_link", "link", 4.5, _find_links, at_a_glance=False)
lend_outline(NODE, is_searched=False)
lend(FIGURE, NODE, shape.solid, shape.closed, *colour.NAMED, stated=[colour.colour_difference])
lend_outline(LINK, is_searched=False)
lend(STROKE, LINK, lines.straight)
lend(STROKE, LINK, size.path_length, by=lambda links: links.each(lambda each: each.length))


@link(NODE, cost=1, topic="links", verb="is linked to")
def linked(nodes: Things[GraphNode], _: Things[GraphNode]) -> tuple[Indices, Indices]:
    """A line runs from one to the other, through no third node."""
    links = nodes.batch.things(LINK)
    ends = links.each(lambda each: each.members, np.intp).reshape(-1, 2).T
    firsts, seconds = ends + nodes.starts[links.panel]
    return np.concatenate((firsts, seconds)), np.concatenate((seconds, firsts))
