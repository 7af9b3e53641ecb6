"""Rewrites ground, stratified ProbLog without negation: `not(a)` gets rules of its own.

`not(a)` holds once every clause for `a` fails, by a false condition or by its chance falling out
otherwise. A chance that matters both ways becomes a race, so that no proof uses both outcomes.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import LimitExceededError
from whichside.complog.model import MindRule

_NEGLIGIBLE = 1e-9


class GroundClause(NamedTuple):
    probabilities: tuple[float, ...]
    heads: tuple[str, ...]
    conditions: tuple[str, ...]
    """Atoms, and `not(atom)`."""
    offset: int
    """In the text."""


class UnstratifiedError(Exception):
    def __init__(self, clause: GroundClause, atom: str) -> None:
        self.offset, self.atom = clause.offset, atom


class Rewritten(NamedTuple):
    certain: list[MindRule]
    """Rules that exclude no other."""
    races: list[list[MindRule]]
    """Of each list, one rule at most may fire."""


def opposite(literal: str) -> str:
    return literal[4:-1] if is_negative(literal) else f"not({literal})"


def is_negative(literal: str) -> bool:
    return literal.startswith("not(")


def cost_of(probability: float) -> float:
    return abs(math.log2(probability))


class Complements:
    def __init__(self, clauses: Sequence[GroundClause], suffix: str, call: Call) -> None:
        """`suffix` keeps the names that this makes up apart from the program's."""
        self._clauses, self._suffix, self._call = clauses, suffix, call
        self._defining: dict[str, list[int]] = defaultdict(list)
        for number, clause in enumerate(clauses):
            for head in dict.fromkeys(clause.heads):
                self._defining[head].append(number)
        self._below = cache(self._find_below)
        self._denied: dict[str, None] = {}

    def rewritten(self, asked: Sequence[str]) -> Rewritten:
        """With a complement for each negative literal among the conditions and `asked`."""
        literals = [*asked, *(each for clause in self._clauses for each in clause.conditions)]
        waiting = [opposite(each) for each in literals if is_negative(each)]
        for atom in waiting:
            if atom not in self._denied:
                self._denied[atom] = None
                conditions = (c for n in self._defining[atom] for c in self._clauses[n].conditions)
                waiting += (each for each in conditions if not is_negative(each))
        certain: list[MindRule] = []
        for atom in self._denied:
            self._call.check()
            certain += self._denials(atom)
            if len(certain) > limits.MAX_GROUND_RULES:
                raise LimitExceededError(
                    f"problog: its negations take more than {limits.MAX_GROUND_RULES:,} rules"
                )
        races = []
        for number in range(len(self._clauses)):
            if len(outcomes := list(self._outcomes(number))) > 1:
                races.append(outcomes)
            else:
                certain += outcomes
        return Rewritten(list(dict.fromkeys(certain)), races)

    def _find_below(self, atom: str) -> set[str]:
        """The atoms on which it depends."""
        found: set[str] = set()
        waiting = [atom]
        for each in waiting:
            for number in self._defining[each]:
                atoms = {
                    opposite(c) if is_negative(c) else c for c in self._clauses[number].conditions
                }
                waiting += atoms - found
                found |= atoms
        return found

    def _fails(self, number: int, atom: str) -> str:
        """That this clause does not give `atom`."""
        if len(self._defining[atom]) == 1:
            return opposite(atom)
        return f"fails{self._suffix}({number + 1},{atom})"

    def _outcomes(self, number: int) -> Iterator[MindRule]:
        """A rule for each way in which the clause's chance can fall."""
        probabilities, heads, conditions, _ = self._clauses[number]
        failures = {head: self._fails(number, head) for head in heads if head in self._denied}
        for probability, head in zip(probabilities, heads, strict=True):
            others = (failure for other, failure in failures.items() if other != head)
            yield MindRule(cost_of(probability), conditions, (head, *others))
        if failures and (rest := 1 - math.fsum(probabilities)) > _NEGLIGIBLE:
            yield MindRule(cost_of(rest), (), tuple(failures.values()))

    def _denials(self, atom: str) -> Iterator[MindRule]:
        """Atoms in a cycle are false if the cycle has no way in, which is shown in rounds.

        `unproved(a, k)` says that `a` has no proof that goes k steps or fewer through the cycle.
        """
        cycle = {each for each in self._below(atom) if atom in self._below(each)}
        last = max(len(cycle), 1)

        def unproved(each: str, steps: int) -> str:
            return opposite(each) if steps == last else f"unproved{self._suffix}({each},{steps})"

        for steps in range(1, last + 1):
            failures = []
            for number in self._defining[atom]:
                clause, failure = self._clauses[number], self._fails(number, atom)
                for condition in clause.conditions:
                    if is_negative(condition) and opposite(condition) in cycle:
                        raise UnstratifiedError(clause, atom)
                if steps < last:
                    for_good, failure = failure, f"fails{self._suffix}({number + 1},{atom},{steps})"
                    yield MindRule(0, (for_good,), (failure,))
                for condition in clause.conditions:
                    if condition not in cycle:
                        yield MindRule(0, (opposite(condition),), (failure,))
                    else:
                        earlier = (unproved(condition, steps - 1),) if steps > 1 else ()
                        yield MindRule(0, earlier, (failure,))
                failures.append(failure)
            if failures != [unproved(atom, steps)]:
                yield MindRule(0, tuple(failures), (unproved(atom, steps),))
