"""How rare each side is among dreams: those with as many figures, and mutants of the examples."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from whichside.common.arrays import Bools, Floats, Indices
from whichside.common.jit import kernel
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import margins
from whichside.rules.scales import MOST_CREDITED
from whichside.rules.terms import Compound, Term, head_of, subterms, tests_of
from whichside.scoring.splits import Band, Split

MOST_BAND_BITS = 2.5
"""For each panel."""
ENOUGH_EXAMPLES = 36
"""So many show what is usual among panels like them better than dreams do."""
IMAGINED_DREAMS = 20
"""So many evenly spread dreams are added to the real ones, which may be few or none."""
FEWEST_ALIKE = 80


class Mutants(NamedTuple):
    """Copies of the examples, each with a thing or two changed."""

    panels: Evaluator
    parents: Indices


class Dreams(Protocol):
    @property
    def general(self) -> Evaluator: ...

    def mutants(self, rules: Sequence[Term]) -> Callable[[], Mutants | None]:
        """Starts on the facts that these rules need. Call what it returns to wait for them."""


def like_examples(dreams: Evaluator, examples: Evaluator) -> Bools:
    """Those with as many figures as some example has, or else nearly as many."""
    own, dreamt = (np.log1p(each.facts.tables["figures"].counts) for each in (examples, dreams))
    misses = np.maximum(own.min() - dreamt, dreamt - own.max()).clip(0)
    return np.asarray(misses <= np.sort(misses)[:FEWEST_ALIKE].max(initial=0))


def verdicts(rule: Term, dreams: Evaluator) -> Floats:
    if not dreams.can_evaluate(rule):
        return np.full(len(dreams.facts), np.nan)
    return np.asarray(dreams.holds(rule) + sum(0 * margins(t, dreams) for t in tests_of(rule)))


def _trust(examples: int) -> float:
    return float(np.interp(examples, (MOST_CREDITED, ENOUGH_EXAMPLES), (1, 0)))


def in_general(
    splits: Sequence[Split], dreams: Evaluator, alike: Bools, examples: int
) -> dict[str, float]:
    bands, presence = _trust(examples) * np.mean([_bits(s, dreams, alike) for s in splits], axis=0)
    return {"bands": float(bands), "presence": float(presence)}


def among_mutants(splits: Sequence[Split], mutants: Evaluator, examples: int) -> dict[str, float]:
    bands, presence = np.mean([_bits(s, mutants, slice(None)) for s in splits], axis=0)
    each = [(split, _margins(split.test, mutants)) for split in splits]
    rarity = np.mean([min(_rarity(b, m) for b in (s.short, s.past)) for s, m in each])
    amounts = {"own_bands": bands, "own_presence": presence, "both_rare": rarity}
    return {name: _trust(examples) * float(n) for name, n in amounts.items()}


def _bits(split: Split, dreams: Evaluator, counted: Bools | slice) -> tuple[float, float]:
    if _is_about_style(split.test, dreams):
        # Dreams do not know what is usual there, so each panel counts as a coin's toss.
        return min(split.short.panels + split.past.panels, MOST_CREDITED), 0.0
    steps = _margins(split.test, dreams)
    steps = steps[counted] if len(steps) else steps
    return _base_rate_bits(steps, *split.short[:3], *split.past[:3])


def fragility(before: Bools, flips: Bools, examples: int) -> float:
    """The shares of each side's mutants that go to the other, added."""
    shares = ((flips[own].sum() + 0.5) / (own.sum() + 1) for own in (before, ~before))
    return _trust(examples) * float(sum(shares))


def _margins(test: Compound, dreams: Evaluator) -> Floats:
    return margins(test, dreams) if dreams.can_evaluate(test) else np.zeros(0)


def _rarity(band: Band, dreamt: Floats) -> float:
    """The bits, past a coin's toss, for all of one side to fall where it does."""
    inside = np.sum((dreamt > band.low - 0.5) & (dreamt < band.high + 0.5))
    share = (inside + 2) / (np.isfinite(dreamt).sum() + 4)
    return max(min(band.panels, MOST_CREDITED // 2) * (-math.log2(share) - 1), 0)


def _is_about_style(test: Compound, dreams: Evaluator) -> bool:
    """Colours, and how a program is written: a dream's is spelt out, and not synthesised."""
    names = set(map(head_of, subterms(test)))
    facts = dreams.facts
    if "style" not in facts.derived:
        named = (each.name for each, _ in facts.primitives.values() if each.topic == "colour")
        facts.derived["style"] = {"same_colour", "steps", "loops", *named}
    return not names.isdisjoint(facts.derived["style"])


@kernel
def _base_rate_bits(
    dreamt: Floats,
    shorts: int,
    low: float,
    short_high: float,
    pasts: int,
    past_low: float,
    high: float,
) -> tuple[float, float]:
    """How rarely dreams fall in each side's band, and how rarely they have a value at all.

    Only dreams within the range of all the examples count for the bands, so that a common style
    gets no credit for each panel. That the things to measure are there is credited once.
    """
    defined = in_range = in_short = in_past = 0
    for steps in dreamt:
        defined += not np.isnan(steps)
        in_range += low - 1 < steps < high + 1
        in_short += low - 1 < steps < short_high + 1
        in_past += past_low - 1 < steps < high + 1
    density, total = IMAGINED_DREAMS / (high - low + 2), in_range + IMAGINED_DREAMS
    bits = -shorts * math.log2((in_short + density * (short_high - low + 2)) / total)
    bits -= pasts * math.log2((in_past + density * (high - past_low + 2)) / total)
    each = min(max(bits, 0.0) / max(shorts + pasts, 1), MOST_BAND_BITS)
    return each * min(shorts + pasts, MOST_CREDITED), math.log2((len(dreamt) + 5) / (defined + 5))
