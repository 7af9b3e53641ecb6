"""The pipeline worker: a few threads for each lane, two for lapsed jobs and one for leases."""

import json
import logging
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from prometheus_client import Histogram
from redis.exceptions import RedisError

from whichside.common import telemetry
from whichside.common.call import Call
from whichside.common.context import Context
from whichside.common.errors import CancelledError, ServiceDownError, WhichsideError
from whichside.common.lifecycle import become_ready, stop_event
from whichside.common.rpc.client import Channels, GrpcTransport
from whichside.common.settings import Settings
from whichside.jobs import health
from whichside.jobs.erasing import keep_erasing
from whichside.jobs.lanes import Lanes
from whichside.jobs.records import LANES, MOST_TRIES, NOBODY, Record, Ticket
from whichside.jobs.runner import Runner, kept_dying
from whichside.pipeline.operation import Operation
from whichside.pipeline.operations import all_operations, warm_up

PAUSE_S = 0.5
"""How long an idle thread waits before it looks again. New work wakes it at once."""

log = logging.getLogger(__name__)
job_seconds = Histogram(
    "whichside_job_seconds",
    "Time spent running jobs",
    ["kind", "outcome"],
    buckets=telemetry.LATENCY_BUCKETS,
)


def serve(settings: Settings) -> None:
    while not health.check_at_start(settings):
        time.sleep(PAUSE_S)
    keep_erasing(settings)
    channels = Channels(settings)
    worker = Worker(all_operations(), channels, settings)
    _warm_up(channels)
    stopping = stop_event()
    worker.start()
    become_ready(settings)
    log.info("taking jobs")
    stopping.wait()
    worker.drain()


def _warm_up(channels: Channels) -> None:
    while True:
        try:
            return warm_up(Context(GrpcTransport(channels, {})))
        except ServiceDownError as error:
            log.info("waiting for a service", extra={"service": error.service})
            while not channels.is_up(error.service, wait_s=PAUSE_S):
                time.sleep(PAUSE_S)


