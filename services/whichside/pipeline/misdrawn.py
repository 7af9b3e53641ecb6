"""The panels whose programs draw them too badly for their facts to be trusted."""

from collections.abc import Sequence

from whichside.api import MisdrawnPanel, Status
from whichside.v1.synthesis_pb2 import SynthesizeResponse

LEAST_FIDELITY = 0.9
"""A panel falls below it when a fifth of its ink is lost."""


def misdrawn_panels(names: Sequence[str], drawn: SynthesizeResponse) -> list[MisdrawnPanel]:
    """The programs must have been asked for with `check`."""
    return [
        MisdrawnPanel(name=name, fidelity=round(program.inner_fidelity, 3))
        for name, program in zip(names, drawn.programs, strict=True)
        if program.inner_fidelity < LEAST_FIDELITY
    ]


def status_given(misdrawn: Sequence[MisdrawnPanel], status: Status) -> Status:
    return "tentative" if misdrawn and status == "solved" else status
