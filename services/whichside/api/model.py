"""What every request and reply has in common."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from whichside.common.errors import LimitExceededError


class Model(BaseModel):
    """A request or reply. A misspelt field is an error, and attribute docstrings reach OpenAPI."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    def _repr_html_(self) -> str:
        from whichside.report.views import fragment

        return fragment(self)


def limit_characters(field: str, texts: Iterable[str], most: int) -> None:
    """For validators, so that too much text is refused before it is stored or sent on."""
    if sum(map(len, texts)) > most:
        raise LimitExceededError(f"{field}: there are more than {most:,} characters")


Seed = Annotated[int, Field(ge=0, lt=2**64)]
