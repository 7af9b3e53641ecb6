"""A beam search for the clauses that say most about the sides, for the fewest bits."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.call import Call
from whichside.ilp.terms.clauses import Clause, Use
from whichside.ilp.terms.joins import GUARD, join
from whichside.ilp.terms.literals import WORD, Literals

CLAUSE_BITS = 1.3
VARIABLE_BITS = 1.5
PLACING_BITS = 0.5
"""To say which variables a literal is about."""
REPEAT_BITS = 1.5
"""For a name that the clause has already."""
MOST_LITERALS = 9
MOST_ROLES = 8
HOPE = 0.5
"""A clause is grown as if further literals would shut out this share of the other side."""
FIELD = 20
"""A tally is three sums in one number: own panels, other panels, and a digest of which."""


class Gain:
    """The bits that a test saves in saying which of some panels are `own`."""

    def __init__(self, own: Bools, other: Bools) -> None:
        self.own, self.other = own, other
        self._owns, self._others = int(own.sum()), int(other.sum())
        self._factorials = np.append(0, np.cumsum(np.log2(np.arange(1, len(own) + 1))))
        self.most = float(self._labelling(np.array(self._owns), np.array(self._others)))

    def _labelling(self, owns: Indices, others: Indices) -> Floats:
        logs = self._factorials
        return np.asarray(logs[owns + others] - logs[owns] - logs[others])

    def of_counts(self, owns: Indices, others: Indices) -> Floats:
        """Negative for a test that leans to the other side."""
        left = self._labelling(owns, others)
        left += self._labelling(self._owns - owns, self._others - others)
        return (self.most - left) * np.where(owns * self._others >= others * self._owns, 1, -1)

    def of(self, verdicts: Bools) -> Floats:
        return self.of_counts((verdicts & self.own).sum(-1), (verdicts & self.other).sum(-1))


def _counts(tallies: Indices) -> tuple[Indices, Indices]:
    return tallies % (1 << FIELD), (tallies >> FIELD) % (1 << FIELD)


def _variable_bits(firsts: Indices, seconds: Indices, size: int) -> Floats:
    """A literal brings one new variable to a clause of this size, or two if it is on just those."""
    new = np.maximum(seconds + 1 - size, 0)
    is_apart = (new == 2) & (firsts == size)
    return VARIABLE_BITS * np.where((new < 2) | is_apart, new, np.inf)[:, :, None]


class Beam:
    def __init__(
        self, literals: Literals, gain: Gain, variables: int, ceiling: float, call: Call
    ) -> None:
        self._literals, self._gain, self._variables = literals, gain, variables
        self._ceiling, self._call = ceiling, call
        digests = np.random.default_rng(0).integers(1 << 22, size=len(gain.own)) << 2 * FIELD
        self._weights = np.select((gain.own, gain.other), (digests + 1, digests + 2**FIELD))
        self._names, numbers = np.full((2, WORD), -1), dict[str, int]()
        self._name_bits, self._other_bits = np.full((2, 2, WORD), np.inf)
        for sort, each in enumerate(literals.by_sort):
            self._names[sort, : len(each)] = [
                numbers.setdefault(one.name, len(numbers)) for one in each
            ]
            self._name_bits[sort, : len(each)] = [literal.name_bits for literal in each]
            self._other_bits[sort, : len(each)] = [literal.other_bits for literal in each]
        firsts, seconds = np.indices((variables, variables))
        self._sorts = (firsts < seconds).astype(np.intp)
        self._variable_bits = [
            _variable_bits(firsts, seconds, size) for size in range(variables + 1)
        ]
        self._fresh_bits = self._name_bits + self._other_bits + PLACING_BITS
        self._repeat_bits = REPEAT_BITS + PLACING_BITS + self._other_bits
        self._grown: set[Clause] = set()
        self._found: dict[int, tuple[float, Clause]] = {}
        self.tried = 0

    def search(self, width: int, most: int) -> list[tuple[Clause, float]]:
        """The best few with their bits, and each simpler one that nothing as simple beats."""
        for level, breadth in ((self._casts(), width), (self._guards(), (width + 1) // 2)):
            for _ in range(MOST_LITERALS):
                level = self._grow(level, breadth)
        # An early literal may have been a stopgap, so each is dropped in turn and replaced.
        for _ in range(3):
            best = [clause for _, clause in self._best()[: width // 4 + 1] if len(clause.uses) > 1]
            shorter = [c.only(c.uses - {use}) for c in best for use in sorted(c.uses)]
            self._grow(self._grow(shorter, width // 2 + 1), 0)
        chosen: list[tuple[Clause, float]] = []
        for _, clause in self._best()[: most**2]:
            bits = self._bits(clause)[0]
            if len(chosen) < most or bits < min(each for _, each in chosen):
                chosen.append((clause, bits))
        return chosen

    def _best(self) -> list[tuple[float, Clause]]:
        return sorted(self._found.values(), key=lambda each: -each[0])

    def _classes(self) -> list[int]:
        """The cheapest properties that most of the side's panels have a figure with."""
        literals, own = self._literals, self._gain.own
        singles = (Clause(frozenset([Use(0, 0, bit)])) for bit in range(len(literals.by_sort[0])))
        shares = np.array([each.verdicts(literals, literals.words)[own].mean() for each in singles])
        return [bit for bit, share in enumerate(shares) if share > 0.5][:MOST_ROLES]

    def _casts(self) -> list[Clause]:
        """Where every panel has the same cast, no literal tells anything until two are named."""
        pairs = combinations_with_replacement(self._classes(), 2)
        casts = (frozenset([Use(0, 0, first), Use(1, 1, second)]) for first, second in pairs)
        return [Clause(frozenset()), *map(Clause, casts)]

    def _guards(self) -> list[Clause]:
        guards = (frozenset([Use(*GUARD, bit)]) for bit in self._classes())
        return [Clause(each, is_universal=True) for each in (frozenset(), *guards)]

    def _bits(self, clause: Clause) -> tuple[float, Floats]:
        """Its own, and its children's by their new literal."""
        bits = CLAUSE_BITS + VARIABLE_BITS * clause.size
        prices = self._fresh_bits
        for use in sorted(clause.uses):
            bits += prices[use.sort, use.bit]
            is_repeat = self._names == self._names[use.sort, use.bit]
            prices = np.where(is_repeat, self._repeat_bits, prices)
        return bits, bits + prices[self._sorts] + self._variable_bits[clause.size]

    def _grow(self, level: Iterable[Clause], width: int) -> list[Clause]:
        """Keeps the best children as found, and gives the most promising."""
        parents = [clause for clause in dict.fromkeys(level) if clause not in self._grown]
        if not parents:
            return []
        self._grown.update(parents)
        literals, gain = self._literals, self._gain
        tallies = np.zeros((len(parents), self._variables, self._variables, WORD), np.int64)
        costs, own_bits = np.empty(tallies.shape), np.empty(len(parents))
        own_tallies = np.empty(len(parents), np.int64)
        for row, parent in enumerate(parents):
            self._call.check()
            masks, layout = parent.masks(self._variables), (literals.starts, literals.counts)
            verdicts = join(
                literals.words,
                *layout,
                masks,
                parent.size,
                parent.is_universal,
                self._weights,
                tallies[row],
            )
            bits, costs[row] = self._bits(parent)
            tally = int(self._weights[verdicts].sum())
            # A literal that changes no verdict is no step forward.
            costs[row][tallies[row] == tally] = np.inf
            own_tallies[row], own_bits[row] = tally, bits if parent.uses else np.inf
        merits_before = gain.of_counts(*_counts(own_tallies)) - own_bits
        for own in zip(own_tallies.tolist(), merits_before.tolist(), parents, strict=True):
            self._keep(*own)
        places = np.nonzero((costs <= self._ceiling) & (tallies != 0))
        tallied, costs = tallies[places], costs[places]
        owns, others = _counts(tallied)
        self.tried += len(tallied)

        def ranked(scores: Floats, most: int) -> Iterator[tuple[int, Clause]]:
            order = np.argsort(-scores, kind="stable")[: 20 * most]
            for child in order[np.sort(np.unique(tallied[order], return_index=True)[1])[:most]]:
                row, *use = (int(each[child]) for each in places)
                yield child, parents[row]._replace(uses=parents[row].uses | {Use(*use)})

        merits = gain.of_counts(owns, others) - costs
        for child, clause in ranked(merits, 12):
            if merits[child] > merits_before[places[0][child]]:
                self._keep(int(tallied[child]), float(merits[child]), clause)
        promise = gain.of_counts(owns, (others * (1 - HOPE)).astype(np.intp)) - costs
        return [clause for _, clause in ranked(np.where(others > 0, promise, -np.inf), width)]

    def _keep(self, tally: int, merit: float, clause: Clause) -> None:
        # "All circles are solid" is better said by the search of terms, as "no outline circle".
        if clause.is_universal and clause.size == 1:
            return
        if merit > self._found.get(tally, (-np.inf,))[0]:
            self._found[tally] = merit, clause
