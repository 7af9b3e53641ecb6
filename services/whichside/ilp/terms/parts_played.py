"""Quantities about the things, or pairs of things, that play the same part in every panel.

Where one measure picks out some things in each panel, such as the red figure or the two that
touch, any other measure of them is a quantity of the panel. The general search picks things by
named properties alone, and few irregular things have a name.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whichside.common.arrays import Floats
from whichside.ilp.terms.banks import KNEE, STEP, WHOLE, WORDS, Bank
from whichside.ilp.terms.picks import LIMIT_BITS, Candidates, Measure, Pick
from whichside.ilp.terms.space import Space, scale_rows
from whichside.rules import scales
from whichside.rules.quantities import Clues, in_steps, outliers
from whichside.rules.syntax import parse
from whichside.rules.terms import TRUE, Term, substitute

KINDS = ("figures", "shapes")
MOST_THINGS = 12
MOST_PICKS = 16


def _terms(*texts: str) -> list[Term]:
    return list(map(parse, texts))


OF_ONE = _terms(
    *("size(x)", "across(x)", "altitude(x)", "hue(x)", "lightness(x)", "off_centre(x)"),
    *("nesting(x)", "content_count(x)", "steepness(x)"),
    *(f"{m}(x) - mean(z in others(x): {m}(z))" for m in ("across", "altitude")),
    "log(size(x) / mean(z in others(x): size(z)))",
)
CONTRASTS = _terms(
    *("gap(x, y)", "distance(x, y)", "shape_contrast(x, y)", "pose_contrast(x, y)"),
    *("mirror_contrast(x, y)", "size_contrast(x, y)", "colour_difference(x, y)"),
    *("abs(across(x) - across(y))", "abs(altitude(x) - altitude(y))", "angle_between(x, y)"),
)
NAMED_THINGS = _terms(
    *("largest(x)", "smallest(x)", "leftmost(x)", "rightmost(x)", "topmost(x)", "lowest(x)"),
    *("inner(x)", "enclosing(x)", "outside(x)", "loneliest(x)", "solid(x)"),
)
NAMED_PAIRS = _terms("inside(x, y)", "nearest(x, y)")
OFFSETS = _terms("across(x) - across(y)", "altitude(x) - altitude(y)")


class Found(NamedTuple):
    bank: Bank
    clues: Floats
    """A row for each term."""


def quantities(space: Space, kinds: set[str]) -> Iterator[Found]:
    """Of those `kinds` that every panel has a few of."""
    for kind in (each for each in KINDS if each in kinds):
        table = space.facts.tables[kind]
        if table.counts.min() < 1 or table.counts.max() > MOST_THINGS:
            continue
        things = Candidates(space, kind, of_pairs=False)
        own: list[Term] = [(p.name, "x") for p in table.predicates if p.function]
        own.append(("bend", "x"))
        own += (("least", "z", ("others", "x"), TRUE, substitute(t, {"y": "z"})) for t in CONTRASTS)
        yield from _of(things, OF_ONE, own, NAMED_THINGS)
        if table.counts.min() > 1:
            yield from _of(Candidates(space, kind, of_pairs=True), OFFSETS, CONTRASTS, NAMED_PAIRS)


def _of(
    cases: Candidates, plain_terms: list[Term], contrast_terms: list[Term], named: list[Term]
) -> Iterator[Found]:
    measures = [*cases.measures(plain_terms, False), *cases.measures(contrast_terms, True)]
    if not measures:
        return
    picking = (each for each in measures if each.is_contrast or not cases.of_pairs)
    picks = [pick for measure in picking for pick in cases.in_ranges(measure)]
    picks.sort(key=lambda pick: pick.bits - 2 * pick.clues.clarity)
    clarities = np.array(
        [max((p.clues.clarity for p in picks if p.by is each), default=0) for each in measures]
    )
    everything = Pick(TRUE, np.ones(cases.cases.size, np.bool_), 0.0, Clues())
    yield _summary(cases, everything, measures, clarities, "mean")
    for pick in [everything, *picks[:MOST_PICKS], *cases.named(named)]:
        is_single = cases.by_panel(pick.chosen).max() <= 1
        for name in ("most",) if is_single else ("least", "most"):
            yield _summary(cases, pick, measures, clarities, name)
    counted = [cases.lowest(each) for each in measures if each.is_contrast]
    counted += (pick for pick in picks if pick.by and not pick.by.is_contrast)
    yield from (_counted(cases, pick) for pick in counted if pick)
    if cases.counts.max() > 1:
        yield from (_nearness(cases, each) for each in measures if not each.scale[WHOLE])


def _found(
    terms: list[Term], values: Floats, scale: Floats, bits: Floats, clues: Clues[float | Floats]
) -> Found:
    names = np.zeros((len(terms), WORDS), np.uint64)
    bank = Bank(values, bits, names, scale, lambda row, _: terms[row])
    return Found(bank, np.column_stack(np.broadcast_arrays(bits, *clues)[1:]))


def _summary(
    cases: Candidates, pick: Pick, measures: list[Measure], clarities: Floats, name: str
) -> Found:
    values = np.where(pick.chosen, [each.values for each in measures], np.nan)
    scale = np.array([each.scale for each in measures])
    reducing = {"least": np.fmin, "most": np.fmax, "mean": np.add}[name]
    values = reducing.reduceat(values, cases.starts, axis=1)
    if name == "mean":
        values, scale[:, WHOLE] = values / cases.counts, 0
    clues: Clues[float | Floats] = Clues(*pick.clues)
    contrast = np.array([each.is_contrast for each in measures], float)
    clues = clues._replace(contrast=contrast, own_clarity=clarities)
    if pick.condition != TRUE:
        rarity, elsewhere = _rarity(cases, measures, in_steps(values, scale))
        clues = clues._replace(rarity=rarity, elsewhere=elsewhere)
    bits = np.array([each.bits for each in measures]) + cases.space.operators.get(name, 0) / 2
    terms = [cases.over(name, pick.condition, each.term) for each in measures]
    values[[each is pick.by for each in measures]] = np.nan
    return _found(terms, values, scale, bits + pick.bits, clues)


def _rarity(cases: Candidates, measures: list[Measure], steps: Floats) -> tuple[Floats, Floats]:
    """Had any case been picked in each panel, would the others agree, and the odd one with them?"""
    found, rows = outliers(steps), np.arange(len(steps))
    odd = found.panels[rows, found.gaps.argmax(axis=1)]
    others = np.where(np.arange(steps.shape[1]) == odd[:, None], np.nan, steps)
    low, high = np.nanmin(others, axis=1)[:, None], np.nanmax(others, axis=1)[:, None]
    all_steps = np.array([each.steps for each in measures])
    shares = cases.by_panel((all_steps > low - 0.5) & (all_steps < high + 0.5)) / cases.counts
    bits = np.nanmean(np.where(np.isnan(others), np.nan, -np.log2(shares)), axis=1)
    return bits, (shares[rows, odd] > 0).astype(float)


def _counted(cases: Candidates, pick: Pick) -> Found:
    term: Term = ("count", "x", (cases.kind,), pick.condition)
    if cases.of_pairs:
        term = ("sum", "x", (cases.kind,), TRUE, ("count", "y", ("others", "x"), pick.condition))
    counts = cases.by_panel(pick.chosen[None])
    bits = np.array([2 * pick.bits + cases.space.operators["count"]])
    clues: Clues[float | Floats] = Clues(*pick.clues)
    clues = clues._replace(contrast=float(bool(pick.by and pick.by.is_contrast)))
    return _found([term], counts, scale_rows(scales.COUNTS, 1), bits, clues)


def _nearness(cases: Candidates, measure: Measure) -> Found:
    """How near the nearest case comes to a value that all panels but one have."""
    steps = measure.steps
    misses = np.sort(np.minimum.reduceat(np.abs(steps[:, None] - steps), cases.starts, axis=1))
    best = int(((misses[:, -1] - misses[:, -2]) / (misses[:, -2] + 0.5)).argmax())
    value = float(f"{measure.values[best]:.3g}")
    term = cases.over("least", TRUE, ("abs", ("-", measure.term, value)))
    scale, knee = measure.scale.copy(), measure.scale[KNEE]
    scale[: WHOLE + 1] = scale[STEP] * math.hypot(1, value / knee if knee else 0), 0, np.nan, 0
    values = np.minimum.reduceat(np.abs(measure.values - value), cases.starts)[None]
    clues: Clues[float | Floats] = Clues(choice=math.log2(cases.counts.mean()))
    return _found([term], values, scale[None], np.array([measure.bits + 2 * LIMIT_BITS]), clues)
