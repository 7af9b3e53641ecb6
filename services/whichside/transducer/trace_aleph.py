"""The paper's learning task, as the three files that Aleph reads."""

import re
from collections.abc import Sequence

from whichside.common.errors import InvalidInputError

_ALEPHS_OWN = re.compile(r"\bsymmetric(?=[(/])")
"""Aleph has a directive of this name, which a task must not redefine."""
_SETTINGS = ("i, 4", "clauselength, 5", "nodes, 20000")
_MODES = {
    "has_info/5": (
        "*, has_info(+program, -state, #primitive, -list, [-x, -y, -angle])",
        "*, has_info(+program, #state, #primitive, -list, [-x, -y, -angle])",
        "*, has_info(+program, -state, -primitive, -list, [-x, -y, -angle])",
    ),
    "trace/2": ("1, trace(+program, -states)",),
    "(=)/2": (
        "1, (+states) = [-state|-states]",
        "1, (+states) = []",
        "1, (+list) = [-x, -y|-rest]",
    ),
    "last/2": ("1, last(+list, -argument)",),
    "(==)/2": ("1, (+argument) == (+argument)",),
    "(\\==)/2": ("1, (+state) \\== (+state)", "1, (+argument) \\== (+argument)"),
    "(>)/2": ("1, (+x) > (+x)", "1, (+y) > (+y)"),
    "gt/2": ("1, gt(+argument, 0)", "1, gt(+argument, #argument)"),
    "lt/2": ("1, lt(+argument, 0)", "1, lt(+argument, #argument)", "1, lt(+angle, 90)"),
    **{f"bw_{span}/1": (f"1, bw_{span}(+angle)",) for span in ("90_270", "270_90")},
}


def aleph_task(
    background: str, panels: int, positives: int, more_modes: Sequence[str] = ()
) -> dict[str, str]:
    """Files by name, for learning left/1 from the first `positives` panels against the rest.

    `background` must hold `trace_facts`. `more_modes` are whole directives.
    """
    if not 0 < positives < panels:
        raise InvalidInputError(
            f"positives must be from 1 to {panels - 1}, so that there are negatives too"
        )
    lines = [f":- set({setting})." for setting in _SETTINGS]
    lines.append(":- modeh(1, left(+program)).")
    for predicate, modes in _MODES.items():
        lines += [f":- modeb({mode})." for mode in modes]
        lines.append(f":- determination(left/1, {predicate}).")
    examples = [f"left(p{number}).\n" for number in range(1, panels + 1)]
    text = "\n".join([*lines, *more_modes, "", background])
    return {
        "task.b": _ALEPHS_OWN.sub("mirror_symmetric", text),
        "task.f": "".join(examples[:positives]),
        "task.n": "".join(examples[positives:]),
    }
