"""Turns requests into jobs, and waits on them."""

import hashlib
import json
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from fastapi import HTTPException
from redis.exceptions import RedisError
from starlette.requests import ClientDisconnect

from whichside.api import Model
from whichside.common import telemetry
from whichside.common.errors import UnavailableError
from whichside.common.settings import Settings
from whichside.jobs.records import FINAL_STATES, NOBODY, Record
from whichside.jobs.store import Event, JobStore
from whichside.pipeline.operation import Operation

LOOK_AROUND_S = 0.5
"""How often a waiting request checks on its client and the server. An event wakes it at once."""
QUEUE_ALLOWANCE_S = 120
UNCLAIMED_RETENTION_S = 60


class Dispatcher:
    def __init__(
        self, store: JobStore, settings: Settings, is_stopping: Callable[[], bool]
    ) -> None:
        self.store = store
        self.is_stopping = is_stopping
        self._settings = settings

    async def submit(
        self,
        operation: Operation[Any, Any],
        request: Model,
        owner: str,
        deadline_s: float,
        idempotency_key: str | None,
    ) -> str:
        """Files a job that outlives its client, and gives its id."""
        text = _json(request)
        # The key names the job, so the two are stored, and forgotten, as one.
        job_id = _digest(owner, idempotency_key) if idempotency_key else uuid.uuid4().hex
        record = _record(job_id, operation, deadline_s, self._settings.retention_s)
        record.owner, record.fingerprint = owner, _digest(operation.kind, text)
        await self.store.submit(record, text)
        stored, _ = await self.find(job_id, owner)
        if stored.fingerprint != record.fingerprint:
            raise HTTPException(409, "this Idempotency-Key was used for another request")
        return job_id

    async def find(self, job_id: str, owner: str, wait_s: float = 0) -> tuple[Record, str | None]:
        """Another key's job looks just like one that does not exist."""
        found = await self.store.get(job_id, wait_s)
        if found is None or found[0].owner != owner:
            raise HTTPException(404, f"there is no job {job_id}; it may have expired")
        return found

    async def answer(
        self,
        operation: Operation[Any, Any],
        request: Model,
        has_client_left: Callable[[], Awaitable[bool]],
    ) -> tuple[Record, str]:
        """Runs a job for a waiting client, and stops it if the wait ends any other way."""
        deadline_s = operation.deadline_s + QUEUE_ALLOWANCE_S
        record = _record(uuid.uuid4().hex, operation, deadline_s, UNCLAIMED_RETENTION_S)
        record.lane = f"direct-{operation.lane}"
        await self.store.submit(record, _json(request))
        try:
            record, result = await self._ended(record.id, has_client_left)
            if result is None:
                raise record.error
        except BaseException:
            with suppress(RedisError):  # Then the job expires instead.
                if found := await self.store.get(record.id):
                    await self.store.delete(found[0])
            raise
        return record, result

    async def forget(self, record: Record) -> None:
        with suppress(RedisError):
            await self.store.delete(record)

    async def follow(self, job_id: str, after: str) -> AsyncIterator[Event | None]:
        """A job's events until it ends, with None whenever there has been none for a while."""
        while True:
            events = await self.store.events(job_id, after, LOOK_AROUND_S)
            if not events:
                found = await self.store.get(job_id)
                if found is not None and found[0].state not in FINAL_STATES:
                    yield None
                    continue
                if not (events := await self.store.events(job_id, after)):
                    return
            for event in events:
                yield event
                if event.is_last:
                    return
            after = events[-1].id

    async def _ended(
        self, job_id: str, has_client_left: Callable[[], Awaitable[bool]]
    ) -> tuple[Record, str | None]:
        serving_at = worker_seen_at = time.monotonic()
        while True:
            record, result = await self.find(job_id, NOBODY, wait_s=LOOK_AROUND_S)
            if record.state in FINAL_STATES:
                return record, result
            if await has_client_left():
                raise ClientDisconnect
            now = time.monotonic()
            if not self.is_stopping():
                serving_at = now
            if await self.store.worker_count():
                worker_seen_at = now
            if now - serving_at > self._settings.drain_s:
                raise UnavailableError("the gateway is shutting down")
            if now - worker_seen_at > self._settings.patience_s:
                raise UnavailableError("the pipeline worker is down")


def _record(
    job_id: str, operation: Operation[Any, Any], deadline_s: float, retention_s: float
) -> Record:
    now = time.time()
    return Record(
        id=job_id,
        kind=operation.kind,
        lane=operation.lane,
        owner=NOBODY,
        headers=json.dumps(telemetry.outgoing_headers()),
        created_at=now,
        deadline=now + deadline_s,
        retention_s=retention_s,
    )


def _json(request: Model) -> str:
    return request.model_dump_json(exclude_unset=True)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:32]
