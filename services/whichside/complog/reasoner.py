"""A program made ready for questions.

>>> answer = Reasoner("4 :: eagle. 12 :: #eagle.").query(["eagle"])
>>> answer.world_complexity, answer.description_complexity, answer.unexpectedness
(12.0, 4.0, 8.0)
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, product

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import DeadlineError, InvalidInputError, LimitExceededError
from whichside.complog.answers import Answer, Score, Step, Witness, bits, finite
from whichside.complog.diagnosis import Diagnosis, diagnose
from whichside.complog.language.augmentation import augment
from whichside.complog.language.goals import Vocabulary
from whichside.complog.language.grounding import ground
from whichside.complog.language.parser import limited, parse, parse_goals
from whichside.complog.language.writing import write_rule
from whichside.complog.model import Augmentation, Goals, Rule, concept_of
from whichside.complog.picture import draw
from whichside.complog.solving.budget import Budget, ExhaustedError, Solution
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.world import World

# Of a call's time, the part in which to search, so that bounds arrive before its deadline.
_SEARCH_SHARE = 0.8
# For more goals than this, one pass over the whole program is quicker than a search for each.
_FEW_GOALS = 16


class Reasoner:
    """All of its questions share `timeout_s`, which starts once the program has been read."""

    def __init__(
        self,
        text: str,
        augmentation: Augmentation = "race",
        evidence: Sequence[str] = (),
        timeout_s: float = limits.DEFAULT_TIMEOUT_S,
        call: Call | None = None,
    ) -> None:
        self.call = call or Call()
        written = parse(text, self.call)
        if written.world:
            self.program = ground(augment(written, augmentation), self.call)
        else:  # The derived world has the same instances as the mind.
            self.program = augment(ground(written, self.call), augmentation)
        observed = parse_goals(evidence, "evidence", self.call)
        self.evidence = limited(self.program.evidence + observed, "evidence")
        seconds = min(timeout_s, self.call.seconds_left * _SEARCH_SHARE)
        self.budget = Budget(self.call, time.monotonic() + seconds)
        self.mind = Mind(self.program.mind, self.budget.share(0.5))
        shared = self.mind.graph if not written.world and augmentation == "race" else None
        self.world = World(self.program.world, self.budget.share(), shared)
        self._vocabulary = Vocabulary(written, self.program, self.call)
        self._check(self.evidence, "evidence")

    def goals(self, texts: Sequence[str], field: str = "goals") -> Goals:
        """The goals given or, if there are none, all those of the program's queries.

        Variables take the values that are the least complex to cause.
        """
        given = parse_goals(texts, field, self.call)
        if not given and not self.program.queries:
            raise InvalidInputError(f"{field}: give a goal, or put query(…) in the program")
        queries, field = ([given], field) if given else (self.program.queries, "program")
        ways = product(*(self.instances(query, field) for query in queries))
        found = [limited([*chain(*way)], field) for way in islice(ways, limits.MAX_SITUATIONS + 1)]
        if len(found) > limits.MAX_SITUATIONS:
            raise LimitExceededError(f"{field}: more than {limits.MAX_SITUATIONS:,} instances")
        if len(found) == 1:
            return found[0]
        costs = list(map(self.exactly, self.cause_each(found)))
        return found[costs.index(min(costs))]

    def instances(self, goals: Goals, field: str) -> list[Goals]:
        self._check(goals, field)
        return self._vocabulary.instances(limited(goals, field), field)

    def _check(self, goals: Goals, field: str) -> None:
        for goal in goals:
            # The graph answers for most goals, and spares a large program a second reading.
            if not self.mind.graph.incoming.get(concept_of(goal)):
                self._vocabulary.check(goal, field)

    def goal(self, text: str, field: str) -> str:
        goal, *others = self.goals([text], field)
        if others:
            raise InvalidInputError(f"{field}: expected one goal")
        return goal

    def situations(self, lists: Sequence[Sequence[str]], field: str) -> list[Goals]:
        """Each instance of the situations given or, if there are none, of the program's queries."""
        if not lists and not self.program.queries:
            raise InvalidInputError(f"{field}: give some, or put query(…) in the program")
        named = ((f"{field}[{index}]", texts) for index, texts in enumerate(lists))
        given = ((name, parse_goals(texts, name, self.call)) for name, texts in named)
        queries = given if lists else (("program", query) for query in self.program.queries)
        found: list[Goals] = []
        for name, goals in queries:
            found += self.instances(goals, name) if goals else [self.goals((), name)]
            if len(found) > limits.MAX_SITUATIONS:
                raise LimitExceededError(f"{field}: more than {limits.MAX_SITUATIONS:,}")
        return found

    def cause(self, goals: Goals, world: World | None = None) -> Solution:
        """C_W given the evidence, in the program's world or in one with fewer rules."""
        return _beyond((world or self.world).solve(goals + self.evidence), self._evidence_cost)

    def describe(self, goals: Goals) -> Solution:
        """C_D, with what describes the evidence already paid for."""
        known = self._known_concepts
        return _beyond(self.mind.solve([*map(concept_of, goals), *known]), self.mind.solve(known))

    def cause_each(self, situations: Sequence[Goals]) -> Iterator[Solution]:
        """As `cause` gives them, though perhaps without steps."""
        lone = [] if self.evidence else _many_lone(situations)
        costs = self.world.costs_of_each(lone) if lone else {}
        for goals in situations:
            cost = costs.get(goals[0]) if len(goals) == 1 else None
            yield self.cause(goals) if cost is None else Solution(cost, cost)

    def describe_each(self, situations: Sequence[Goals]) -> Iterator[Solution]:
        """As `describe` gives them, though perhaps without steps."""
        known, costs = tuple(dict.fromkeys(self._known_concepts)), {}
        if lone := _many_lone(situations):
            with suppress(ExhaustedError):
                costs = self.mind.costs_of_each(map(concept_of, lone), known)
        given = self.mind.solve(known)
        for goals in situations:
            cost = costs.get(concept_of(goals[0])) if len(goals) == 1 else None
            yield self.describe(goals) if cost is None else _beyond(Solution(cost, cost), given)

    def floors(self, goals: Sequence[str], world: World) -> dict[str, float]:
        """For each goal, a cost that `cause` cannot beat."""
        given = self._evidence_cost.upper
        return {goal: bits(max(0, cost - given)) for goal, cost in world.floors(goals).items()}

    def exactly(self, solution: Solution) -> float:
        """For answers that cannot be given as bounds."""
        if not solution.exact or self.budget.is_spent:
            raise DeadlineError(
                "timeout_s: the search ran out of time or memory; a query would still give bounds"
            )
        return bits(solution.upper)

    def score(self, goals: Goals) -> Score:
        return _score(goals, self.describe(goals), self.cause(goals))

    def scores(self, situations: Sequence[Goals]) -> Iterator[Score]:
        return map(_score, situations, self.describe_each(situations), self.cause_each(situations))

    def query(self, goals: Sequence[str] = (), pictures: bool = False) -> Answer:
        asked = self.goals(goals)
        concepts = tuple(map(concept_of, asked))
        mind, world = self.describe(asked), self.cause(asked)
        return Answer(
            **vars(_score(asked, mind, world)),
            evidence=list(self.evidence),
            world=_witness(self.world, asked + self.evidence, world, pictures),
            mind=_witness(self.mind, concepts, mind, pictures),
        )

    @cached_property
    def _evidence_cost(self) -> Solution:
        solution = self.world.solve(self.evidence)
        if solution.lower == math.inf:
            reason = diagnose(self.world, self.evidence).reason
            raise InvalidInputError(f"evidence: it cannot happen in this world. {reason}")
        return solution

    @cached_property
    def _known_concepts(self) -> list[str]:
        concepts = map(concept_of, self.evidence)
        return [concept for concept in concepts if self.mind.solve([concept]).upper < math.inf]


