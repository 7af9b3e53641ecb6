"""What version 0.1.0 wrote from the examples still opens. Its files are in version_1/."""

import json
from pathlib import Path

import pytest
from plain_prolog import verdicts
from pydantic import ValidationError

from whichside.api import ApplyRequest, ConceptFile, SavedRule, SolveReply, SolveRequest
from whichside.client import Client
from whichside.common.context import Context
from whichside.pipeline.operations.rules import apply
from whichside.report.views import report
from whichside.rules.checking import objection_to
from whichside.rules.evaluation import Evaluator
from whichside.rules.prolog import program_for
from whichside.rules.syntax import parse

OLD = Path(__file__).with_name("version_1")
EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = json.loads((OLD / "names.json").read_bytes())
SUMMARIES = ("least", "most", "spread", "mean")


def stored(quantity, minus=None, negated=False, describes_right=False, **comparison):
    test = {"quantity": quantity, "minus": minus, "negated": negated}
    tests = [test | {"comparison": ">", "threshold": 0.5} | comparison]
    return {"format_version": 1, "theory": {"tests": tests, "describes_right": describes_right}}


def migrated(*arguments, **more):
    return parse(SavedRule.model_validate(stored(*arguments, **more)).term)


def quantities(kind):
    """Every predicate of the kind, in every place that the template had for it."""
    properties, measures, relations = (
        NAMES[kind].get(role, "").split() for role in ("property", "measure", "relation")
    )
    every = {"kind": kind}
    selections = [every, *(every | {way: [p]} for p in properties for way in ("having", "lacking"))]
    for of in selections:
        yield from ({"summary": summary, "of": of} for summary in ("count", "parity"))
    for summary in SUMMARIES:
        for of in (every, selections[-1]):
            yield from ({"summary": summary, "of": of, "measure": name} for name in measures)
            for name in relations:
                yield {"summary": summary, "of": of, "measure": name, "to": selections[-1]}


def sides_of(reply):
    return [prediction.side for prediction in reply.predictions]


@pytest.mark.parametrize("kind", NAMES)
def test_every_predicate_in_every_form_becomes_a_well_typed_term(facts, kind):
    for quantity in quantities(kind):
        assert objection_to(migrated(quantity, minus=quantity), facts) is None, quantity


def test_prolog_agrees_on_what_each_removed_predicate_becomes(facts, tmp_path):
    rules = [
        migrated(quantity)
        for kind in ("group", "junction", "run", "cluster")
        for quantity in quantities(kind)
        if quantity["summary"] in ("count", "most") and "lacking" not in quantity["of"]
    ]
    found = verdicts(tmp_path, [program_for(rule, facts) for rule in rules])
    assert found == [Evaluator(facts).holds(rule).tolist() for rule in rules]


FIGURES, SOLIDS = {"kind": "figure"}, {"kind": "figure", "having": ["solid"]}
COUNT = {"summary": "count", "of": FIGURES}
APART = {"of": FIGURES, "measure": "shift", "to": FIGURES}


@pytest.mark.parametrize(
    ("quantity", "more", "expected"),
    [
        (COUNT, {}, "01111"),
        (COUNT, {"negated": True}, "10000"),
        (COUNT, {"negated": True, "describes_right": True}, "01111"),
        (COUNT, {"comparison": "=", "threshold": 3}, "00100"),
        (COUNT, {"minus": {"summary": "count", "of": SOLIDS}, "threshold": 1.5}, "01110"),
        (COUNT | {"summary": "parity"}, {}, "00101"),
        ({"summary": "count", "of": {"kind": "group", "having": ["of_circles"]}}, {}, "01100"),
        # Where there is nothing to measure, a test is false and its negation true.
        (APART | {"summary": "least"}, {"threshold": -1}, "01110"),
        (APART | {"summary": "mean"}, {"threshold": -1, "negated": True}, "10001"),
        (APART | {"summary": "spread"}, {}, "01100"),
    ],
)
def test_each_part_of_the_template_keeps_its_meaning(facts, quantity, more, expected):
    holds = Evaluator(facts).holds(migrated(quantity, **more))
    assert "".join(str(int(each)) for each in holds) == expected


def test_a_rule_sorts_its_own_problem():
    folder = EXAMPLES / "three-in-a-line"
    reply = Client().apply(OLD / "rule.json", [folder / "left", folder / "right"])
    assert sides_of(reply) == ["left"] * 6 + ["right"] * 6


def test_a_request_that_waited_through_the_upgrade_runs():
    request = ApplyRequest.model_validate_json((OLD / "apply-request.json").read_bytes())
    assert sides_of(apply(request, Context())) == ["left", "right"]


def test_a_stored_result_gains_its_terms_and_makes_a_report():
    reply = SolveReply.model_validate_json((OLD / "solve-result.json").read_bytes())
    assert reply.rule.term == (
        "least(x in figures if triangle(x): altitude(x))"
        " - most(x in figures if square(x): altitude(x)) > 0"
    )
    assert all(rival.term for rival in reply.alternatives)
    assert reply.rule.left_text in report(reply, "old")


def test_concepts_still_make_a_rule_cheaper():
    concepts = ConceptFile.model_validate_json((OLD / "concepts.json").read_bytes())
    left, right = (
        [path.read_bytes() for path in sorted((EXAMPLES / "spirals" / side).iterdir())]
        for side in ("left", "right")
    )
    plain, taught = (
        Client().run(SolveRequest(left=left, right=right, concepts=each), SolveReply).rule
        for each in (None, concepts)
    )
    assert taught.description_complexity < plain.description_complexity


@pytest.mark.parametrize(
    "quantity",
    [{"summary": "median", "of": FIGURES}, {"summary": "most", "of": FIGURES}, {}, "count"],
)
def test_a_damaged_rule_is_refused(quantity):
    with pytest.raises(ValidationError):
        SavedRule.model_validate(stored(quantity))
