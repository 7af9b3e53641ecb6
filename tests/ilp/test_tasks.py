"""Tasks as people write them, and replies that can be trusted."""

import json
import subprocess
import sys

import httpx
import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.common.ilp_files import task_files

ANSWER = "grand(A,B) :- parent(A,C), parent(C,B).\n"
MODES = ":- modeh(1, f(+n)).\n:- modeb(1, even(+n)).\n"
EVEN = "even(N) :- 0 is N mod 2.\n"
EXAMPLES = (["f(2)", "f(4)"], ["f(1)", "f(3)"])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text,
        lambda text: f"% déjà vu\n{text}".replace("\n", "\r\n"),
        lambda text: f"% old Mac\n{text}".replace("\n", "\r"),
        lambda text: text.replace("\n", " ").strip(),
    ],
)
def test_line_endings_marks_and_accents(learn, family, saved):
    reply = learn({name: saved(text) for name, text in family.items()})
    assert (reply.theory, reply.tp, reply.fn, reply.tn, reply.fp) == (ANSWER, 3, 0, 22, 0)


@pytest.mark.parametrize("odd", ["'é \"x\\'), halt, (\\\\'", "'$VAR'(1)", '"a b"', "'V0'"])
def test_odd_constants_stay_text(learn, aleph, odd):
    background = (
        f":- modeh(1, f(+n)).\n:- modeb(1, tag(+n, #t)).\ntag(1,{odd}). tag(2,{odd}). tag(3,b)."
    )
    reply = learn(aleph(background, ["f(1)", "f(2)"], ["f(3)"]))
    assert (reply.theory, reply.accuracy) == (f"f(A) :- tag(A,{odd}).\n", 1)


def test_alephs_single_file(learn):
    text = f"""
        :- use_module(library(aleph)).
        :- if(current_predicate(use_rendering/1)).
        :- use_rendering(prolog).
        :- endif.
        :- aleph.
        :- aleph_set(i, 2).
        {MODES}
        :- determination(f/1, even/1).
        :- begin_bg. {EVEN} :- end_bg.
        :- begin_in_pos. f(2). f(4). :- end_in_pos.
        :- begin_in_neg. f(1). :- end_in_neg.
    """
    reply = learn({"task.pl": text})
    assert (reply.theory, reply.ignored) == ("f(A) :- even(A).\n", [])


def test_poppers_bias_may_have_rules_and_constraints(learn, family):
    family["bias.pl"] = """
        %* a block
        comment *% /* Prolog's; too. */ head_pred(grand,2). link(parent). body_pred(P,2) :- link(P).
        enable_pi. note("5% more").
        type(grand,(person,person)). type(P,(person,person)) :- link(P).
        :- body_literal(0,_,2,_).
    """
    reply = learn(family)
    assert reply.theory == ANSWER
    assert reply.ignored == [
        ":- body_literal(0,_,2,_). (bias.pl, line 6)",
        "note/1 (bias.pl, line 4)",
    ]


