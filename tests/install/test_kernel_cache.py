"""A small project is edited between runs. Only the kernels that an edit reaches are compiled."""

import os
import subprocess
import sys

import pytest

FILES = {
    "scales.py": """
from typing import NamedTuple
from whichside.common.jit import kernel

STEP, OFFSET, UNUSED = 2, 10, 0

class Pair(NamedTuple):
    first: int
    second: int

@kernel
def stepped(number):
    return number * STEP
""",
    "scores.py": """
from sample import scales
from sample.scales import stepped
from whichside.common.jit import kernel

@kernel
def score(number):
    return stepped(number) + 1

@kernel
def shifted(number):
    return number + scales.OFFSET

@kernel
def first_of(pair):
    return pair.first
""",
    "__main__.py": """
from numba.core import event
from sample.scales import Pair
from sample.scores import first_of, score, shifted

with event.install_recorder("numba:compile") as recorder:
    print(score(3), shifted(3), first_of(Pair(first=1, second=2)))
print(*sorted({each.data["dispatcher"].__name__ for _, each in recorder.buffer}))
""",
}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "sample").mkdir()
    for name, text in FILES.items():
        (tmp_path / "sample" / name).write_text(text)
    return tmp_path


def run(project, *edits):
    """The results, and the kernels that were compiled."""
    path = project / "sample/scales.py"
    for old, new in edits:
        path.write_text(path.read_text().replace(old, new))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(project / "cache")}
    command = [sys.executable, "-B", "-m", "sample"]
    return subprocess.check_output(command, cwd=project, env=environment, text=True).splitlines()


def test_an_edit_recompiles_the_kernels_that_reach_it_and_no_others(project):
    assert run(project) == ["7 13 1", "first_of score shifted stepped"]
    assert run(project, ("10, 0", "10, 5  # A remark.\n\n")) == ["7 13 1", ""]
    assert run(project, ("= 2,", "= 4,")) == ["13 13 1", "score stepped"]
    swap = ("first: int\n    second: int", "second: int\n    first: int")
    assert run(project, (" 10,", " 20,"), swap) == ["13 23 1", "first_of shifted"]


def test_a_cache_that_is_cut_short_or_cannot_be_written_does_no_harm(project):
    (project / "cache").touch()
    assert run(project)[0] == "7 13 1"
    (project / "cache").unlink()
    run(project)
    (stored,) = project.glob("cache/*.shifted-*")
    stored.write_bytes(stored.read_bytes()[:100])
    assert run(project) == ["7 13 1", "shifted"]