def steps_of(solution: Solution, rules: Sequence[Rule]) -> list[Step]:
    written = {
        step: Step(write_rule(rules[step]), rules[step].cost) for step in set(solution.steps)
    }
    steps = [written[step] for step in solution.steps]
    if sum(len(step.rule) for step in steps) > limits.MAX_PROGRAM_CHARACTERS:
        raise LimitExceededError(
            f"program: the witness is longer than {limits.MAX_PROGRAM_CHARACTERS:,} characters"
        )
    return steps


def _many_lone(situations: Sequence[Goals]) -> list[str]:
    """The goals that stand alone, if they are more than a few."""
    lone = [goals[0] for goals in situations if len(goals) == 1]
    return lone if len(lone) > _FEW_GOALS else []


def _beyond(joint: Solution, given: Solution) -> Solution:
    """The chain rule: C(goals | evidence) = C(goals, evidence) − C(evidence)."""
    if joint.lower == math.inf:
        return joint
    lower, upper = max(0, joint.lower - given.upper), max(0, joint.upper - given.lower)
    return joint._replace(lower=lower, upper=upper)


def _score(goals: Goals, mind: Solution, world: Solution) -> Score:
    caused, described = (finite(found.upper) if found.exact else None for found in (world, mind))
    exact = world.exact and mind.exact
    if caused is None or described is None:
        return Score(list(goals), exact, caused, described, None, None, None)
    difference = bits(caused - described)
    surprise = max(0.0, difference)
    return Score(
        list(goals), exact, caused, described, difference, surprise, bits(surprise + described)
    )


def _witness(model: Mind | World, goals: Goals, solution: Solution, pictures: bool) -> Witness:
    unreachable = solution.lower == math.inf
    diagnosis = diagnose(model, goals) if unreachable else Diagnosis([], "")
    return Witness(
        status="unreachable" if unreachable else "exact" if solution.exact else "bounded",
        lower_bound=finite(solution.lower),
        upper_bound=finite(solution.upper),
        steps=steps_of(solution, model.rules),
        methods=sorted(set(solution.methods)),
        missing=diagnosis.missing,
        reason=diagnosis.reason,
        picture=draw(model, goals, solution.steps, _sum_of(model, solution)) if pictures else None,
    )


def _sum_of(model: Mind | World, solution: Solution) -> str:
    """The steps also cover the evidence, which is not charged for."""
    if solution.upper == math.inf:
        return ""
    total = bits(sum(model.rules[step].cost for step in solution.steps))
    if (given := round(total - solution.upper, 6)) > 0:
        return f"{total:.6g} in all − {given:.6g} for the evidence = {solution.upper:.6g} bits"
    return f"{total:.6g} bits in all"
