"""Named ideas, which are terms over the transducer's primitives. They are in the TOML files here.

["near(x, y)"]
is = "gap(x, y) < 5"                      what it stands for
means = "Their outlines almost touch."    for the manual
bits = { figures = 3 }                    its price on the kinds that the search tries it on
words = { verb = "is near" }              a Wording; other keys are Predicate's (facts.proto)

The parameters x, y and z are things, and n and m are numbers. A kind alone stands for two of it,
in a term about two things. Beside a thing, the search tries each of `values` for n.
"""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from whichside.rules.syntax import parse
from whichside.rules.terms import Term, head_of, parts_of, subterms
from whichside.v1.facts_pb2 import Predicate, Wording

UNUSUAL_BITS = 2.0
"""More than its highest price, for a term said of a kind that it has no price for."""


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    parameters: tuple[str, ...]
    source: str
    meaning: str
    prices: dict[tuple[str, ...], float]
    values: tuple[float, ...]
    topic: str
    template: Predicate

    @cached_property
    def body(self) -> Term:
        return parse(self.source)

    @cache  # noqa: B019 - the library lasts as long as the process.
    def predicate(self, kinds: tuple[str, ...]) -> Predicate:
        predicate = Predicate()
        predicate.CopyFrom(self.template)
        unusual = max(self.prices.values(), default=4) + UNUSUAL_BITS
        predicate.cost = self.prices.get(kinds, unusual)
        return predicate


@cache
def library() -> dict[str, Definition]:
    """Each may use any other, but none uses itself."""
    definitions = (
        _definition(signature, entry, path.stem)
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for signature, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    )
    return {definition.name: definition for definition in definitions}


@lru_cache(maxsize=4096)
def names_within(term: Term) -> frozenset[str]:
    """Those that it uses, itself or through library terms."""
    heads = frozenset(map(head_of, subterms(term)))
    return heads.union(*(names_within(library()[name].body) for name in heads & library().keys()))


def _definition(signature: str, entry: dict[str, Any], topic: str) -> Definition:
    call = parse(signature)
    name, parameters = head_of(call), parts_of(call)
    things = sum(parameter in "xyz" for parameter in parameters)
    prices = {
        (tuple(kinds.split()) * things)[:things]: float(bits)
        for kinds, bits in entry.pop("bits", {}).items()
    }
    source, meaning = " ".join(entry.pop("is").split()), entry.pop("means")
    values = tuple(map(float, entry.pop("values", ())))
    template = Predicate(name=name, wording=Wording(**entry.pop("words")), **entry)
    return Definition(name, parameters, source, meaning, prices, values, topic, template)
