"""The worker's side of the queue: takes jobs, holds their leases, and stores their outcomes."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from redis import Redis
from redis.backoff import ConstantBackoff
from redis.exceptions import RedisError, ResponseError
from redis.retry import Retry

from whichside.common.errors import WhichsideError
from whichside.common.settings import Settings
from whichside.jobs import records
from whichside.jobs.records import FIELDS, GROUP, MOST_TRIES, Record, Ticket, lane_key

# Leases lapse by age, whoever holds them, so all workers share a name and none is left to tidy up.
CONSUMER = "worker"


class Lanes:
    def __init__(self, settings: Settings) -> None:
        retry = Retry(ConstantBackoff(0.05), retries=1)
        self._redis: Any = Redis.from_url(**records.connection_options(settings), retry=retry)
        self._scripts = {
            name: self._redis.register_script(records.script(name))
            for name in ("start", "progress", "release", "finish")
        }

    def take(self, lane: str, wait_s: float) -> Ticket | None:
        """Returns as soon as the lane has a job that no worker has had."""
        try:
            reply = self._redis.xreadgroup(
                GROUP, CONSUMER, {lane_key(lane): ">"}, count=1, block=round(wait_s * 1000)
            )
        except ResponseError as error:
            if "NOGROUP" not in str(error):
                raise
            with suppress(ResponseError):  # Another thread was first.
                self._redis.xgroup_create(lane_key(lane), GROUP, id="0", mkstream=True)
            return None
        return _first_ticket(lane, reply[0][1] if reply else [])

    def take_over(self, lane: str, lease_s: float, held: Collection[Ticket]) -> Ticket | None:
        """A job whose lease has lapsed, other than those that this worker is running."""
        key, idle_ms = lane_key(lane), round(lease_s * 1000)
        own = {ticket.entry for ticket in held if ticket.lane == lane}
        lapsed = self._redis.xpending_range(key, GROUP, "-", "+", len(own) + 1, idle=idle_ms)
        entries = [entry["message_id"] for entry in lapsed if entry["message_id"] not in own]
        claimed = self._redis.xclaim(key, GROUP, CONSUMER, idle_ms, entries[:1]) if entries else []
        return _first_ticket(lane, claimed)

    def start(self, ticket: Ticket) -> tuple[Record, str] | None:
        """The job and its request, or None if it has ended meanwhile."""
        reply = self._run("start", ticket, str(MOST_TRIES), *FIELDS, "request")
        if reply is None:
            return None
        is_allowed, (*values, request) = reply
        if not is_allowed:
            raise WhichsideError(
                f"the worker died each of the {MOST_TRIES} times that it ran the job"
            )
        return Record.from_values(values), request

    def renew(self, ticket: Ticket) -> bool:
        """False once the job has left its lane: it was cancelled, or ended elsewhere."""
        key = lane_key(ticket.lane)
        return bool(self._redis.xclaim(key, GROUP, CONSUMER, 0, [ticket.entry], justid=True))

    def report(self, ticket: Ticket, stage: str, done: int, total: int) -> None:
        progress = json.dumps({"stage": stage, "done": int(done), "total": int(total)})
        with suppress(RedisError):  # Progress is not worth failing the job for.
            self._run("progress", ticket, "progress", progress)

    def offer(self, ticket: Ticket, reply: str) -> None:
        with suppress(RedisError):
            self._run("progress", ticket, "best_so_far", reply)

    def release(self, ticket: Ticket, *, counts_as_try: bool) -> None:
        self._run("release", ticket, "0" if counts_as_try else "1")

    def finish(self, ticket: Ticket, outcome: str | WhichsideError) -> None:
        self._run("finish", ticket, *records.ending(outcome))

    def wake_ups(self, period_s: float) -> Iterator[None]:
        """Yields every period, and at once when a job is cancelled. It marks this worker alive."""
        with self._redis.pubsub() as listener:
            listener.subscribe(records.WORKERS_CHANNEL)
            while True:
                listener.get_message(timeout=period_s)
                yield

    def _run(self, script: str, ticket: Ticket, *arguments: str) -> Any:
        return self._scripts[script](ticket.keys, [ticket.entry, *arguments])


def _first_ticket(lane: str, entries: list[tuple[str, dict[str, str]]]) -> Ticket | None:
    return next((Ticket(fields["job"], lane, entry) for entry, fields in entries), None)
