"""The OpenAPI document is complete, and true of the running server."""

import re
import subprocess
import sys
from pathlib import Path

from whichside.pipeline.operations import all_operations

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def test_every_operation_is_a_described_route_and_a_job_kind(stack):
    document = stack.http.get("/openapi.json").json()
    submission = document["paths"]["/v1/jobs"]["post"]["requestBody"]["content"]["application/json"]
    assert set(submission["schema"]["discriminator"]["mapping"]) == set(all_operations())
    for operation in all_operations().values():
        assert operation.run.__doc__.startswith(
            document["paths"][operation.route]["post"]["summary"]
        )


def test_the_manual_lists_every_operation_as_it_is():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    rows = re.findall(r"^\| (`.*`) \| (short|long) \| (.*) s \|$", manual, re.MULTILINE)
    assert {
        (f"/v1/{name.strip('`')}", lane, seconds)
        for names, lane, seconds in rows
        for name in names.split(", ")
    } == {(each.route, each.lane, f"{each.deadline_s:,g}") for each in all_operations().values()}


def test_the_docs_page_needs_nothing_from_outside(stack):
    links = re.findall(r'(?:src|href)="([^"]+)"', stack.http.get("/docs").text)
    assert links
    assert all(link.startswith("/") and stack.http.get(link).is_success for link in links)


def test_schemathesis_finds_no_5xx_and_no_reply_off_the_schema(stack, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{stack.url}/openapi.json"]
    command += [f"--checks={','.join(CHECKS)}", "--phases=examples,fuzzing", "--max-examples=10"]
    command += ["--seed=1", "--suppress-health-check=all", "--no-color", "--request-timeout=200"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    for job in stack.http.get("/v1/jobs?limit=1000").json()["jobs"]:
        stack.http.post(f"/v1/jobs/{job['id']}/cancel")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\d+ generated, \d+ passed", done.stdout)


def test_every_field_and_parameter_is_described(stack):
    document = stack.http.get("/openapi.json").json()
    fields = {
        f"{model}.{name}": field
        for model, schema in document["components"]["schemas"].items()
        for name, field in schema.get("properties", {}).items()
    }
    fields |= {
        f"{path}?{parameter['name']}": parameter
        for path, methods in document["paths"].items()
        for method in methods.values()
        for parameter in method.get("parameters", [])
    }
    assert "SolveRequest.left" in fields
    assert [name for name, field in fields.items() if not field.get("description")] == []


def test_solve_comes_first_and_every_example_works_as_it_stands(stack):
    paths = stack.http.get("/openapi.json").json()["paths"]
    assert next(iter(paths)) == "/v1/solve"
    replies = {}
    for path, methods in paths.items():
        content = methods.get("post", {}).get("requestBody", {}).get("content", {})
        if example := content.get("application/json", {}).get("example"):
            replies[path] = stack.http.post(path, json=example)
    assert {path: reply.text for path, reply in replies.items() if reply.is_error} == {}
    assert replies["/v1/solve"].json()["predictions"][0]["side"] == "left"
