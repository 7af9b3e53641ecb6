"""The search, in terms of its messages."""

import numpy as np

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.ilp.terms.search import induce
from whichside.ilp.terms.space import Space
from whichside.rules.facts import from_message
from whichside.rules.syntax import text_of
from whichside.v1.facts_pb2 import Facts, Kind, Predicate, Table, Wording
from whichside.v1.ilp_pb2 import InduceRequest, InduceResponse

MOST_WORK = 100


def answer(request: InduceRequest, call: Call) -> InduceResponse:
    is_left, facts = np.array(request.is_left, np.bool_), from_message(request.facts)
    if is_left.all() or not is_left.any():
        raise InvalidInputError("is_left needs a panel on each side")
    if len(facts) != len(is_left):
        raise InvalidInputError("every table needs one count for each entry of is_left")
    if not 0 <= request.work <= MOST_WORK:
        raise InvalidInputError(f"work goes up to {MOST_WORK}")
    space = Space(facts, request.work or 1)
    with np.errstate(all="ignore"):
        rules = induce(space, is_left, request.most_rules, call)
    return InduceResponse(rules=map(text_of, rules), terms_tried=space.tried)


def warm_up() -> None:
    """Compiles the kernels, on two panels of three things."""
    measures = [Predicate(name=name, step=1, wording=Wording(more=name)) for name in ("up", "out")]
    table = Table(
        kind=Kind(name="things"),
        counts=[3, 3],
        predicates=measures,
        values=(np.arange(12.0) ** 2).tobytes(),
        boxes=np.zeros(24).tobytes(),
    )
    answer(InduceRequest(facts=Facts(tables=[table]), is_left=[True, False], most_rules=8), Call())
