"""Everything that users can ask for. Each module here lists its own in `OPERATIONS`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from whichside.pipeline.operation import Operation


@cache
def all_operations() -> dict[str, Operation[Any, Any]]:
    names = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
    modules = map(importlib.import_module, names)
    return {operation.kind: operation for module in modules for operation in module.OPERATIONS}
