"""The procedures of ilp.proto."""

from whichside.common.call import Call
from whichside.ilp.features import procedure
from whichside.ilp.prolog.worker import Worker, listed, start_prolog
from whichside.v1 import ilp_pb2


def warm_up() -> None:
    start_prolog()
    procedure.warm_up()


def check(request: ilp_pb2.CheckRequest, call: Call) -> ilp_pb2.CheckResponse:
    with Worker(call) as prolog:
        prolog.load({"program": request.program})
        truths = prolog.ask(f"holds({listed(request.goals)})")
    return ilp_pb2.CheckResponse(holds=map(bool, truths))


def induce(request: ilp_pb2.InduceRequest, call: Call) -> ilp_pb2.InduceResponse:
    return procedure.answer(request, call)
