"""Jobs as clients see them."""

import json
import operator
from datetime import datetime
from functools import reduce
from typing import Annotated, Any, Literal, cast

from pydantic import Field, create_model

from whichside.api import Model
from whichside.common import telemetry
from whichside.gateway.errors import STATUS_OF_CODE, Problem
from whichside.jobs.records import Record, State
from whichside.jobs.store import LONGEST_DEADLINE_S
from whichside.pipeline.operations import all_operations


class Submission(Model):
    kind: str
    """Which operation to run."""
    request: Model
    """The body that the kind's own route takes."""
    deadline_s: float = Field(LONGEST_DEADLINE_S, gt=0, le=LONGEST_DEADLINE_S)
    """The job fails if it has not ended this long after it was accepted."""


class JobProgress(Model):
    stage: str
    """What it is doing now."""
    done: int
    """Steps finished."""
    total: int
    """Steps in all."""


class JobSummary(Model):
    id: str
    """Names the job in the other routes."""
    kind: str
    """The operation that it runs."""
    state: State
    """`succeeded`, `failed` and `cancelled` are final."""
    created_at: datetime
    """When it was accepted."""
    started_at: datetime | None
    """When a worker took it. Null until then."""
    finished_at: datetime | None
    """When it ended. Null until then."""
    tries: int
    """More than 1 if a worker or a service died while it had the job."""
    progress: JobProgress | None
    """The latest that it has reported."""
    error: Problem | None
    """Set if the job failed or was cancelled."""

    @classmethod
    def of(cls, record: Record) -> "JobSummary":
        error = None
        if code := record.error_code:
            request_id = json.loads(record.headers)[telemetry.REQUEST_ID_HEADER]
            error = Problem.of(STATUS_OF_CODE[code], code, record.error_detail, request_id)
        progress = record.progress and json.loads(record.progress)
        fields = record.model_dump(include=set(cls.model_fields))
        return cls.model_validate(fields | {"progress": progress, "error": error})


class JobList(Model):
    jobs: list[JobSummary]
    """Newest first."""
    next: str | None
    """Pass it as `before` for the next page."""


def job_json(record: Record, result: str | None) -> str:
    """A result may be megabytes of JSON already, so it is spliced in without being parsed."""
    summary = JobSummary.of(record).model_dump_json()
    replies = f'"best_so_far":{record.best_so_far or "null"},"result":{result or "null"}'
    return f"{summary.removesuffix('}')},{replies}}}"


def job_model() -> type[Model]:
    """The schema of `job_json`."""
    replies: Any = reduce(
        operator.or_, (operation.reply for operation in all_operations().values())
    )
    best = Field(description="While a job that improves its reply runs: what a cancel would leave.")
    result = Field(
        description="The reply of the kind's route, once the job has succeeded; "
        "or the best so far, if it was cancelled."
    )
    return create_model(
        "Job",
        __base__=JobSummary,
        best_so_far=(replies | None, best),
        result=(replies | None, result),
    )


def submission_model() -> Any:
    """One `Submission` for each kind, told apart by `kind`."""
    fields = Submission.model_fields
    kinds = (
        create_model(
            f"{''.join(filter(str.isalnum, kind.title()))}Job",
            __base__=Submission,
            kind=(cast(Any, Literal)[kind], fields["kind"]),
            request=(operation.request, fields["request"]),
        )
        for kind, operation in all_operations().items()
    )
    return Annotated[reduce(operator.or_, kinds), Field(discriminator="kind")]
