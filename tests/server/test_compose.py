"""Each part, started with the command and environment that docker-compose.yml gives it.

Containers' names and ports become loopback ports. TLS and tracing are turned on as well.
"""

import re
import ssl
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import grpc
import httpx
import pytest
import redis
import workloads
import yaml
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from real_stack import START_TIMEOUT_S, WHICHSIDE, clean_environment, eventually, free_port

from whichside.common.procedures import SERVICES, service_descriptor
from whichside.common.rpc.wire import path_of

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self) -> None:
        self.senders: dict[str, set[str]] = defaultdict(set)

    def Export(self, request: Any, context: Any) -> Any:
        for batch in request.resource_spans:
            (name,) = (a.value for a in batch.resource.attributes if a.key == "service.name")
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                self.senders[span.trace_id.hex()].add(name.string_value)
        return trace_service_pb2.ExportTraceServiceResponse()


@dataclass
class Deployment:
    folder: Path
    collector: Collector = field(default_factory=Collector)
    ports: dict[tuple[str, str], int] = field(default_factory=lambda: defaultdict(free_port))

    def local(self, name: str, text: str) -> str:
        """The text with each secret being its own name, and each address on loopback."""

        def address(match: re.Match[str]) -> str:
            host = match[1] if match[1] in COMPOSE else name
            return f"127.0.0.1:{self.ports[host, match[2]]}"

        text = re.sub(r"\$\{(\w+):\?[^}]*\}", r"\1", text)
        text = re.sub(r"([\w.]+):(\d+)", address, text)
        return str(self.ports[name, text]) if text.isdecimal() else text

    def start(self, name: str, extra: dict[str, str]) -> subprocess.Popen[bytes]:
        command = [self.local(name, word) for word in COMPOSE[name]["command"]]
        command = [*command, "--bind", "127.0.0.1"] if name == "redis" else WHICHSIDE + command
        own = {key: self.local(name, text) for key, text in COMPOSE[name]["environment"].items()}
        return subprocess.Popen(command, env=clean_environment() | own | extra, cwd=self.folder)

    def channel(self, service: str) -> grpc.Channel:
        credentials = grpc.ssl_channel_credentials((self.folder / "cert.pem").read_bytes())
        return grpc.secure_channel(self.local(service, f"{service}:50051"), credentials)

    @property
    def http(self) -> httpx.Client:
        return httpx.Client(
            base_url=f"https://{self.local('gateway', 'gateway:8000')}",
            headers={"Authorization": "Bearer WHICHSIDE_API_KEY"},
            verify=ssl.create_default_context(cafile=self.folder / "cert.pem"),
            timeout=120,
            trust_env=False,
        )


@pytest.fixture(scope="module")
def deployment(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Deployment]:
    deployment = Deployment(tmp_path_factory.mktemp("compose"))
    make_certificate = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=whichside -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(make_certificate.split(), cwd=deployment.folder, check=True, capture_output=True)
    collecting = grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(deployment.collector, collecting)
    port = collecting.add_insecure_port("127.0.0.1:0")
    collecting.start()
    extra = {
        "WHICHSIDE_TLS_CERT": "cert.pem",
        "WHICHSIDE_TLS_KEY": "key.pem",
        "WHICHSIDE_TLS_CA": "cert.pem",
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}",
        "OTEL_BSP_SCHEDULE_DELAY": "200",
    }
    processes = [deployment.start(name, extra) for name in COMPOSE]

    def is_ready() -> bool:
        assert all(process.poll() is None for process in processes)
        return deployment.http.get("/readyz").is_success

    try:
        eventually(is_ready, START_TIMEOUT_S)
        yield deployment
    finally:
        for process in processes:
            process.terminate()
        statuses = [process.wait(60) for process in processes]
        collecting.stop(None)
    assert statuses == [0] * len(processes)


def test_only_the_gateway_is_published():
    assert set(COMPOSE) == {"redis", "worker", "gateway", *SERVICES}
    assert [name for name, service in COMPOSE.items() if "ports" in service] == ["gateway"]


def test_a_solve_works_and_leaves_one_trace_through_the_parts(deployment):
    trace_id = "0af7651916cd43dd8448eb211c80319c"
    headers = {"traceparent": f"00-{trace_id}-b7ad6b7169203331-01"}
    reply = deployment.http.post("/v1/solve", json=workloads.solve(1)[1], headers=headers)
    assert reply.json()["checked_by_prolog"]
    parts = ("gateway", "worker", "synthesis", "transducer", "ilp", "complog")
    expected = {f"whichside-{part}" for part in parts}
    assert eventually(lambda: deployment.collector.senders[trace_id] >= expected, 30)


@pytest.mark.parametrize("name", [*SERVICES, "worker"])
def test_the_health_check_finds_the_parts_metrics(deployment, name):
    (url,) = re.findall(
        r"'(http.*)'", deployment.local(name, COMPOSE[name]["healthcheck"]["test"][-1])
    )
    assert "# TYPE whichside_" in eventually(lambda: httpx.get(url, trust_env=False).text)


@pytest.mark.parametrize("service", SERVICES)
def test_without_the_token_a_service_tells_only_its_health(deployment, service):
    descriptor = service_descriptor(service)
    with deployment.channel(service) as channel:
        question = health_pb2.HealthCheckRequest(service=descriptor.full_name)
        answer = health_pb2_grpc.HealthStub(channel).Check(question, timeout=30)
        assert answer.status == health_pb2.HealthCheckResponse.SERVING
        for method in descriptor.methods:
            for metadata in ([], [("authorization", "Bearer guess")]):
                with pytest.raises(grpc.RpcError) as refusal:
                    channel.unary_unary(path_of(method))(b"", timeout=30, metadata=metadata)
                assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_redis_needs_its_password(deployment):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", deployment.ports["redis", "6379"], retry=None).ping()


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_describes_itself_by_reflection(stack, service):
    descriptor = service_descriptor(service)
    socket = (stack.data_dir / "sockets" / f"{service}-0.sock").resolve()
    with grpc.insecure_channel(f"unix:{socket}") as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        assert descriptor.full_name in database.get_services()
        assert database.FindFileContainingSymbol(descriptor.full_name).name == descriptor.file.name
