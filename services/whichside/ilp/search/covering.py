"""Chooses a set of clauses: greedily, then by local changes that lower its cost."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from whichside.ilp.search.rules import Joiner, Rule

Rules = tuple[Rule, ...]

EXACT = 1000
"""What an error costs, in literals, when the labels are trusted."""
MOST_PAIRED = 16
WIDTH = 5


def covered(rules: Iterable[Rule]) -> int:
    return reduce(or_, (rule.positives for rule in rules), 0)


def own_positives(rules: Rules) -> list[int]:
    """For each rule, the positives that no other covers."""
    once = twice = 0
    for rule in rules:
        once, twice = once | rule.positives, twice | once & rule.positives
    return [rule.positives & ~twice for rule in rules]


def size(rules: Rules) -> int:
    return sum(rule.size for rule in rules)


def errors(rules: Rules, positives: int) -> int:
    negatives = reduce(or_, (rule.negatives for rule in rules), 0)
    return positives - covered(rules).bit_count() + negatives.bit_count()


class Covering:
    """With noise allowed, a clause must put more examples right than it has literals."""

    def __init__(self, joiner: Joiner) -> None:
        self._joiner = joiner
        self._settings = joiner.language.settings
        self._everyone = (1 << joiner.pool.positives) - 1
        self._weight = 1 if joiner.noise else EXACT
        self._spares: dict[tuple[int, int, int], Rule] = {}

    def cost(self, rules: Rules) -> int:
        return size(rules) + self._weight * errors(rules, self._joiner.pool.positives)

    def best(self, earlier: Rules = ()) -> Rules:
        starts = [self._extend(())] + [self._extend(earlier)] * bool(earlier)
        return min(map(self._improve, starts), key=self.cost)

    def _find(self, wanted: int, least: int, most_size: int, insist: bool = False) -> list[Rule]:
        least = max(least, self._settings.minpos, 1)
        if wanted.bit_count() < least or most_size < 0:
            return []
        most_size = min(most_size, self._settings.max_body)
        rules = self._joiner.find(wanted, least, most_size, WIDTH)
        if not rules and insist:
            rules = self._joiner.find(wanted, least, most_size, 8 * WIDTH)
        self._spares.update(((each.positives, each.negatives, each.size), each) for each in rules)
        return rules

    def _extend(self, rules: Rules) -> Rules:
        while len(rules) < self._settings.max_clauses:
            found = self._find(
                self._everyone & ~covered(rules), 1, self._settings.max_body, insist=True
            )
            paying = (rule for rule in found if self.cost((*rules, rule)) < self.cost(rules))
            first = (rule for rule in found[:1] if not rules and errors((rule,), 0) < 0)
            if not (chosen := next(paying, None) or next(first, None)):
                break
            rules = (*rules, chosen)
        return rules

    def _improve(self, rules: Rules) -> Rules:
        rules = self._prune(rules)
        tried: set[tuple[int, int]] = set()
        while rules and len(rules) <= 2 * MOST_PAIRED:
            cost = self.cost(rules)
            better = next(
                (each for each in self._changes(rules, tried) if self.cost(each) < cost), None
            )
            if better is None:
                break
            rules = self._prune(better)
        return rules

    def _changes(self, rules: Rules, tried: set[tuple[int, int]]) -> Iterator[Rules]:
        """A spare clause that makes others needless, or one clause in place of one or two."""
        owned = own_positives(rules)
        for spare in list(self._spares.values()):
            if self._joiner.noise or any(not own & ~spare.positives for own in owned):
                changed = self._prune((*rules, spare), keep=spare)
                if len(changed) <= self._settings.max_clauses:
                    yield changed
        for count in (2, 1) if len(rules) <= MOST_PAIRED else (1,):
            for old in combinations(rules, count):
                others = tuple(rule for rule in rules if rule not in old)
                wanted = covered(old) & ~covered(others)
                if (wanted, size(old)) in tried:
                    continue
                tried.add((wanted, size(old)))
                slack = (
                    errors(old, covered(old).bit_count()) + size(old) if self._joiner.noise else 0
                )
                most_size = size(old) - 2 + slack
                for rule in self._find(wanted, wanted.bit_count() - slack, most_size):
                    yield (*others, rule)

    def _prune(self, rules: Sequence[Rule], keep: Rule | None = None) -> Rules:
        """Drops the clauses that do not pay for themselves, the longest first."""
        kept = tuple(rules)
        self._joiner.meter.spend(len(kept) ** 2)
        for rule in sorted(kept, key=lambda each: (-each.size, each.positives.bit_count())):
            without = tuple(each for each in kept if each is not rule)
            if rule is not keep and without and self.cost(without) <= self.cost(kept):
                kept = without
        return kept
