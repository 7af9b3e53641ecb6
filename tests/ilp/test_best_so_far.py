"""A run that is stopped leaves its best theory."""

import json

import httpx
import pytest

from whichside.api import LearnReply, LearnRequest
from whichside.common.context import Context
from whichside.common.errors import Interruption
from whichside.pipeline.operations import ilp

# `stuck` never returns, and lies too deep to be called in the first round.
WIDE = "".join(f":- modeb(1, add{n}(+n, -m)).\nadd{n}(X, Y) :- Y is X + {n}.\n" for n in range(150))
FILES = {
    "task.b": f"""{WIDE}
        :- modeh(1, f(+n)), modeb(1, even(+n)), modeb(1, deeper(+m, -k)), modeb(1, stuck(+k)).
        :- set(i, 3), set(clauselength, 6).
        even(N) :- 0 is N mod 2.
        deeper(X, X).
        stuck(_) :- catch((repeat, fail), _, (repeat, fail)).
    """,
    "task.f": "f(2). f(4). f(5).",
    "task.n": "f(1). f(3).",
}
BEST = "f(A) :- even(A).\n"


def test_ctrl_c_carries_the_best_theory():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(Interruption) as interruption:
        ilp.learn(LearnRequest(files=FILES), Context(offer=interrupt))
    reply = LearnReply.model_validate_json(interruption.value.best_so_far)
    assert (reply.theory, reply.stop_reason, reply.uncovered) == (BEST, "cancelled", ["f(5)"])


def test_a_job_reports_its_best_theory_and_a_cancel_returns_it(server_url):
    with httpx.Client(base_url=server_url, timeout=60) as http:
        job = http.post("/v1/jobs", json={"kind": "ilp_learn", "request": {"files": FILES}}).json()
        route = f"/v1/jobs/{job['id']}"
        with http.stream("GET", f"{route}/events") as events:
            lines = events.iter_lines()
            assert "event: best_so_far" in lines
            assert json.loads(next(lines).removeprefix("data: "))["theory"] == BEST
        running = http.get(route).json()
        assert (running["result"], running["best_so_far"]["tp"]) == (None, 2)
        cancelled = http.post(f"{route}/cancel").json()
    assert (cancelled["state"], cancelled["result"]["theory"]) == ("cancelled", BEST)


def test_a_reply_that_was_stored_without_the_newer_fields_still_opens(learn, family):
    newer = {"covered_negatives", "choice", "choice_reason", "background"}
    assert LearnReply.model_validate(learn(family).model_dump(exclude=newer)).choice is None
