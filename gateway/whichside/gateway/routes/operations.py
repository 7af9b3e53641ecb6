"""A route for each operation, which answers when the work is done."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.background import BackgroundTask

from whichside.gateway.bodies import BodyRoute
from whichside.gateway.desk import Desk
from whichside.gateway.problems import documented
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.operations import all_operations


def router(desk: Desk) -> APIRouter:
    routes = APIRouter(route_class=BodyRoute, responses=documented(400, 413, 429))
    for operation in all_operations().values():
        description = inspect.getdoc(operation.run) or ""
        routes.add_api_route(
            operation.route,
            _endpoint(operation, desk),
            methods=["POST"],
            name=operation.kind,
            operation_id=operation.kind,
            tags=[operation.route.split("/")[2] if operation.route.count("/") > 2 else "drawings"],
            summary=description.partition("\n")[0],
            description=f"{description}\n\nJob kind: `{operation.kind}`. "
            f"Longest run: {operation.deadline_s:g} s.",
            response_model=operation.reply,
        )
    return routes


def _endpoint(operation: Operation[Any, Any], desk: Desk) -> Callable[..., Awaitable[Response]]:
    async def answer(body: Model, request: Request) -> Response:
        record, result = await desk.answer(operation, body, request.is_disconnected)
        afterwards = BackgroundTask(desk.forget, record)
        return Response(result, media_type="application/json", background=afterwards)

    answer.__annotations__["body"] = operation.request
    return answer
