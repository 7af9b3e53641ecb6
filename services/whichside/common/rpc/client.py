"""Calls the services, spreading the calls over each one's replicas."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import grpc
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc

from whichside.common.call import Call
from whichside.common.errors import ServiceDownError, error_for
from whichside.common.procedures import SERVICES, method_for, service_of
from whichside.common.rpc.wire import BEGUN, ERROR_OF_STATUS, LONGEST_CALL_S, OPTIONS, path_of
from whichside.common.settings import Settings

CANCEL_CHECK_S = 0.1
HEALTH_TIMEOUT_S = 2
RECONNECT_S = 0.2
"""About the longest that a channel rests between two tries to reach its service."""
RENEW_S = 1
"""The least age at which a channel that reaches nothing is replaced."""
CHANNEL_OPTIONS = (
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", round(1000 * RECONNECT_S)),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.enable_http_proxy", 0),
)


class Channels:
    """A process's connections to the five services. They reconnect by themselves."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._channels = {service: _connect(service, settings) for service in SERVICES}
        self._opened_at = dict.fromkeys(SERVICES, time.monotonic())
        self._renewing = threading.Lock()
        self._retired: dict[grpc.Channel, float] = {}
        self._token = settings.service_token
        self._under_way: dict[Any, tuple[Call, grpc.Channel]] = {}
        threading.Thread(target=self._watch, daemon=True).start()

    def is_up(self, service: str, wait_s: float = 0) -> bool:
        timeout = min(wait_s or HEALTH_TIMEOUT_S, HEALTH_TIMEOUT_S)
        status = _health_of(self._channels[service], timeout, waits=False)
        if status == grpc.StatusCode.UNAVAILABLE:
            self._renew(service)
            status = _health_of(self._channels[service], timeout, waits=bool(wait_s))
        return bool(status == health_pb2.HealthCheckResponse.SERVING)

    def _renew(self, service: str) -> None:
        """A new channel looks its name up at once. An old one backs off, to a fixed 120 s."""
        with self._renewing:
            now = time.monotonic()
            if now - self._opened_at[service] >= RENEW_S:
                self._retired[self._channels[service]] = now
                self._channels[service] = _connect(service, self._settings)
                self._opened_at[service] = now

    def send(self, request: Message, call: Call, headers: Mapping[str, str]) -> Any:
        call.check()
        method = method_for(cast(Descriptor, request.DESCRIPTOR))
        service = service_of(method)
        channel = self._channels[service]
        path, parse = path_of(method), GetMessageClass(method.output_type).FromString
        serialize = type(request).SerializeToString
        timeout = min(call.seconds_left, LONGEST_CALL_S)
        metadata = (*headers.items(), ("authorization", f"Bearer {self._token}".strip()))
        if method.server_streaming:
            rpc = channel.unary_stream(path, serialize, parse)(request, timeout, metadata)
            return self._replies(service, channel, rpc, call)
        future = channel.unary_unary(path, serialize, parse).future(request, timeout, metadata)
        with self._watching(service, channel, future, call):
            return future.result()

    def _replies(
        self, service: str, channel: grpc.Channel, rpc: Any, call: Call
    ) -> Iterator[Message]:
        with self._watching(service, channel, rpc, call):
            yield from rpc

    @contextmanager
    def _watching(
        self, service: str, channel: grpc.Channel, rpc: Any, call: Call
    ) -> Iterator[None]:
        self._under_way[rpc] = call, channel
        try:
            yield
        except (grpc.RpcError, grpc.FutureCancelledError) as error:
            call.check()
            # We did not cancel it, so a server that was stopping did.
            if rpc.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                had_call = BEGUN in (rpc.initial_metadata() or ())
                raise ServiceDownError(service, had_call) from error
            raise error_for(ERROR_OF_STATUS.get(rpc.code(), "internal"), rpc.details()) from error
        finally:
            del self._under_way[rpc]
            rpc.cancel()

    def _watch(self) -> None:
        """A thread that waits for a reply cannot also watch its `Call`, so this one does."""
        while True:
            time.sleep(CANCEL_CHECK_S)
            in_use = set()
            for rpc, (call, channel) in self._under_way.copy().items():
                in_use.add(channel)
                if call.is_cancelled():
                    rpc.cancel()
            for channel, since in self._retired.copy().items():
                if channel not in in_use and time.monotonic() - since > 5 * HEALTH_TIMEOUT_S:
                    del self._retired[channel]
                    channel.close()


@dataclass(frozen=True)
class GrpcTransport:
    """One job's way to the services. It holds the job's headers, so any thread may use it."""

    channels: Channels
    headers: Mapping[str, str]

    def send(self, request: Message, call: Call) -> Any:
        return self.channels.send(request, call, self.headers)


def _health_of(channel: grpc.Channel, timeout: float, *, waits: bool) -> object:
    """The service's answer, or the code of the failure."""
    check = health_pb2_grpc.HealthStub(channel).Check
    try:
        return check(health_pb2.HealthCheckRequest(), timeout=timeout, wait_for_ready=waits).status
    except grpc.RpcError as error:
        return error.code()


def _connect(service: str, settings: Settings) -> grpc.Channel:
    address = settings.required(f"{service}_address")
    options = OPTIONS + CHANNEL_OPTIONS
    if settings.tls_ca:
        credentials = grpc.ssl_channel_credentials(settings.tls_ca.read_bytes())
        return grpc.secure_channel(address, credentials, options)
    return grpc.insecure_channel(address, options)
