"""From panels to programs, and from programs to facts."""

from collections.abc import Iterable, Sequence

from whichside.images.decoding import Gray, to_raster
from whichside.logic.evaluation import Evaluator
from whichside.logic.facts import from_messages
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import LibraryFile, synthesis_with
from whichside.pipeline.solving.replies import Function
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.synthesis_pb2 import SynthesizeResponse
from whichside.v1.transducer_pb2 import TabulateRequest, TabulateResponse


def draw(
    panels: Sequence[Gray],
    library: Sequence[Function] | LibraryFile,
    context: Context,
    *,
    invent: bool = False,
    known: Iterable[LibraryFunction] = (),
    redraw: bool = False,
) -> SynthesizeResponse:
    """The response's library also holds the `known` functions."""
    request = synthesis_with(library)
    request.panels.extend(map(to_raster, panels))
    request.invent, request.redraw = invent, redraw
    response = context.ask(request, SynthesizeResponse)
    called = {function.name for function in response.library}
    response.library.extend(function for function in known if function.name not in called)
    return response


def sources_of(drawn: SynthesizeResponse) -> list[str]:
    return [program.source for program in drawn.programs]


def tabulate(drawn: SynthesizeResponse, context: Context) -> TabulateResponse:
    return tabulate_sources(sources_of(drawn), drawn.library, context)


def tabulate_sources(
    sources: Sequence[str], library: Iterable[LibraryFunction], context: Context
) -> TabulateResponse:
    return context.ask(TabulateRequest(programs=sources, library=library), TabulateResponse)


def evaluator_of(response: TabulateResponse) -> Evaluator:
    return Evaluator(from_messages(response.tables))
