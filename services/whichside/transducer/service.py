"""The procedures of transducer.proto."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from whichside.common import second_core
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.logo.drawing import Drawing
from whichside.logo.figures import figures_in
from whichside.logo.geometry import length_of
from whichside.logo.interpreter import Run, run
from whichside.rules.checking import objection_to
from whichside.rules.facts import Facts, Rivals, concatenate, only_panels, to_message
from whichside.rules.prolog import all_definitions, rule_text
from whichside.rules.prolog_facts import facts_text
from whichside.rules.syntax import parse
from whichside.transducer import tabulation
from whichside.transducer.aleph_modes import geometric_modes
from whichside.transducer.outlining import outline_of
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.things import Batch
from whichside.transducer.trace import trace_facts
from whichside.transducer.trace_aleph import aleph_task
from whichside.transducer.trace_diagram import state_diagram
from whichside.transducer.vocabulary.program import functions_asked_of
from whichside.v1 import transducer_pb2 as pb
from whichside.v1.common_pb2 import LibraryFunction

MAX_LINE_LENGTH = 20_000
"""In one panel, in panel units: enough to black it out twice."""
MAX_INVENTED = 32
USES_SECOND_CORE = True
FEWEST_TO_SHARE = 6
BATCH = 50
"""So many panels are measured at once, and their pixels and pairs held."""


def tabulate(request: pb.TabulateRequest, call: Call) -> pb.TabulateResponse:
    count, rivalled = len(request.programs), np.array(request.rivalled, np.intp)
    if len(rivalled) != len(request.rivals) or (rivalled >= count).any():
        raise InvalidInputError("rivalled must give the index of a program for each rival")
    sources = [*request.programs, *request.rivals]
    if len(sources) >= FEWEST_TO_SHARE and second_core.is_free():
        lengths = np.cumsum(list(map(len, sources)))
        middle = int(np.abs(lengths[:-1] - lengths[-1] / 2).argmin()) + 1
        front, back = (partial(_tabulated, request, s) for s in (np.s_[:middle], np.s_[middle:]))
        facts = concatenate(second_core.both(front, back, call))
    else:
        facts = _tabulated(request, slice(None), call)
    if request.rivals:
        rivals = Rivals(rivalled, only_panels(facts, range(count, len(sources))))
        facts = replace(only_panels(facts, range(count)), rivals=rivals)
    return pb.TabulateResponse(facts=to_message(facts))


def _tabulated(request: pb.TabulateRequest, share: slice, call: Call) -> Facts:
    """Of some of the programs, which the rivals follow."""
    panels = [*range(len(request.programs)), *request.rivalled][share]
    runs = _runs([*request.programs, *request.rivals][share], request.library, call, panels)
    batches = (slice(start, start + BATCH) for start in range(0, max(len(runs), 1), BATCH))
    return concatenate([_facts(runs[each], request, call, panels[each]) for each in batches])


def transduce(request: pb.TransduceRequest, call: Call) -> pb.TransduceResponse:
    runs = _runs(request.programs, request.library, call)
    text, modes, rules = trace_facts(runs), [], []
    if not request.paper_facts_only:
        facts = _facts(runs, request, call)
        text, modes = (
            "\n".join((text, facts_text(facts), all_definitions(facts))),
            geometric_modes(facts),
        )
        rules = [_clauses(index, rule, facts) for index, rule in enumerate(request.rules)]
    elif request.rules:
        raise InvalidInputError("rules need more than the paper's facts")
    files = aleph_task(text, len(runs), request.positives, modes) if request.positives else {}
    return pb.TransduceResponse(prolog=text, aleph_files=files, rules=rules)


def draw_diagrams(request: pb.DrawDiagramsRequest, call: Call) -> pb.DrawDiagramsResponse:
    runs = _runs(request.programs, request.library, call)
    return pb.DrawDiagramsResponse(svgs=map(state_diagram, runs))


def outline(request: pb.OutlineRequest, call: Call) -> pb.OutlineResponse:
    runs = _runs(request.programs, request.library, call)
    batch, response = Batch(_scenes(runs, call), {}, []), pb.OutlineResponse()
    for mention in request.mentions:
        call.check()
        response.outlines.add(points=outline_of(mention, batch).ravel())
    return response


def warm_up() -> None:
    """Compiles the kernels, on a scene with something of every kind."""
    source = """(fill (arc 4 360)) (pen_up) (goto -40 -40) (pen_down) (forward 30) (turn 135)
        (forward 20) (turn 120) (forward 30) (pen_up) (goto 30 20) (pen_down) (arc 9 360)"""
    tabulate(pb.TabulateRequest(programs=[source]), Call())


def _clauses(index: int, rule: str, facts: Facts) -> str:
    if objection := objection_to(parse(rule), facts):
        raise InvalidInputError(f"rules[{index}]: {objection}")
    return rule_text(parse(rule), facts)


def _runs(
    programs: Sequence[str],
    library: Sequence[LibraryFunction],
    call: Call,
    panels: Sequence[int] = (),
) -> list[Run]:
    """An error names the program's panel, which by default is its own index."""
    runs = []
    for index, source in zip(panels or range(len(programs)), programs, strict=True):
        call.check()
        try:
            runs.append(run(source, library))
        except InvalidInputError as error:
            raise type(error)(f"programs[{index}]: {error}") from error
    return runs


def _check_length(name: str, drawing: Drawing) -> None:
    if sum(map(length_of, drawing)) > MAX_LINE_LENGTH:
        raise LimitExceededError(f"{name} draws over {MAX_LINE_LENGTH} units of line")


def _scenes(runs: Sequence[Run], call: Call, panels: Sequence[int] = ()) -> list[Scene]:
    for index, each in zip(panels or range(len(runs)), runs, strict=True):
        _check_length(f"programs[{index}]", each.drawing)
    scenes = []
    for each in runs:
        call.check()
        scenes.append(Scene(each))
    return scenes


def _facts(
    runs: Sequence[Run],
    request: pb.TabulateRequest | pb.TransduceRequest,
    call: Call,
    panels: Sequence[int] = (),
) -> Facts:
    invented = figures_in(request.library)
    if len(invented) > MAX_INVENTED:
        raise LimitExceededError(
            f"library has {len(invented)} figures: the limit is {MAX_INVENTED}"
        )
    for name, drawing in invented.items():
        _check_length(name, drawing)
    scenes = _scenes(runs, call, panels)
    rules = list(map(parse, request.rules))
    functions = ["forward", "arc", *(f.name for f in request.library), *functions_asked_of(rules)]
    batch = Batch(scenes, invented, functions)
    if isinstance(request, pb.TransduceRequest):
        return tabulation.tabulate(batch, rules, call)
    return tabulation.tabulate(batch, rules, call, request.only_for_rules, request.at_a_glance)
