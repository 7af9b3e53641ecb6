"""The search, in terms of its messages."""

import numpy as np

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.ilp.features.search import induce
from whichside.logic import facts, theory
from whichside.v1.facts_pb2 import Predicate, Table
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse


def answer(request: InduceRequest, call: Call) -> InduceResponse:
    is_left = np.array(request.is_left, np.bool_)
    if is_left.all() or not is_left.any():
        raise InvalidInputError("is_left needs a panel on each side")
    if any(len(table.counts) != len(is_left) for table in request.tables):
        raise InvalidInputError("every table needs one count for each entry of is_left")
    found = induce(facts.from_messages(request.tables), is_left, request.most_theories, call)
    return InduceResponse(theories=map(theory.to_message, found))


def warm_up() -> None:
    """Compiles the kernels, on two panels of two things."""
    table = Table(
        kind=Predicate(name="thing"),
        counts=[2, 2],
        measures=[Predicate(name="size", step=1)],
        values=np.arange(4.0).tobytes(),
        relations=[Predicate(name="distance", step=1)],
        pair_values=np.arange(8.0).tobytes(),
        most_related=2,
        boxes=np.zeros(16).tobytes(),
    )
    answer(InduceRequest(tables=[table], is_left=[True, False], most_theories=4), Call())
