"""Who may call: holders of a key, or, where there is none, programs on this machine."""

import hashlib
import hmac
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from whichside.common.settings import is_loopback
from whichside.gateway.errors import refusal

KEYED_PATHS = ("/v1/", "/metrics")
ANYONE = "local"

bearer_scheme = Security(HTTPBearer(auto_error=False, description="A key in WHICHSIDE_API_KEY"))
"""Only documents the key: `Access` checks it, before any body is read."""


async def _owner(request: Request) -> str:
    return str(request.state.owner)


Owner = Annotated[str, Depends(_owner)]
"""Whose jobs the caller sees: a digest of its key."""


class Access:
    def __init__(self, app: ASGIApp, keys: list[str]) -> None:
        self._app = app
        self._owners = [_digest(key) for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope.setdefault("state", {})["owner"] = self._admit(
                scope["path"], Headers(scope=scope)
            )
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _admit(self, path: str, headers: Headers) -> str | None:
        if not self._owners:
            _check_same_site(headers)
            return ANYONE
        # A browser never adds a bearer token by itself, so no other site can act for its user.
        return self._key_holder(headers) if path.startswith(KEYED_PATHS) else None

    def _key_holder(self, headers: Headers) -> str:
        scheme, _, key = headers.get("authorization", "").partition(" ")
        owner = _digest(key.strip())
        if scheme.lower() == "bearer" and any(hmac.compare_digest(owner, o) for o in self._owners):
            return owner
        detail = "the API key is wrong" if key else "send an API key as `Authorization: Bearer KEY`"
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _check_same_site(headers: Headers) -> None:
    """Host stops a page that points its own name at this machine; Origin stops the others."""
    host = headers.get("host", "")
    name, colon, port = host.rpartition(":")
    if not is_loopback((name if colon and port.isdecimal() else host).strip("[]")):
        raise HTTPException(403, f"Host {host!r} is refused: without an API key, use localhost")
    origin = headers.get("origin")
    if origin not in (None, f"http://{host}", f"https://{host}"):
        raise HTTPException(403, f"Origin {origin!r} is refused: it is another site")


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
