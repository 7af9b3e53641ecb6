import base64
import json
from pathlib import Path

import httpx
import pytest
import typer
from typer.testing import CliRunner

from whichside.cli.commands import dream

EXAMPLES = Path(__file__).parents[2] / "examples"
CORRIDOR = {
    "task": {"states": 6, "actions": 2},
    "reward": {"pay": "next == 5", "ends": "next == 5"},
}


@pytest.fixture
def post(server_url):
    def post(route, **body):
        return httpx.post(f"{server_url}/v1/dreaming/{route}", json=body, timeout=120)

    return post


def test_bring_your_own_world_over_http(post):
    moves = [{"state": 1, "action": 1, "next": 2}, {"state": 2, "action": 0, "next": 1}]
    started = post("agent/observe", **CORRIDOR, transitions=moves[:1]).json()
    seen = post("agent/observe", agent=started["agent"], transitions=moves[1:]).json()
    rested = post("agent/dream", agent=seen["agent"]).json()
    assert (rested["real_steps"], rested["dreamed_steps"]) == (2, 12)
    assert post("agent/act", agent=rested["agent"], states=[0, 4]).json() == {"actions": [1, 1]}


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("agent/observe", {}, "give task"),
        ("agent/observe", {"task": {"actions": 2, "low": [0], "high": [None]}}, "need a formula"),
        (
            "agent/observe",
            CORRIDOR | {"transitions": [{"state": 6, "action": 0, "next": 0}]},
            "[0].state",
        ),
        ("agent/act", {"agent": "aGVsbG8=", "states": [0]}, "not a saved agent"),
        ("agent/act", {"agent": "aGVsbG8=", "states": [0, [1, 2]]}, "states[1]"),
        ("agent/dream", {"agent": "é"}, "base64"),
        ("experiment", {"span": 3}, "span"),
    ],
)
def test_bad_requests_name_the_field(post, route, body, words):
    response = post(route, **body)
    assert response.status_code in (400, 422) and words in response.json()["detail"]


def test_the_experiment_as_a_route_and_as_a_job(post, stack):
    request = {"span": 100, "cycles": 20, "runs": 5, "seed": 1}
    reply = post("experiment", **request).json()
    assert len(reply["awake"]["reward"]) == len(reply["dreaming"]["quantization_error"]) == 20
    assert stack.job(stack.submit("dreaming_experiment", request), "succeeded")["result"] == reply


def test_the_commands_write_their_files(tmp_path):
    app = typer.Typer()
    dream.register(app)

    def invoke(*words):
        result = CliRunner().invoke(app, ["dream", *map(str, words)], catch_exceptions=False)
        return result.stdout

    like = EXAMPLES / "spirals" / "left"
    reply = json.loads(invoke("drawings", tmp_path, "--like", like, "--temperature", 0, "--json"))
    first = reply["dreams"][0]
    assert (tmp_path / "dream-0-1.png").read_bytes() == base64.b64decode(first["image"])
    assert first["parent"] in range(6) and len(first["changes"]) == 1
    assert "awake / dreaming" in invoke("experiment", "--runs", 2, "--plots", tmp_path)
    assert len(list(tmp_path.glob("*.svg"))) == 4
    assert "its own labels" in invoke("counter-example", "--runs", 10)
