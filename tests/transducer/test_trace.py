import subprocess
from xml.etree import ElementTree

import pytest

from whichside.common.errors import InvalidInputError
from whichside.logo.interpreter import run
from whichside.synthesis.library import shipped_library
from whichside.transducer.trace import trace_facts
from whichside.transducer.trace_aleph import aleph_task
from whichside.transducer.trace_diagram import state_diagram

SOURCES = (
    "(triangle 0 20 0 10) (square 5 -20 -90 10)",
    "(fill (triangle 0 -20 0 10)) (square 5 20 0 10)",
    "(define (odd-name a) (turn a)) (odd-name -0.00001) (pen dots 2 3 (forward 1e3))",
    "",
)


@pytest.fixture(scope="module")
def runs():
    return [run(source, shipped_library().functions) for source in SOURCES]


def swipl(folder, text, goal):
    (folder / "facts.pl").write_text(text)
    command = ["swipl", "-q", "-g", goal, "-t", "halt", "facts.pl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_facts_have_the_papers_form(runs):
    lines = trace_facts(runs).splitlines()
    assert "trace(p1, [s0, s1, s2])." in lines
    assert "trace(p4, [s0])." in lines
    assert "has_info(p1, s2, square, [5, -20, -90, 10], [5, -20, 270])." in lines
    assert "has_info(p3, s1, 'odd-name', [0], [0, 0, 0])." in lines


def test_the_papers_theory_runs_in_plain_prolog(runs, tmp_path):
    theory = (
        "pos(A) :- has_info(A, _, square, _, [_, E, F]), has_info(A, _, triangle, _, [_, J, _]),"
        " J > E, bw_270_90(F), gt(F, 90)."
    )
    goal = "findall(P, (trace(P, _), pos(P)), Ps), write(Ps)"
    assert swipl(tmp_path, trace_facts(runs) + theory, goal) == "[p1]"


def test_the_aleph_task_reads_with_alephs_operators(runs, tmp_path):
    files = aleph_task(trace_facts(runs), panels=4, positives=1)
    assert (files["task.f"], files["task.n"].count("left(")) == ("left(p1).\n", 3)
    stubs = ":- op(500, fy, #).\nset(_, _). modeh(_, _). determination(_, _).\n"
    stubs += "modeb(_, Goal) :- assertz(mode_of(Goal)).\n"
    goal = "forall(mode_of(Goal), predicate_property(Goal, visible)), write(ok)"
    assert swipl(tmp_path, stubs + files["task.b"], goal) == "ok"
    with pytest.raises(InvalidInputError, match="positives"):
        aleph_task("", panels=4, positives=4)


def test_the_aleph_task_leaves_alephs_own_directive_alone(runs):
    background = trace_facts(runs) + "symmetric(a).\npoint_symmetric(a).\n"
    text = aleph_task(background, 4, 1, [":- determination(left/1, symmetric/1)."])["task.b"]
    assert text.endswith("\nmirror_symmetric(a).\npoint_symmetric(a).\n")
    assert "determination(left/1, mirror_symmetric/1)" in text


def test_the_diagram_shows_each_state_and_call(runs):
    texts = set(ElementTree.fromstring(state_diagram(runs[0])).itertext())
    assert {"s0", "s2", "(square 5 -20 -90 10)", "x 5, y -20, angle 270°"} <= texts
    assert "and 61 more states" in state_diagram(run("(repeat 100 (turn 1))"))
