"""The names that LOGO is born with. None of them is a shape."""

from typing import NamedTuple, get_args

from whichside.logo.drawing import Pattern


class Primitive(NamedTuple):
    parameters: tuple[str, ...] = ()
    is_block: bool = False
    """Any number of actions follow the parameters."""


ACTIONS = {
    "forward": Primitive(("length",)),
    "turn": Primitive(("angle",)),
    "arc": Primitive(("radius", "sweep")),
    "goto": Primitive(("x", "y")),
    "face": Primitive(("heading",)),
    "pen_up": Primitive(),
    "pen_down": Primitive(),
    "width": Primitive(("thickness",)),
    "colour": Primitive(("red", "green", "blue")),
    "ground": Primitive(("red", "green", "blue")),
    "for": Primitive(("count", "step")),
    "repeat": Primitive(("count",), is_block=True),
    "do": Primitive(is_block=True),
    "save": Primitive(is_block=True),
    "scale": Primitive(("size",), is_block=True),
    "fill": Primitive(is_block=True),
    "white": Primitive(is_block=True),
    "pen": Primitive(("pattern", "size", "spacing"), is_block=True),
}
ARITHMETIC = ("+", "-", "*", "/")
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
REDEFINABLE = frozenset({"colour", "ground"})
"""Programs older than these actions may use the names for their own ends."""
RESERVED = frozenset({*ACTIONS, *ARITHMETIC, *PATTERNS, "define", "lambda"}) - REDEFINABLE
