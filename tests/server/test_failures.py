"""A server of its own, with keys, replicas and short leases, is broken in every way."""

import signal
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import pytest
import workloads
from real_stack import Stack, eventually

from whichside.client import Client
from whichside.common.procedures import SERVICES
from whichside.jobs.records import FINAL_STATES

QUEUE_LIMIT = 12
SEEDS = 2 * len(workloads.MIXED)
MOST_JOBS = 2000


@pytest.fixture(scope="module")
def running(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Stack]:
    settings = {"lease_s": 1, "patience_s": 3, "drain_s": 2, "queue_limit": QUEUE_LIMIT}
    folder = tmp_path_factory.mktemp("failures")
    with Stack(folder, "--replicas=complog=2", api_key="first,second", **settings) as stack:
        yield stack


@pytest.fixture
def stack(running: Stack) -> Iterator[Stack]:
    running.wait_until_ready()
    yield running
    for job in running.http.get("/v1/jobs?limit=100").json()["jobs"]:
        running.http.post(f"/v1/jobs/{job['id']}/cancel")


@cache
def right_result(seed: int) -> Any:
    return workloads.right_result(*workloads.mixed(seed))


@contextmanager
def under_load(stack: Stack) -> Iterator[None]:
    """Submits jobs throughout. Then each accepted one must have ended once, with its result."""
    accepted: dict[str, int] = {}
    enough = threading.Event()

    def submit(seed: int) -> str:
        job = dict(zip(("kind", "request"), workloads.mixed(seed), strict=True))
        key = {"Idempotency-Key": uuid.uuid4().hex}
        return eventually(
            lambda: stack.http.post("/v1/jobs", json=job, headers=key).json().get("id")
        )

    def feed() -> None:
        while not enough.wait(0.15) and len(accepted) < MOST_JOBS:
            seed = len(accepted) % SEEDS
            accepted[submit(seed)] = seed

    known = {job["id"] for job in stack.http.get("/v1/jobs?limit=1000").json()["jobs"]}
    with ThreadPoolExecutor(1) as pool:
        feeding = pool.submit(feed)
        try:
            eventually(lambda: len(accepted) >= len(workloads.MIXED))
            yield
        finally:
            enough.set()
        feeding.result()

    for job_id, seed in accepted.items():
        job = stack.job(job_id)
        assert job["state"] == "succeeded", job
        assert workloads.timeless(job["result"]) == right_result(seed)
        assert sum(event.get("state") in FINAL_STATES for event in stack.events(job_id)) == 1
    listed = {job["id"] for job in stack.http.get("/v1/jobs?limit=1000").json()["jobs"]}
    assert listed - known <= set(accepted)


@contextmanager
def unsupervised(stack: Stack) -> Iterator[None]:
    """What is killed meanwhile stays dead."""
    stack.supervisor.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        stack.supervisor.send_signal(signal.SIGCONT)


def is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill(*processes: psutil.Process) -> None:
    for process in processes:
        process.kill()
    eventually(lambda: all(map(is_gone, processes)))


def replicas(stack: Stack, part: str) -> list[psutil.Process]:
    return [process for name, process in stack.processes() if name == part]


def test_a_key_is_needed_and_sees_only_its_own_jobs(stack):
    job_id = stack.submit(*workloads.render(1))
    for given in ("", "Bearer third", "Basic first"):
        for path in (f"/v1/jobs/{job_id}", "/metrics"):
            assert stack.http.get(path, headers={"Authorization": given}).status_code == 401
    for path in ("/", "/docs", "/readyz"):
        assert stack.http.get(path, headers={"Authorization": ""}).is_success

    other = {"Authorization": "Bearer second"}
    assert stack.http.get("/v1/jobs", headers=other).json()["jobs"] == []
    for method, tail in [("GET", ""), ("GET", "/events"), ("POST", "/cancel"), ("DELETE", "")]:
        reply = stack.http.request(method, f"/v1/jobs/{job_id}{tail}", headers=other)
        assert reply.status_code == 404
    assert stack.job(job_id)["state"] == "succeeded"

    job, key = {"kind": "render", "request": {"source": ""}}, {"Idempotency-Key": "shared"}
    mine, theirs = (stack.http.post("/v1/jobs", json=job, headers=h) for h in (key, key | other))
    assert mine.json()["id"] != theirs.json()["id"]


def test_a_full_lane_answers_429_while_the_others_work(stack):
    ids = [stack.submit(*workloads.endless()) for _ in range(QUEUE_LIMIT)]
    kind, request = workloads.endless()
    reply = stack.http.post("/v1/jobs", json={"kind": kind, "request": request})
    assert (reply.status_code, reply.json()["code"]) == (429, "queue_full")
    assert int(reply.headers["retry-after"]) > 0
    assert stack.http.post("/v1/render", json={"source": ""}).is_success
    stack.http.post(f"/v1/jobs/{ids[-1]}/cancel")
    assert stack.submit(kind, request)


