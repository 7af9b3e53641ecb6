"""Words for a request that its model refuses."""

from pydantic import ValidationError

__all__ = ["ValidationError", "describe"]


def describe(error: ValidationError) -> str:
    """Each fault after the name of its field, as in "left[2]: ..."."""
    faults = []
    for fault in error.errors():
        path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{path.removeprefix('.')}: {message}" if path else message)
    return "; ".join(faults)
