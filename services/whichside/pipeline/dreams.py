"""What the operations of the dreaming service share."""

from collections.abc import Iterable
from typing import TypeVar

from whichside.common.context import Context
from whichside.common.errors import UnavailableError
from whichside.v1.dreaming_pb2 import RunExperimentResponse, TrainInGymResponse

Event = TypeVar("Event", RunExperimentResponse, TrainInGymResponse)


def result_of(events: Iterable[Event], context: Context) -> Event:
    """Passes progress on, and gives the event that holds the result."""
    for event in events:
        if event.HasField("result"):
            return event
        context.progress(event.progress.stage, event.progress.done, event.progress.total)
    raise UnavailableError("the dreaming service stopped before it had a result")
