"""Drawings to programs, programs to drawings, and drawings to a library."""

from whichside.api import (
    LearnLibraryReply,
    LearnLibraryRequest,
    LibraryFile,
    RenderReply,
    RenderRequest,
    SynthesizedProgram,
    SynthesizeReply,
    SynthesizeRequest,
)
from whichside.common.context import Context
from whichside.common.errors import UnavailableError
from whichside.images.decoding import decode_all, png_of, to_raster
from whichside.pipeline.libraries import function_messages, functions_of, synthesis_with
from whichside.pipeline.operation import Operation
from whichside.v1 import synthesis_pb2 as pb


def synthesize(request: SynthesizeRequest, context: Context) -> SynthesizeReply:
    """Writes a LOGO program that redraws each panel."""
    message = synthesis_with(request.library)
    message.panels.extend(map(to_raster, decode_all(request.panels, "panels")))
    message.invent, message.rivals = request.invent, request.rivals
    message.redraw = message.only_called = True
    response = context.ask(message, pb.SynthesizeResponse)
    programs = [
        SynthesizedProgram(
            source=program.source,
            redraw=png_of(program.redraw),
            fidelity=program.fidelity,
            tokens=program.tokens,
            bits=round(program.bits, 1),
            rivals=list(program.rivals),
        )
        for program in response.programs
    ]
    return SynthesizeReply(
        programs=programs, library=functions_of(response.library, response.pictures)
    )


def render(request: RenderRequest, context: Context) -> RenderReply:
    """Runs a LOGO program, and returns its drawing as a PNG."""
    message = pb.RenderRequest(
        source=request.source,
        library=function_messages(request.library),
        width=request.width,
        height=request.height,
        svg=request.svg,
    )
    response = context.ask(message, pb.RenderResponse)
    return RenderReply(image=png_of(response.image), svg=response.svg or None)


def learn_library(request: LearnLibraryRequest, context: Context) -> LearnLibraryReply:
    """Learns functions and a prior from drawings, starting from the bare primitives."""
    message = pb.LearnLibraryRequest(invent=request.invent)
    message.panels.extend(map(to_raster, decode_all(request.panels, "panels")))
    for event in context.stream(message, pb.LearnLibraryResponse):
        if event.HasField("progress"):
            context.progress(event.progress.stage, event.progress.done, event.progress.total)
            continue
        learned = event.learned
        library = LibraryFile(
            format_version=1,
            functions=functions_of(learned.library.functions, learned.pictures),
            weights=dict(sorted(learned.library.weights.items())),
            examples=dict(sorted(learned.library.examples.items())),
        )
        return LearnLibraryReply(
            library=library, tokens_before=learned.tokens_before, tokens_after=learned.tokens_after
        )
    raise UnavailableError("the synthesis service stopped before it had learned a library")


OPERATIONS = [
    Operation("synthesize", "/v1/synthesize", SynthesizeRequest, SynthesizeReply, synthesize),
    Operation("render", "/v1/render", RenderRequest, RenderReply, render),
    Operation(
        "learn_library",
        "/v1/library/learn",
        LearnLibraryRequest,
        LearnLibraryReply,
        learn_library,
        deadline_s=900,
        lane="long",
    ),
]
