"""Reads a request's body, up to the limit: a multipart form, or else JSON."""

import codecs
import sys
from collections.abc import Callable, Coroutine
from typing import Any

import pydantic_core
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whichside.gateway.page.forms import request_from_form
from whichside.pipeline.operations import all_operations


class BodyLimit:
    """Refuses a body as soon as it is known to be too large, whether or not it says its length."""

    def __init__(self, app: ASGIApp, limit_mb: int) -> None:
        self._app = app
        self._limit_mb = limit_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            self._check(received)
            return message

        await self._app(scope, receive_counted, send)

    def _check(self, size: int) -> None:
        if size > self._limit_mb << 20:
            raise HTTPException(413, f"the body is larger than the limit of {self._limit_mb} MB")


class BodyRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle

        async def read_and_handle(request: Request) -> Response:
            content = await self._read(request)
            return await handle(_ParsedRequest(request, content))

        return read_and_handle

    async def _read(self, request: Request) -> Any:
        if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            return _parse_json(await request.body())
        if self.name not in all_operations():
            raise HTTPException(400, "this route takes JSON, not a form")
        async with request.form(max_part_size=sys.maxsize) as form:
            return await request_from_form(form, all_operations()[self.name].request)


def _parse_json(body: bytes) -> Any:
    try:
        return pydantic_core.from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from error


class _ParsedRequest(Request):
    """Shows FastAPI a body that was already read as if it were JSON, for it to validate."""

    def __init__(self, request: Request, content: Any) -> None:
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        super().__init__(request.scope, request.receive)
        self._content = content

    async def body(self) -> bytes:
        return b"parsed"

    async def json(self) -> Any:
        return self._content
