"""Programs to Prolog."""

from pydantic import Field

from whichside.pipeline.context import Context
from whichside.pipeline.libraries import LibraryField, function_messages
from whichside.pipeline.operation import Model, Operation
from whichside.v1 import transducer_pb2 as pb

MAX_PROGRAMS = 400


class TransduceRequest(Model):
    programs: list[str] = Field(min_length=1, max_length=MAX_PROGRAMS)
    """The panels are named p1, p2, ... in this order."""
    library: LibraryField = []
    paper_facts_only: bool = False
    """Only trace/2, has_info/5 and their comparisons."""
    diagrams: bool = False
    positives: int = Field(default=0, ge=0, le=MAX_PROGRAMS)
    """If above 0, also return an Aleph task in which the first so many panels are positive."""


class TransduceReply(Model):
    prolog: str
    diagrams: list[str] | None = None
    """Each program's decorated state diagram, as SVG."""
    aleph_files: dict[str, str] | None = None


def transduce(request: TransduceRequest, context: Context) -> TransduceReply:
    """Runs LOGO programs, and states what they do and draw as Prolog facts."""
    library = function_messages(request.library)
    message = pb.TransduceRequest(
        programs=request.programs,
        library=library,
        paper_facts_only=request.paper_facts_only,
        positives=request.positives,
    )
    response = context.ask(message, pb.TransduceResponse)
    files = dict(sorted(response.aleph_files.items()))
    reply = TransduceReply(prolog=response.prolog, aleph_files=files or None)
    if request.diagrams:
        wanted = pb.DrawDiagramsRequest(programs=request.programs, library=library)
        reply.diagrams = list(context.ask(wanted, pb.DrawDiagramsResponse).svgs)
    return reply


OPERATIONS = [Operation("transduce", "/v1/transduce", TransduceRequest, TransduceReply, transduce)]
