"""Submitting, following, listing and stopping jobs."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Header, Path, Query, Response
from fastapi.responses import StreamingResponse
from redis.exceptions import RedisError

from whichside.gateway.access import Owner
from whichside.gateway.bodies import BodyRoute
from whichside.gateway.dispatcher import Dispatcher
from whichside.gateway.errors import documented
from whichside.gateway.job_models import (
    JobList,
    JobSummary,
    Submission,
    job_json,
    job_model,
    submission_model,
)
from whichside.gateway.request_docs import examples
from whichside.jobs.records import FINAL_STATES, State
from whichside.pipeline.operations import all_operations

PING_S = 15
EVENT_STREAM = "text/event-stream"

JobId = Annotated[str, Path(alias="id", max_length=64, description="From the job's submission.")]
IdempotencyKey = Annotated[
    str | None,
    Header(max_length=255, description="Repeating a submission with it returns the same job."),
]
LastEventId = Annotated[
    str, Header(pattern=r"^[0-9]{1,18}(-[0-9]{1,18})?$", description="Resume after this event.")
]
Cursor = Annotated[
    str | None,
    Query(pattern=r"^[0-9]{1,12}(\.[0-9]{1,17})?$", description="The last page's `next`."),
]

EVENT_SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "event": {"enum": ["state", "progress", "best_so_far"]},
        "data": {"type": "string", "contentMediaType": "application/json"},
    },
}
EVENT_REPLIES: dict[int | str, dict[str, Any]] = documented(404) | {
    200: {"content": {EVENT_STREAM: {"schema": EVENT_SCHEMA}}},
    204: {"description": "The job has ended, and has no event after Last-Event-ID"},
}


def router(dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter(prefix="/v1/jobs", tags=["jobs"], route_class=BodyRoute)
    job = job_model()

    async def show(job_id: str, owner: str, status: int = 200) -> Response:
        text = job_json(*await dispatcher.find(job_id, owner))
        return Response(text, status, media_type="application/json")

    async def submit_job(
        body: Submission, owner: Owner, idempotency_key: IdempotencyKey = None
    ) -> Response:
        """Files any operation as a job. It is on disk when this answers."""
        operation = all_operations()[body.kind]
        job_id = await dispatcher.submit(
            operation, body.request, owner, body.deadline_s, idempotency_key
        )
        response = await show(job_id, owner, status=202)
        response.headers["Location"] = f"/v1/jobs/{job_id}"
        return response

    submit_job.__annotations__["body"] = submission_model()
    refusals = documented(400, 409, 413, 429)
    example = {"example": {"kind": "solve", "request": examples()["solve"]}}
    extra = {"requestBody": {"content": {"application/json": example}}}
    routes.post("", status_code=202, response_model=job, responses=refusals, openapi_extra=extra)(
        submit_job
    )

    @routes.get("")
    async def list_jobs(
        owner: Owner,
        state: Annotated[State | None, Query(description="Only jobs in this state.")] = None,
        kind: Annotated[str | None, Query(description="Only jobs of this kind.")] = None,
        limit: Annotated[int, Query(ge=1, le=1000, description="Jobs to a page.")] = 50,
        before: Cursor = None,
    ) -> JobList:
        """This key's jobs, newest first, without their results."""
        records = []
        async with aclosing(dispatcher.store.newest_first(owner, before)) as stored:
            async for record in stored:
                if state in (None, record.state) and kind in (None, record.kind):
                    records.append(record)
                if len(records) > limit:
                    break
        cursor = repr(records[limit - 1].created_at) if len(records) > limit else None
        return JobList(jobs=[JobSummary.of(record) for record in records[:limit]], next=cursor)

    @routes.get("/{id}", response_model=job, responses=documented(404))
    async def get_job(job_id: JobId, owner: Owner) -> Response:
        """The job's state, and its result or error once it has ended."""
        return await show(job_id, owner)

    @routes.get("/{id}/events", response_class=StreamingResponse, responses=EVENT_REPLIES)
    async def follow_job(job_id: JobId, owner: Owner, last_event_id: LastEventId = "0") -> Response:
        """Server-sent `state`, `progress` and `best_so_far` events, from the job's first on."""
        record, _ = await dispatcher.find(job_id, owner)
        if record.state in FINAL_STATES and not await dispatcher.store.events(
            job_id, last_event_id
        ):
            return Response(status_code=204)  # Any other answer has EventSource ask for ever.
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        texts = _event_texts(dispatcher, job_id, last_event_id)
        return StreamingResponse(texts, headers=headers, media_type=EVENT_STREAM)

    @routes.post("/{id}/cancel", response_model=job, responses=documented(404))
    async def cancel_job(job_id: JobId, owner: Owner) -> Response:
        """Stops the work. A job that has already ended stays as it is."""
        record, _ = await dispatcher.find(job_id, owner)
        await dispatcher.store.cancel(record)
        return await show(job_id, owner)

    @routes.delete("/{id}", status_code=204, responses=documented(404))
    async def delete_job(job_id: JobId, owner: Owner) -> None:
        """Stops the work, and forgets the job, its result and its idempotency key."""
        record, _ = await dispatcher.find(job_id, owner)
        await dispatcher.store.delete(record)

    return routes


async def _event_texts(dispatcher: Dispatcher, job_id: str, after: str) -> AsyncIterator[str]:
    """Ends early if Redis or the gateway stops: the client resumes with Last-Event-ID."""
    pinged_at = time.monotonic()
    with suppress(RedisError):
        async for event in dispatcher.follow(job_id, after):
            if dispatcher.is_stopping():
                return
            if event is not None:
                yield f"id: {event.id}\nevent: {event.name}\ndata: {event.data}\n\n"
            elif time.monotonic() > pinged_at + PING_S:
                pinged_at = time.monotonic()
                yield ": ping\n\n"
