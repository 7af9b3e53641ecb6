"""The parts of the server that are written in Python, and how each is started."""

import os
import sys

from whichside.common.errors import InvalidInputError
from whichside.common.procedures import SERVICES

PARTS = (*SERVICES, "worker", "gateway")

# Requests already run side by side, so a library's own threads would only fight them for the
# cores. Programs are started with exec, which needs none of gRPC's care for forks.
DEFAULT_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "GRPC_VERBOSITY": "ERROR",
}
# A call passes through several threads, and each waits this long for one that is computing.
SWITCH_INTERVAL_S = 0.0005


def run_part(part: str) -> None:
    """Runs one part in this process until SIGTERM. It imports only what that part needs."""
    if part not in PARTS:
        raise InvalidInputError(f"there is no part {part!r}: choose from {', '.join(PARTS)}")
    os.environ.update(DEFAULT_ENVIRONMENT | os.environ)
    sys.setswitchinterval(SWITCH_INTERVAL_S)

    from whichside.common import telemetry
    from whichside.common.settings import read_settings

    settings = read_settings()
    telemetry.start_logs(part, settings)
    telemetry.start_traces(part)
    if part == "gateway":
        from whichside.gateway import app

        app.serve(settings)
    elif part == "worker":
        from whichside.pipeline.jobs import worker

        worker.serve(settings)
    else:
        from whichside.common.rpc import server

        server.serve(part, settings)
