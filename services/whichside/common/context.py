"""How an operation reaches the services: in this process, or over gRPC."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import cache
from threading import Event
from typing import Any, Protocol, TypeVar, cast

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from whichside.common.call import Call
from whichside.common.procedures import handler_for, method_for

Response = TypeVar("Response", bound=Message)
Result = TypeVar("Result")


class Transport(Protocol):
    def send(self, request: Message, call: Call) -> Any:
        """The response to `request`, or an iterator of responses if its procedure streams."""


class InProcess:
    def send(self, request: Message, call: Call) -> Any:
        call.check()
        return handler_for(method_for(cast(Descriptor, request.DESCRIPTOR)))(request, call)


@dataclass(frozen=True)
class Context:
    """One run of one operation. `Context()` runs in this process, with no deadline."""

    transport: Transport = field(default_factory=InProcess)
    call: Call = field(default_factory=Call)
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
    offer: Callable[[str], None] = lambda reply: None
    """Takes the best reply so far, in JSON. It is what a cancel leaves."""
    threads: Executor | None = None

    @contextmanager
    def in_parallel(self) -> Iterator["Context"]:
        """One in which `soon` starts at once. Work that nobody waited for is cancelled with it."""
        has_ended = Event()
        call = Call(self.call.deadline, lambda: has_ended.is_set() or self.call.is_cancelled())
        with ThreadPoolExecutor(2) as threads:
            try:
                yield replace(self, call=call, threads=threads)
            finally:
                has_ended.set()

    def soon(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Call what it returns for the result. So one service can work while another does."""
        return self.threads.submit(copy_context().run, work).result if self.threads else cache(work)

    def ask(self, request: Message, response_type: type[Response]) -> Response:
        return cast(Response, self.transport.send(request, self.call))

    def stream(self, request: Message, response_type: type[Response]) -> Iterator[Response]:
        return cast(Iterator[Response], self.transport.send(request, self.call))
