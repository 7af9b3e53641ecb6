"""Stitch, which only learning needs, and which is installed only where it has a wheel."""

from typing import Any

from whichside.common.errors import UnavailableError


def load_stitch() -> Any:
    """The module `stitch_core`. Call it before any long work that would end in needing it."""
    try:
        import stitch_core
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "learning a library needs the package stitch-core, which is not installed. It comes"
            " with Whichside on Python 3.11 to 3.13, on macOS and on x86-64 Linux. Elsewhere, try"
            " `pip install stitch-core`, which may need Rust"
        ) from error
    return stitch_core
