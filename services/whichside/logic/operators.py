"""The bits that each way of combining predicates costs in the mind model."""

import math

OPERATOR_BITS = {
    "some": 1.8,
    "count": 2,
    "two_kinds": 0.5,
    "least": 1,
    "most": 1,
    "spread": 3.3,
    "mean": 4.5,
    "parity": 6,
    "second_property": 0.2,
    "lacking": 2.8,
    "minus": 0.5,
    "equal": 2.3,
    "threshold": 0.1,
    "offset": 2.5,
    "and": 2,
}


def exception_bits(exceptions: int, panels: int) -> float:
    """Says how many panels a rule gets wrong, and which."""
    return math.log2(math.comb(panels, exceptions)) + 2 * exceptions
