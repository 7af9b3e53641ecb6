"""An operation is defined once, and is a route, a job kind and an in-process call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from whichside.pipeline.context import Context


class Model(BaseModel):
    """A request or reply. A misspelt field is an error, and attribute docstrings reach OpenAPI."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    def _repr_html_(self) -> str:
        from whichside.report.views import fragment

        return fragment(self)


Request = TypeVar("Request", bound=Model)
Reply = TypeVar("Reply", bound=Model)


@dataclass(frozen=True)
class Operation(Generic[Request, Reply]):
    kind: str
    route: str
    request: type[Request]
    reply: type[Reply]
    run: Callable[[Request, Context], Reply]
    """Its docstring describes the route."""
    deadline_s: float = 120
    lane: Literal["short", "long"] = "short"
    """Long work has its own queue, so that it never starves solves."""
