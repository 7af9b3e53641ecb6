"""Where an operation runs: in this process, or on a server."""

from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from whichside.api import Model
from whichside.common.context import Context
from whichside.pipeline.operations import operation_for

Reply = TypeVar("Reply", bound=Model)
Progress = Callable[[str, int, int], None]
"""Called with a stage's name, and how many of how many steps it has done."""


class Backend(Protocol):
    def run(self, request: Model, reply_type: type[Reply], progress: Progress | None) -> Reply: ...

    def close(self) -> None: ...


class Local:
    def run(self, request: Model, reply_type: type[Reply], progress: Progress | None) -> Reply:
        context = Context(progress=progress) if progress else Context()
        return cast(Reply, operation_for(request).run(request, context))

    def close(self) -> None:
        pass


def backend_for(url: str | None, api_key: str | None = None) -> Backend:
    if url is None:
        return Local()
    from whichside.client.server import Server

    return Server(url, api_key)
