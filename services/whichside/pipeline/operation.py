"""An operation is defined once, and is a route, a job kind and an in-process call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from whichside.api import Model
from whichside.common.context import Context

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
