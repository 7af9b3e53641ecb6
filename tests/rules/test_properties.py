"""What holds of any well-typed term, tried on random ones."""

import os
from typing import NamedTuple

import numpy as np
import pytest
from drawn_facts import dreams, facts_of
from plain_prolog import verdicts
from random_terms import RandomTerms

from whichside.client import Client
from whichside.rules.binders import BINDERS
from whichside.rules.checking import objection_to
from whichside.rules.cost import cost_of
from whichside.rules.english.sides import describe, readings
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import HAS
from whichside.rules.library import library
from whichside.rules.margins import margins
from whichside.rules.operators import FORMS, OPERATORS
from whichside.rules.prolog import program_for, rule_text
from whichside.rules.syntax import MAX_NUMBER, parse, text_of
from whichside.rules.terms import head_of, negation, subterms
from whichside.rules.terms import tests_of as parts_tested
from whichside.rules.types import NUMBER, TRUTH
from whichside.rules.witnesses import witness_boxes, witnesses

SEED = int(os.environ.get("TERMS_SEED", "0"))
"""Set it to try other terms."""


class Sample(NamedTuple):
    sources: list
    panels: Evaluator
    rules: list


@pytest.fixture(scope="module", params=["sparse", "crowded"])
def sample(request, scenes, crowd):
    """A rule for each name. A number is set equal to one of its values, to test it exactly."""
    is_sparse = request.param == "sparse"
    sources = scenes if is_sparse else ["", crowd, *dreams(2, SEED)]
    terms = RandomTerms(facts_of(*sources), SEED, most_variables=2 if is_sparse else 1)
    truths, numbers = (
        [terms.make(gives, depth=3, name=name) for name in terms.names(gives)]
        for gives in (TRUTH, NUMBER)
    )
    truths += [terms.make(TRUTH, depth=4) for _ in range(60)]
    panels = Evaluator(facts_of(*sources, rules=[*truths, *(("defined", n) for n in numbers)]))
    for number in numbers:
        values = [value for value in panels.number(number).tolist() if abs(value) < MAX_NUMBER]
        truths.append(("=", number, max(values, key=abs)) if values else ("defined", number))
    return Sample(sources, panels, truths)


def disagreements(sample, rules, found):
    expected = (sample.panels.holds(rule).tolist() for rule in rules)
    return [
        text_of(r) for r, own, other in zip(rules, expected, found, strict=True) if own != other
    ]


def test_the_terms_are_well_typed_and_use_every_name(sample):
    facts = sample.panels.facts
    assert {objection_to(rule, facts) for rule in sample.rules} == {None}
    names = {*OPERATORS, *FORMS, *BINDERS, *library(), *dict(facts.primitives.keys())}
    used = {head_of(term) for rule in sample.rules for term in subterms(rule)}
    assert names - used == {HAS}
    assert np.mean([np.ptp(sample.panels.holds(rule) * 1) for rule in sample.rules]) > 0.3


def test_print_then_parse_is_the_identity(sample):
    assert [parse(text_of(rule)) for rule in sample.rules] == sample.rules


def test_a_negation_holds_just_where_the_term_does_not(sample):
    found = [(~sample.panels.holds(negation(rule))).tolist() for rule in sample.rules]
    assert disagreements(sample, sample.rules, found) == []


def test_prolog_agrees_on_the_transducers_text(sample, tmp_path):
    hulled = [text_of(rule) for rule in sample.rules if "hull(" in text_of(rule)]
    reply = Client().transduce(sample.sources, rules=hulled)
    texts = [rule_text(rule, sample.panels.facts) for rule in sample.rules]
    assert len(reply.rules) == len(hulled) and set(reply.rules) <= set(texts)
    assert disagreements(sample, sample.rules, verdicts(tmp_path, texts, reply.prolog)) == []


def test_prolog_agrees_on_a_program_that_stands_alone(sample, tmp_path):
    rules = sample.rules[SEED % 3 :: 3]
    texts = [program_for(rule, sample.panels.facts) for rule in rules]
    assert disagreements(sample, rules, verdicts(tmp_path, texts)) == []


def test_english_is_complete(sample):
    for rule in sample.rules:
        texts = list(describe(rule, sample.panels, sample.panels.holds(rule)))
        texts += [text for test in parts_tested(rule) for text in readings(test, sample.panels)]
        assert not any(flaw in " ".join(texts) for flaw in ("{", "}", "None")), text_of(rule)


def test_every_term_has_a_price(sample):
    assert all(0 <= cost_of(rule, sample.panels.facts).bits < np.inf for rule in sample.rules)


def test_a_margins_sign_is_the_truth(sample):
    for test in (test for rule in sample.rules for test in parts_tested(rule)):
        steps = margins(test, sample.panels)
        agrees = (steps > 0) == sample.panels.holds(test)
        assert (agrees | np.isnan(steps)).all(), text_of(test)


def test_witnesses_are_things_of_their_own_panel(sample):
    tables = sample.panels.facts.tables.values()
    things = {(p, *box) for t in tables for p, box in zip(t.panels, t.boxes.tolist(), strict=True)}
    for rule in sample.rules:
        found = enumerate(witness_boxes(witnesses(rule, sample.panels), sample.panels))
        assert {(p, *box) for p, boxes in found for box in boxes.tolist()} <= things, text_of(rule)


def test_facts_made_for_some_rules_alone_give_the_same_verdicts(sample):
    rules = sample.rules[::12]
    found = [
        Evaluator(facts_of(*sample.sources, rules=[rule], only_for_rules=True)).holds(rule).tolist()
        for rule in rules
    ]
    assert disagreements(sample, rules, found) == []
