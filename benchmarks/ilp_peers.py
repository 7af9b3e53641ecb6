"""Runs Popper and Aleph for benchmarks/ilp.py, and scores any theory in plain SWI-Prolog."""

import json
import os
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

# Prints the literals of the theory's rules, then for each sign the examples proved and in all.
SCORER = """
literals((A, B), N) :- !, literals(A, L), literals(B, R), N is L + R.
literals((A :- B), N) :- !, literals((A, B), N).
literals(_, 1).
proved(Goal) :- catch(call_with_inference_limit(Goal, 1000000, R), _, fail),
    R \\== inference_limit_exceeded, !.
report(Goals) :- include(proved, Goals, Proved), length(Proved, P), length(Goals, N),
    format("~d ~d ", [P, N]).
memorised(Term) :- ground(Term), Term \\= (:- _).
add((:- Goal)) :- !, call(Goal).
add(Clause) :- assertz(Clause).
score :- read_file_to_terms('theory.pl', Terms, []),
    exclude(memorised, Terms, Rules), forall(member(R, Rules), add(R)),
    aggregate_all(sum(N), (member(T, Rules), T \\= (:- _), literals(T, N)), Size),
    format("~nSCORE ~d ", [Size]),
    findall(G, pos(G), Pos), report(Pos), findall(G, neg(G), Neg), report(Neg), nl.
:- op(500, fy, #), op(500, fy, *), style_check(-discontiguous), style_check(-singleton).
:- dynamic pos/1, neg/1.
modeh(_, _). modeb(_, _). determination(_, _). set(_, _).
"""


@dataclass
class Run:
    theory: str
    reached_s: float
    """When it printed its last theory: CPU or wall time, whichever is less."""
    total_s: float
    finished: bool


@dataclass
class Score:
    size: int
    tp: int
    positives: int
    fp: int
    negatives: int

    @property
    def exact(self) -> bool:
        return self.tp == self.positives and self.fp == 0

    @property
    def accuracy(self) -> float:
        return (self.tp + self.negatives - self.fp) / (self.positives + self.negatives)


def rescore(theory: str, background: Path, examples: str) -> Score:
    """Uses nothing of ours, and trusts no system's own counts. `examples` is pos/1 and neg/1."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("theory.pl", theory), ("examples.pl", examples), ("scorer.pl", SCORER)):
            Path(folder, name).write_text(text)
        goal = f"consult(scorer), consult('{background.resolve()}'), consult(examples), score"
        command = ["swipl", "-q", "-g", goal, "-t", "halt"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    return Score(*map(int, printed.rpartition("SCORE")[2].split()))


def cached(path: Path | None, run: Callable[[], Run]) -> Run:
    if path and path.exists():
        return Run(**json.loads(path.read_text()))
    result = run()
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(result)))
    return result


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def run_popper(checkout: Path, python: Path, task: Path, limit_s: int, *flags: str) -> Run:
    started = time.monotonic()
    process = subprocess.Popen(
        [python, "-u", "popper.py", task.resolve(), *flags],
        cwd=checkout,
        env=os.environ | {"PATH": f"{python.parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit_s, limit_s)),
    )
    assert process.stdout
    clauses: list[str] = []
    reached = 0.0
    for line in process.stdout:
        if "New best hypothesis" in line:
            reached = min(time.monotonic() - started, cpu_seconds(process.pid))
        if "New best hypothesis" in line or "SOLUTION" in line:
            clauses = []
        clauses += re.findall(r"\w+\(.*:-.*\.$", line)
    total = min(time.monotonic() - started, cpu_seconds(process.pid))
    return Run("\n".join(clauses) + "\n", reached or total, total, process.wait() == 0)


def run_aleph(checkout: Path, background: Path) -> Run:
    """Writes theory.pl beside `background`."""
    goal = (
        f"consult('{checkout.resolve()}/prolog/aleph_orig.pl'), read_all({background.stem}), "
        "set(verbosity, 0), induce, write_rules('theory.pl')"
    )
    started, before = time.monotonic(), os.times()
    command = ["swipl", "-q", "-g", goal, "-t", "halt"]
    subprocess.run(command, cwd=background.parent, capture_output=True)
    seconds = min(time.monotonic() - started, sum(os.times()[2:4]) - sum(before[2:4]))
    return Run(background.with_name("theory.pl").read_text(), seconds, seconds, finished=True)


def fold_examples(background: Path, folds: list[int], ending: str) -> str:
    """The positive ("f") or negative ("n") examples of a data set's published folds."""
    paths = (background.parent / "folds" / f"{background.stem}{fold}.{ending}" for fold in folds)
    return "\n".join(path.read_text() for path in paths)
