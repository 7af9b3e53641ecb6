"""The dreams that a problem's rules are tried on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichside.common.arrays import Bools
from whichside.common.context import Context
from whichside.common.errors import LimitExceededError
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, from_message
from whichside.rules.syntax import text_of
from whichside.rules.terms import Term
from whichside.scoring.base_rates import ENOUGH_EXAMPLES, Mutants
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse
from whichside.v1.transducer_pb2 import TabulateRequest, TabulateResponse

MUTANTS = 48
TEMPERATURE = 0.15
FEWEST_ON_A_SIDE = 3


@dataclass(frozen=True)
class ProblemDreams:
    sources: Sequence[str]
    """The examples' programs."""
    library: Sequence[LibraryFunction]
    facts: Facts
    context: Context
    advised: Callable[[Facts], Facts] = lambda facts: facts
    """Adds the user's own definitions, which the terms in `needs` use."""
    needs: Sequence[str] = ()

    @cached_property
    def general(self) -> Evaluator:
        return Evaluator(self.advised(dream_bank(self.context)), self.context.call)

    def mutants(self, rules: Sequence[Term], is_left: Bools) -> Mutants | None:
        if (
            len(is_left) >= ENOUGH_EXAMPLES
            or min(is_left.sum(), (~is_left).sum()) < FEWEST_ON_A_SIDE
        ):
            return None
        try:
            parents, programs = self._dreamed
            request = TabulateRequest(
                programs=programs,
                library=self.library,
                rules=[*map(text_of, rules), *self.needs],
                only_for_rules=True,
            )
            facts = from_message(self.context.ask(request, TabulateResponse).facts)
        except LimitExceededError:  # The examples are within the limits, but only just.
            return None
        return Mutants(Evaluator(self.advised(facts), self.context.call), np.array(parents))

    @cached_property
    def _dreamed(self) -> tuple[list[int], list[str]]:
        """In an order that neither the sides nor a slightly different scan would change."""
        ink = Evaluator(self.facts).number(("either", ("ink_area", ("drawing",)), 0.0))
        order = sorted(range(len(ink)), key=lambda panel: (ink[panel], self.sources[panel]))
        request = DreamDrawingsRequest(
            count=MUTANTS,
            style=[self.sources[panel] for panel in order],
            library=self.library,
            temperature=TEMPERATURE,
        )
        dreams = self.context.ask(request, DreamDrawingsResponse).dreams
        copies = [dream for dream in dreams if dream.HasField("parent")]
        return [order[dream.parent] for dream in copies], [dream.source for dream in copies]
