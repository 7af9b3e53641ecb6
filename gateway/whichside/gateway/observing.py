"""Gives each HTTP request an id, a log line and a timing, and an answer if its handler breaks."""

import logging
import re
import time
import uuid

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whichside.common import telemetry
from whichside.common.errors import WhichsideError
from whichside.gateway.errors import failure

CLIENT_LEFT = 499

log = logging.getLogger(__name__)
http_seconds = Histogram(
    "whichside_http_seconds",
    "Time spent on HTTP requests",
    ["route", "status"],
    buckets=telemetry.LATENCY_BUCKETS,
)


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).get(telemetry.REQUEST_ID_HEADER, "")
        request_id = given if re.fullmatch(r"[!-~]{1,128}", given) else uuid.uuid4().hex
        telemetry.request_id.set(request_id)
        started = time.monotonic()
        status = None

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers[telemetry.REQUEST_ID_HEADER] = request_id
                headers["x-content-type-options"] = "nosniff"
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except ClientDisconnect:
            pass
        except Exception:
            log.exception("request failed")
            if status is None:
                error = WhichsideError("the request failed unexpectedly; the log has the cause")
                await failure(error)(scope, receive, send_marked)
        _record(scope, status or CLIENT_LEFT, time.monotonic() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    http_seconds.labels(getattr(scope.get("route"), "path", "other"), status).observe(seconds)
    level = logging.INFO if scope["path"].startswith("/v1/") else logging.DEBUG
    facts = {"method": scope["method"], "path": scope["path"], "status": status}
    log.log(level, "request", extra=facts | {"seconds": round(seconds, 4)})
