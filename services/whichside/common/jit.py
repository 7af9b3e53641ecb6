"""The one way in which numeric kernels are compiled."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Kernel) -> Kernel:
    """Compiles on first use, caches the result on disk, and releases the GIL while it runs."""
    return cast(Kernel, _LazyKernel(function))


class _LazyKernel:
    """Spares a process that runs no kernel, such as the gateway, the import of numba."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def _compiled(self) -> Any:
        import numba

        from whichside.common.kernel_cache import KernelCache

        compiled = numba.njit(**OPTIONS)(self._function)
        compiled._cache = KernelCache(self._function, OPTIONS)
        return compiled

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._compiled(*arguments, **named)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this when one kernel calls another."""
        return self._compiled._numba_type_
