"""The procedures of synthesis.proto."""

from collections.abc import Iterable, Iterator
from functools import partial

from whichside.common import second_core
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.common.stitch import load_stitch
from whichside.images.decoding import from_raster, to_raster
from whichside.logo.drawing import Pen, Segment, Stroke
from whichside.logo.fidelity import fidelity
from whichside.logo.interpreter import run
from whichside.logo.loading import read_library, read_program
from whichside.logo.render import to_svg
from whichside.logo.syntax import size
from whichside.synthesis.colours.reading import Reading, read
from whichside.synthesis.ink import tracing
from whichside.synthesis.ink.pixels.printing import within_rim
from whichside.synthesis.invention import Panel, recurring, with_figures
from whichside.synthesis.library import Function, Library, shipped_library
from whichside.synthesis.models import with_models
from whichside.synthesis.pictures import paint, picture
from whichside.synthesis.recurrence import recurring_figures
from whichside.synthesis.separation import known_figures, separated
from whichside.synthesis.writing.programs import folded, on_ground, source_of
from whichside.v1 import synthesis_pb2 as pb
from whichside.v1.common_pb2 import LibraryFunction, Progress, Raster

USES_SECOND_CORE = True


def synthesize(request: pb.SynthesizeRequest, call: Call) -> pb.SynthesizeResponse:
    has_own = request.HasField("library")
    given = Library.from_message(request.library) if has_own else shipped_library()
    library = given = given.extended(read_library(each.source for each in request.functions))
    numbered = list(enumerate(request.panels))
    reader = partial(_read, rivals=request.rivals, only_near=request.only_near_rivals)
    readings = second_core.each(reader, numbered, call)
    for source in request.programs:
        ran = run(source, given.functions)
        readings.append(Reading(ran.ground, [ran.drawing]))
    drawings = [reading.drawings[0] for reading in readings]
    loose = recurring_figures(drawings) if request.invent else []
    known = known_figures([*given.figures.values(), *loose])
    panels = []
    for drawing in drawings:
        call.check()
        panels.append(Panel(separated(drawing, known)))
    if request.invent:
        library = with_figures(library, recurring(panels) + ([] if request.only_called else loose))

    response = pb.SynthesizeResponse()
    shown = set() if request.only_called else library.definitions.keys() - given.definitions.keys()
    needed = library.needed_by(shown)
    for (ground, (_, *others)), panel in zip(readings, panels, strict=True):
        call.check()
        parts, *rival_parts = [
            on_ground(ground, each.write(library)) for each in (panel, *map(Panel, others))
        ]
        needed |= library.needed_by([*parts, *map(tuple, rival_parts)])
        actions = [folded(action) for part in parts for action in part]
        response.programs.add(
            source=source_of(parts),
            tokens=size(actions),
            bits=library.rewriter.bits(actions),
            rivals=map(source_of, rival_parts),
        )
    if request.models:
        library, before = with_models(library, drawings), library.definitions.keys()
        needed |= library.needed_by(library.definitions.keys() - before)
    functions = [function for function in library.functions if function.name in needed]
    response.library.extend(LibraryFunction(name=name, source=source) for name, source in functions)
    if request.redraw or request.check:
        drawn = list(zip(request.panels, response.programs, strict=True))
        compare = partial(_compared, functions, request.check, request.redraw)
        for place, measured in enumerate(second_core.each(compare, drawn, call)):
            response.programs[place].MergeFrom(measured)
    if request.redraw:
        response.MergeFrom(pb.SynthesizeResponse(pictures=_pictures(needed, library)))
    return response


def _read(panel: tuple[int, Raster], rivals: int = 0, only_near: bool = False) -> Reading:
    index, raster = panel
    try:
        return read(from_raster(raster), rivals, only_near)
    except InvalidInputError as error:
        raise type(error)(f"panels[{index}]: {error}") from error


def _compared(
    functions: list[Function], check: bool, keep: bool, drawn: tuple[Raster, pb.SynthesizedProgram]
) -> pb.SynthesizedProgram:
    """The fields that come from redrawing the panel."""
    (raster, program), measured = drawn, pb.SynthesizedProgram()
    ran = run(program.source, functions)
    sent, redraw = from_raster(raster), paint(ran.drawing, raster.width, raster.height, ran.ground)
    if check:
        measured.inner_fidelity = fidelity(within_rim(sent), within_rim(redraw))
    if keep:
        measured.fidelity = fidelity(sent, redraw)
        measured.redraw.CopyFrom(to_raster(redraw))
    return measured


def _pictures(names: Iterable[str], library: Library) -> dict[str, Raster]:
    found = ((name, picture(name, library)) for name in names)
    return {name: to_raster(each) for name, each in found if each is not None}


def render(request: pb.RenderRequest, call: Call) -> pb.RenderResponse:
    library = shipped_library().extended(read_library(each.source for each in request.library))
    own, _ = read_program(request.source)
    ran = run(request.source, library.extended(own).functions)
    return pb.RenderResponse(
        image=to_raster(paint(ran.drawing, request.width, request.height, ran.ground)),
        svg=to_svg(ran.drawing, request.width, request.height, ran.ground) if request.svg else "",
    )


def learn_library(request: pb.LearnLibraryRequest, call: Call) -> Iterator[pb.LearnLibraryResponse]:
    from whichside.synthesis.sleep.learning import ROUNDS, learn, tokens_with

    def progress(stage: str, done: int, total: int) -> pb.LearnLibraryResponse:
        call.check()
        return pb.LearnLibraryResponse(progress=Progress(stage=stage, done=done, total=total))

    load_stitch()
    panels: list[Panel] = []
    for raster in request.panels:
        if len(panels) % 20 == 0:
            yield progress("drawing", len(panels), len(request.panels))
        panels.append(Panel(_read((len(panels), raster)).drawings[0]))
    library = Library()
    yield progress("compressing", 0, ROUNDS)
    for done, library in enumerate(learn(panels, call), 1):  # noqa: B007
        yield progress("compressing", done, ROUNDS)
    if request.invent:
        library = with_figures(library, recurring(panels))
    learned = pb.LearnedLibrary(
        library=library.to_message(),
        pictures=_pictures(library.definitions, library),
        tokens_before=sum(tokens_with(panel, Library()) for panel in panels),
        tokens_after=sum(tokens_with(panel, library) for panel in panels),
    )
    yield pb.LearnLibraryResponse(learned=learned)


def warm_up() -> None:
    """Compiles the kernels: on figures that recur, on a second ink, and on a patterned pen."""
    tracing.warm_up()
    source = (
        "(fill (arc 9 360)) (colour 255 0 0) (pen_up) (goto 15 -30) (pen_down) (forward 25)"
        "(goto 20 20) (arc 5 200)"
    )
    panel = to_raster(paint(run(source).drawing, 100, 100))
    synthesize(pb.SynthesizeRequest(panels=[panel] * 3, invent=True), Call())
    read(paint((Stroke((Segment(0, 0, 0, 20, 90, Pen("zigzag", 2, 3)),)),), 512, 512))
