"""How a server process becomes ready, and learns that it should stop."""

import gc
import signal
import threading

import prometheus_client

from whichside.common.settings import Settings, host_and_port


def become_ready(settings: Settings) -> None:
    """Opens the metrics port, which is thus also a readiness probe."""
    # What was built while warming up lives for good: no request should pause to scan it.
    gc.collect()
    gc.freeze()
    if settings.metrics_listen:
        host, port = host_and_port(settings.metrics_listen)
        prometheus_client.start_http_server(port, host)


def stop_event() -> threading.Event:
    """An event that SIGTERM and SIGINT set from now on."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    return stopping
