"""Logs, metrics and traces, and the headers that tie one request's together across processes."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from opentelemetry import propagate, trace
from pythonjsonlogger.json import JsonFormatter

from whichside.common.settings import Settings

REQUEST_ID_HEADER = "x-request-id"
LATENCY_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_tracer = trace.get_tracer("whichside")


def start_logs(process: str, settings: Settings) -> None:
    """One JSON object a line on standard error, so no text of a user's can forge a line."""
    handler = logging.StreamHandler()
    handler.addFilter(_add_request_id)
    handler.setFormatter(
        JsonFormatter(
            "%(levelname)s %(message)s",
            rename_fields={"levelname": "level"},
            static_fields={"process": process, "pid": os.getpid()},
            timestamp="time",
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("whichside").setLevel(settings.log_level.upper())
    logging.captureWarnings(True)


def _add_request_id(record: logging.LogRecord) -> bool:
    if current := request_id.get():
        record.request_id = current
    return True


def start_traces(process: str) -> None:
    """Exports spans if the standard OpenTelemetry variables name a collector."""
    if not (
        os.getenv("OTEL_EXPORTER_OTLP_ENDPOINT") or os.getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    ):
        return
    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": f"whichside-{process}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def outgoing_headers() -> dict[str, str]:
    headers = {REQUEST_ID_HEADER: request_id.get() or ""}
    propagate.inject(headers)
    return headers


@contextmanager
def continuing(name: str, headers: Mapping[str, str]) -> Iterator[None]:
    """Takes up the request that `headers` came with: its id in logs, and a span in its trace."""
    token = request_id.set(headers.get(REQUEST_ID_HEADER))
    try:
        with _tracer.start_as_current_span(name, propagate.extract(headers), trace.SpanKind.SERVER):
            yield
    finally:
        request_id.reset(token)
