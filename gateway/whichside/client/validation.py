"""Words for a request that its model refuses."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

__all__ = ["ValidationError", "describe", "describe_faults"]

_MOST_SHOWN = 5


def describe(error: ValidationError) -> str:
    return describe_faults(error.errors())


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Each fault after the name of its field, as in "left[2]: ..."."""
    shown = []
    for fault in faults[:_MOST_SHOWN]:
        path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        shown.append(f"{path.removeprefix('.')}: {message}" if path else message)
    if len(faults) > _MOST_SHOWN:
        shown.append(f"and {len(faults) - _MOST_SHOWN} more")
    return "; ".join(shown)
