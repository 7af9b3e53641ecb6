"""Chooses a set of clauses: greedily, then by local changes that lower its cost."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from whichside.ilp.search.prices import Price
from whichside.ilp.search.rules import Goal, Joiner, Rule

Rules = tuple[Rule, ...]

MOST_PAIRED = 16
WIDE = 40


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


def mistakes(rules: Rules, positives: int) -> tuple[int, int]:
    """Uncovered positives, and covered negatives."""
    negatives = reduce(or_, (rule.negatives for rule in rules), 0)
    return positives - covered(rules).bit_count(), negatives.bit_count()


def errors(rules: Rules, positives: int) -> int:
    return sum(mistakes(rules, positives))


class Covering:
    """Each clause after the first must pay for its literals, at the price given."""

    def __init__(self, joiner: Joiner, price: Price, allowance: float) -> None:
        self._joiner, self._price, self._allowance = joiner, price, allowance
        self._settings = joiner.language.settings
        self._everyone = (1 << joiner.pool.positives) - 1
        self._spares: dict[tuple[int, int, int], Rule] = {}
        self._stop = 0.0
        self.cut_short = False
        """Whether the allowance ended a start that might have covered more."""

    def cost(self, rules: Rules) -> float:
        price = self._price
        constants = price.constant and price.constant * sum(rule.constants for rule in rules)
        return constants + price.of(size(rules), *mistakes(rules, self._joiner.pool.positives))

    def best(self, earlier: Rules = ()) -> Rules:
        """Each start may do the allowance of work to cover the positives, and again to shrink."""
        starts = [self._extend((), caution) for caution in self._price.cautions]
        if earlier:
            starts.append(self._extend(earlier, self._price.cautions[0]))
        return self.improved(min(map(self.pruned, starts), key=self.cost))

    def greedy(self) -> Rules:
        cautions = self._price.cautions
        return self._extend((), cautions[len(cautions) // 2])

    def _find(self, goal: Goal) -> list[Rule]:
        least = max(goal.least, self._settings.minpos, 1)
        if goal.wanted.bit_count() < least or goal.most_size < 0:
            return []
        most_size = min(goal.most_size, self._settings.max_body)
        rules = self._joiner.find(goal._replace(least=least, most_size=most_size))
        self._spares.update(((each.positives, each.negatives, each.size), each) for each in rules)
        return rules

    def _extend(self, rules: Rules, caution: float) -> Rules:
        self._stop = self._joiner.meter.work + self._allowance
        while len(rules) < self._settings.max_clauses and covered(rules) != self._everyone:
            if self._joiner.meter.work > self._stop:
                self.cut_short = True
                break
            goal = Goal(
                self._everyone & ~covered(rules), 1, self._settings.max_body, caution=caution
            )
            found = self._find(goal) or self._find(goal._replace(width=WIDE))
            paying = (rule for rule in found if self.cost((*rules, rule)) < self.cost(rules))
            # The first clause need not pay for its literals, only be right more often than wrong.
            first = (rule for rule in found[:1] if not rules and errors((rule,), 0) < 0)
            if not (chosen := next(paying, None) or next(first, None)):
                break
            rules = (*rules, chosen)
        return rules

    def improved(self, rules: Rules) -> Rules:
        self._stop = self._joiner.meter.work + self._allowance
        tried: set[tuple[int, int]] = set()
        while rules and not self.cut_short:
            cost = self.cost(rules)
            better = (each for each in self._changes(rules, tried) if self.cost(each) < cost)
            if not (changed := next(better, None)):
                break
            rules = self.pruned(changed)
        return rules

    def _changes(self, rules: Rules, tried: set[tuple[int, int]]) -> Iterator[Rules]:
        """A spare clause that makes others needless, or one clause in place of two or of one."""
        owned, noisy = own_positives(rules), bool(self._joiner.noise)
        uncovered = ~covered(rules)
        for spare in list(self._spares.values()):
            freed = (
                rule for rule, own in zip(rules, owned, strict=True) if not own & ~spare.positives
            )
            if noisy or spare.positives & uncovered or size(tuple(freed)) > spare.size:
                changed = self.pruned((*rules, spare), keep=spare)
                if len(changed) <= self._settings.max_clauses:
                    yield changed
        for count in (2, 1) if len(rules) <= MOST_PAIRED else (1,):
            for old in combinations(rules, count):
                if self._joiner.meter.work > self._stop:
                    return
                others = tuple(rule for rule in rules if rule not in old)
                wanted = covered(old) & ~covered(others)
                if (wanted, size(old)) not in tried:
                    tried.add((wanted, size(old)))
                    slack = errors(old, covered(old).bit_count()) + size(old) if noisy else 0
                    goal = Goal(wanted, wanted.bit_count() - slack, size(old) - 2 + slack)
                    yield from ((*others, rule) for rule in self._find(goal))

    def pruned(self, rules: Sequence[Rule], keep: Rule | None = None) -> Rules:
        """Drops the clauses that do not pay for themselves, the longest first."""
        kept = tuple(rules)
        self._joiner.meter.spend(len(kept) ** 2)
        for rule in sorted(kept, key=lambda each: (-each.size, each.positives.bit_count())):
            without = tuple(each for each in kept if each is not rule)
            if rule is not keep and without and self.cost(without) <= self.cost(kept):
                kept = without
        return kept
