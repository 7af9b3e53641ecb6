"""Each question through its command and a real server, where it is a job."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SPIRALS = Path(__file__).parents[2] / "examples/spirals"
ONE, TWO, OTHER = SPIRALS / "left/1.png", SPIRALS / "left/2.png", SPIRALS / "right/1.png"
DOTS = SPIRALS.with_name("three-in-a-line") / "left/1.png"


@pytest.mark.parametrize(
    ("arguments", "field", "value"),
    [
        (("check", "some(x in strokes: winding(x) > 0)", SPIRALS), "exceptions", []),
        (("odd-one-out", ONE, DOTS, TWO), "odd", 1),
        (("describe", ONE), "contents", ["a curve"]),
        (("classify", ONE, TWO), "statuses", {"1": "unsolved", "2": "unsolved"}),
    ],
)
def test_a_command_gets_its_answer_and_report(server_url, tmp_path, arguments, field, value):
    command, report = Path(sys.executable).with_name("whichside"), tmp_path / "why.html"
    options = ("--json", "--effort=quick", f"--url={server_url}", f"--report={report}")
    done = subprocess.run([command, *arguments, *options], capture_output=True, check=True)
    assert json.loads(done.stdout)[field] == value
    assert "data:image/png" in report.read_text(encoding="utf-8")
