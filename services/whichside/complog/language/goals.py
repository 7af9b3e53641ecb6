"""What goals refer to: the instances of those with variables, and names that are slips."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.complog.language import terms
from whichside.complog.model import Goals, Program, Rule, concept_of, events_for

Bindings = dict[str, str]


def _rules(program: Program) -> list[Rule]:
    return [*program.mind, *program.world]


class Vocabulary:
    def __init__(self, written: Program, ground: Program, call: Call) -> None:
        self._written, self._ground, self._call = written, ground, call

    def check(self, goal: str, field: str) -> None:
        """Refuses a goal with a name that is in no rule of the program."""
        concept = concept_of(goal)
        for name in terms.symbols(concept):
            if not terms.is_variable(name) and name not in self._names:
                raise self._unknown(field, name, sorted(self._names))
        if (predicate := terms.indicator(concept)) not in self._predicates:
            raise self._unknown(field, predicate, sorted(self._predicates))

    def instances(self, goals: Goals, field: str) -> list[Goals]:
        """Each way to fill in the variables with what some rule gives, or else `goals` alone."""
        if not terms.variables(goals):
            return [goals]
        found = list(islice(self._filled(goals), limits.MAX_SITUATIONS + 1))
        if len(found) > limits.MAX_SITUATIONS:
            raise LimitExceededError(f"{field}: more than {limits.MAX_SITUATIONS:,} instances")
        return found or [goals]

    def _filled(self, goals: Goals) -> Iterator[Goals]:
        waiting: list[tuple[Goals, Bindings]] = [((), {})]
        while waiting:
            self._call.check()
            done, bindings = waiting.pop()
            if len(done) == len(goals):
                yield tuple(dict.fromkeys(done))
                continue
            goal = goals[len(done)]
            pattern = concept_of(goal)
            if not terms.variables([pattern]):
                waiting.append(((*done, goal), bindings))
                continue
            sign, predicate = goal.removesuffix(pattern), terms.indicator(pattern)
            givers = [event[0] for event in events_for(goal)] + [""] * (not sign)
            concepts = set().union(*(self._given[each, predicate] for each in givers))
            for concept in sorted(concepts, reverse=True):
                if terms.match(pattern, concept, more := dict(bindings)):
                    waiting.append(((*done, sign + concept), more))

    def _unknown(self, field: str, name: str, known: Sequence[str]) -> InvalidInputError:
        nearest = difflib.get_close_matches(name[:100], known, 1, cutoff=0)
        offer = f": the nearest name is {nearest[0][:100]}" if nearest else ""
        return InvalidInputError(f"{field}: the program never mentions {name[:100]}{offer}")

    @cached_property
    def _concepts(self) -> set[str]:
        rules = _rules(self._written)
        return {concept_of(each) for rule in rules for each in (*rule.premises, *rule.results)}

    @cached_property
    def _names(self) -> set[str]:
        found = terms.symbols(" ".join(self._concepts))
        return {name for name in found if not terms.is_variable(name)}

    @cached_property
    def _predicates(self) -> set[str]:
        return set(map(terms.indicator, self._concepts))

    @cached_property
    def _given(self) -> dict[tuple[str, str], set[str]]:
        """By sign and predicate."""
        given = defaultdict(set)
        for rule in _rules(self._ground):
            for result in rule.results:
                concept = concept_of(result)
                given[result.removesuffix(concept), terms.indicator(concept)].add(concept)
        return given
