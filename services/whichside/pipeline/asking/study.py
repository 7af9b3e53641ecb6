"""Some panels, and the one search and ranking as the other questions use them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from whichside.api import (
    ConceptFile,
    Effort,
    Knowledge,
    Layout,
    MisdrawnPanel,
    PanelExplanation,
    Rule,
)
from whichside.common.arrays import Bools, Indices
from whichside.common.context import Context
from whichside.pipeline.asking.advice import Advice
from whichside.pipeline.asking.restating import with_term, worded
from whichside.pipeline.asking.windowing import windowed
from whichside.pipeline.misdrawn import misdrawn_panels
from whichside.pipeline.solving import explaining, perceiving, presenting, ranking
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.pipeline.solving.efforts import BUDGETS
from whichside.pipeline.solving.perceiving import Fields, Library, Percept
from whichside.rules.english.clauses import clause
from whichside.rules.english.scope import Scope
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, only_panels, to_message
from whichside.rules.quantifiers import plainest
from whichside.rules.quantities import Quantities, from_rows
from whichside.rules.syntax import parse
from whichside.rules.terms import Term, negation
from whichside.scoring.evidence import Ranked
from whichside.v1.ilp_pb2 import GeneraliseRequest, GeneraliseResponse
from whichside.v1.synthesis_pb2 import SynthesizeResponse

QUANTITIES = 600


class Study:
    def __init__(
        self,
        fields: Fields,
        drawn: SynthesizeResponse,
        advice: Advice,
        context: Context,
        effort: Effort = "normal",
    ) -> None:
        self.advice, self.context, self._effort = advice, context, effort
        self.examples = advice.describe(fields, drawn)
        self.panels = Evaluator(self.examples.facts, context.call)

    @classmethod
    def of(
        cls,
        fields: Fields,
        knowledge: Knowledge,
        context: Context,
        library: Library = (),
        rule: str | None = None,
        models: bool = False,
        effort: Effort = "normal",
    ) -> "Study":
        """It perceives and ranks as a solve of that effort would."""
        context.progress("drawing", 1, 4)
        twice = BUDGETS[effort].looks_twice
        drawn = perceiving.draw(
            fields, library, context, invent=True, check=True, models=models, looks_twice=twice
        )
        advice = Advice(knowledge, drawn.library, context, rule, twice)
        study = cls(fields, drawn, advice, context, effort)
        context.progress("learning", 2, 4)
        return study

    @cached_property
    def misdrawn(self) -> list[MisdrawnPanel]:
        return misdrawn_panels(self.examples)

    @property
    def figures(self) -> float:
        """In a panel, on average."""
        return float(self.examples.facts.tables["figures"].counts.mean())

    @cached_property
    def _dreams(self) -> ProblemDreams:
        return self.advice.dreams_of(self.examples)

    def search(
        self, is_left: Bools, effort: Effort, concepts: ConceptFile | None = None
    ) -> list[Ranked]:
        found = ranking.learn(self.examples.message, is_left, self.context, effort)
        return self.rank(self.advice.allowed(found, self.panels), is_left, concepts)

    def search_among_many(self, is_own: Bools, effort: Effort) -> list[Ranked]:
        """For one group of several."""

        def learn(window: Indices, effort: Effort) -> list[Term]:
            facts = to_message(only_panels(self.examples.facts, window))
            found = ranking.learn(facts, is_own[window], self.context, effort)
            return self.advice.allowed(found, self.panels)

        return self.rank(windowed(learn, is_own, self.panels, effort), is_own)

    def rank(
        self, rules: Sequence[Term], is_left: Bools, concepts: ConceptFile | None = None
    ) -> list[Ranked]:
        return ranking.rank(
            rules, is_left, self.panels, self._dreams, self.context, concepts, self._effort
        )

    def rated(self, accidents: Mapping[Term, float], is_left: Bools) -> dict[Term, Ranked]:
        """Rules whose accident is not that of two sides, given with its bits."""
        ranked = self.rank(list(accidents), is_left)
        return {r.rule: replace(r, world_complexity=accidents[r.rule]) for r in ranked}

    def quantities(self, effort: Effort, among: Facts | None = None) -> Quantities:
        """Those in which all the panels but one agree, or else all of them, `among` dreams."""
        request = GeneraliseRequest(
            facts=to_message(among) if among else self.examples.message,
            examples=len(self.examples.facts) if among else 0,
            most_quantities=QUANTITIES,
            work=BUDGETS[effort].work,
        )
        found = self.context.ask(request, GeneraliseResponse)
        terms = list(map(parse, found.terms))
        quantities = from_rows(terms, found.rows, len(among or self.examples.facts))
        return quantities.take(np.flatnonzero(list(map(self.advice.allows, terms))))

    def present(
        self, ranked: Sequence[Ranked], is_left: Bools, layout: Layout | None = None
    ) -> Rule | None:
        """The first."""
        rules = presenting.rules_of(
            ranked[:1], ranked, self.examples, is_left, layout or Layout(), self.context
        )
        return self.advice.spelt_out(rules[0], self.examples.facts) if rules else None

    def as_stated(
        self, ranked: Sequence[Ranked], is_left: Bools, layout: Layout | None = None
    ) -> Rule:
        """The first, in its own term and words. `present` says what the examples show instead."""
        layout, term, facts = layout or Layout(), ranked[0].rule, self.examples.facts
        (rule,) = presenting.rules_of(
            ranked[:1], ranked, self.examples, is_left, layout, self.context
        )
        plain = plainest(term, self.panels)
        left, right = (clause(each, Scope(self.panels)) for each in (plain, negation(plain)))
        rule = with_term(rule, term, facts)
        rule.left_text, rule.right_text = left, right
        text = presenting.both_sides(left, right, layout)
        return worded(self.advice.spelt_out(rule, facts), text)

    def explain(
        self, rule: Term | None, seen: Percept | None = None, field: str | None = None
    ) -> list[PanelExplanation]:
        return explaining.explanations(rule, seen or self.examples, self.context, field)
