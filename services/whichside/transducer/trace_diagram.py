"""The decorated state diagram: a run's states from top to bottom, beside what it draws."""

import textwrap
from html import escape

from whichside.logo.interpreter import Run
from whichside.logo.render import svg_group
from whichside.logo.syntax import show
from whichside.transducer.trace import decoration

MOST_STATES = 40
ROW = 66
PANEL = 220
COLUMN = PANEL + 50
WIDTH = COLUMN + 370
LABEL_CHARACTERS = 46
ACCENT = "#1f5fbf"


def state_diagram(run: Run) -> str:
    """SVG. Each arrow is a call, and each state is marked where the turtle then stands."""
    states = run.states[:MOST_STATES]
    left_out = len(run.states) - len(states)
    height = max(PANEL + 20, ROW * (len(states) - 1) + 50 + 30 * bool(left_out))
    chain, marks = [], []
    for index, state in enumerate(states):
        middle = 26 + ROW * index
        x, y, heading = decoration(state)
        chain.append(
            f'<circle cx="{COLUMN}" cy="{middle}" r="15" fill="none" stroke="{ACCENT}"/>'
            f'<text x="{COLUMN}" y="{middle + 4}" text-anchor="middle">s{index}</text>'
            f'<text x="{COLUMN + 24}" y="{middle + 4}" fill="{ACCENT}">'
            f"x {x}, y {y}, angle {heading}°</text>"
        )
        if index:
            call = textwrap.shorten(show((state.primitive, *state.arguments)), LABEL_CHARACTERS)
            chain.append(
                f'<path d="M{COLUMN} {middle - ROW + 15}V{middle - 16}m-4 -7l4 7l4 -7" '
                f'fill="none" stroke="black"/>'
                f'<text x="{COLUMN + 24}" y="{middle - ROW // 2 + 4}">{escape(call)}</text>'
            )
        if index + 1 == len(states) or states[index + 1].pose[:2] != state.pose[:2]:
            marks.append(
                f'<g transform="translate({x} {-float(y)})" fill="{ACCENT}">'
                f'<path d="M3 0L-1.5 1.6V-1.6Z" transform="rotate(-{heading})"/>'
                f'<text x="2" y="-2.5" font-size="5">s{index}</text></g>'
            )
    if left_out:
        chain.append(f'<text x="{COLUMN - 15}" y="{height - 14}">and {left_out} more states</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="monospace" font-size="12">'
        f'<rect width="100%" height="100%" fill="white"/>'
        f'<svg x="10" y="10" width="{PANEL}" height="{PANEL}" viewBox="-50 -50 100 100">'
        f'<g opacity="0.4"><path d="M-50 -50h100v100h-100z" fill="{run.ground.hex}"/>'
        f"{svg_group(run.drawing, 0.5)}</g>{''.join(marks)}</svg>"
        f'<rect x="10" y="10" width="{PANEL}" height="{PANEL}" fill="none" stroke="#bbb"/>'
        f"{''.join(chain)}</svg>"
    )
