"""Chooses among each part's rival sketches, and joins the winners into a program."""

from collections.abc import Iterable

from whichside.common.colours import BLACK, WHITE, Colour
from whichside.logo.syntax import Form, Term, show_lines
from whichside.synthesis.writing.rewriting import Rewriter
from whichside.synthesis.writing.sketches import Sketch
from whichside.synthesis.writing.steps import Actions


def write(sketches: Iterable[Sketch], rewriter: Rewriter) -> list[Actions]:
    """The most probable actions for each part, with the widths and colours that it needs."""
    parts: list[Actions] = []
    width, colour = 1.0, BLACK
    for strokes, rivals in sketches:
        actions = min(map(rewriter.rewrite, rivals), key=lambda written: written.bits).actions
        if strokes[0].width != width:
            width = strokes[0].width
            parts.append((("width", width),))
        if strokes[0].erases and strokes[0].colour == WHITE:
            actions = (("white", *actions),)
        elif strokes[0].colour != colour:
            colour = strokes[0].colour
            parts.append((("colour", *colour),))
        parts.append(actions)
    return parts


def on_ground(ground: Colour, parts: list[Actions]) -> list[Actions]:
    return parts if ground == WHITE else [(("ground", *ground),), *parts]


def source_of(parts: Iterable[Actions]) -> str:
    """Each part starts a line."""
    return "\n".join(show_lines(map(folded, actions)) for actions in parts)


def folded(form: Form) -> Form:
    """With a circle's offset and a polygon's angle worked out, where that loses nothing."""
    return tuple(map(_worked_out, form))


def _worked_out(term: Term) -> Term:
    match term:
        case ("-", float() as first, float() as second):
            return round(first - second, 4)
        case ("/", int() as first, int() as second) if first % second == 0:
            return first // second
    return folded(term) if isinstance(term, tuple) else term
