"""The panels whose programs draw them too badly for their facts to be trusted."""

from collections.abc import Sequence

from whichside.api import MisdrawnPanel, Status
from whichside.pipeline.solving.perceiving import Percept, names_of

LEAST_FIDELITY = 0.9
"""A panel falls below it when a fifth of its ink is lost."""


def misdrawn_panels(*percepts: Percept) -> list[MisdrawnPanel]:
    """Their programs must have been asked for with `check`."""
    return [
        MisdrawnPanel(name=name, fidelity=round(program.inner_fidelity, 3))
        for percept in percepts
        for name, program in zip(names_of(percept.fields), percept.drawn.programs, strict=True)
        if program.inner_fidelity < LEAST_FIDELITY
    ]


def status_given(misdrawn: Sequence[MisdrawnPanel], status: Status) -> Status:
    """By the examples alone, as queries do not affect the rule."""
    return "tentative" if misdrawn and status == "solved" else status
