"""Drawings to programs, programs to drawings, and drawings to a library."""

from pydantic import Field

from whichside.common.errors import UnavailableError
from whichside.images.decoding import decode_all, png_of, to_raster
from whichside.images.field import Image
from whichside.pipeline.context import Context
from whichside.pipeline.libraries import (
    LibraryField,
    LibraryFile,
    function_messages,
    functions_of,
    synthesis_with,
)
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.solving.replies import Function, Program
from whichside.v1 import synthesis_pb2 as pb

MAX_SIDE = 16_384


class SynthesizeRequest(Model):
    panels: list[Image] = Field(min_length=1, max_length=200)
    library: LibraryField = Field(default=[])
    """Functions to add to the shipped library, or a learned library to use in its place."""
    invent: bool = True
    """Make a function of each figure that recurs across the panels."""
    rivals: int = Field(default=0, ge=0, le=4)
    """The most other readings to return for a panel whose ink is ambiguous."""


class SynthesizedProgram(Program):
    tokens: int
    """Its names and numbers."""
    bits: float
    """Its cost under the library's prior."""
    rivals: list[str]
    """Programs for other readings of the same ink."""


class SynthesizeReply(Model):
    programs: list[SynthesizedProgram]
    library: list[Function]
    """The functions that the programs call."""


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


class RenderRequest(Model):
    source: str
    library: LibraryField = Field(default=[])
    """The shipped library's functions need not be listed."""
    width: int = Field(default=400, ge=1, le=MAX_SIDE)
    height: int = Field(default=400, ge=1, le=MAX_SIDE)
    svg: bool = False
    """Return SVG as well."""


class RenderReply(Model):
    image: Image
    svg: str | None = None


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


class LearnLibraryRequest(Model):
    panels: list[Image] = Field(min_length=2, max_length=3000)
    invent: bool = True
    """Also make a function of each figure that recurs."""


class LearnLibraryReply(Model):
    library: LibraryFile
    """Save it, and pass it as `library` in later requests."""
    tokens_before: int
    """The size of all the panels' programs, written with the primitives alone."""
    tokens_after: int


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
