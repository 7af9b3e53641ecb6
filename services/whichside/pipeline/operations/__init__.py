"""Everything that users can ask for. Each module here lists its own in `OPERATIONS`."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from whichside.common.context import Context
from whichside.pipeline.operation import Operation


@cache
def all_operations() -> dict[str, Operation[Any, Any]]:
    return {operation.kind: operation for module in _modules() for operation in module.OPERATIONS}


def warm_up(context: Context) -> None:
    """Calls each module's `warm_up`, if it has one, so that the first request is not slow."""
    for module in _modules():
        if hasattr(module, "warm_up"):
            module.warm_up(context)


def _modules() -> Iterator[ModuleType]:
    names = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
    return map(importlib.import_module, names)
