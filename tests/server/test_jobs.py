"""Jobs through the running server."""

import time
import uuid

import httpx
import pytest
import redis
import workloads
from real_stack import Stack, eventually


@pytest.fixture
def store(stack: Stack) -> redis.Redis:
    path = (stack.data_dir / "sockets" / "redis.sock").resolve()
    return redis.Redis(unix_socket_path=str(path), decode_responses=True)


@pytest.mark.parametrize("make", workloads.MIXED)
def test_a_route_and_a_job_give_what_the_operation_gives_in_process(stack, make):
    kind, request = make(1)
    expected = workloads.right_result(kind, request)
    reply = stack.http.post(workloads.route_of(kind), json=request)
    assert workloads.timeless(reply.json()) == expected
    job = stack.job(stack.submit(kind, request))
    assert (job["state"], job["tries"], job["error"]) == ("succeeded", 1, None)
    assert workloads.timeless(job["result"]) == expected


def test_events_tell_the_whole_story_and_resume_after_the_last_one_seen(stack):
    job_id = stack.submit(*workloads.solve(2))
    events = stack.events(job_id)
    states = [event["state"] for event in events if event["event"] == "state"]
    assert states == ["queued", "running", "succeeded"]
    progress = [event for event in events if event["event"] == "progress"]
    assert stack.job(job_id)["progress"]["stage"] == progress[-1]["stage"]
    assert stack.events(job_id, {"Last-Event-ID": events[1]["id"]}) == events[2:]
    last = {"Last-Event-ID": events[-1]["id"]}
    assert stack.http.get(f"/v1/jobs/{job_id}/events", headers=last).status_code == 204


def test_a_failed_job_holds_the_problem_that_its_route_answers_with(stack):
    request = {"source": "(forward"}
    answered = stack.http.post("/v1/render", json=request).json()
    job = stack.job(stack.submit("render", request))
    assert (job["state"], job["result"], answered["status"]) == ("failed", None, 422)
    assert job["error"] | {"request_id": None} == answered | {"request_id": None}


def test_an_idempotency_key_gives_one_job_for_one_request(stack):
    def submit(seed: int) -> httpx.Response:
        kind, request = workloads.render(seed)
        return stack.http.post("/v1/jobs", json={"kind": kind, "request": request}, headers=key)

    key = {"Idempotency-Key": uuid.uuid4().hex}
    finished = stack.job(submit(1).json()["id"])
    again = submit(1)
    assert (again.status_code, again.json()) == (202, finished)
    assert submit(2).status_code == 409
    assert stack.http.delete(again.headers["location"]).status_code == 204
    assert stack.http.get(again.headers["location"]).status_code == 404
    assert stack.job(submit(2).json()["id"])["result"] != finished["result"]


def test_jobs_are_listed_newest_first_by_page_and_by_filter(stack):
    ids = [stack.submit(*workloads.query(seed)) for seed in range(3)]
    failed = stack.job(stack.submit("render", {"source": "("}))["id"]
    wanted = {"kind": "complog_query", "limit": 2}
    first = stack.http.get("/v1/jobs", params=wanted).json()
    second = stack.http.get("/v1/jobs", params=wanted | {"before": first["next"]}).json()
    assert [job["id"] for job in first["jobs"] + second["jobs"]][:3] == ids[::-1]
    assert stack.http.get("/v1/jobs?state=failed").json()["jobs"][0]["id"] == failed


def test_long_jobs_starve_no_solve_and_cancelling_them_frees_the_processor(stack):
    ids = [stack.submit(*workloads.endless()) for _ in range(3)]
    stack.job(ids[1], "running")
    assert stack.http.post("/v1/solve", json=workloads.solve(3)[1]).json()["rule"]
    assert stack.job(stack.submit(*workloads.solve(4)))["state"] == "succeeded"
    states = [stack.http.get(f"/v1/jobs/{job_id}").json()["state"] for job_id in ids]
    assert states == ["running", "running", "queued"]
    assert stack.http.post("/v1/ilp/learn", json=workloads.learn(1)[1]).is_success
    eventually(lambda: stack.is_busy("ilp"))

    for job_id in reversed(ids):
        assert stack.http.post(f"/v1/jobs/{job_id}/cancel").json()["state"] == "cancelled"
    eventually(lambda: not stack.is_busy("ilp"), timeout_s=20)
    assert [stack.job(job_id)["tries"] for job_id in ids] == [1, 1, 0]


