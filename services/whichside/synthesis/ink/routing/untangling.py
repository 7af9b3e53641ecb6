"""Where a path meets itself, it may be two figures that touch. The shorter description decides."""

import math
from collections import Counter

from whichside.synthesis.ink.curves import concavity, jags, resample
from whichside.synthesis.ink.fitting.chains import CONCAVITY_COST, STEP, best_fit
from whichside.synthesis.ink.routing.paths import Path, paths_through
from whichside.synthesis.ink.routing.ports import Port, is_smooth, link, strain, way
from whichside.synthesis.ink.thinning.graph import End

MOST_MEETINGS = 4
"""A path that meets itself more often is a scribble."""
MOST_SPLITS = 6
TANGENCY_BONUS = 2.5
"""For each side of a junction that is smooth when split, since a true crossing leaves corners."""
CLEAR_CROSSING = math.radians(38)
DOUBT_BONUS = 5.0
"""An outline seldom crosses itself, so a crossing that is not clear is taken for a touch."""
MEETING_COST = 0.8


def untangled(paths: list[Path], ports: dict[int, list[Port]]) -> list[Path]:
    """The paths, split wherever that describes them better. `ports` are listed by junction."""
    by_end = {port.end: port for here in ports.values() for port in here}
    waiting, done, splits = paths[::-1], [], 0
    while waiting:
        path = waiting.pop()
        parts = _best_split(path, ports, by_end) if splits < MOST_SPLITS else None
        if parts:
            waiting += parts
            splits += 1
        else:
            done.append(path)
    return done


def _meetings(path: Path) -> list[int]:
    return [junction for junction, visits in Counter(path.passes).items() if visits == 2]


def _cost(path: Path) -> float:
    fit = best_fit(resample(path.points, STEP), closed=path.closed)
    if not path.closed:
        return fit.cost
    meetings = len(_meetings(path))
    return fit.cost + MEETING_COST * meetings + CONCAVITY_COST * concavity(fit.chain, 1 + meetings)


def _is_clear_crossing(four: list[Port]) -> bool:
    return all(strain(port, port.partner or port) < CLEAR_CROSSING for port in four)


def _best_split(
    path: Path, ports: dict[int, list[Port]], by_end: dict[End, Port]
) -> list[Path] | None:
    meetings = _meetings(path)
    if not 0 < len(meetings) <= MOST_MEETINGS:
        return None
    # Among many corners, two that line up do so by chance.
    is_plain = jags(path.points) < 4 + len(meetings)
    least, best, edges = _cost(path), None, set(path.edges)
    for junction in meetings:
        four = [port for port in ports[junction] if port.partner and port.end.edge in edges]
        if len(four) != 4:
            continue
        is_clear = is_plain and _is_clear_crossing(four)
        saved = [(port.partner, port.passage) for port in four]
        for mate in [port for port in four[1:] if port is not four[0].partner]:
            pairs = [(four[0], mate), tuple(port for port in four[1:] if port is not mate)]
            smooth_sides = sum(is_smooth(*pair) for pair in pairs)
            if not smooth_sides and (is_clear or not path.closed):
                continue
            for first, second in pairs:
                link(first, second, way(first, second))
            parts = paths_through(path.edges, by_end)
            bonus = (TANGENCY_BONUS * smooth_sides + DOUBT_BONUS * (not is_clear)) * path.closed
            if len(parts) == 2 and (cost := sum(map(_cost, parts)) - bonus) < least:
                least, best = cost, (parts, pairs)
        for port, (partner, passage) in zip(four, saved, strict=True):
            port.partner, port.passage = partner, passage
    if not best:
        return None
    for first, second in best[1]:
        link(first, second, way(first, second))
    return best[0]
