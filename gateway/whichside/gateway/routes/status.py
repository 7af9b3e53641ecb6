"""Routes for probes and for Prometheus."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from whichside.api import Model
from whichside.common.errors import ServiceDownError, UnavailableError
from whichside.common.procedures import SERVICES
from whichside.common.rpc.client import Channels
from whichside.gateway.errors import documented
from whichside.jobs.store import JobStore


class Health(Model):
    status: Literal["ok"] = "ok"
    """Anything else is an error reply."""


def router(store: JobStore, channels: Channels) -> APIRouter:
    routes = APIRouter(tags=["status"], responses=documented(403))

    @routes.get("/healthz")
    async def alive() -> Health:
        """Answers as long as the gateway itself is alive."""
        return Health()

    @routes.get("/readyz", responses=documented(503))
    async def ready() -> Health:
        """Answers 200 once a solve would work, and otherwise names what is down."""
        are_up = await asyncio.gather(*(asyncio.to_thread(channels.is_up, s) for s in SERVICES))
        faults = [
            str(ServiceDownError(s)) for s, up in zip(SERVICES, are_up, strict=True) if not up
        ]
        await store.check()
        if not await store.worker_count():
            faults.append("the pipeline worker is down")
        if faults:
            raise UnavailableError("; ".join(faults))
        return Health()

    @routes.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)

    return routes