def test_what_is_not_honoured_is_named(learn, aleph):
    more = ":- set(evalfn, user).\n:- set(depth, 5).\n:- modeb(1, gone(+n)).\ncost(_,_,_).\n"
    reply = learn(aleph(MODES + EVEN + more, *EXAMPLES), settings={"nosie": 1})
    assert reply.ignored == [
        "set(evalfn, user) (task.b, line 4)",
        "set(depth, 5) (task.b, line 5)",
        "set(nosie, 1) (the request)",
        "cost/3 (task.b, line 7)",
    ]
    assert "gone/1" in reply.warnings[0]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"bk.pl": None}, "bk.pl is missing"),
        ({"bk.pl": "parent(a,b).\nparent(a b).\n"}, "bk.pl, line 2: syntax error"),
        ({"bk.pl": "parent(a,b).\nparent(b,c)"}, "line 2: syntax error (the last clause has no"),
        ({"bk.pl": "/* open"}, "line 1: syntax error (end of file in block comment)"),
        ({"bias.pl": "head_pred(f,0). enable_recursion.", "exs.pl": "pos(f)."}, "can vary"),
        ({"bk.pl": ":- [people].\n"}, "consults people"),
        ({"bk.pl": "parent(A,B) :- mother(A,B)."}, "mother/2 is not defined"),
        ({"bk.pl": "father(a,b)."}, "parent/2 has a mode but is not defined"),
        ({"bias.pl": "body_pred(parent,2)."}, "no head_pred"),
        ({"bias.pl": "head_pred(grand,2). type(grand,(a,))."}, "the 2 arguments of grand/2"),
        ({"bias.pl": "head_pred(grand,2). max_vars(many)."}, "max_vars"),
        ({"bias.pl": "head_pred(grand,2). body_pred(shell,1)."}, "not allowed in the sandbox"),
        ({"exs.pl": "pos(grand(a,b)).\nposs(grand(b,c))."}, "exs.pl, line 2: poss(grand(b,c))"),
        ({"exs.pl": "pos(grand(a,b)).\n\nnge(grand(b,_))."}, "exs.pl, line 3: nge("),
        ({"exs.pl": "pos(grand(a,b)).\nneg(b,c)."}, "line 2: neg(b,c) is neither"),
        ({"exs.pl": "\npos(grand(a,b)),\npos(grand(b,c))."}, "line 2: examples are joined by a"),
        ({"exs.pl": "pos(grand(a,b)).\npos(grand(b,c));neg(a)."}, "line 2: examples are joined"),
        ({"exs.pl": "pos(grand(a,b)).\npos(grand(b,c)).neg(a)."}, "line 2: examples are joined"),
        ({"bk.pl": "parent(a,b).\nparent(b,c).parent(c,d)."}, "line 2: a full stop between two"),
        ({"exs.pl": "pos(grand(a,b)).\npos(grand(b,c).\n"}, "line 2: syntax error"),
        ({"exs.pl": "pos(uncle(ann,bob))."}, "line 1: the example uncle(ann,bob)"),
        ({"exs.pl": "neg(grand(ann,bob))."}, "no positive examples: write each as pos"),
    ],
)
def test_faults_are_named(learn, family, change, named):
    with pytest.raises(InvalidInputError) as refusal:
        learn({name: text for name, text in (family | change).items() if text is not None})
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "more", "warning"),
    [
        ("bk.pl", "grand(ann,bob).", "the background has clauses for grand/2"),
        ("exs.pl", "age(ann,7).", "exs.pl, line 26: age/2 is read as background"),
        ("exs.pl", "more to come\nneg(grand(di,di)).", "exs.pl, line 26: skipped"),
        ("bk.pl", "# a note\nparent(x,y).", "bk.pl, line 5: skipped"),
        ("bias.pl", "type(grand,(person,person)).", "with those that do: parent/2"),
    ],
)
def test_what_would_mislead_is_warned_of(learn, family, name, more, warning):
    assert learn(family).warnings == []
    (given,) = learn(family | {name: family[name] + more}).warnings
    assert warning in given


def test_a_skipped_line_takes_no_example_with_it(learn, family):
    reply = learn(family | {"exs.pl": f"#\n// first batch\n{family['exs.pl']}"})
    assert (reply.tp, reply.tn, len(reply.warnings)) == (3, 22, 2)


def test_a_clause_that_is_dropped_is_named_with_its_line(learn, family):
    reply = learn(family | {"bk.pl": f"{family['bk.pl']}age(a,1), age(b,2).\natom(x).\n"})
    assert [each[each.index("(bk.pl") :] for each in reply.ignored] == [
        "(bk.pl, line 5)",
        "(bk.pl, line 6)",
    ]


def test_what_is_not_honoured_is_the_first_cause(learn, aleph):
    more = ":- set(verbosity, 0).\nrefine(_, _).\n"
    reply = learn(aleph(MODES + EVEN + more, ["f(1)", "f(3)"], ["f(2)", "f(5)"]))
    assert reply.likely_causes[0].endswith("not honoured: refine/2 (task.b, line 5)")


@pytest.mark.parametrize(
    ("background", "positives", "feature"),
    [
        (":- modeh(1, false).", [], "induce_constraints"),
        (EVEN, ["f(2)"], "induce_modes"),
        (MODES + EVEN, [], "induce_incremental"),
    ],
)
def test_other_kinds_of_induction_are_refused_by_name(learn, aleph, background, positives, feature):
    with pytest.raises(InvalidInputError, match=feature):
        learn(aleph(background, positives, []))


def test_a_head_of_constants_is_refused_as_it_could_only_memorise(learn, aleph):
    with pytest.raises(InvalidInputError, match="f/1 has no argument that can vary"):
        learn(aleph(":- modeh(1, f(#n)).", *EXAMPLES))


def test_an_undefined_mode_is_an_error_if_nothing_is_learned(learn, aleph):
    with pytest.raises(InvalidInputError, match="even/1"):
        learn(aleph(MODES, *EXAMPLES))


