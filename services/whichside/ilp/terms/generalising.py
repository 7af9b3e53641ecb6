"""The quantities in which panels agree. They are those that the search for two sides cuts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.ilp.terms import arithmetic, panels, parts_played
from whichside.ilp.terms.banks import FORM, TRUTH, WHOLE, Bank, joined
from whichside.ilp.terms.parts_played import Found
from whichside.ilp.terms.procedure import MOST_WORK
from whichside.ilp.terms.repeats import repeated_kinds
from whichside.ilp.terms.space import Space
from whichside.rules.facts import from_message
from whichside.rules.quantities import Clues, Quantities, bands, in_steps, outliers, to_rows
from whichside.rules.syntax import text_of
from whichside.v1.ilp_pb2 import GeneraliseRequest, GeneraliseResponse

CLUES = slice(FORM + 1, None)
"""Columns that are added to the scales, so that they follow their term."""
BATCH = 100_000


def answer(request: GeneraliseRequest, call: Call) -> GeneraliseResponse:
    facts, examples, most = from_message(request.facts), request.examples, request.most_quantities
    if len(facts) < max(3, examples + 1):
        raise InvalidInputError("there must be three panels or more, and more than `examples`")
    if not 0 <= request.work <= MOST_WORK:
        raise InvalidInputError(f"work goes up to {MOST_WORK}")

    def best(bank: Bank, most: int) -> Bank:
        is_usable = np.isfinite(bank.values[:, : examples or None]).all(axis=1)
        bank = bank.take(is_usable & (bank.scales[:, FORM] != TRUTH))
        steps = in_steps(bank.values, bank.scales)
        bits = _rarity(steps, examples, bank) if examples else _oddness(steps, bank)
        clues = Clues(*bank.scales[:, CLUES].T)
        rough = bank.costs - clues.clarity - clues.named - bits
        return bank.take(replace(bank, costs=rough).cheapest_rows(most, bits > 0, copies=2))

    space, kept = Space(facts, request.work or 1), []
    with np.errstate(all="ignore"):
        general = (Found(b, np.zeros((len(b), len(Clues._fields)))) for b in _quantities(space))
        kinds = set() if examples else facts.tables.keys() - repeated_kinds(facts)
        # Neither source may crowd the other out.
        for source in (general, parts_played.quantities(space, kinds)):
            banks = []
            for bank, clues in source:
                call.check()
                banks.append(replace(bank, scales=np.column_stack((bank.scales, clues))))
                if sum(each.values.size for each in banks) > BATCH:
                    banks = [best(joined(banks), most // 2)]
            kept += [best(joined(banks), most // 2)] if banks else []
    if not kept:
        return GeneraliseResponse()
    found = joined(kept)
    terms = [found.spell(row, ()) for row in range(len(found))]
    columns = (found.costs, found.scales[:, CLUES], found.scales[:, : WHOLE + 1], found.values)
    return GeneraliseResponse(terms=map(text_of, terms), rows=to_rows(Quantities(terms, *columns)))


def _quantities(space: Space) -> Iterator[Bank]:
    operands = []
    for bank in panels.quantities(space):
        operands.append(arithmetic.comparable(bank, space))
        yield bank
    if operands:
        yield from arithmetic.arithmetic(joined(operands), space)


def _oddness(steps: Floats, bank: Bank) -> Floats:
    """About the bits that the scoring will give to its most outlying panel."""
    found = outliers(steps)
    # Counts agree by chance far more often than measures, however far off the odd one is.
    gaps = np.where(bank.scales[:, [WHOLE]] == 1, np.minimum(found.gaps, 1.5), found.gaps)
    bits = (steps.shape[1] - 1) * np.log2(1 + gaps / (found.widths + 0.5))
    return np.asarray(np.minimum(bits, 3 * steps.shape[1]).max(axis=1))


def _rarity(steps: Floats, examples: int, bank: Bank) -> Floats:
    """About the bits for all the examples to fall where they do, if they were like the rest."""
    low, high = bands(steps[:, :examples], bank.scales[:, WHOLE] == 1)
    usual = steps[:, examples:]
    inside = ((usual > low[:, None]) & (usual < high[:, None])).sum(axis=1)
    measured = np.isfinite(usual).sum(axis=1)
    # Past some rarity the shortest terms are kept, lest one rare fact crowd out all the others.
    return np.asarray(-min(examples, 8) * np.log2(np.maximum((inside + 2) / (measured + 2), 0.2)))
