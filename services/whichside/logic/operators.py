"""The bits that each way of combining predicates costs in the mind model."""

import math

OPERATOR_BITS = {
    "some": 1.3,
    "count": 2,
    "two_kinds": 1.5,
    "least": 1,
    "most": 1,
    "spread": 2.5,
    "mean": 3.5,
    "parity": 6,
    "second_property": 0.2,
    "lacking": 2,
    "minus": 0.5,
    "equal": 2,
    "threshold": 0.3,
    "offset": 2.5,
    "and": 2,
}


def exception_bits(exceptions: int, panels: int) -> float:
    """Says how many panels a rule gets wrong, and which."""
    return math.log2(math.comb(panels, exceptions)) + 2 * exceptions
