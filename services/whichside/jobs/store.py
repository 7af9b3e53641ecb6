"""The gateway's side of the queue: files jobs, reads them, and ends those no longer wanted."""

import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import ConstantBackoff
from redis.exceptions import OutOfMemoryError

from whichside.common.errors import CancelledError, DeadlineError, QueueFullError, WhichsideError
from whichside.common.settings import Settings
from whichside.jobs import health, records
from whichside.jobs.records import FIELDS, FINAL_STATES, Record

LONGEST_DEADLINE_S = 24 * 3600
PAGE = 200
RECHECK_S = 5


@dataclass(frozen=True)
class Event:
    id: str
    name: str
    data: str

    @property
    def is_last(self) -> bool:
        return any(self.data == f'{{"state":"{state}"}}' for state in FINAL_STATES)


class JobStore:
    def __init__(self, settings: Settings) -> None:
        # Every command here may safely run twice. A retry replaces a connection that a restart
        # of Redis broke.
        retry = Retry(ConstantBackoff(0.1), retries=3)
        self._redis: Any = Redis.from_url(**records.connection_options(settings), retry=retry)
        self._submit = self._redis.register_script(records.script("submit"))
        self._finish = self._redis.register_script(records.script("finish"))
        self._settings = settings
        self._fit_until = 0.0

    async def check(self, size: int = 0) -> None:
        """Refuses to file a request of this size where it could be lost."""
        health.check_room(self._settings, size)
        if time.monotonic() > self._fit_until:
            health.check_fitness(await self._redis.info())
            self._fit_until = time.monotonic() + RECHECK_S

    async def submit(self, record: Record, request: str) -> None:
        """On disk when this returns. If a job with this id exists, it is left as it is."""
        await self.check(len(request))
        keys = record.ticket.keys[:3]
        if record.owner != records.NOBODY:
            keys.append(records.owner_key(record.owner))
        fields = record.model_dump(exclude_none=True, exclude={"entry"}) | {"request": request}
        limit = self._settings.queue_limit
        listed_s = LONGEST_DEADLINE_S + self._settings.retention_s
        try:
            verdict = await self._submit(
                keys, [record.id, limit, listed_s, *chain(*fields.items())]
            )
        except OutOfMemoryError as error:
            raise QueueFullError("the job store's memory is full; try again later") from error
        if verdict == "full":
            raise QueueFullError(f"the queue is full, at {limit} jobs; try again shortly")

    async def get(self, job_id: str, wait_s: float = 0) -> tuple[Record, str | None] | None:
        """The job, and its result in JSON if it has one. `wait_s` waits for its first event."""
        pipeline = self._redis.pipeline(transaction=False)
        if wait_s:
            pipeline.xread({records.events_key(job_id): "0"}, block=round(wait_s * 1000))
        pipeline.hmget(records.job_key(job_id), [*FIELDS, "result"])
        *values, result = (await pipeline.execute())[-1]
        if not any(values):
            return None
        record = Record.from_values(values)
        if record.state not in FINAL_STATES and time.time() > record.deadline:
            await self._end(record, DeadlineError("the work ran past its deadline"))
            return await self.get(job_id)
        return record, result

    async def newest_first(self, owner: str, before: str | None) -> AsyncGenerator[Record, None]:
        key = records.owner_key(owner)
        top = "+inf" if before is None else f"({before}"
        while page := await self._redis.zrevrangebyscore(key, top, "-inf", 0, PAGE, True):
            pipeline = self._redis.pipeline(transaction=False)
            for job_id, _ in page:
                pipeline.hmget(records.job_key(job_id), FIELDS)
            for values in filter(any, await pipeline.execute()):
                yield Record.from_values(values)
            top = f"({page[-1][1]!r}"

    async def events(self, job_id: str, after: str, wait_s: float = 0) -> list[Event]:
        """Returns as soon as there is an event later than `after`."""
        streams = {records.events_key(job_id): after}
        reply = await self._redis.xread(streams, block=round(wait_s * 1000) or None)
        entries = reply[0][1] if reply else []
        return [Event(event_id, fields["event"], fields["data"]) for event_id, fields in entries]

    async def cancel(self, record: Record) -> None:
        if record.state not in FINAL_STATES:
            await self._end(record, CancelledError("the job was cancelled"))

    async def delete(self, record: Record) -> None:
        """Takes a record from `get`, which knows the job's place in its lane."""
        await self.cancel(record)
        if record.owner != records.NOBODY:
            await self._redis.zrem(records.owner_key(record.owner), record.id)
        keys = records.job_key(record.id), records.events_key(record.id), records.ERASED_KEY
        await self._redis.unlink(*keys)

    async def worker_count(self) -> int:
        ((_, count),) = await self._redis.pubsub_numsub(records.WORKERS_CHANNEL)
        return int(count)

    async def _end(self, record: Record, error: WhichsideError) -> None:
        await self._finish(record.ticket.keys, [record.entry, *records.ending(error)])
        await self._redis.publish(records.WORKERS_CHANNEL, record.id)
