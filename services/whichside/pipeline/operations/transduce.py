"""Programs to Prolog."""

from whichside.api import TransduceReply, TransduceRequest
from whichside.common.context import Context
from whichside.pipeline.libraries import function_messages
from whichside.pipeline.operation import Operation
from whichside.v1 import transducer_pb2 as pb


def transduce(request: TransduceRequest, context: Context) -> TransduceReply:
    """Runs LOGO programs, and states what they do and draw as Prolog facts."""
    library = function_messages(request.library)
    message = pb.TransduceRequest(
        programs=request.programs,
        library=library,
        paper_facts_only=request.paper_facts_only,
        positives=request.positives,
        rules=request.rules,
    )
    response = context.ask(message, pb.TransduceResponse)
    files = dict(sorted(response.aleph_files.items()))
    reply = TransduceReply(
        prolog=response.prolog, rules=list(response.rules), aleph_files=files or None
    )
    if request.diagrams:
        wanted = pb.DrawDiagramsRequest(programs=request.programs, library=library)
        reply.diagrams = list(context.ask(wanted, pb.DrawDiagramsResponse).svgs)
    return reply


OPERATIONS = [Operation("transduce", "/v1/transduce", TransduceRequest, TransduceReply, transduce)]
