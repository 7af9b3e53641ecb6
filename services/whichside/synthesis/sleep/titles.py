"""Names a learned function by what its calls draw."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from whichside.logo.checking import Definition
from whichside.logo.interpreter import execute
from whichside.logo.syntax import Form, tokens
from whichside.synthesis.naming import is_regular, name_of

SAMPLES = 40
_PIECES = {"forward": ("run", "line"), "arc": ("bend", "bow")}
"""What a piece is called when it runs on from the last, and when it follows a turn."""


def title(definition: Definition, calls: Sequence[Form]) -> str:
    """`definition` is in primitives alone."""
    heads = [action[0] for action in definition.body if isinstance(action, tuple)]
    is_placed = "goto" in heads
    drawings = [
        execute([call], {definition.name: definition}).drawing
        for call in calls[:: len(calls) // SAMPLES + 1]
    ]
    if not all(drawings):
        return ("start_at" if "pen_down" in heads else "at") if is_placed else "_".join(heads)
    names = Counter(map(name_of, drawings))
    if "parallelogram" in names:  # The wider name covers the narrower ones.
        names["parallelogram"] += names.pop("rectangle", 0) + names.pop("square", 0)
    ((name, votes),) = names.most_common(1)
    prefix = "" if is_placed else "then_"
    is_loop = "repeat" in heads or "for" in heads
    if is_loop and "count" in definition.parameters and all(is_regular(d[0]) for d in drawings):
        return f"{prefix}polygon"
    if is_loop:
        return prefix + (
            name
            if votes >= 0.7 * len(drawings)
            else f"loop_of_{_pieces(definition).removesuffix('_turn')}"
        )
    if votes == len(drawings) and name in ("circle", "dot"):
        return prefix + name
    return prefix + _pieces(definition)


def _pieces(definition: Definition) -> str:
    """Such as `lines3_bow`."""
    heads = [head for head in tokens(definition.body) if head in ("forward", "arc", "turn", "face")]
    words = [
        _PIECES[head][before in ("turn", "face")]
        for before, head in pairwise(["", *heads])
        if head in _PIECES
    ]
    runs = [(word, len(list(run))) for word, run in groupby(words)]
    named = [f"{word}s{count}" if count > 1 else word for word, count in runs]
    return "_".join(named + ["turn"] * (heads[-1] == "turn"))
