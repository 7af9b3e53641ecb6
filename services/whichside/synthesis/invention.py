"""Invents a function for each figure that recurs, and calls it wherever it fits the ink."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import groupby

from whichside.common.colours import BLACK
from whichside.logo.drawing import Drawing, recoloured, segments_of
from whichside.logo.figures import define_figure
from whichside.logo.geometry import is_closed, joints, transform
from whichside.logo.grouping import figures, with_halves
from whichside.logo.likeness import SAME, Match, Shape, least_distance, match
from whichside.logo.syntax import Form
from whichside.synthesis.library import Library
from whichside.synthesis.naming import CORNER, name_of, unused
from whichside.synthesis.writing.programs import folded, write
from whichside.synthesis.writing.sketches import Sketch, sketch
from whichside.synthesis.writing.steps import Actions, rounded, rounded_angle
from whichside.synthesis.writing.tolerance import extent_of, outline, stray, tolerance

MOST_FIGURES = 6
MOST_STROKES = 60
"""A panel with more is texture, and is not searched for figures."""
MOST_RIVALS = 40
"""The most figures of one kind that are compared with each other."""


class Figure:
    """Touching strokes of one width and colour, drawn with a plain pen."""

    def __init__(self, strokes: Drawing) -> None:
        self.strokes = strokes
        self.kind = (
            len(strokes),
            sum(map(is_closed, strokes)),
            sum(abs(turn) > 2 * CORNER for stroke in strokes for turn in joints(stroke)),
        )
        """Figures that differ in this look different, however close their outlines."""

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.strokes)

    def fit(self, other: "Figure") -> Match | None:
        """How to lay this figure over `other`, if it then draws it as well as the ink allows."""
        if self.kind != other.kind or least_distance(self.shape, other.shape) > SAME / 2:
            return None
        wanted = outline(other.strokes)
        for may_mirror in (False, True):
            at = match(self.shape, other.shape, mirror=may_mirror)
            drawn = transform(
                self.strokes, scale=at.scale, rotation=at.rotation, shift=at.shift, mirror=at.mirror
            )
            if at.distance < SAME and stray(outline(drawn), wanted) <= tolerance(extent_of(wanted)):
                return at
        return None


def _is_plain(strokes: Drawing) -> bool:
    styles = {
        (s.width, s.colour, s.erases, s.filled, part.pen.pattern)
        for s in strokes
        for part in s.segments
    }
    return styles == {(strokes[0].width, strokes[0].colour, False, strokes[0].filled, "plain")}


class Panel:
    """A drawing's sketches, and the figures among them that a call could shorten."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.sketches = sketch(drawing)

    @cached_property
    def figures(self) -> list[tuple[Figure, list[int]]]:
        """Each with the indices of its sketches. Two that overlap follow the one that they make."""
        if len(self.sketches) > MOST_STROKES:
            return []
        found = []
        parts = enumerate(self.sketches)
        for _, layer in groupby(parts, key=lambda pair: pair[1].strokes[0].colour):
            singles = {part.strokes[0]: index for index, part in layer if len(part.strokes) == 1}
            for strokes in with_halves(figures(tuple(singles))):
                members = [singles[stroke] for stroke in strokes]
                is_loop = len(members) == 1 and len(self.sketches[members[0]].rivals) > 1
                if len(segments_of(strokes)) >= 3 and not is_loop and _is_plain(strokes):
                    found.append((Figure(strokes), members))
        return found

    def write(self, library: Library) -> list[Actions]:
        """The most probable program, a part at a time."""
        sketches: dict[int, Sketch] = dict(enumerate(self.sketches))
        templates = _templates(library)
        called: set[int] = set()
        for figure, members in self.figures if templates else ():
            if called.isdisjoint(members) and (call := next(_calls(figure, templates), None)):
                called.update(members)
                direct = tuple(action for m in members for action in sketches.pop(m).rivals[0])
                call = ("fill", call) if figure.strokes[0].filled else call
                sketches[members[0]] = Sketch(figure.strokes, [(call,), direct])
        return write((sketches[index] for index in sorted(sketches)), library.rewriter)


@lru_cache(maxsize=4)
def _templates(library: Library) -> dict[str, Figure]:
    return {
        name: Figure(drawing)
        for name, drawing in library.figures.items()
        if drawing and _is_plain(drawing)
        if (drawing[0].width, drawing[0].colour, drawing[0].filled) == (1, BLACK, False)
    }


def _calls(figure: Figure, templates: dict[str, Figure]) -> Iterator[Form]:
    for name, template in templates.items():
        if at := template.fit(figure):
            reach = 2 * template.shape.radius
            heading = rounded_angle(at.rotation, reach * at.scale)
            scale = rounded(-at.scale if at.mirror else at.scale, reach)
            yield (name, rounded(at.shift[0]), rounded(at.shift[1]), heading, scale)


def recurring(panels: Sequence[Panel]) -> list[Drawing]:
    """Figures that three panels draw almost exactly alike, or two if the figure is intricate."""
    kinds: dict[object, list[tuple[int, Figure]]] = defaultdict(list)
    for index, panel in enumerate(panels):
        for figure, _ in panel.figures:
            kinds[figure.kind].append((index, figure))
    found: list[tuple[int, Drawing]] = []
    for alike in kinds.values():
        if len({index for index, _ in alike}) < 2:
            continue
        # The largest copy is the most exact, for its size.
        left = sorted(alike[:MOST_RIVALS], key=lambda pair: -pair[1].shape.radius)
        while len(left) > 1:
            (home, template), *left = left
            copies = [(index, figure) for index, figure in left if template.fit(figure)]
            segments = len(segments_of(template.strokes))
            if len({home, *(index for index, _ in copies)}) >= (2 if segments > 4 else 3):
                bare = tuple(replace(s, width=1.0, filled=False) for s in template.strokes)
                found.append((len(copies) * segments, bare))
                left = [pair for pair in left if pair not in copies]
    return [drawing for _, drawing in sorted(found, key=lambda pair: -pair[0])[:MOST_FIGURES]]


def with_figures(library: Library, drawings: Sequence[Drawing]) -> Library:
    """The library, and a function for each drawing that it does not yet have as a figure.

    The functions set no colour: a figure is the same figure in any ink.
    """
    definitions = dict(library.definitions)
    known = [Shape(drawing) for drawing in library.figures.values() if drawing]
    for drawing in map(recoloured, drawings):
        shape = Shape(drawing)
        if all(match(shape, other, pens=True).distance > SAME / 3 for other in known):
            known.append(shape)
            centred = transform(drawing, shift=(-shape.centre.real, -shape.centre.imag))
            actions = [folded(a) for part in write(sketch(centred), library.rewriter) for a in part]
            name = unused(name_of(drawing), definitions)
            definitions[name] = define_figure(name, actions)
    return replace(library, definitions=definitions)