class Worker:
    def __init__(
        self, operations: Mapping[str, Operation[Any, Any]], channels: Channels, settings: Settings
    ) -> None:
        self._operations = operations
        self._channels = channels
        self._settings = settings
        self._lanes = Lanes(settings)
        self._runner = Runner(channels, settings.patience_s)
        self._unwanted: dict[Ticket, threading.Event] = {}
        """For each job under way, the event that stops it."""
        self._draining = threading.Event()
        self._threads: list[threading.Thread] = []
        self._recovering_short = threading.Lock()

    def start(self) -> None:
        steps: list[Callable[[], None]] = [self._recover_short, self._recover_long]
        steps += [partial(self._take, lane) for lane, count in LANES.items() for _ in range(count)]
        self._threads = [_repeat(step, self._draining, self._settings) for step in steps]
        _repeat(self._keep_leases, threading.Event(), self._settings)

    def drain(self) -> None:
        """Lets the jobs under way finish, and hands back those that take too long."""
        self._draining.set()
        _join(self._threads, self._settings.drain_s)
        for unwanted in self._unwanted.copy().values():
            unwanted.set()
        _join(self._threads, 2 * PAUSE_S + 1)

    def _take(self, lane: str) -> None:
        if ticket := self._lanes.take(lane, PAUSE_S):
            self._work(ticket)

    # A job whose worker died may have killed it. Such jobs run one at a time, short ones first,
    # so that the guilty one does not use up the tries of those that ran beside it.

    def _recover_short(self) -> None:
        self._draining.wait(PAUSE_S)
        with self._recovering_short:
            while ticket := self._lapsed("short", leases=1):
                self._work(ticket)

    def _recover_long(self) -> None:
        self._draining.wait(PAUSE_S)
        with self._recovering_short:
            ticket = self._lapsed("long", leases=2)
        if ticket:
            self._work(ticket)

    def _lapsed(self, length: str, leases: int) -> Ticket | None:
        if self._draining.is_set():
            return None
        take_over = partial(
            self._lanes.take_over, lease_s=leases * self._settings.lease_s, held=[*self._unwanted]
        )
        return take_over(f"direct-{length}") or take_over(length)

    def _keep_leases(self) -> None:
        for _ in self._lanes.wake_ups(self._settings.lease_s / 5):
            for ticket, unwanted in self._unwanted.copy().items():
                if not self._lanes.renew(ticket):
                    unwanted.set()

    def _work(self, ticket: Ticket) -> None:
        self._unwanted[ticket] = threading.Event()
        try:
            if started := self._lanes.start(ticket):
                self._attempt(*started)
        except WhichsideError as error:
            log.error("job refused", extra={"job": ticket.job_id, "reason": str(error)})
            self._lanes.finish(ticket, error)
        finally:
            del self._unwanted[ticket]

    def _attempt(self, record: Record, request: str) -> None:
        with telemetry.continuing(f"job {record.kind}", json.loads(record.headers)):
            started = time.monotonic()
            outcome = self._outcome(record, request)
            seconds = time.monotonic() - started
            self._store(record, outcome)
            code = "ok" if isinstance(outcome, str) else outcome.code
            job_seconds.labels(record.kind, code).observe(seconds)
            facts = {"job": record.id, "kind": record.kind, "outcome": code, "try": record.tries}
            log.info("job", extra=facts | {"seconds": round(seconds, 4)})

    def _outcome(self, record: Record, request: str) -> str | WhichsideError:
        try:
            operation = self._operations[record.kind]
            seconds = min(operation.deadline_s, record.deadline - time.time())
            call = Call(time.monotonic() + seconds, self._unwanted[record.ticket].is_set)
            call.check()
            transport = GrpcTransport(self._channels, telemetry.outgoing_headers())
            return self._runner.run(operation, request, self._context(record, transport, call))
        except WhichsideError as error:
            return error
        except Exception:
            log.exception("job failed", extra={"job": record.id})
            return WhichsideError("the job failed unexpectedly; the server's log has the cause")

    def _context(self, record: Record, transport: GrpcTransport, call: Call) -> Context:
        if record.owner == NOBODY:
            return Context(transport, call)  # Nobody could read its progress.
        report, offer = self._lanes.report, self._lanes.offer
        return Context(
            transport, call, partial(report, record.ticket), partial(offer, record.ticket)
        )

    def _store(self, record: Record, outcome: str | WhichsideError) -> None:
        """Waits for Redis if need be, since the outcome would cost more to make again."""
        while True:
            try:
                return self._settle(record, outcome)
            except RedisError as error:
                health.warn(error, self._settings)
                time.sleep(PAUSE_S)

    def _settle(self, record: Record, outcome: str | WhichsideError) -> None:
        if isinstance(outcome, CancelledError):  # By a drain; otherwise the job has ended already.
            self._lanes.release(record.ticket, counts_as_try=False)
        elif not isinstance(outcome, ServiceDownError) or record.owner == NOBODY:
            self._lanes.finish(record.ticket, outcome)
        elif outcome.had_call and record.tries == MOST_TRIES:
            self._lanes.finish(record.ticket, kept_dying(outcome.service))
        else:
            self._lanes.release(record.ticket, counts_as_try=outcome.had_call)


def _repeat(
    step: Callable[[], None], until: threading.Event, settings: Settings
) -> threading.Thread:
    def loop() -> None:
        while not until.is_set():
            try:
                step()
            except RedisError as error:
                health.warn(error, settings)
                until.wait(PAUSE_S)
            except Exception:
                log.exception("a worker thread failed")
                until.wait(PAUSE_S)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


def _join(threads: list[threading.Thread], seconds: float) -> None:
    give_up_at = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0, give_up_at - time.monotonic()))
