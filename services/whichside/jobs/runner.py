"""Runs one job's operation against the services, outlasting their restarts where it can."""

import random
import time
from collections import Counter
from typing import Any

from whichside.common.call import Call
from whichside.common.context import Context
from whichside.common.errors import ServiceDownError, UnavailableError
from whichside.common.rpc.client import RECONNECT_S, Channels
from whichside.jobs.records import MOST_TRIES
from whichside.pipeline.operation import Operation

# Longer than a channel rests, or a job could fail after /readyz has seen its service return.
WAIT_STEP_S = 2 * RECONNECT_S
# After a service has been seen down, it is taken to have stayed down for at most this long.
OUTAGE_MEMORY_S = 30


def kept_dying(service: str) -> UnavailableError:
    return UnavailableError(
        f"the {service} service died each of the {MOST_TRIES} times that it was given this work"
    )


class Runner:
    def __init__(self, channels: Channels, patience_s: float) -> None:
        self._channels = channels
        self._patience_s = patience_s
        self._given_up_at: dict[str, float] = {}

    def run(self, operation: Operation[Any, Any], request: str, context: Context) -> str:
        """The reply in JSON. Raises `ServiceDownError` if a service stays away."""
        parsed = operation.request.model_validate_json(request)
        deaths: Counter[str] = Counter()
        while True:
            try:
                reply = operation.run(parsed, context)
            except ServiceDownError as error:
                if not self._comes_back(error.service, context.call):
                    raise
                deaths[error.service] += 1
                if deaths[error.service] == MOST_TRIES:
                    raise kept_dying(error.service) from error
                # Parts this job from any other that keeps killing the service.
                time.sleep(random.random() * (deaths[error.service] - 1))
            else:
                return str(reply.model_dump_json())

    def _comes_back(self, service: str, call: Call) -> bool:
        """Only the first jobs of an outage wait it out, or a queue of them would wait in turn."""
        now = time.monotonic()
        is_known = now < self._given_up_at.get(service, -OUTAGE_MEMORY_S) + OUTAGE_MEMORY_S
        give_up_at = now if is_known else now + self._patience_s
        while not self._channels.is_up(service, wait_s=WAIT_STEP_S):
            call.check()
            if time.monotonic() >= give_up_at:
                self._given_up_at[service] = time.monotonic()
                return False
        self._given_up_at.pop(service, None)
        return True
