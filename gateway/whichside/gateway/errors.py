"""Every error reply, as an RFC 9457 problem."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from redis.exceptions import RedisError
from starlette.exceptions import HTTPException

from whichside.api import Model
from whichside.common import telemetry
from whichside.common.errors import InvalidInputError, UnavailableError, WhichsideError
from whichside.common.settings import Settings
from whichside.common.validation import describe
from whichside.jobs import health

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER_S = 2

# Running out of time is a 4xx: run time is a limit like any other, and trying again will not help.
STATUS_OF_CODE = {
    "invalid_input": 422,
    "limit_exceeded": 422,
    "deadline": 422,
    "cancelled": 409,
    "queue_full": 429,
    "unavailable": 503,
    "internal": 500,
}
REFUSALS = {
    400: ("invalid_input", "The body cannot be parsed"),
    401: ("unauthorized", "The API key is missing or wrong"),
    403: ("forbidden", "The request comes from another site"),
    404: ("not_found", "There is no such job for this key"),
    409: ("conflict", "The idempotency key was used for another request"),
    413: ("limit_exceeded", "The body is too large"),
    422: ("invalid_input", "The request is invalid, past a limit, or ran out of time"),
    429: ("queue_full", "The queue is full: see Retry-After"),
    503: ("unavailable", "A part of the server is down"),
}


class Problem(Model):
    """An RFC 9457 problem."""

    type: str = "about:blank"
    """Always `about:blank`: read `code` instead."""
    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    detail: str
    """What is wrong, naming the field, panel or service at fault."""
    code: str
    """The kind of error, for programs: `invalid_input`, `limit_exceeded`, `unavailable`, ..."""
    request_id: str | None
    """Marks this request's lines in the server's logs."""

    @classmethod
    def of(cls, status: int, code: str, detail: str, request_id: str | None) -> "Problem":
        title = HTTPStatus(status).phrase
        return cls(title=title, status=status, detail=detail, code=code, request_id=request_id)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """OpenAPI `responses` for these refusals."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": REFUSALS[status][1], "content": content} for status in statuses}


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    code, _ = REFUSALS.get(status, REFUSALS[400])
    return _response(status, code, detail, headers)


def failure(error: WhichsideError) -> Response:
    headers = {"Retry-After": str(RETRY_AFTER_S)} if isinstance(error, UnavailableError) else None
    return _response(STATUS_OF_CODE[error.code], error.code, str(error), headers)


def _response(status: int, code: str, detail: str, headers: Mapping[str, str] | None) -> Response:
    problem = Problem.of(status, code, detail, telemetry.request_id.get())
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


def install(app: FastAPI, settings: Settings) -> None:
    @app.exception_handler(WhichsideError)
    async def expected(request: Request, error: WhichsideError) -> Response:
        return failure(error)

    @app.exception_handler(RedisError)
    async def redis_down(request: Request, error: RedisError) -> Response:
        health.warn(error, settings)
        return failure(health.explain(error, settings))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def invalid(
        request: Request, error: RequestValidationError | ValidationError
    ) -> Response:
        is_job = request.url.path == "/v1/jobs"
        faults = [{**fault, "loc": _field(fault["loc"], is_job)} for fault in error.errors()]
        return failure(InvalidInputError(describe(faults)))


def _field(location: tuple[str | int, ...], is_job: bool) -> tuple[str | int, ...]:
    """Drops FastAPI's "body" before a field, and the kind that it puts after that for a job."""
    if location[:1] != ("body",) or len(location) == 1:
        return location
    return location[2:] if is_job else location[1:]
