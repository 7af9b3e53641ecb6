"""Serves one service's procedures, with health and reflection."""

import hmac
import importlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import Histogram

from whichside.common import second_core, telemetry
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, UnavailableError, WhichsideError
from whichside.common.lifecycle import become_ready, keep_tidy, stop_event
from whichside.common.procedures import handler_for, service_descriptor
from whichside.common.rpc.wire import BEGUN, LONGEST_CALL_S, OPTIONS, STATUS_OF_ERROR
from whichside.common.settings import Settings

THREADS = 32
TURN_WAIT_S = 0.1
LONGEST_DETAIL = 4000  # Characters: the detail travels in a header.
SERVER_OPTIONS = (
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    # A client looks for new replicas only when it reconnects. Calls under way are not cut.
    ("grpc.max_connection_age_ms", 60_000),
)

log = logging.getLogger(__name__)
_turn = threading.Lock()
call_seconds = Histogram(
    "whichside_rpc_seconds",
    "Time spent on gRPC calls",
    ["method", "status"],
    buckets=telemetry.LATENCY_BUCKETS,
)


def serve(service: str, settings: Settings) -> None:
    """Warms up, listens, and on SIGTERM lets the calls under way finish."""
    address = settings.required("listen")
    if not address.startswith("unix:") and not settings.service_token:
        raise InvalidInputError(f"WHICHSIDE_SERVICE_TOKEN must be set to listen on {address}")
    module = importlib.import_module(f"whichside.{service}.service")
    if hasattr(module, "warm_up"):
        module.warm_up()
    if getattr(module, "USES_SECOND_CORE", False):
        second_core.start(keep_tidy)

    health_service = health.HealthServicer()
    server = _build(service, health_service, settings.service_token)
    _bind(server, address, settings)
    stopping = stop_event()
    server.start()
    become_ready(settings)
    log.info("listening", extra={"address": address})
    stopping.wait()
    health_service.enter_graceful_shutdown()
    server.stop(grace=settings.drain_s).wait()


def _build(service: str, health_service: health.HealthServicer, token: str) -> grpc.Server:
    descriptor = service_descriptor(service)
    handlers = {method.name: _method_handler(method) for method in descriptor.methods}
    server = grpc.server(
        ThreadPoolExecutor(THREADS),
        handlers=[grpc.method_handlers_generic_handler(descriptor.full_name, handlers)],
        interceptors=[_RequireToken(token)] if token else [],
        options=OPTIONS + SERVER_OPTIONS,
    )
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    health_service.set(descriptor.full_name, health_pb2.HealthCheckResponse.SERVING)
    names = [descriptor.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    return server


def _bind(server: grpc.Server, address: str, settings: Settings) -> None:
    try:
        if settings.tls_cert:
            pair = Path(settings.required("tls_key")).read_bytes(), settings.tls_cert.read_bytes()
            server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
        else:
            server.add_insecure_port(address)
    except RuntimeError as error:
        raise UnavailableError(f"cannot listen on {address}") from error


def _method_handler(method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
    handler = handler_for(method)

    def once(request: Message, context: grpc.ServicerContext) -> Any:
        with _answering(method.name, context) as call, _in_turn():
            return handler(request, call)

    def stream(request: Message, context: grpc.ServicerContext) -> Iterator[Any]:
        with _answering(method.name, context) as call:
            yield from handler(request, call)

    parse = GetMessageClass(method.input_type).FromString
    serialize = GetMessageClass(method.output_type).SerializeToString
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream, parse, serialize)
    return grpc.unary_unary_rpc_method_handler(once, parse, serialize)


@contextmanager
def _in_turn() -> Iterator[None]:
    """Short calls run one at a time, and a call that waits too long goes ahead anyway.

    Two that share the interpreter finish late together. Taken in turn, the first moves on to the
    next service, and so to another core.
    """
    has_turn = _turn.acquire(timeout=TURN_WAIT_S)
    try:
        yield
    finally:
        if has_turn:
            _turn.release()


@contextmanager
def _answering(name: str, context: grpc.ServicerContext) -> Iterator[Call]:
    """Gives a handler its `Call`, turns its errors into statuses, and records the outcome."""
    started = time.monotonic()
    deadline = started + min(context.time_remaining(), LONGEST_CALL_S)
    headers = {key: str(value) for key, value in context.invocation_metadata()}
    status = grpc.StatusCode.CANCELLED  # Stands if the caller leaves a stream.
    context.send_initial_metadata((BEGUN,))
    with telemetry.continuing(name, headers):
        try:
            yield Call(deadline, lambda: not context.is_active())
            status = grpc.StatusCode.OK
        except WhichsideError as error:
            status = STATUS_OF_ERROR.get(error.code, grpc.StatusCode.INTERNAL)
            context.abort(status, str(error)[:LONGEST_DETAIL])
        except Exception:
            log.exception("call failed", extra={"method": name})
            status = grpc.StatusCode.INTERNAL
            context.abort(status, f"{name} failed unexpectedly; the server's log has the cause")
        finally:
            seconds = time.monotonic() - started
            call_seconds.labels(name, status.name).observe(seconds)
            log.info(
                "call", extra={"method": name, "status": status.name, "seconds": round(seconds, 4)}
            )


class _RequireToken(grpc.ServerInterceptor):
    """Refuses everything but health checks to a caller without the bearer token."""

    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    def intercept_service(
        self, continuation: Callable[[Any], Any], handler_call_details: grpc.HandlerCallDetails
    ) -> Any:
        given = str(dict(handler_call_details.invocation_metadata).get("authorization", ""))
        if handler_call_details.method == f"/{health.SERVICE_NAME}/Check" or hmac.compare_digest(
            given.encode(), self._expected
        ):
            return continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(self._refuse)

    @staticmethod
    def _refuse(requests: Any, context: grpc.ServicerContext) -> Any:
        context.abort(grpc.StatusCode.UNAUTHENTICATED, "the service token is missing or wrong")
