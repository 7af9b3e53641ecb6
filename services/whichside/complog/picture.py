"""Draws a model as the paper's coloured graph: what the witness reaches is filled in."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from whichside.complog.model import SIGNS, Goals, Rule, WorldRule, events_for
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.world import World

MAX_STEPS = 30
# Rules that the witness does not use are drawn only while the picture stays readable.
MAX_RULES = 16
MAX_LABEL = 32

_START = "●"
_ROW, _GAP, _MARGIN, _HALF_HEIGHT, _CHARACTER = 90, 70, 70, 14, 8
_DETOURS = sorted(range(-300, 301, 25), key=abs)
_PROBES = 30
_INK, _FAINT, _GOAL = "#1f2937", "#8b93a1", "#ea580c"


@dataclass(frozen=True)
class _Arrow:
    source: str
    end: str
    label: str
    used: bool
    dashed: bool = False


@dataclass(frozen=True)
class _Box:
    x: float
    y: float
    half_width: float
    half_height: float

    def rim(self, x: float, y: float) -> tuple[float, float]:
        """Where the line from the centre towards (x, y) leaves the box."""
        dx, dy = x - self.x, y - self.y
        reach = max(abs(dx) / (self.half_width + 3), abs(dy) / (self.half_height + 3))
        return self.x + dx / reach, self.y + dy / reach

    def is_near(self, x: float, y: float) -> bool:
        return abs(x - self.x) < self.half_width + 12 and abs(y - self.y) < self.half_height + 10


class _Curve(NamedTuple):
    start: tuple[float, float]
    control: tuple[float, float]
    end: tuple[float, float]

    def at(self, t: float) -> tuple[float, float]:
        x, y = (
            (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for a, b, c in zip(*self, strict=True)
        )
        return x, y


def draw(model: Mind | World, goals: Goals, steps: Sequence[int], caption: str = "") -> str:
    """SVG. A world's firings are numbered, and its `:` conditions are dashed."""
    is_world = isinstance(model, World)
    targets = [node for goal in goals for node in (events_for(goal) if is_world else [goal])]
    shown = steps[-MAX_STEPS:]
    turns = defaultdict(list)
    for turn, index in enumerate(shown, len(steps) - len(shown) + 1):
        turns[index].append(str(turn))
    arrows = []
    for index in _with_context(model, goals, list(turns)):
        order = f"({','.join(turns[index])}) " if is_world and index in turns else ""
        arrows += _arrows(model.rules[index], index, order, index in turns)
    nodes = [node for arrow in arrows for node in (arrow.source, arrow.end)]
    absent = [g for g in goals[:MAX_STEPS] if {g, *events_for(g)}.isdisjoint(nodes)]
    boxes, width, height = _layout(arrows, list(dict.fromkeys(nodes + absent)), caption)

    title = "World: firing sequence" if is_world else "Mind: derivation"
    if len(shown) < len(steps):
        title += f", last {len(shown)} of {len(steps)} steps"
    svg = _canvas(title, width, height)
    _add(svg, "text", caption, x=width / 2, y=height - 14, fill=_INK)
    repeats: dict[tuple[str, str], int] = defaultdict(int)
    pairs = {(arrow.source, arrow.end) for arrow in arrows}
    obstacles, routed = list(boxes.values()), []
    # The witness gets the straightest curves, and is drawn on top.
    for arrow in sorted(arrows, key=lambda arrow: not arrow.used):
        pair = arrow.source, arrow.end
        source, end = boxes[arrow.source], boxes[arrow.end]
        bend = _usual_bend(source, end, repeats[pair], pair[::-1] in pairs)
        curve = _route(source, end, bend, obstacles, width, height)
        repeats[pair] += 1
        routed.append((arrow, curve))
        if arrow.label:
            obstacles.append(_Box(*curve.at(0.5), len(arrow.label) * _CHARACTER / 2 - 6, 0))
    for arrow, curve in reversed(routed):
        _draw_arrow(svg, arrow, curve)
    coloured = {_START} | {end for a in arrows if a.used for end in (a.source, a.end)}
    for node, box in boxes.items():
        _draw_node(svg, node, box, node in coloured, node in targets or node in absent)
    return tostring(svg, encoding="unicode")


def _with_context(model: Mind | World, goals: Goals, rules: list[int]) -> list[int]:
    """The witness's rules, then those nearest to the goals."""
    nodes = [n for g in goals for n in (model.nodes_for(g) if isinstance(model, World) else [g])]
    for node in nodes:
        for source, _, index in model.graph.incoming.get(node, ()):
            if len(rules) >= MAX_RULES:
                return rules
            rules += [index] * (index not in rules)
            nodes += [source] * (source not in nodes)
    return rules


def _arrows(rule: Rule, index: int, order: str, used: bool) -> list[_Arrow]:
    checks = isinstance(rule, WorldRule)
    sources = [
        ("+" + premise, True) if checks and premise[0] not in SIGNS else (premise, False)
        for premise in rule.premises[:MAX_RULES]
    ] or [(_START, False)]
    label = f"{order}{rule.cost:.4g}"
    if len(sources) == len(rule.results) == 1 and sources[0][0] != rule.results[0]:
        return [_Arrow(sources[0][0], rule.results[0], label, used, sources[0][1])]
    junction = f"\0{index}"
    return [_Arrow(source, junction, "", used, dashed) for source, dashed in sources] + [
        _Arrow(junction, end, "" if place else label, used)
        for place, end in enumerate(rule.results[:MAX_RULES])
    ]


def _label(node: str) -> str:
    if node[0] == "\0":
        return ""
    return "start" if node == _START else node[:MAX_LABEL] + "…" * (len(node) > MAX_LABEL)


