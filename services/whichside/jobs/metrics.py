"""What Redis knows of the queue, for Prometheus. Every gateway reports the same figures."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis.exceptions import RedisError

from whichside.common.settings import Settings
from whichside.jobs import health, records


class QueueMetrics(Collector):
    def __init__(self, settings: Settings) -> None:
        self._redis = health.connect(settings)

    def collect(self) -> Iterator[Metric]:
        with suppress(RedisError):  # The gateway's own figures matter most when Redis is down.
            yield from self._read()

    def _read(self) -> Iterator[Metric]:
        ((_, workers),) = self._redis.pubsub_numsub(records.WORKERS_CHANNEL)
        yield GaugeMetricFamily("whichside_workers", "Workers that are taking jobs", workers)
        depth = GaugeMetricFamily("whichside_queue_depth", "Jobs yet to end", labels=["lane"])
        for lane in records.LANES:
            depth.add_metric([lane], self._redis.xlen(records.lane_key(lane)))
        yield depth
        ended = CounterMetricFamily("whichside_jobs", "Jobs that ended", labels=["kind", "state"])
        for labels, count in self._redis.hgetall(records.TOTALS_KEY).items():
            ended.add_metric(labels.split(), int(count))
        yield ended
