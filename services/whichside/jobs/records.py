"""What is stored for a job, and under which keys."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel

from whichside.common.errors import WhichsideError, error_for
from whichside.common.settings import Settings

FORMAT = 1
MOST_TRIES = 3

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
FINAL_STATES: tuple[State, ...] = ("succeeded", "failed", "cancelled")

# Each lane has this many threads of its own in a worker, so none can starve another. The work in
# a "direct" lane has a client waiting on the line.
LANES = {"direct-short": 4, "short": 2, "direct-long": 2, "long": 2}

GROUP = "workers"
NOBODY = "nobody"
"""Owns the jobs behind routes that answer when the work is done. They are in no list."""
WORKERS_CHANNEL = "whichside:workers"
"""Every ready worker listens here, so the listeners say whether one is alive."""
TOTALS_KEY = "whichside:totals"
ERASED_KEY = "whichside:erased"
"""Absent if a job has ended or been deleted since Redis last began to rewrite its file."""


def job_key(job_id: str) -> str:
    return f"whichside:job:{job_id}"


def events_key(job_id: str) -> str:
    return f"whichside:events:{job_id}"


def lane_key(lane: str) -> str:
    return f"whichside:lane:{lane}"


def owner_key(owner: str) -> str:
    return f"whichside:owner:{owner}"


def script(name: str) -> str:
    """The text of a Lua script. Only `submit` is refused when Redis's memory is full."""
    folder = files(__package__) / "lua"
    flags = "" if name == "submit" else " flags=allow-oom"
    parts = ((folder / f"{part}.lua").read_text() for part in ("prelude", name))
    return "\n".join((f"#!lua{flags}", *parts))


def connection_options(settings: Settings) -> dict[str, Any]:
    return {
        "url": settings.required("redis_url"),
        "password": settings.redis_password or None,
        "protocol": 2,
        "decode_responses": True,
        "max_connections": 10_000,  # Each waiting client holds one.
        "socket_timeout": 20,
    }


@dataclass(frozen=True)
class Ticket:
    """A job's place in its lane. A job that is deleted and filed again gets another."""

    job_id: str
    lane: str
    entry: str

    @property
    def keys(self) -> list[str]:
        own = job_key(self.job_id), events_key(self.job_id), lane_key(self.lane)
        return [*own, TOTALS_KEY, ERASED_KEY]


class Record(BaseModel):
    """A job's hash, less its request and outcome. Times are seconds since the epoch."""

    format: int = FORMAT
    id: str
    kind: str
    owner: str
    lane: str
    fingerprint: str = ""
    """A digest of the request, to tell a repeated submission from a reused idempotency key."""
    headers: str
    """The request id and trace context, as JSON."""
    created_at: float
    deadline: float
    retention_s: float
    entry: str = ""
    state: State = "queued"
    tries: int = 0
    started_at: float | None = None
    finished_at: float | None = None
    progress: str | None = None
    best_so_far: str | None = None
    error_code: str = ""
    error_detail: str = ""

    @classmethod
    def from_values(cls, values: list[str | None]) -> "Record":
        """From the reply to HMGET of `FIELDS`."""
        stored = {name: value for name, value in zip(FIELDS, values, strict=True) if value}
        if stored["format"] != str(FORMAT):
            raise WhichsideError(
                f"the job is stored in format {stored['format']}, and this version reads {FORMAT}"
            )
        return cls.model_validate(stored)

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.id, self.lane, self.entry)

    @property
    def error(self) -> WhichsideError:
        return error_for(self.error_code, self.error_detail)


FIELDS = tuple(Record.model_fields)


def ending(outcome: str | WhichsideError) -> list[str]:
    """The arguments of `finish.lua` for a result in JSON, or for an error."""
    if isinstance(outcome, str):
        return ["succeeded", "result", outcome]
    state = "cancelled" if outcome.code == "cancelled" else "failed"
    return [state, "error_code", outcome.code, "error_detail", str(outcome)]
