"""The one way in which numeric kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def kernel(function: Kernel) -> Kernel:
    """Compiles on first use, caches the result on disk, and releases the GIL while it runs."""
    return cast(Kernel, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
