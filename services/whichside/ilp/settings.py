"""Aleph's settings and Popper's limits, as one record."""

import math
from dataclasses import dataclass, replace
from typing import Any

from whichside.common.errors import InvalidInputError

UNLIMITED = 1000
EVALUATIONS = ("coverage", "compression", "accuracy", "laplace", "mestimate", "wracc")
ORDERS = ("heuristic", "bf", "df")


@dataclass(frozen=True)
class Settings:
    max_body: int
    max_vars: int
    i: int
    """Layers of new variables."""
    noise: int | None
    """Negatives that a clause may cover. None: held-out examples decide whether any may be."""
    evalfn: str
    non_datalog: bool
    """Whether a body may leave an input of the head unused."""
    max_clauses: int = UNLIMITED
    nodes: int = 5000
    """Scales the work of the search: see `search.rounds`."""
    minpos: int = 1
    minacc: float = 0.0
    minscore: float = -math.inf
    m: float = 2.0
    search: str = "heuristic"
    recursion: bool = False
    negation: bool = False
    invention: bool = False


ALEPH = Settings(3, UNLIMITED, i=2, noise=None, evalfn="coverage", non_datalog=True)
POPPER = Settings(10, 6, i=UNLIMITED, noise=None, evalfn="compression", non_datalog=False)

_WHOLE = {"clauselength": 1, "max_body": 0, "max_vars": 1, "max_clauses": 1, "nodes": 1}
_WHOLE |= {"i": 0, "noise": 0, "minpos": 0}
_REAL = {"minacc": (0, 1), "minscore": (-math.inf, math.inf), "m": (0, 1e9)}
_CHOSEN = {"evalfn": EVALUATIONS, "search": ORDERS}
_CHOSEN |= dict.fromkeys(("recursion", "negation", "invention", "non_datalog"), ("true", "false"))
# The examples and the abducibles show when these are meant.
_IMPLIED = {("evalfn", "posonly"), ("abduce", "true")}


def applied(settings: Settings, name: str, text: str) -> Settings | None:
    """The settings after `set(name, text)`, or None if that is not honoured."""
    value: Any
    if name in _WHOLE:
        value = int(min(_number(name, text, _WHOLE[name], math.inf), 10**9))
    elif name in _REAL:
        value = _number(name, text, *_REAL[name])
    elif text in _CHOSEN.get(name, ()):
        value = {"true": True, "false": False}.get(text, text)
    else:
        return settings if (name, text) in _IMPLIED else None
    if name == "clauselength":
        name, value = "max_body", value - 1
    return replace(settings, **{name: value})


def _number(name: str, text: str, least: float, most: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        span = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise InvalidInputError(f"the setting {name} must be a number {span}, not {text}")
    return value
