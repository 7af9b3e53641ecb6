"""Files sent with curl, and the refusals that a sender of files meets."""

import base64
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from whichside.client import Client

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"
PANEL = ABOVE / "left/1.png"


@pytest.fixture
def curl(server_url):
    def post(route, *fields):
        command = ["curl", "-sS", "--noproxy", "*", server_url + route]
        command += [f"-F{field}" for field in fields]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return post


@pytest.fixture(scope="module")
def clean(server_url):
    return Client(server_url).solve(ABOVE).model_dump(mode="json")


def test_uploaded_panels_give_the_clean_result(curl, clean):
    folders = {"left": "left", "right[]": "right", "queries": "queries"}
    fields = [
        f"{field}=@{path}"
        for field, folder in folders.items()
        for path in sorted((ABOVE / folder).iterdir())
    ]
    reply = curl("/v1/solve", *fields, "include=programs")
    assert (reply["rule"], reply["predictions"]) == (clean["rule"], clean["predictions"])
    assert len(reply["programs"]) == 12


def test_an_uploaded_zip_gives_the_clean_result(curl, clean, tmp_path):
    archive = shutil.make_archive(tmp_path / "puzzle", "zip", EXAMPLES, ABOVE.name)
    assert curl("/v1/solve", f"sheet=@{archive}")["rule"] == clean["rule"]


def test_data_urls_give_the_clean_result(stack, clean):
    request = {
        side: [
            f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
            for path in sorted((ABOVE / side).iterdir())
        ]
        for side in ("left", "right")
    }
    assert stack.http.post("/v1/solve", json=request).json()["rule"] == clean["rule"]


def test_a_saved_rule_may_be_uploaded(curl, clean, tmp_path):
    rule = tmp_path / "rule.json"
    rule.write_text(json.dumps(clean["rule"]["saved"]), encoding="utf-8-sig")
    assert (
        curl("/v1/apply", f"rule=@{rule}", f"panels=@{PANEL}")["predictions"][0]["side"] == "left"
    )


def test_prolog_files_from_windows_may_be_uploaded(curl, tmp_path):
    texts = {
        "bk.pl": "% Famille\nparent(zoé,bob).\nparent(bob,cy).\n",
        "exs.pl": "pos(child(bob,zoé)).\npos(child(cy,bob)).\nneg(child(zoé,bob)).\n",
        "bias.pl": "head_pred(child,2).\nbody_pred(parent,2).\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    reply = curl("/v1/ilp/learn", *(f"files=@{tmp_path / name}" for name in texts), "timeout_s=100")
    assert (reply["tp"], reply["fn"], reply["tn"], reply["fp"]) == (2, 0, 1, 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([f"sheet=@{__file__}"], "sheet is not an image"),
        ([f"left=@{PANEL}", f"right=@{__file__}"], "right[0] is not an image"),
        ([f"left=@{PANEL}"], "right is empty"),
        ([f"sheet=@{PANEL}"], "sheet has no frames"),
        (["sheet=page.png"], "put @ before it"),
        ([f"sheet=@{PANEL}"] * 2, "sheet is given 2 times"),
        ([f"shete=@{PANEL}"], "shete"),
    ],
)
def test_a_mistake_gets_a_4xx_that_names_it(curl, fields, cause):
    problem = curl("/v1/solve", *fields)
    assert problem["status"] == 422
    assert cause in problem["detail"]
