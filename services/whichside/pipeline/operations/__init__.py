"""Everything that users can ask for. Each module here lists its own in `OPERATIONS`."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from whichside.api import Model
from whichside.common.context import Context
from whichside.pipeline.operation import Operation


@cache
def all_operations() -> dict[str, Operation[Any, Any]]:
    return {operation.kind: operation for module in _modules() for operation in module.OPERATIONS}


def operation_for(request: Model) -> Operation[Any, Any]:
    kind = type(request)
    modules = _modules(likely=kind.__module__.rpartition(".")[2])
    operations: Iterator[Operation[Any, Any]] = (each for m in modules for each in m.OPERATIONS)
    return next(each for each in operations if each.request is kind)


def warm_up(context: Context) -> None:
    """Calls each module's `warm_up`, if it has one, so that the first request is not slow."""
    for module in _modules():
        if hasattr(module, "warm_up"):
            module.warm_up(context)


def _modules(likely: str = "") -> Iterator[ModuleType]:
    """Imports each in turn. Those that begin like `likely` are first, to spare the rest."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    names.sort(key=lambda name: name[:3] != likely[:3])
    return (importlib.import_module(f"{__name__}.{name}") for name in names)
