"""How an operation reaches the services: in this process, or over gRPC."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from whichside.common.call import Call
from whichside.common.procedures import handler_for, method_for

Response = TypeVar("Response", bound=Message)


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

    def ask(self, request: Message, response_type: type[Response]) -> Response:
        return cast(Response, self.transport.send(request, self.call))

    def stream(self, request: Message, response_type: type[Response]) -> Iterator[Response]:
        return cast(Iterator[Response], self.transport.send(request, self.call))
