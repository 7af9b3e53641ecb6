"""A route for each operation, which answers when the work is done."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.background import BackgroundTask

from whichside.api import Model
from whichside.gateway.bodies import BodyRoute
from whichside.gateway.dispatcher import Dispatcher
from whichside.gateway.errors import documented
from whichside.gateway.request_docs import request_body
from whichside.pipeline.operation import Operation
from whichside.pipeline.operations import all_operations


def router(dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter(route_class=BodyRoute, responses=documented(400, 413, 429))
    for operation in sorted(all_operations().values(), key=_place):
        description = inspect.getdoc(operation.run) or ""
        routes.add_api_route(
            operation.route,
            _endpoint(operation, dispatcher),
            methods=["POST"],
            name=operation.kind,
            operation_id=operation.kind,
            tags=[_tag(operation)],
            summary=description.partition("\n")[0],
            description=f"{description}\n\nJob kind: `{operation.kind}`. "
            f"Longest run: {operation.deadline_s:g} s.",
            response_model=operation.reply,
            openapi_extra=request_body(operation),
        )
    return routes


def _tag(operation: Operation[Any, Any]) -> str:
    return operation.route.split("/")[2] if operation.route.count("/") > 2 else "drawings"


def _place(operation: Operation[Any, Any]) -> tuple[bool, bool]:
    """/docs lists the routes in this order."""
    return operation.kind != "solve", _tag(operation) != "drawings"


def _endpoint(
    operation: Operation[Any, Any], dispatcher: Dispatcher
) -> Callable[..., Awaitable[Response]]:
    async def answer(body: Model, request: Request) -> Response:
        record, result = await dispatcher.answer(operation, body, request.is_disconnected)
        afterwards = BackgroundTask(dispatcher.forget, record)
        return Response(result, media_type="application/json", background=afterwards)

    answer.__annotations__["body"] = operation.request
    return answer
