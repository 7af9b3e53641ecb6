"""The bits that each way of combining predicates costs in the mind model."""

OPERATOR_BITS = {
    "count": 0.8,
    "least": 1.0,
    "most": 1.0,
    "spread": 3.0,
    "mean": 2.5,
    "parity": 5.0,
    "second_property": 1.0,
    "lacking": 1.5,
    "pair": 1.0,
    "minus": 0.5,
    "equal": 1.5,
    "threshold": 1.5,
    "offset": 3.0,
    "and": 2.0,
}