def test_two_replicas_share_the_work_and_one_dies_unnoticed(stack):
    def ask(seed: int) -> int:
        return stack.http.post("/v1/complog/query", json=workloads.query(seed)[1]).status_code

    def calls() -> Counter[int]:
        # The worker's warm-up solve may still be making calls of its own.
        return Counter(x["pid"] for x in stack.logs() if "QueryProgram" in x.get("method", ""))

    first, second = replicas(stack, "complog")
    eventually(lambda: ask(0) and calls()[first.pid] and calls()[second.pid])
    before = calls()
    assert {ask(seed) for seed in range(10)} == {200}
    assert calls() - before == {first.pid: 5, second.pid: 5}

    with unsupervised(stack), ThreadPoolExecutor(4) as clients:
        first.suspend()  # So that it dies with calls under way.
        statuses = clients.map(ask, range(40))
        time.sleep(0.5)
        kill(first)
        assert set(statuses) == {200}
        assert stack.http.get("/readyz").is_success


@pytest.mark.parametrize(
    ("part", "named"), [("transducer", "transducer"), ("worker", "worker"), ("redis", "Redis")]
)
def test_a_part_that_is_down_is_named_and_its_return_is_enough(stack, part, named):
    kind, request = workloads.transduce(1)
    with unsupervised(stack):
        kill(stack.process(part))
        for reply in (stack.http.post("/v1/transduce", json=request), stack.http.get("/readyz")):
            assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
            assert named in reply.json()["detail"]
        waiting = [] if part == "redis" else [stack.submit(kind, request)]
        time.sleep(1)
    stack.wait_until_ready()
    assert stack.http.post("/v1/transduce", json=request).is_success
    assert all(stack.job(job_id)["state"] == "succeeded" for job_id in waiting)


def test_the_client_follows_its_job_through_a_restart_of_the_gateway(stack):
    gateway = stack.process("gateway")

    def kill_once(*_: object) -> None:
        if not is_gone(gateway):
            kill(gateway)

    with Client(stack.url, api_key="first", progress=kill_once) as client:
        assert client.solve(Path(__file__).parents[2] / "examples/spirals").status == "solved"
    assert is_gone(gateway)


def test_no_job_is_lost_when_each_process_is_killed_in_turn(stack):
    with under_load(stack):
        for part in ("redis", "worker", "gateway", *SERVICES):
            kill(*replicas(stack, part))
            stack.wait_until_ready()


def test_no_job_is_lost_when_all_are_killed_at_once(stack):
    with under_load(stack):
        with unsupervised(stack):
            parts = [process for _, process in stack.processes()]
            kill(*parts)
            stack.supervisor.kill()
        stack.supervisor.wait()
        stack.start()


def test_a_job_whose_worker_keeps_dying_fails_after_three_tries(stack):
    job_id = stack.submit(*workloads.endless())
    for tries in (1, 2, 3):
        eventually(lambda: stack.job(job_id, "running")["tries"] == tries)  # noqa: B023
        kill(stack.process("worker"))
    job = stack.job(job_id)
    assert (job["state"], job["tries"]) == ("failed", 3)
    assert "worker died" in job["error"]["detail"]


def test_a_job_whose_service_keeps_dying_fails_after_three_tries(stack):
    job_id = stack.submit(*workloads.endless())
    for _ in range(3):
        stack.wait_until_ready()
        eventually(lambda: stack.job(job_id, "running") and stack.is_busy("ilp"))
        with unsupervised(stack):
            kill(stack.process("ilp"))
            stack.job(job_id, "queued", "failed")
    job = stack.job(job_id)
    assert (job["state"], job["tries"]) == ("failed", 3)
    assert "ilp service died" in job["error"]["detail"]


def test_sigterm_answers_those_waiting_and_keeps_unfinished_jobs(stack):
    job_id = stack.submit(*workloads.endless())
    stack.job(job_id, "running")
    parts = psutil.Process(stack.supervisor.pid).children(recursive=True)
    transducer, gateway = stack.process("transducer"), stack.process("gateway")
    with ThreadPoolExecutor(1) as client:
        transducer.suspend()
        waiting = client.submit(stack.http.post, "/v1/transduce", json=workloads.transduce(1)[1])
        eventually(lambda: 'lane="direct-short"} 1.0' in stack.http.get("/metrics").text)
        stack.supervisor.terminate()
        eventually(lambda: psutil.CONN_LISTEN not in {c.status for c in gateway.net_connections()})
        transducer.resume()
        assert waiting.result().is_success
    assert stack.supervisor.wait(60) == 0
    assert all(map(is_gone, parts))

    stack.start()
    eventually(lambda: stack.job(job_id, "running"))
    stack.http.post(f"/v1/jobs/{job_id}/cancel")
    states = [event["state"] for event in stack.events(job_id) if "state" in event]
    assert states == ["queued", "running", "queued", "running", "cancelled"]
    assert stack.job(job_id)["tries"] == 1
