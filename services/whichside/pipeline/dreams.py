"""What the operations of the dreaming service share."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import Field

from whichside.common.errors import UnavailableError
from whichside.pipeline.context import Context
from whichside.v1.dreaming_pb2 import RunExperimentResponse, TrainInGymResponse

Seed = Annotated[int, Field(ge=0, lt=2**64)]
Event = TypeVar("Event", RunExperimentResponse, TrainInGymResponse)


def result_of(events: Iterable[Event], context: Context) -> Event:
    """Passes progress on, and gives the event that holds the result."""
    for event in events:
        if event.HasField("result"):
            return event
        context.progress(event.progress.stage, event.progress.done, event.progress.total)
    raise UnavailableError("the dreaming service stopped before it had a result")
