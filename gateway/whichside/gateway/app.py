"""Puts the gateway together, and runs it."""

import logging
import signal
from collections.abc import Callable
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from prometheus_client import REGISTRY

from whichside.common.lifecycle import become_ready
from whichside.common.rpc.client import Channels
from whichside.common.settings import Settings, check_exposure, host_and_port
from whichside.gateway import errors, page
from whichside.gateway.access import Access, bearer_scheme
from whichside.gateway.bodies import BodyLimit
from whichside.gateway.dispatcher import Dispatcher
from whichside.gateway.observing import Observing
from whichside.gateway.routes import jobs, operations, status
from whichside.jobs import health
from whichside.jobs.erasing import keep_erasing
from whichside.jobs.metrics import QueueMetrics
from whichside.jobs.store import JobStore

log = logging.getLogger(__name__)


def build_app(settings: Settings, is_stopping: Callable[[], bool]) -> FastAPI:
    app = FastAPIOffline(
        title="Whichside",
        version=version("whichside"),
        description="Says what tells two sets of drawings apart. Images are files in base64.",
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={
            "operation_spans": False,
            "exclude": lambda scope: not scope["path"].startswith("/v1/"),
        },
    )
    store = JobStore(settings)
    dispatcher = Dispatcher(store, settings, is_stopping)
    refusals = errors.documented(401, 403, 422, 503)
    for routes in (operations.router(dispatcher), jobs.router(dispatcher)):
        app.include_router(routes, dependencies=[bearer_scheme], responses=refusals)
    app.include_router(status.router(store, Channels(settings)))
    app.include_router(page.router)
    errors.install(app, settings)
    app.add_middleware(BodyLimit, limit_mb=settings.max_body_mb)
    app.add_middleware(Access, keys=settings.api_keys)
    app.add_middleware(Observing)
    return app


def serve(settings: Settings) -> None:
    address = settings.required("listen")
    host, port = host_and_port(address)
    check_exposure(host, settings)
    health.check_at_start(settings)  # If Redis is not up yet, each route says so.
    keep_erasing(settings)
    REGISTRY.register(QueueMetrics(settings))
    server: uvicorn.Server = uvicorn.Server(
        uvicorn.Config(
            build_app(settings, is_stopping=lambda: server.should_exit),
            host=host,
            port=port,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,  # Longer than proxies and clients keep an idle connection.
            timeout_graceful_shutdown=round(settings.drain_s) + 2,
        )
    )
    # Having drained, uvicorn passes the signal on to this handler. Let the process exit cleanly.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)
    become_ready(settings)
    log.info("listening", extra={"address": address})
    server.run()
