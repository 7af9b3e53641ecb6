"""The parts of the server that are written in Python, and how each is started."""

import os

from whichside.common.errors import InvalidInputError
from whichside.common.procedures import SERVICES

PARTS = (*SERVICES, "worker", "gateway")

# Programs are started with exec, which needs none of gRPC's care for forks.
GRPC_ENVIRONMENT = {"GRPC_ENABLE_FORK_SUPPORT": "0", "GRPC_VERBOSITY": "ERROR"}


def run_part(part: str) -> None:
    """Runs one part in this process until SIGTERM. It imports only what that part needs."""
    if part not in PARTS:
        raise InvalidInputError(f"there is no part {part!r}: choose from {', '.join(PARTS)}")
    os.environ.update(GRPC_ENVIRONMENT | os.environ)

    from whichside.common import telemetry
    from whichside.common.settings import read_settings

    settings = read_settings()
    telemetry.start_logs(part, settings)
    telemetry.start_traces(part)
    if part == "gateway":
        from whichside.gateway import app

        app.serve(settings)
    elif part == "worker":
        from whichside.jobs import worker

        worker.serve(settings)
    else:
        from whichside.common.rpc import server

        server.serve(part, settings)
