"""A run as the paper's facts: trace/2 lists its states, and has_info/5 decorates each.

trace(p1, [s0, s1]).
has_info(p1, s0, start, [], [0, 0, 0]).
has_info(p1, s1, circle, [10, 20, 5], [10, 15, 0]).
"""

import re
from collections.abc import Sequence

from whichside.logo.interpreter import Run, State

COMPARISONS = """\
% For angles. Arguments and coordinates are compared with ==, \\==, < and >.
bw_0_180(Angle) :- Angle >= 0, Angle < 180.
bw_180_360(Angle) :- Angle >= 180, Angle < 360.
bw_90_270(Angle) :- Angle >= 90, Angle < 270.
bw_270_90(Angle) :- \\+ bw_90_270(Angle).
lt(Value, Limit) :- number(Value), number(Limit), Value < Limit.
gt(Value, Limit) :- number(Value), number(Limit), Value > Limit.
"""


def trace_facts(runs: Sequence[Run]) -> str:
    """Prolog text, with the comparison predicates. The runs are named p1, p2, ... in order."""
    traces = ["% trace(Program, States)", ":- dynamic trace/2, has_info/5."]
    infos = ["% has_info(Program, State, Primitive, Arguments, [X, Y, Angle] afterwards)"]
    for number, run in enumerate(runs, 1):
        names = [f"s{index}" for index in range(len(run.states))]
        traces.append(f"trace(p{number}, [{', '.join(names)}]).")
        infos += [
            f"has_info(p{number}, {name}, {_term(state.primitive)}, "
            f"[{', '.join(map(_term, state.arguments))}], [{', '.join(decoration(state))}])."
            for name, state in zip(names, run.states, strict=True)
        ]
    return "\n".join([*traces, "", *infos, "", COMPARISONS])


def decoration(state: State) -> list[str]:
    """X, Y, and the heading from 0 up to 360."""
    x, y, heading = (round(value, 2) for value in state.pose)
    return [_term(x), _term(y), _term(heading % 360)]


def _term(value: float | str) -> str:
    if isinstance(value, str):  # LOGO's names hold no quote or backslash.
        return value if re.fullmatch(r"[a-z]\w*", value) else f"'{value}'"
    return f"{round(value, 4) or 0:.4f}".rstrip("0").rstrip(".")
