"""Learns a library from the bare primitives: write, compress, prune, refit the prior, repeat."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from whichside.common.call import Call
from whichside.logo.checking import Definition
from whichside.logo.primitives import RESERVED
from whichside.logo.syntax import Form, Term, show, size, tokens
from whichside.synthesis.invention import Panel
from whichside.synthesis.library import Library
from whichside.synthesis.naming import unused
from whichside.synthesis.sleep.compression import propose
from whichside.synthesis.sleep.titles import SAMPLES, title
from whichside.synthesis.writing.programs import folded
from whichside.synthesis.writing.rewriting import Rewriter, inline
from whichside.synthesis.writing.steps import Actions

ROUNDS = 5


def learn(panels: Sequence[Panel], call: Call) -> Iterator[Library]:
    """The library after each round."""
    names = (f"f{number}" for number in count())
    definitions: dict[str, Definition] = {}  # In primitives alone, so that any can be dropped.
    weights: dict[str, float] = {}

    def wake() -> list[Actions]:
        library, programs = Library(definitions, weights), []
        for panel in panels:
            call.check()
            programs += panel.write(library)
        return programs

    programs = wake()
    for _ in range(ROUNDS):
        for proposal in list(propose(programs, definitions)):
            if all(proposal.body != known.body for known in definitions.values()):
                name = next(names)
                definitions[name] = proposal._replace(name=name)
        weights = {}  # An even prior gives the newcomers their chance.
        definitions = _worth_keeping(definitions, wake())
        weights = _fitted_weights(wake(), definitions)
        programs = wake()
        yield _published(definitions, programs)


def tokens_with(panel: Panel, library: Library) -> int:
    return size(folded(action) for part in panel.write(library) for action in part)


def _calls_in(terms: Iterable[Term], definitions: Sequence[Definition]) -> dict[str, list[Form]]:
    """The calls that the terms make; for a function with none, those that other functions make."""
    direct, indirect = list(_forms_in(terms)), list[Form]()
    calls = {}
    for name, parameters, body in reversed(definitions):  # Callers come first.
        own, others = ([form for form in forms if form[0] == name] for forms in (direct, indirect))
        if own or others:
            calls[name] = own or others
            for call in calls[name][:SAMPLES]:
                indirect += _forms_in(
                    inline(body, dict(zip(parameters, call[1:], strict=True)), {})
                )
    return calls


def _forms_in(terms: Iterable[Term]) -> Iterator[Form]:
    for term in terms:
        if isinstance(term, tuple):
            yield term
            yield from _forms_in(term)


def _refactored(definitions: Iterable[Definition]) -> Iterator[Definition]:
    """Each definition in terms of the shorter and more general ones before it."""
    earlier: dict[str, Definition] = {}
    for definition in sorted(
        definitions, key=lambda each: (size(each.body), -len(each.parameters))
    ):
        actions = [action for action in definition.body if isinstance(action, tuple)]
        yield definition._replace(body=Rewriter(earlier, {}).rewrite(actions).actions)
        earlier[definition.name] = definition


def _worth_keeping(
    definitions: Mapping[str, Definition], programs: Sequence[Actions]
) -> dict[str, Definition]:
    """Those whose calls save more tokens than their definition takes."""
    short = list(_refactored(definitions.values()))
    uses = Counter(tokens([*programs, *(each.body for each in short)]))
    return {
        name: definitions[name]
        for name, parameters, body in short
        if (size(body) - 1 - len(parameters)) * uses[name] > 2 + len(parameters) + size(body)
    }


def _fitted_weights(programs: Iterable[Actions], names: Iterable[str]) -> dict[str, float]:
    counts = Counter(token for token in tokens(programs) if isinstance(token, str))
    counts.update([*RESERVED, *names])
    total = counts.total()
    return {name: float(f"{counts[name] / total:.3g}") for name in sorted(counts)}


def _published(definitions: Mapping[str, Definition], programs: Sequence[Actions]) -> Library:
    """With readable names, definitions that build on one another, and examples."""
    calls = _calls_in(programs, list(_refactored(definitions.values())))
    titles: dict[str, str] = {}
    for name in sorted(calls, key=lambda name: (-len(calls[name]), name)):
        titles[name] = unused(title(definitions[name], calls[name]), titles.values())
    renamed = [definitions[name]._replace(name=titles[name]) for name in titles]
    weights = _fitted_weights(programs, titles)
    return Library(
        definitions={short.name: short for short in _refactored(renamed)},
        weights={titles.get(name, name): weight for name, weight in weights.items()},
        examples={
            titles[name]: show(folded((titles[name], *uses[len(uses) // 2][1:])))
            for name, uses in calls.items()
        },
    )
