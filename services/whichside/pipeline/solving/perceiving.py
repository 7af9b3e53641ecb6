"""From panels to programs, and from programs to facts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from whichside.api import Function, LibraryFile
from whichside.common.arrays import Picture
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.images.decoding import to_raster
from whichside.pipeline.libraries import synthesis_with
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, from_message
from whichside.v1 import facts_pb2
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.synthesis_pb2 import SynthesizeRequest, SynthesizeResponse
from whichside.v1.transducer_pb2 import TabulateRequest, TabulateResponse

Fields = Mapping[str, Sequence[Picture]]
"""Panels, by the request's field that they came in."""
MOST_RIVALS = 2
Library = Sequence[Function] | LibraryFile


@dataclass(frozen=True)
class Percept:
    fields: Fields
    drawn: SynthesizeResponse
    message: facts_pb2.Facts

    @cached_property
    def facts(self) -> Facts:
        return from_message(self.message)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.facts)


def names_of(fields: Fields) -> list[str]:
    return [f"{field}[{index}]" for field, panels in fields.items() for index in range(len(panels))]


def panels_of(fields: Fields) -> list[Picture]:
    return [panel for panels in fields.values() for panel in panels]


def sources_of(drawn: SynthesizeResponse) -> list[str]:
    return [program.source for program in drawn.programs]


def rivals_of(drawn: SynthesizeResponse) -> list[list[str]]:
    """For each panel, the programs of its other readings."""
    return [list(program.rivals) for program in drawn.programs]


def draw(
    fields: Fields,
    library: Library,
    context: Context,
    *,
    invent: bool = False,
    redraw: bool = False,
    check: bool = False,
    models: bool = False,
    known: Iterable[LibraryFunction] = (),
    looks_twice: bool = True,
) -> SynthesizeResponse:
    request = synthesis_with(library)
    request.functions.extend(known)
    request.panels.extend(map(to_raster, panels_of(fields)))
    request.invent, request.redraw, request.check = invent, redraw, check
    request.rivals, request.only_near_rivals = MOST_RIVALS * looks_twice, True
    request.models = models
    try:
        return context.ask(request, SynthesizeResponse)
    except InvalidInputError as error:
        raise _in_users_terms(error, fields) from error


def draw_again(
    sources: Sequence[str],
    context: Context,
    *,
    invent: bool = False,
    known: Sequence[LibraryFunction] = (),
) -> SynthesizeResponse:
    """As `draw` would, for panels that it has already drawn each by itself."""
    request = SynthesizeRequest(programs=sources, invent=invent, functions=known)
    return _with_all(known, context.ask(request, SynthesizeResponse))


def _with_all(known: Sequence[LibraryFunction], drawn: SynthesizeResponse) -> SynthesizeResponse:
    called = {function.name for function in drawn.library}
    drawn.library.extend(function for function in known if function.name not in called)
    return drawn


def describe(
    fields: Fields,
    drawn: SynthesizeResponse,
    context: Context,
    rules: Sequence[str] = (),
    looks_twice: bool = True,
) -> Percept:
    request = _tabulation(sources_of(drawn), rivals_of(drawn), drawn.library, rules)
    request.at_a_glance = not looks_twice
    try:
        return Percept(fields, drawn, context.ask(request, TabulateResponse).facts)
    except InvalidInputError as error:
        raise _in_users_terms(error, fields) from error


def perceive(
    fields: Fields,
    library: Library,
    context: Context,
    known: Sequence[LibraryFunction],
    rules: Sequence[str] = (),
    looks_twice: bool = True,
) -> Percept:
    """New panels, which invent nothing but are compared with the `known` invented figures."""
    drawn = draw(fields, library, context, check=True, known=known, looks_twice=looks_twice)
    return describe(fields, _with_all(known, drawn), context, rules, looks_twice)


def facts_of(
    sources: Sequence[str],
    library: Iterable[LibraryFunction],
    context: Context,
    rules: Sequence[str] = (),
    rivals: Sequence[Sequence[str]] = (),
    at_a_glance: bool = False,
) -> Facts:
    request = _tabulation(sources, rivals, library, rules)
    request.at_a_glance = at_a_glance
    return from_message(context.ask(request, TabulateResponse).facts)


def facts_for(
    rules: Sequence[str],
    sources: Sequence[str],
    library: Iterable[LibraryFunction],
    context: Context,
) -> Facts:
    """Only those that the rules speak of."""
    request = TabulateRequest(programs=sources, library=library, rules=rules, only_for_rules=True)
    return from_message(context.ask(request, TabulateResponse).facts)


def _tabulation(
    sources: Sequence[str],
    rivals: Sequence[Sequence[str]],
    library: Iterable[LibraryFunction],
    rules: Sequence[str],
) -> TabulateRequest:
    return TabulateRequest(
        programs=sources,
        library=library,
        rules=rules,
        rivals=[source for each in rivals for source in each],
        rivalled=[panel for panel, each in enumerate(rivals) for _ in each],
    )


def _in_users_terms(error: InvalidInputError, fields: Fields) -> InvalidInputError:
    names = names_of(fields)
    return type(error)(
        re.sub(r"^(?:panels|programs)\[(\d+)]", lambda m: names[int(m[1])], str(error))
    )
