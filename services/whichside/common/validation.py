"""Words for a request or a saved file that its model refuses."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from whichside.common.errors import InvalidInputError
from whichside.common.text import read_text

Saved = TypeVar("Saved", bound=BaseModel)

_MOST_SHOWN = 5


def describe(faults: Sequence[Mapping[str, Any]]) -> str:
    """Each of pydantic's faults after the name of its field, as in "left[2]: ..."."""
    shown = []
    for fault in faults[:_MOST_SHOWN]:
        path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        shown.append(f"{path.removeprefix('.')}: {message}" if path else message)
    if len(faults) > _MOST_SHOWN:
        shown.append(f"and {len(faults) - _MOST_SHOWN} more")
    return "; ".join(shown)


def read_saved(path: Path, model: type[Saved], noun: str, written_by: str) -> Saved:
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InvalidInputError(
            f"{path} is not a {noun} that this version can read, such as `{written_by}` writes "
            f"({describe(error.errors())[:200]})"
        ) from error
