"""Routes for probes and for Prometheus."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis.exceptions import RedisError

from whichside.api import Model
from whichside.common.errors import ServiceDownError, UnavailableError
from whichside.common.procedures import SERVICES
from whichside.common.rpc.client import Channels
from whichside.gateway.errors import documented
from whichside.jobs.store import JobStore


class Health(Model):
    status: Literal["ok"] = "ok"
    """Anything else is an error reply."""


@dataclass(frozen=True)
class QueueMetrics(Collector):
    """What Redis knows. Every gateway reports the same figures."""

    workers: int
    depths: dict[str, int]
    totals: dict[tuple[str, ...], int]

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("whichside_workers", "Workers that are taking jobs", self.workers)
        depth = GaugeMetricFamily("whichside_queue_depth", "Jobs yet to end", labels=["lane"])
        for lane, count in self.depths.items():
            depth.add_metric([lane], count)
        yield depth
        ended = CounterMetricFamily("whichside_jobs", "Jobs that ended", labels=["kind", "state"])
        for labels, count in self.totals.items():
            ended.add_metric(labels, count)
        yield ended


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
        if not await store.worker_count():
            faults.append("the pipeline worker is down")
        if faults:
            raise UnavailableError("; ".join(faults))
        return Health()

    @routes.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        text = generate_latest()
        with suppress(RedisError):  # The gateway's own figures matter most when Redis is down.
            queue = await store.worker_count(), await store.depths(), await store.totals()
            text += generate_latest(QueueMetrics(*queue))
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    return routes
