"""A user's Prolog runs, and reaches nothing but its own clauses."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from whichside.common.call import Call
from whichside.common.errors import (
    CancelledError,
    DeadlineError,
    InvalidInputError,
    UnavailableError,
)
from whichside.ilp.prolog import worker
from whichside.ilp.service import check
from whichside.v1.ilp_pb2 import CheckRequest


def holds(program, *goals, call=None):
    return list(check(CheckRequest(program=program, goals=goals), call or Call()).holds)


def test_goals_may_count_negate_and_compute():
    program = """
        :- dynamic hole/1.
        size(p1, 3). size(p1, 5). size(p2, 1).
        left(P) :- aggregate_all(max(S), size(P, S), Most), Most * 2 > 9, \\+ hole(P),
            findall(S, size(P, S), Sizes), sum_list(Sizes, 8), maplist([S]>>(S > 0), Sizes).
    """
    assert holds(program, "left(p1)", "left(p2)") == [True, False]


@pytest.mark.parametrize(
    "program",
    [
        ":- table p/1.\np(X) :- p(X).\np(1).",
        ":- use_module(library(clpfd)).\np(X) :- X #= 3 - 2.",
        ":- op(700, xfx, likes).\n1 likes a.\np(X) :- X likes _.",
        ":- dynamic p/1.\n:- forall(member(X, [1]), assertz(p(X))).",
        "succ(0, 1).\np(X) :- succ(_, X), write(X), nl.",
        "p(X) :- dif(X, 2), limit(1, member(X, [1])), list_to_assoc([X-a], _).",
        "one --> [1].\np(X) :- phrase(one, [X]).",
    ],
)
def test_ordinary_prolog_runs(program):
    assert holds(program, "p(1)", "p(2)") == [True, False]


@pytest.mark.parametrize(
    ("program", "named"),
    [
        ("a :- shell('touch {path}').", "shell/"),
        (":- shell('touch {path}').\na.", "line 1"),
        ("a :- open('{path}', write, _).", "open/"),
        ("a :- G = open('{path}', write, _), call(G).", "cannot tell which goal"),
        ("a :- assertz((b :- open('{path}', write, _))).", "assertz/1"),
        (":- consult('{path}').\na.", "not among the files"),
        (":- use_module(library(process)).\na.", "library(process)"),
        ("user:term_expansion(_, b).\na.", "may not name a module"),
        ("a :- halt.", "halt/"),
    ],
)
def test_files_and_the_shell_are_refused(tmp_path, program, named):
    path = tmp_path / "made"
    with pytest.raises(InvalidInputError) as refusal:
        holds(program.format(path=path), "a")
    assert named in str(refusal.value)
    assert not path.exists()


def test_what_the_sandbox_passes_still_cannot_open_a_file():
    # library(sandbox) lets a running program load any library.
    with pytest.raises(InvalidInputError, match="cannot be opened"):
        holds("a :- use_module(library(csv)).", "a")


def test_faults_are_named():
    with pytest.raises(InvalidInputError, match="line 2: syntax error"):
        holds("a.\nb(.\n", "a")
    with pytest.raises(InvalidInputError, match=r"b/1 is not defined \(reached from a/0\)"):
        holds("a :- b(1).", "a")


def test_nothing_passes_between_calls():
    assert holds(":- dynamic seen/0.\na :- assertz(seen).", "a", "seen") == [True, True]
    assert holds(":- dynamic seen/0.", "seen") == [False]


def test_calls_may_overlap():
    with ThreadPoolExecutor(4) as threads:
        replies = threads.map(lambda n: holds(f"n({n}).", "n(3)")[0], range(12))
    assert list(replies) == [n == 3 for n in range(12)]


def test_a_loop_that_catches_everything_is_stopped():
    loop = "a :- repeat, catch(fail, _, true)."
    with pytest.raises(DeadlineError):
        holds(loop, "a", call=Call(time.monotonic() + 0.3))
    polls = iter(range(100))
    with pytest.raises(CancelledError):
        holds(loop, "a", call=Call(is_cancelled=lambda: next(polls) > 10))


def test_memory_is_capped(monkeypatch):
    monkeypatch.setattr(worker, "MEMORY_BYTES", 400 << 20)
    with pytest.raises(InvalidInputError, match=r"memory|stopped its process"):
        holds("grow(A) :- atom_concat(A, A, B), grow(B), atom(A).", "grow(x)")
    assert holds("a.", "a") == [True]


def test_without_prolog_the_error_says_so(monkeypatch):
    monkeypatch.setattr(worker, "_FORK_SERVER", worker._ForkServer())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnavailableError, match="SWI-Prolog is not installed"):
        holds("a.", "a")


def test_no_process_outlives_its_caller():
    """The caller dies with a worker in a loop. Its pipe closes only once all three are gone."""
    script = """
import os, subprocess, threading
from whichside.common.call import Call
from whichside.ilp.prolog.worker import Worker
subprocess.DEVNULL = 1
prolog = Worker(Call())
prolog.load({"program": "a :- repeat, fail."})
threading.Timer(0.1, os._exit, [0]).start()
prolog.ask('holds(["a"])')
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode
        == 0
    )