def _layout(
    arrows: list[_Arrow], nodes: list[str], caption: str
) -> tuple[dict[str, _Box], float, float]:
    """Rows follow the witness downwards; other nodes go just below what first leads to them."""
    depths = {_START: 0}
    for arrow in arrows:
        if arrow.used and (arrow.end not in depths or arrow.end[0] == "\0"):
            below = depths.setdefault(arrow.source, 0) + 1
            depths[arrow.end] = max(below, depths.get(arrow.end, 0))
    while unplaced := [node for node in nodes if node not in depths]:
        onward = {a.end: depths[a.source] + 1 for a in arrows if a.source in depths}
        ends = {arrow.end for arrow in arrows}
        stranded = {min(unplaced, key=ends.__contains__): 0}
        depths |= {node: onward[node] for node in unplaced if node in onward} or stranded
    rows = defaultdict(list)
    for node in nodes:
        rows[depths[node]].append(node)
    half = {
        node: len(_label(node)) * _CHARACTER / 2 + (10 if _label(node) else 4) for node in nodes
    }
    spans = {
        depth: sum(2 * half[node] + _GAP for node in row) - _GAP for depth, row in rows.items()
    }
    width = max(*spans.values(), 200, len(caption) * _CHARACTER - _MARGIN) + 2 * _MARGIN
    boxes: dict[str, _Box] = {}

    def pull(node: str) -> float:
        above = [boxes[a.source].x for a in arrows if a.end == node and a.source in boxes]
        return sum(above) / len(above) if above else width

    for place, depth in enumerate(sorted(rows)):
        x = (width - spans[depth]) / 2
        for node in sorted(rows[depth], key=pull):
            tall = _HALF_HEIGHT if _label(node) else half[node]
            boxes[node] = _Box(x + half[node], _MARGIN + place * _ROW, half[node], tall)
            x += 2 * half[node] + _GAP
    return boxes, width, 2 * _MARGIN + (len(rows) - 1) * _ROW


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    values = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text
    return element


def _canvas(title: str, width: float, height: float) -> Element:
    svg = _add(
        Element("page"),
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.1f} {height:.1f}",
        width=width,
        height=height,
        role="img",
        font_family="DejaVu Sans Mono, Menlo, Consolas, monospace",
        font_size=13,
        text_anchor="middle",
    )
    _add(svg, "title", title)
    _add(svg, "rect", width=width, height=height, fill="white")
    _add(svg, "text", title, x=width / 2, y=22, fill=_INK)
    return svg


def _usual_bend(source: _Box, end: _Box, repeat: int, is_two_way: bool) -> float:
    """Keeps clear of the rows between, and of other arrows that join the same nodes."""
    dx, dy = end.x - source.x, end.y - source.y
    is_straight = abs(dy) == _ROW and not is_two_way
    bend = 45 * repeat + (0 if is_straight else min(110, 20 + math.hypot(dx, dy) / 4))
    return -bend if dy > _ROW and dx > 0 and not is_two_way else bend


def _route(
    source: _Box, end: _Box, bend: float, obstacles: list[_Box], width: float, height: float
) -> _Curve:
    """Of the curves that stay in sight the most, the one nearest to that bend."""
    dx, dy = end.x - source.x, end.y - source.y
    length = math.hypot(dx, dy)
    others = [box for box in obstacles if box not in (source, end)]
    tried = []
    for depth in (bend + detour for detour in _DETOURS):
        control = source.x + dx / 2 - depth * dy / length, source.y + dy / 2 + depth * dx / length
        curve = _Curve(source.rim(*control), control, end.rim(*control))
        hidden = sum(
            not (0 < x < width and 0 < y < height) or any(box.is_near(x, y) for box in others)
            for x, y in (curve.at(step / _PROBES) for step in range(1, _PROBES))
        )
        if not hidden:
            return curve
        tried.append((hidden, curve))
    return min(tried, key=lambda pair: pair[0])[1]


def _draw_arrow(svg: Element, arrow: _Arrow, curve: _Curve) -> None:
    (x1, y1), (x, y), (x2, y2) = curve
    colour = _INK if arrow.used else _FAINT
    _add(
        svg,
        "path",
        d=f"M{x1:.1f} {y1:.1f}Q{x:.1f} {y:.1f} {x2:.1f} {y2:.1f}",
        fill="none",
        stroke=colour,
        stroke_width=2 if arrow.used else 1,
        stroke_dasharray="5 4" if arrow.dashed else "none",
    )
    if _label(arrow.end):
        angle = math.degrees(math.atan2(y2 - y, x2 - x))
        place = f"translate({x2:.1f} {y2:.1f}) rotate({angle:.1f})"
        _add(svg, "path", d="M2 0L-8 4V-4Z", fill=colour, transform=place)
    if arrow.label:
        (x, y), span = curve.at(0.5), len(arrow.label) * _CHARACTER
        _add(svg, "rect", x=x - span / 2 - 2, y=y - 8, width=span + 4, height=16, fill="white")
        _add(svg, "text", arrow.label, x=x, y=y + 4.5, fill=colour)


def _draw_node(svg: Element, node: str, box: _Box, coloured: bool, is_goal: bool) -> None:
    _add(
        svg,
        "rect",
        x=box.x - box.half_width,
        y=box.y - box.half_height,
        width=2 * box.half_width,
        height=2 * box.half_height,
        rx=box.half_height,
        fill=_INK if coloured else "white",
        stroke=_GOAL if is_goal else _INK if coloured else _FAINT,
        stroke_width=3 if is_goal else 1,
    )
    _add(svg, "text", _label(node), x=box.x, y=box.y + 4.5, fill="white" if coloured else _INK)
