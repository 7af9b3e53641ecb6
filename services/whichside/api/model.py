"""What every request and reply has in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class Model(BaseModel):
    """A request or reply. A misspelt field is an error, and attribute docstrings reach OpenAPI."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    def _repr_html_(self) -> str:
        from whichside.report.views import fragment

        return fragment(self)


Seed = Annotated[int, Field(ge=0, lt=2**64)]
