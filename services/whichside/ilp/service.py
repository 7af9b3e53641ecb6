"""The procedures of ilp.proto. Each imports its own search, as it needs none of the others."""

from collections.abc import Iterator
from contextlib import ExitStack

from whichside.common.call import Call
from whichside.common.errors import DeadlineError, LimitExceededError
from whichside.ilp.prolog.worker import Worker, listed, start_prolog
from whichside.v1 import ilp_pb2


def warm_up() -> None:
    start_prolog()
    from whichside.ilp.terms import procedure

    procedure.warm_up()


def check(request: ilp_pb2.CheckRequest, call: Call) -> ilp_pb2.CheckResponse:
    with Worker(call) as prolog:
        prolog.load({"program": request.program})
        truths = prolog.ask(f"holds({listed(request.goals)})")
    return ilp_pb2.CheckResponse(holds=map(bool, truths))


def induce(request: ilp_pb2.InduceRequest, call: Call) -> ilp_pb2.InduceResponse:
    from whichside.ilp.terms import procedure

    return procedure.answer(request, call)


def generalise(request: ilp_pb2.GeneraliseRequest, call: Call) -> ilp_pb2.GeneraliseResponse:
    from whichside.ilp.terms import generalising

    return generalising.answer(request, call)


def learn(request: ilp_pb2.LearnRequest, call: Call) -> Iterator[ilp_pb2.LearnResponse]:
    from whichside.ilp.loading import Loading

    with ExitStack() as workers:
        try:
            loading = Loading(request, call, workers)
            from whichside.ilp.session import Session

            yield from Session(request, loading).run()
        except DeadlineError as error:
            call.check()
            raise LimitExceededError(
                f"timeout_s: {request.timeout_s:g} s is too short to load the files and run a "
                "theory on the examples, or something in the background never finishes"
            ) from error
