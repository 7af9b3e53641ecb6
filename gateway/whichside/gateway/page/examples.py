"""The example problems that ship with the package."""

from functools import cache
from pathlib import Path

from whichside.api import Model
from whichside.common.errors import InvalidInputError
from whichside.images.bare import bare_png
from whichside.images.field import Image
from whichside.images.folders import read_problem
from whichside.images.panels import read_sides

_PACKAGE = Path(__file__).parents[2]
_INSTALLED, _IN_CHECKOUT = _PACKAGE / "examples", _PACKAGE.parents[1] / "examples"


class Example(Model):
    name: str
    left: list[Image]
    right: list[Image]


@cache
def examples() -> list[Example]:
    found = []
    for path in sorted((_INSTALLED if _INSTALLED.is_dir() else _IN_CHECKOUT).glob("*")):
        try:
            files = read_problem(path)
            sides = read_sides(files.left, files.right, files.sheet)
        except InvalidInputError:
            continue  # The other services keep examples here too.
        left, right = ([bare_png(panel) for panel in side] for side in sides)
        found.append(Example(name=path.stem.replace("-", " "), left=left, right=right))
    return found
