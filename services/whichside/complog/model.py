"""Ground programs. A concept is its text, and an event is `+`, `-` or `#` before a concept."""

from dataclasses import dataclass
from typing import NamedTuple

SIGNS = "+-#"


class MindRule(NamedTuple):
    """`cost :: conditions -> conclusion`. A fact has no conditions."""

    cost: float
    conditions: tuple[str, ...]
    conclusion: str
