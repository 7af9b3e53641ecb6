"""Commands where Python lacks what Windows lacks, and Stitch. No Windows machine is involved."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from real_stack import WHICHSIDE

EXAMPLE = Path(__file__).parents[2] / "examples/triangle-above-square"
SITE = """
import os, socket, sys

sys.modules.update(dict.fromkeys(["resource", "fcntl", "grp", "termios", "stitch_core"]))
del os.EX_DATAERR, os.fork, os.killpg, socket.send_fds, socket.AF_UNIX
if any(word.endswith("_renderer.py") for word in sys.orig_argv):
    sys.platform = "other"
"""


@pytest.fixture
def whichside(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SITE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    return lambda *words: subprocess.run(
        [*WHICHSIDE, *map(str, words)], env=environment, capture_output=True, text=True
    )


def test_a_solve_works_without_the_prolog_check(whichside, tmp_path):
    query = tmp_path / "query.svg"
    query.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">'
        '<path d="M40 35h20L50 15zM40 60h20v20H40z" fill="none" stroke="black"/></svg>'
    )
    done = whichside("solve", EXAMPLE, "--query", query, "--json")
    assert done.returncode == 0, done.stderr
    reply = json.loads(done.stdout)
    assert (reply["predictions"][-1]["side"], reply["checked_by_prolog"]) == ("left", False)


def test_complog_grounds_its_variables(whichside, tmp_path):
    (tmp_path / "p.complog").write_text("3 :: p(a). p(X) -> q(X). query(q(a)).")
    assert "C_D = 3" in whichside("complog", tmp_path / "p.complog").stdout


def test_the_server_says_what_it_needs(whichside):
    done = whichside("serve")
    assert (done.returncode, "use WSL" in done.stderr) == (3, True)
