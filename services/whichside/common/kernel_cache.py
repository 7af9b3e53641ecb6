"""Compiled kernels on disk, each named by a digest of all that went into it.

numba's own cache looks only at a kernel's own file, though the machine code also holds the kernels
that it calls and the constants that they read. Its index is also unsafe between processes.
"""

import hashlib
import io
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import unwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, environment, serialize
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

INSTALLED = Path(__file__).with_name("kernels")
"""Filled when the package is built, by hatch_build.py."""


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return _environment if found is environment._rebuild_env else found


def _environment(module: str, *contents: Any) -> Any:
    """numba would import the source of each of its routines in a kernel, and SciPy with them.

    Machine code reads no module's globals, but importing `hashing` defines symbols that it needs.
    """
    is_needless = module.startswith("numba.") and module != "numba.cpython.hashing"
    return environment._rebuild_env("numba" if is_needless else module, *contents)


class KernelCache(caching.NullCache):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._inputs = [function, repr(options), sys.implementation.cache_tag]
        self._inputs += [numba.__version__, np.__version__, numba.config.BOUNDSCHECK]
        self._folder = Path(numba.config.CACHE_DIR or user_cache_path("whichside") / "kernels")

    def load_overload(self, signature: Any, target: Any) -> Any:
        # Machine code needs only the runtime. `target.refresh()` would import the whole compiler.
        rtsys.initialize(target)
        name = self._file_name(signature, target.codegen())
        for folder in (INSTALLED, self._folder):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                stored = _Unpickler(io.BytesIO((folder / name).read_bytes())).load()
                return compiler.CompileResult._rebuild(target, *stored)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses in this process.
            return
        draft = self._folder / f"{uuid.uuid4().hex}.tmp"
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(serialize.dumps(compiled._reduce()))
            draft.replace(self._folder / self._file_name(signature, compiled.codegen))

    def _file_name(self, signature: Any, codegen: Any) -> str:
        inputs = [*self._inputs, tuple(signature), codegen.magic_tuple()]
        text = "\n".join(_contents(inputs, set()))
        return f"{self._name}-{hashlib.sha256(text.encode()).hexdigest()[:24]}.nbc"


def _contents(value: Any, seen: set[FunctionType]) -> Iterator[str]:
    """What the compiler can learn from a value. Paths and line numbers are no part of it."""
    inner: list[Any] = []
    if callable(value):
        value = unwrap(value)
    if isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if value not in seen:
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            inner = [value.__code__, value.__defaults__, cells, _globals_of(value)]
    elif isinstance(value, CodeType):
        yield (value.co_code + value.co_exceptiontable).hex()
        inner = [value.co_argcount, value.co_varnames, value.co_names, value.co_consts]
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, tuple | list | numba.types.BaseTuple):
        kind = getattr(value, "instance_class", type(value))
        yield f"{kind} {getattr(kind, '_fields', '')} {len(value)}"
        inner = list(value)
    elif isinstance(value, type):  # A named tuple or an enumeration.
        yield f"{value} {getattr(value, '_fields', '')} {getattr(value, '_field_defaults', '')}"
        inner = list(getattr(value, "__members__", {}).values())
    else:
        yield repr(value)
    for each in inner:
        yield from _contents(each, seen)


def _globals_of(function: FunctionType) -> list[tuple[str, Any]]:
    """The globals that it names, and what it names in those that are modules of its project."""
    names = sorted(set(_names_in(function.__code__)))
    project = function.__module__.partition(".")[0]
    found, scopes = [], [function.__globals__]
    for scope in scopes:
        for name in filter(scope.__contains__, names):
            value = scope[name]
            if not isinstance(value, ModuleType):
                found.append((name, value))
                continue
            found.append((name, value.__name__))
            is_ours = value.__name__.partition(".")[0] == project
            if is_ours and not any(vars(value) is known for known in scopes):
                scopes.append(vars(value))
    return found


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