def test_a_memorised_example_is_listed_as_uncovered(learn, aleph):
    background = f"{MODES}{EVEN}:- modeb(1, name(+n, #name)).\nname(7, seven).\n"
    reply = learn(aleph(background, ["f(2)", "f(4)", "f(7)"], ["f(1)", "f(3)"]))
    assert (reply.theory, reply.uncovered, reply.fn) == ("f(A) :- even(A).\n", ["f(7)"], 1)


@pytest.mark.parametrize(
    ("background", "negatives", "cause"),
    [
        (":- modeh(1, f(+n)).\n:- modeb(1, even(+number)).\n" + EVEN, ["f(1)"], "type number"),
        (MODES + "even(N) :- N > _.", ["f(1)"], "calls to even/1 failed"),
        (MODES + "even(N) :- even(N).", ["f(1)"], "does not finish"),
        (MODES + "even(1).", ["f(1)"], "set negation to true"),
        (MODES + EVEN, ["f(2)"], "both positive and negative"),
        (MODES + EVEN + ":- determination(f/1, evn/1).", ["f(1)"], "no body predicate"),
    ],
)
def test_the_likely_cause_is_given(learn, aleph, background, negatives, cause):
    reply = learn(aleph(background, EXAMPLES[0], negatives))
    assert reply.theory == ""
    assert cause in " ".join(reply.likely_causes)


def test_the_time_limit_returns_the_best_so_far(learn, aleph):
    """`stuck` defeats Prolog's own limits, and is first called after `even` has been tried."""
    wide = "".join(
        f":- modeb(1, next{n}(+n, -m)).\nnext{n}(X, Y) :- Y is X + {n}.\n" for n in range(150)
    )
    background = f"""{MODES}{EVEN}{wide}
        :- set(i, 3).
        :- set(clauselength, 6).
        :- modeb(1, deeper(+m, -k)).
        :- modeb(1, stuck(+k)).
        deeper(X, X).
        stuck(_) :- catch((repeat, fail), _, (repeat, fail)).
    """
    reply = learn(aleph(background, ["f(2)", "f(4)", "f(5)"], ["f(1)", "f(3)"]), timeout_s=4)
    assert (reply.stop_reason, reply.theory) == ("timeout", "f(A) :- even(A).\n")
    assert (reply.tp, reply.uncovered) == (2, ["f(5)"])


def test_a_directive_that_never_ends_is_refused(learn, family):
    family["bk.pl"] += ":- repeat, fail.\n"
    with pytest.raises(LimitExceededError, match="timeout_s"):
        learn(family, timeout_s=0.01)


def test_cross_validation_withholds_each_example_once(learn, aleph):
    examples = ([f"f({n})" for n in range(start, 40, 2)] for start in (0, 1))
    folds = learn(aleph(MODES + EVEN, *examples), folds=4).cross_validation
    assert [(fold.tp, fold.tn) for fold in folds.folds] == [(5, 5)] * 4
    assert (folds.accuracy, folds.standard_error) == (1, 0)


def command(*arguments):
    line = [sys.executable, "-m", "whichside.cli.main", "learn", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True)


def test_the_command_reads_side_files_as_windows_saves_them(tmp_path, aleph):
    files = aleph(f"{MODES}:- [parts/numbers].\n", *EXAMPLES) | {"parts/numbers.pl": EVEN}
    (tmp_path / "parts").mkdir()
    for name, text in (files | {"unused.pl": "broken(", "test.n": "f(6).\n"}).items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert task_files(tmp_path) == task_files(tmp_path / "task") == files
    printed = command(tmp_path / "task.b", "--test", tmp_path / "test.n").stdout
    assert printed.startswith("f(A) :- even(A).\n% solved: tp 2, fn 0, tn 2, fp 0")
    assert "% test set: tp 0, fn 0, tn 0, fp 1" in printed

    (tmp_path / "task.f").unlink()
    refused = command(tmp_path)
    assert (refused.returncode, "no positive examples" in refused.stderr) == (2, True)


def test_the_route_and_the_command_agree(server_url, family, tmp_path):
    for name, text in family.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    route = f"{server_url}/v1/ilp/learn"
    reply = httpx.post(route, json={"files": family, "timeout_s": 30}, timeout=60).json()
    assert (reply["theory"], reply["stop_reason"]) == (ANSWER, "solved")
    assert json.loads(command(tmp_path, "--json").stdout) == reply
    refused = httpx.post(route, json={"files": family | {"bk.pl": ":- [gone]."}}, timeout=60)
    assert (refused.is_client_error, "gone" in refused.json()["detail"]) == (True, True)
