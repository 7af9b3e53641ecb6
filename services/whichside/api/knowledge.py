"""What the user knows, and wants the search to heed."""

from typing import Annotated

from pydantic import Field

from whichside.api.model import Model
from whichside.rules.syntax import MAX_LENGTH

MAX_NAMES = 200

Name = Annotated[str, Field(max_length=200)]
Definitions = Annotated[str, Field(max_length=MAX_LENGTH)]


class Knowledge(Model):
    define: Definitions | Annotated[list[Definitions], Field(max_length=MAX_NAMES)] = []
    """Your own named terms, one a line, such as `lonely(x) = no(y in others(x): near(x, y))`."""
    without: list[Name] = Field(default=[], max_length=MAX_NAMES)
    """Names that no rule may use. The library terms that are defined by them go too."""
    about: list[Name] = Field(default=[], max_length=MAX_NAMES)
    """Names to favour. A rule pays nothing for them."""
