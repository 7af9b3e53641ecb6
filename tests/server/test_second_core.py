"""A service gives the same answers with its twin process as without it, and outlives it."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from real_stack import eventually

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="there is no twin"
)

EXAMPLE = Path(__file__).parents[2] / "examples" / "triangle-above-square"
STARTED = """
import os, signal, sys, time
from functools import partial
from pathlib import Path
from whichside.common import second_core
from whichside.common.call import Call
from whichside.common.errors import CancelledError, InvalidInputError

def where(_):
    return os.getpid()

def refuse(item):
    if item > 2:
        raise InvalidInputError(item)

def for_ever(call):
    while True:
        call.check()
        time.sleep(0.01)

second_core.start(int)
"""


def run(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_solve_is_the_same_with_a_twin():
    run(f"""
from pathlib import Path
from whichside.api import SolveRequest
from whichside.common import second_core
from whichside.common.context import Context
from whichside.pipeline.operations.solve import solve

folders = Path({str(EXAMPLE)!r}).iterdir()
panels = {{f.name: [each.read_bytes() for each in sorted(f.iterdir())] for f in folders}}
request = SolveRequest(**panels, include=["programs", "panels"])
alone = solve(request, Context()).model_dump(exclude={{"seconds"}})
second_core.start(int)
assert second_core.is_free()
assert solve(request, Context()).model_dump(exclude={{"seconds"}}) == alone
""")


def test_items_are_shared_and_the_earliest_fault_is_named():
    printed = run(f"""{STARTED}
print(len(set(second_core.each(where, range(5), Call()))))
try:
    second_core.each(refuse, range(6), Call())
except InvalidInputError as error:
    print(error)
""")
    assert printed.split() == ["2", "3"]


def test_a_cancel_frees_the_twin():
    printed = run(f"""{STARTED}
try:
    second_core.both(where, for_ever, Call(is_cancelled=lambda: True))
except CancelledError:
    while not second_core.is_free():
        time.sleep(0.01)
    print(len(set(second_core.both(where, where, Call()))))
""")
    assert printed.split() == ["2"]


def test_work_goes_on_when_the_twin_is_killed():
    printed = run(f"""{STARTED}
os.kill(second_core.both(where, where, Call())[1], signal.SIGKILL)
for _ in range(3):
    print(second_core.each(where, range(2), Call()) == [os.getpid()] * 2)
""")
    assert printed.split() == ["True"] * 3


def test_the_twin_ends_with_its_parent():
    twin = run(
        f"{STARTED}print(second_core.both(where, where, Call())[1], flush=True)\nos._exit(0)"
    )

    def has_ended():
        try:
            return psutil.Process(int(twin)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(has_ended)
