"""Bad and oversized input gets a 4xx that names the cause, and harms nothing."""

import base64
import codecs
import io
import json
import stat
import sys
from collections.abc import Iterator

import httpx
import numpy as np
import psutil
import pytest
import workloads
from PIL import Image
from real_stack import Stack
from workloads import png

HEADROOM_BYTES = 1 << 30
PROBLEM = workloads.solve(1)[1]


def refused(reply: httpx.Response, status: int) -> str:
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    problem = reply.json()
    assert (problem["status"], problem["request_id"]) == (status, reply.headers["x-request-id"])
    return problem["detail"]


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


@pytest.fixture
def capped(stack: Stack) -> Iterator[Stack]:
    """The server with a gigabyte to spare in each process. None may die."""
    if sys.platform != "linux":
        pytest.skip("only Linux can limit a running process")
    before = stack.processes()
    limits = {process: process.rlimit(psutil.RLIMIT_DATA) for _, process in before}
    for process, (_, hard) in limits.items():
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + HEADROOM_BYTES, hard))
    yield stack
    for process, limit in limits.items():
        process.rlimit(psutil.RLIMIT_DATA, limit)
    assert stack.processes() == before


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        (PROBLEM | {"left": [*PROBLEM["left"], encoded(b"some words")]}, "left[6]"),
        (PROBLEM | {"left": ["*"]}, "left[0]"),
        (PROBLEM | {"right": []}, "right"),
        ({"sheet": png(Image.new("L", (500, 300), 255))}, "frame"),
        (PROBLEM | {"querys": []}, "querys"),
    ],
)
def test_a_bad_problem_is_named(stack, request_, named):
    assert named in refused(stack.http.post("/v1/solve", json=request_), 422)


def test_a_bad_job_is_named(stack):
    def detail(**job: object) -> str:
        return refused(stack.http.post("/v1/jobs", json=job), 422)

    assert detail(kind="render", request={"source": 1}).startswith("request.source: ")
    assert detail(kind="render", request={"source": ""}, deadline_s=0).startswith("deadline_s: ")
    assert detail(kind="render", request={"source": ""}, extra=0).startswith("extra: ")
    assert "'solve'" in detail(kind="sovle", request={})


@pytest.mark.parametrize(
    "body", [b"", b"{", b'{"source": "\xff"}', b'{"source": "\\ud800"}', b"[" * 100_000, b"NaN"]
)
def test_a_body_that_is_not_json_is_refused(stack, body):
    assert "JSON" in refused(stack.http.post("/v1/render", content=body), 400)


def test_json_is_read_whatever_its_label_and_so_are_forms(stack):
    request = workloads.render(1)[1]
    expected = stack.http.post("/v1/render", json=request).json()
    as_curl_sends_it = {"content-type": "application/x-www-form-urlencoded"}
    body = codecs.BOM_UTF8 + json.dumps(request).encode()
    assert stack.http.post("/v1/render", content=body, headers=as_curl_sends_it).json() == expected
    form = {name: (None, str(value)) for name, value in request.items()}
    assert stack.http.post("/v1/render", files=form).json() == expected


@pytest.mark.parametrize("label", ["multipart/form-data", "multipart/form-data; boundary=x"])
def test_a_broken_form_is_refused(stack, label):
    assert refused(
        stack.http.post("/v1/solve", content="--y", headers={"content-type": label}), 400
    )


def test_a_body_past_the_limit_is_refused_with_or_without_its_length(capped):
    megabyte = b" " * (1 << 20)
    for body in (megabyte * 65, (megabyte for _ in range(65))):
        assert "64 MB" in refused(capped.http.post("/v1/solve", content=body), 413)


def test_a_decompression_bomb_is_refused(capped):
    file = io.BytesIO()
    Image.new("1", (20_000, 20_000)).save(file, "PNG", compress_level=1)
    reply = capped.http.post("/v1/synthesize", json={"panels": [encoded(file.getvalue())]})
    assert "panels[0]" in refused(reply, 422)
    assert reply.json()["code"] == "limit_exceeded"


def test_an_svg_that_refers_to_a_file_is_refused(capped, tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "private.png")
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">'
        f'<image href="{tmp_path}/private.png" width="50" height="50"/></svg>'
    )
    reply = capped.http.post("/v1/synthesize", json={"panels": [encoded(svg.encode())]})
    assert "panels[0]" in refused(reply, 422)


def test_a_panel_of_noise_is_refused(capped):
    noise = png(Image.fromarray(np.random.default_rng(0).integers(0, 256, (512, 512), np.uint8)))
    reply = capped.http.post("/v1/solve", json=PROBLEM | {"right": [*PROBLEM["right"], noise]})
    assert "right[6]" in refused(reply, 422)
    assert reply.json()["code"] == "limit_exceeded"


@pytest.mark.parametrize(
    "source",
    ["(repeat 9999 (repeat 9999 (repeat 9999 (turn 1))))", "(repeat 1 " * 5000 + ")" * 5000],
    ids=["looping", "nested"],
)
def test_a_runaway_program_is_refused(capped, source):
    for route, request in [("render", {"source": source}), ("transduce", {"programs": [source]})]:
        reply = capped.http.post(f"/v1/{route}", json=request)
        assert refused(reply, 422)
        assert reply.json()["code"] == "limit_exceeded"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8000"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_drive_a_local_server(stack, headers):
    reply = stack.http.post("/v1/render", json={"source": ""}, headers=headers)
    assert next(iter(headers)) in refused(reply, 403)


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST:8000", "[::1]", "[::1]:80", "127.0.0.1:9"]
)
def test_the_servers_own_page_can(stack, host):
    assert stack.http.get("/v1/jobs", headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_only_the_gateway_has_a_port_and_the_sockets_are_private(stack):
    listening = [
        (name, connection.laddr.ip)
        for name, process in stack.processes()
        for connection in process.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == [("gateway", "127.0.0.1")]
    for folder in (stack.data_dir / "sockets", stack.data_dir / "redis"):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_wrong_path_or_method_gets_a_problem(stack):
    assert refused(stack.http.get("/v1/nothing"), 404)
    assert refused(stack.http.get("/v1/solve"), 405)
