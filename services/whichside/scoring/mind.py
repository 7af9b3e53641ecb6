"""The mind model: every way to bring a rule to mind, from which CompLog takes the cheapest.

A rule is derived from its parts, by the grammar or through a concept. A name, a concept or a part
that is already in mind is not paid for again.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from whichside.api import Concept, ConceptFile
from whichside.rules.cost import Step, derivation_of
from whichside.rules.facts import Facts
from whichside.rules.productions import HOLE, Shape, fits, shape_of
from whichside.rules.quantifiers import quantified
from whichside.rules.syntax import parse, text_of
from whichside.rules.terms import Term
from whichside.scoring.weights import weights
from whichside.v1.complog_pb2 import MindRule

SHIPPED = Path(__file__).with_name("prior.json")
ANYWHERE = "anywhere"
RECALL = 0.25
"""How often a rule is built from a concept, and not afresh."""
WORTH_RECALLING = 0.1
"""The fewest bits that a concept must save."""
DECIMALS = 3


class Prior(NamedTuple):
    """What was learned from some rules, and how far its prices are believed."""

    learned: ConceptFile
    names: float = 1.0
    contexts: float = 1.0

    def change(self, name: str, context: str) -> float:
        anywhere, here = (self.learned.prices.get(c, {}).get(name, 0) for c in (ANYWHERE, context))
        return self.names * anywhere + self.contexts * here


@cache
def shipped_prior() -> Prior:
    strengths = (weights()[f"prior_{part}"] for part in Prior._fields[1:])
    return Prior(ConceptFile.model_validate_json(SHIPPED.read_bytes()), *strengths)


@lru_cache(maxsize=2000)
def _pattern(text: str) -> Shape:
    term = parse(text)
    assert isinstance(term, tuple)
    return shape_of(term)


class Mind:
    """Grows with each rule that is asked for."""

    def __init__(self, facts: Facts, priors: Sequence[Prior]) -> None:
        self.rules: list[MindRule] = []
        self._facts, self._priors = facts, priors
        self._contexts = {context for prior in priors for context in prior.learned.prices}
        self._concepts: dict[str, list[Concept]] = defaultdict(list)
        for concept in (each for prior in priors for each in prior.learned.concepts):
            self._concepts[_pattern(concept.term).production].append(concept)
        self._atoms: dict[object, str] = {}
        self._titles: set[str] = set()

    def goal(self, rule: Term) -> str:
        """The rule may be thought of as it is written, or with "some" and "all"."""
        atom, is_new = self._atom(("rule", rule), "the rule")
        for wording in dict.fromkeys((rule, quantified(rule))) if is_new else ():
            self._add(0, [self._derived(derivation_of(wording, self._facts))], atom)
        return atom

    def _atom(self, key: object, title: str) -> tuple[str, bool]:
        """And whether it is new."""
        if key in self._atoms:
            return self._atoms[key], False
        self._atoms[key] = f"{title} ({len(self._titles)})" if title in self._titles else title
        self._titles.add(self._atoms[key])
        return self._atoms[key], True

    def _add(self, bits: float, conditions: Sequence[str], conclusion: str) -> None:
        needed = list(dict.fromkeys(filter(None, conditions)))
        self.rules.append(
            MindRule(cost=round(bits, DECIMALS), conditions=needed, conclusion=conclusion)
        )

    def _derived(self, step: Step) -> str:
        """Its atom, which is empty for a step that costs nothing."""
        name = self._named(step) if step.name else ""
        if not step.parts and not step.operators:
            return name
        atom, is_new = self._atom(step, text_of(step.term))
        if is_new:
            self._add(step.operator_bits, [name, *map(self._derived, step.parts)], atom)
            for concept in self._concepts.get(step.shape.production, ()):
                if fits(_pattern(concept.term), step.shape):
                    self._recall(concept.term, concept.share, step, atom)
        return atom

    def _price(self, step: Step, context: str) -> float:
        changes = (prior.change(step.term[0], context) for prior in self._priors)
        return max(step.name_bits + sum(changes), 0)

    def _named(self, step: Step) -> str:
        """A name costs its lowest price once, and each context that it is used in adds the rest."""
        if (step.name, step.context) in self._atoms:
            return self._atoms[step.name, step.context]
        least = min(self._price(step, context) for context in {"", *self._contexts} - {ANYWHERE})
        name, is_new = self._atom(step.name, step.name)
        if is_new:
            self._add(least, [], name)
        self._atoms[step.name, step.context] = name
        if (extra := self._price(step, step.context) - least) > 0:
            self._atoms[step.name, step.context] = used = f"{step.name} after {step.context}"
            self._add(extra, [name], used)
        return self._atoms[step.name, step.context]

    def _recall(self, text: str, share: float, step: Step, atom: str) -> None:
        """A concept is paid for once, however often it is used."""
        steps = list(_matched(_pattern(text), step))
        covered = [each for each, is_hole in steps if not is_hole]
        names = {each.name: self._price(each, each.context) for each in covered if each.name}
        spelt_out = sum(names.values()) + sum(each.operator_bits for each in covered)
        recalled = max(-math.log2(2**-spelt_out + RECALL * share), 0)
        if spelt_out - recalled < WORTH_RECALLING:
            return
        concept, is_new = self._atom((text, round(recalled, DECIMALS)), f"concept {text}")
        if is_new:
            self._add(recalled, [], concept)
        fillers = [self._derived(each) for each, is_hole in steps if is_hole]
        self._add(0, [concept, *fillers], atom)


def _matched(pattern: Shape, step: Step) -> Iterator[tuple[Step, bool]]:
    """Each step that the pattern reaches, and whether it fills a hole."""
    yield step, pattern.production == HOLE
    for part in zip(pattern.parts, step.parts, strict=False):
        yield from _matched(*part)
