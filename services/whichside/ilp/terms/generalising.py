"""The quantities in which panels agree. They are those that the search for two sides cuts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.ilp.terms import arithmetic, panels
from whichside.ilp.terms.banks import FORM, TRUTH, WHOLE, Bank, joined
from whichside.ilp.terms.procedure import MOST_WORK
from whichside.ilp.terms.space import Space
from whichside.rules.facts import from_message
from whichside.rules.quantities import bands, in_steps, outliers, to_rows
from whichside.rules.syntax import text_of
from whichside.v1.ilp_pb2 import GeneraliseRequest, GeneraliseResponse


def answer(request: GeneraliseRequest, call: Call) -> GeneraliseResponse:
    facts, examples, most = from_message(request.facts), request.examples, request.most_quantities
    if len(facts) < max(3, examples + 1):
        raise InvalidInputError("there must be three panels or more, and more than `examples`")
    if not 0 <= request.work <= MOST_WORK:
        raise InvalidInputError(f"work goes up to {MOST_WORK}")

    def best(bank: Bank) -> Bank:
        steps = in_steps(bank.values, bank.scales)
        bits = _rarity(steps, examples, bank) if examples else _oddness(steps)
        rows = np.arange(len(bank), dtype=float)
        numbered = replace(bank, costs=bank.costs - bits, scales=rows)
        return bank.take(numbered.cheapest(most, bits > 0, copies=2).scales.astype(np.intp))

    kept = []
    with np.errstate(all="ignore"):
        for bank in _quantities(Space(facts, request.work or 1)):
            call.check()
            is_defined = np.isfinite(bank.values[:, : examples or None]).all(axis=1)
            kept.append(best(bank.take(is_defined & (bank.scales[:, FORM] != TRUTH))))
        if not kept:
            return GeneraliseResponse()
        found = best(joined(kept))
    return GeneraliseResponse(
        terms=(text_of(found.spell(row, ())) for row in range(len(found))),
        costs=found.costs.tolist(),
        rows=to_rows(found.scales, found.values),
    )


def _quantities(space: Space) -> Iterator[Bank]:
    operands = []
    for bank in panels.quantities(space):
        operands.append(arithmetic.comparable(bank, space))
        yield bank
    if operands:
        yield from arithmetic.arithmetic(joined(operands), space)


def _oddness(steps: Floats) -> Floats:
    """About the bits that the scoring will give to its most outlying panel."""
    found = outliers(steps)
    bits = (steps.shape[1] - 1) * np.log2(1 + found.gaps / (found.widths + 0.5))
    return np.asarray(np.minimum(bits, 3 * steps.shape[1]).max(axis=1))


def _rarity(steps: Floats, examples: int, bank: Bank) -> Floats:
    """About the bits for all the examples to fall where they do, if they were like the rest."""
    low, high = bands(steps[:, :examples], bank.scales[:, WHOLE] == 1)
    usual = steps[:, examples:]
    inside = ((usual > low[:, None]) & (usual < high[:, None])).sum(axis=1)
    measured = np.isfinite(usual).sum(axis=1)
    return np.asarray(-min(examples, 8) * np.log2((inside + 2) / (measured + 2)))
