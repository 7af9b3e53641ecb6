"""Runs operations on a gateway."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from whichside.api import Model
from whichside.client.backends import Progress, Reply
from whichside.common.errors import (
    CancelledError,
    Interruption,
    InvalidInputError,
    UnavailableError,
    WhichsideError,
    error_for,
)
from whichside.pipeline.operations import operation_for

_TRIES_WHEN_BUSY = 5
_RESTART_WAIT_S = 60


class Server:
    def __init__(self, url: str, api_key: str | None) -> None:
        self._url = _address(url)
        key = (api_key or os.environ.get("WHICHSIDE_API_KEY", "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise InvalidInputError("the API key must be printable ASCII")
        self._http = httpx.Client(
            base_url=self._url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(60, read=None),  # The server keeps each deadline.
        )

    def run(self, request: Model, reply_type: type[Reply], progress: Progress | None) -> Reply:
        operation = operation_for(request)
        body = request.model_dump(mode="json", exclude_unset=True)
        with self._reaching():
            if progress is None and operation.lane == "short":
                result = self._post(operation.route, body)
            else:
                job = self._post("/v1/jobs", {"kind": operation.kind, "request": body})
                result = self._follow(f"/v1/jobs/{job['id']}", progress)
        # A newer server may add fields.
        return reply_type.model_validate(result, extra="ignore")

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            raise UnavailableError(
                f"cannot reach {self._url} ({error}): is `whichside serve` running there?"
            ) from error

    def _post(self, route: str, body: Any) -> Any:
        response = self._http.post(route, json=body)
        for _ in range(_TRIES_WHEN_BUSY):
            wait = response.headers.get("Retry-After", "")
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS or not wait.isdecimal():
                break
            time.sleep(int(wait))
            response = self._http.post(route, json=body)
        return self._json(response)

    def _follow(self, job_route: str, progress: Progress | None) -> Any:
        try:
            job = self._ended(job_route, progress)
        except KeyboardInterrupt as interrupt:
            with suppress(httpx.TransportError, WhichsideError):
                if best := self._json(self._http.post(f"{job_route}/cancel", timeout=5))["result"]:
                    raise Interruption(json.dumps(best)) from interrupt
            raise
        if job["state"] == "cancelled" and not job["result"]:
            raise CancelledError("the job was cancelled on the server")
        if job["state"] == "failed":
            raise _error_in(job["error"])
        return job["result"]

    def _ended(self, job_route: str, progress: Progress | None) -> Any:
        """A job outlasts a stream that a proxy cuts short, and a restart of the server."""
        while True:
            with suppress(httpx.TransportError):
                for event in self._events(job_route):
                    if progress and "stage" in event:
                        progress(event["stage"], event["done"], event["total"])
            job = self._get_patiently(job_route)
            if job["state"] not in ("queued", "running"):
                return job
            time.sleep(1)

    def _get_patiently(self, route: str) -> Any:
        give_up_at = time.monotonic() + _RESTART_WAIT_S
        while time.monotonic() < give_up_at:
            with suppress(httpx.TransportError, UnavailableError):
                return self._json(self._http.get(route))
            time.sleep(1)
        return self._json(self._http.get(route))

    def _events(self, job_route: str) -> Iterator[dict[str, Any]]:
        with self._http.stream("GET", f"{job_route}/events") as response:
            for line in response.iter_lines():
                if line.startswith("data:"):
                    yield json.loads(line.removeprefix("data:"))

    def _json(self, response: httpx.Response) -> Any:
        if "json" not in response.headers.get("Content-Type", ""):
            raise UnavailableError(
                f"{self._url} answered {response.status_code}, and not as Whichside does"
            )
        if response.status_code == httpx.codes.NOT_FOUND and response.request.method == "POST":
            raise UnavailableError(f"there is no {response.url}: check the server's address")
        if not response.is_success:
            raise _error_in(response.json())
        return response.json()


def _address(url: str) -> str:
    address = url if "://" in url else f"http://{url}"
    with suppress(httpx.InvalidURL):
        parts = httpx.URL(address)
        if parts.scheme in ("http", "https") and parts.host and (parts.port or 0) in range(2**16):
            return address
    raise InvalidInputError(f"{url!r} is not a server's address, such as http://127.0.0.1:8000")


def _error_in(problem: dict[str, Any]) -> WhichsideError:
    return error_for(problem.get("code", ""), str(problem.get("detail", problem)))
