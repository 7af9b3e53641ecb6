"""The nodes of graphs as a kind of thing."""

import numpy as np

from whichside.common.arrays import Indices
from whichside.transducer.perception.things import Kind, Things
from whichside.transducer.readings.graphs import GraphNode, graph_in
from whichside.transducer.vocabulary import colour, shape
from whichside.transducer.vocabulary.defining import lend, link
from whichside.transducer.vocabulary.kinds import FIGURE
from whichside.transducer.vocabulary.whole_shapes import lend_outline

NODE = Kind("nodes", "graph_node", "node", 3, lambda b: list(map(graph_in, b.scenes)), 24)
lend_outline(NODE, is_searched=False)
lend(FIGURE, NODE, shape.solid, shape.closed, *colour.NAMED, stated=[colour.colour_difference])


@link(NODE, cost=1, topic="links", verb="is linked to")
def linked(nodes: Things[GraphNode], _: Things[GraphNode]) -> tuple[Indices, Indices]:
    """A line runs from one to the other, through no third node."""
    firsts = np.arange(len(nodes)).repeat(nodes.each(lambda node: len(node.neighbours), int))
    seconds = np.array([each for node in nodes.items for each in node.neighbours], np.intp)
    return firsts, seconds + nodes.starts[nodes.panel[firsts]]