def test_cancelling_a_finished_job_changes_nothing(stack):
    job = stack.job(stack.submit(*workloads.render(1)))
    assert stack.http.post(f"/v1/jobs/{job['id']}/cancel").json() == job


@pytest.mark.parametrize("source", ["", "(forward"], ids=["a result", "an error"])
def test_a_route_leaves_nothing_stored(stack, store, source):
    before = set(store.keys("whichside:*:" + "?" * 32))
    stack.http.post("/v1/render", json={"source": source})
    assert eventually(lambda: set(store.keys("whichside:*:" + "?" * 32)) <= before, timeout_s=20)


def test_a_client_that_hangs_up_stops_its_work(stack):
    kind, request = workloads.endless()
    with pytest.raises(httpx.ReadTimeout):
        stack.http.post(workloads.route_of(kind), json=request, timeout=1)
    eventually(lambda: not stack.is_busy("ilp"), timeout_s=20)
    assert 'whichside_queue_depth{lane="direct-long"} 0.0' in stack.http.get("/metrics").text


def test_a_job_fails_at_its_deadline_whether_running_or_queued(stack):
    largest = {"cycles": 500, "runs": 240}
    running = stack.job(stack.submit("dreaming_experiment", largest, deadline_s=0.2))
    ahead = [stack.submit(*workloads.endless()) for _ in range(2)]
    queued = stack.job(stack.submit(*workloads.experiment(1), deadline_s=0.2))
    for job_id in ahead:
        stack.http.post(f"/v1/jobs/{job_id}/cancel")
    for job in (running, queued):
        assert (job["state"], job["error"]["code"]) == ("failed", "deadline")
    assert queued["tries"] == 0


def test_a_finished_job_keeps_its_result_for_a_day_and_drops_its_request(stack, store):
    job = stack.job(stack.submit(*workloads.render(1)))
    for key in (f"whichside:job:{job['id']}", f"whichside:events:{job['id']}"):
        assert store.expiretime(key) == pytest.approx(time.time() + 24 * 3600, abs=600)
    assert not store.hexists(f"whichside:job:{job['id']}", "request")


def test_a_record_in_another_format_is_refused_by_name(stack, store):
    job_id = stack.job(stack.submit(*workloads.render(1)))["id"]
    assert store.hget(f"whichside:job:{job_id}", "format") == "1"
    store.hset(f"whichside:job:{job_id}", "format", 2)
    detail = stack.http.get(f"/v1/jobs/{job_id}").json()["detail"]
    store.hset(f"whichside:job:{job_id}", "format", 1)
    assert "format 2" in detail


def test_one_request_id_marks_the_logs_of_every_part_of_a_solve(stack):
    headers = {"X-Request-Id": '"},{"level":"forged'}
    reply = stack.http.post("/v1/solve", json=workloads.solve(5)[1], headers=headers)
    assert reply.headers["x-request-id"] == headers["X-Request-Id"]

    def parts() -> set[str]:
        lines = stack.logs()
        return {x["process"] for x in lines if x.get("request_id") == headers["X-Request-Id"]}

    eventually(lambda: parts() >= {"gateway", "worker"})
    assert parts() >= {"synthesis", "transducer", "ilp", "complog"}


def test_metrics_count_requests_and_jobs(stack):
    stack.job(stack.submit(*workloads.render(1)))
    text = stack.http.get("/metrics").text
    assert 'whichside_jobs_total{kind="render",state="succeeded"}' in text
    assert 'whichside_http_seconds_count{route="/v1/jobs/{id}",status="200"}' in text
    assert "whichside_workers 1.0" in text
