"""The paper's four figures, as SVG."""

import math
from collections.abc import Sequence

import numpy as np

from whichside.common.arrays import Floats
from whichside.dreaming.paper.experiment import PERCEPT_BINS, Cycle

WIDTH, HEIGHT = 560, 360
LEFT, RIGHT, TOP, BOTTOM = 64, 540, 56, 312
COLOURS = {"awake": "#c4541c", "dreaming": "#1c62b0"}
FEW_CYCLES = 10
"""Up to so many, each is marked: a line through one point would show nothing."""
CELL = 7
HEAT_SIDE = CELL * PERCEPT_BINS


def plots(cycles: Sequence[Cycle]) -> dict[str, str]:
    def curves(score: str) -> dict[str, Floats]:
        return {
            agent: np.array([getattr(getattr(cycle, agent), score).mean() for cycle in cycles])
            for agent in COLOURS
        }

    cumulative = {agent: np.cumsum(curve) for agent, curve in curves("reward").items()}
    return {
        "action-model": _heat_maps(cycles),
        "action-error": _chart("RMS distance from the true peak", curves("action_error")),
        "cumulative-reward": _chart("Cumulative reward per test", cumulative),
        "quantization-error": _chart(
            "RMS percept quantization error", curves("quantization_error")
        ),
    }


def _text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {extra}>{words}</text>'


def _svg(title: str, parts: Sequence[str]) -> str:
    heading = _text(WIDTH / 2, 22, title, extra='font-size="15"')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="DejaVu Sans, sans-serif" font-size="12">'
        f'<title>{title}</title><rect width="100%" height="100%" fill="white"/>'
        f"{heading}{''.join(parts)}</svg>\n"
    )


def _round_step(most: float) -> float:
    """A round step that reaches `most` in six ticks or fewer."""
    decade = 10.0 ** math.floor(math.log10(max(most, 1e-9) / 6))
    return next(step * decade for step in (1, 2, 5, 10) if 6 * step * decade >= most)


def _chart(title: str, curves: dict[str, Floats]) -> str:
    count, most = len(curves["awake"]), max(float(curve.max()) for curve in curves.values())
    step = _round_step(most)
    ticks = max(math.ceil(most / step), 1)

    def x(cycle: int) -> float:
        return LEFT + (RIGHT - LEFT) * cycle / count

    def y(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * value / (ticks * step)

    parts = [_text((LEFT + RIGHT) / 2, HEIGHT - 10, "Cycle")]
    for value in (tick * step for tick in range(ticks + 1)):
        parts.append(f'<path d="M{LEFT} {y(value):.1f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 8, y(value) + 4, f"{value:g}", "end"))
    for cycle in range(0, count + 1, math.ceil(_round_step(count))):
        parts.append(_text(x(cycle), BOTTOM + 18, str(cycle)))
    for index, (agent, curve) in enumerate(curves.items()):
        points = " ".join(f"{x(at):.1f},{y(value):.1f}" for at, value in enumerate(curve, 1))
        dashes = "6 4" if agent == "awake" else "none"
        style = (
            f'fill="none" stroke="{COLOURS[agent]}" stroke-width="2" stroke-dasharray="{dashes}"'
        )
        key = 200 + 100 * index
        parts.append(f'<polyline points="{points}" {style}/><path d="M{key} 40h26" {style}/>')
        if count <= FEW_CYCLES:
            # Their sizes differ, so that neither hides the other.
            ring = f'r="{6 - 3 * index}" fill="none" stroke="{COLOURS[agent]}" stroke-width="2"'
            parts += [
                f'<circle cx="{x(at):.1f}" cy="{y(value):.1f}" {ring}/>'
                for at, value in enumerate(curve, 1)
            ]
        parts.append(_text(key + 32, 44, agent, "start"))
    return _svg(title, parts)


def _heat_maps(cycles: Sequence[Cycle]) -> str:
    real = np.cumsum([cycle.real_moves for cycle in cycles], axis=0)
    counts = {
        "awake": real,
        "dreaming": real + np.cumsum([c.dreamed_moves for c in cycles], axis=0),
    }
    most = int(counts["dreaming"].max())

    def shade(count: float) -> str:
        depth = 0.15 + 0.85 * math.log(count) / math.log(most + 1)
        return f'fill="#123c70" fill-opacity="{depth:.2f}"'

    parts = [_text(WIDTH / 2, HEIGHT - 14, "Across: percept before a move. Up: percept after it.")]
    for column, cycle in enumerate(sorted({1, math.ceil(len(cycles) / 6), len(cycles)})):
        left = 84 + column * (HEAT_SIDE + 20)
        parts.append(_text(left + HEAT_SIDE / 2, TOP, f"cycle {cycle}"))
        for row, maps in enumerate(counts.values()):
            top = TOP + 10 + row * (HEAT_SIDE + 20)
            parts.append(_square(left, top, HEAT_SIDE, 'fill="none" stroke="#999"'))
            parts += [
                _square(
                    left + CELL * before, top + HEAT_SIDE - CELL * (after + 1), CELL, shade(count)
                )
                for (before, after), count in np.ndenumerate(maps[cycle - 1])
                if count
            ]
    for row, agent in enumerate(counts):
        parts.append(_text(76, TOP + 70 + row * (HEAT_SIDE + 20), agent, "end"))
    parts.append(_text(490, TOP, "moves", "start"))
    for index, count in enumerate(sorted({round(most ** (at / 4)) for at in range(5)})):
        parts.append(_square(490, TOP + 10 + 18 * index, 14, shade(count)))
        parts.append(_text(510, TOP + 22 + 18 * index, str(count), "start"))
    return _svg("Moves in the action model (first run)", parts)


def _square(x: int, y: int, side: int, style: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{side}" height="{side}" {style}/>'
