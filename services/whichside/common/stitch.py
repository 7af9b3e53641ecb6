"""Stitch, which only learning needs, and which is installed only where it has a wheel."""

from collections.abc import Mapping, Sequence
from typing import Any

from whichside.common.errors import UnavailableError

HOLE = "?"
"""Begins a parameter, whose number follows."""


def load_stitch() -> Any:
    """The module `stitch_core`. Call it before any long work that would end in needing it."""
    try:
        import stitch_core
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "learning a library or concepts needs the package stitch-core, which is not installed."
            " It comes with Whichside on Python 3.11 to 3.13, on macOS and on x86-64 Linux."
            " Elsewhere, try `pip install stitch-core`, which may need Rust"
        ) from error
    return stitch_core


def abstractions(programs: Sequence[str], most: int, most_parameters: int) -> list[Any]:
    """The fragments that compress some s-expressions most, as nested lists of symbols."""
    stitch = load_stitch()
    result = stitch.compress(
        programs,
        iterations=most,
        max_arity=most_parameters,
        no_curried_bodies=True,
        no_curried_metavars=True,
        # It overrates a fragment whose uses overlap, and would then stop. Callers count afresh.
        no_mismatch_check=True,
    )
    found: dict[str, Any] = {}
    for abstraction in result.abstractions:
        body = stitch.parse(abstraction.body.replace("#", HOLE))  # Its parser reserves #.
        found[abstraction.name] = _expand(body, found, ())
    return list(found.values())


def _expand(term: Any, found: Mapping[str, Any], arguments: Sequence[Any]) -> Any:
    """The term with the abstractions found before it written out."""
    if isinstance(term, str):
        return arguments[int(term[1:])] if arguments and term[0] == HOLE else found.get(term, term)
    parts = [_expand(part, found, arguments) for part in term[1:]]
    if isinstance(term[0], str) and term[0] in found:
        return _expand(found[term[0]], {}, parts)
    return [term[0], *parts]
