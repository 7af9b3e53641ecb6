"""How a server process becomes ready, and learns that it should stop."""

import ctypes
import gc
import signal
import threading
import time

import prometheus_client

from whichside.common.settings import Settings, host_and_port

REST_CHECK_S = 2
BUSY_PROCESSOR_S = 0.05


def become_ready(settings: Settings) -> None:
    """Opens the metrics port, which is thus also a readiness probe."""
    keep_tidy()
    if settings.metrics_listen:
        host, port = host_and_port(settings.metrics_listen)
        prometheus_client.start_http_server(port, host)


def keep_tidy() -> None:
    # What was built while warming up lives for good: no request should pause to scan it.
    _give_back_memory()
    gc.freeze()
    threading.Thread(target=_tidy_after_work, daemon=True).start()


def stop_event() -> threading.Event:
    """An event that SIGTERM and SIGINT set from now on."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def _tidy_after_work() -> None:
    """Left alone, an idle process would keep the memory of its largest request."""
    was_busy = False
    while True:
        before = time.process_time()
        time.sleep(REST_CHECK_S)
        is_busy = time.process_time() - before > BUSY_PROCESSOR_S
        if was_busy and not is_busy:
            _give_back_memory()
        was_busy = is_busy


def _give_back_memory() -> None:
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has or needs it.
        trim(0)
