"""The dreams that a problem's rules are tried on."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from whichside.common.context import Context
from whichside.common.errors import LimitExceededError
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.perceiving import facts_for
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.syntax import text_of
from whichside.rules.terms import Term
from whichside.scoring.base_rates import ENOUGH_EXAMPLES, Mutants
from whichside.scoring.evidence import FEWEST_TO_MUTATE
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

MUTANTS = 36
TEMPERATURE = 0.15


class ProblemDreams:
    def __init__(
        self,
        sources: Sequence[str],
        library: Sequence[LibraryFunction],
        facts: Facts,
        context: Context,
        advised: Callable[[Facts], Facts] = lambda facts: facts,
        needs: Sequence[str] = (),
    ) -> None:
        """`sources` are the examples' programs. `advised` adds the definitions that `needs` use."""
        self._sources, self._library, self._context = sources, library, context
        self._advised, self._needs = advised, needs
        self._dreamed = None
        if 2 * FEWEST_TO_MUTATE <= len(sources) < ENOUGH_EXAMPLES:
            ink = Evaluator(facts).number(("either", ("ink_area", ("drawing",)), 0.0))
            # An order that neither the sides nor a slightly different scan would change.
            order = sorted(range(len(ink)), key=lambda panel: (ink[panel], sources[panel]))
            self._dreamed = context.soon(lambda: self._dream(order))

    @cached_property
    def general(self) -> Evaluator:
        return Evaluator(self._advised(dream_bank(self._context)), self._context.call)

    def mutants(self, rules: Sequence[Term]) -> Callable[[], Mutants | None]:
        return self._context.soon(lambda: self._measured(rules))

    def _dream(self, order: list[int]) -> tuple[list[int], list[str]]:
        request = DreamDrawingsRequest(
            count=MUTANTS,
            style=[self._sources[panel] for panel in order],
            library=self._library,
            temperature=TEMPERATURE,
        )
        dreams = self._context.ask(request, DreamDrawingsResponse).dreams
        copies = [dream for dream in dreams if dream.HasField("parent")]
        return [order[dream.parent] for dream in copies], [dream.source for dream in copies]

    def _measured(self, rules: Sequence[Term]) -> Mutants | None:
        if self._dreamed is None:
            return None
        try:
            parents, programs = self._dreamed()
            needs = [*map(text_of, rules), *self._needs]
            facts = facts_for(needs, programs, self._library, self._context)
        except LimitExceededError:  # The examples are within the limits, but only just.
            return None
        return Mutants(Evaluator(self._advised(facts), self._context.call), np.array(parents))
