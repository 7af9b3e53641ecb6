"""A mistaken or outsize term is refused with a reason, and never crashes."""

import random
import re

import numpy as np
import pytest
from drawn_facts import facts_of
from plain_prolog import verdicts
from pydantic import ValidationError
from random_terms import RandomTerms

from whichside.api import SavedRule
from whichside.common.call import Call
from whichside.common.errors import CancelledError, InvalidInputError, LimitExceededError
from whichside.rules.binders import BINDERS
from whichside.rules.checking import objection_to
from whichside.rules.english.sides import describe
from whichside.rules.evaluation import Evaluator
from whichside.rules.operators import FORMS, OPERATORS
from whichside.rules.prolog import all_definitions, rule_text
from whichside.rules.prolog_facts import facts_text
from whichside.rules.syntax import parse, text_of
from whichside.rules.types import TRUTH
from whichside.scoring.learning import learn
from whichside.scoring.voting import saved_leaning

STRAYS = [*BINDERS, *OPERATORS, *FORMS, *"(),:.xyX3'\"{}é\0\n", "in", "if", "hulls", "has", "1e9"]


def fault_in(text, facts):
    try:
        return objection_to(parse(text), facts)
    except InvalidInputError as error:
        return str(error)


def assert_prolog_agrees(rules, facts, folder):
    texts, shared = [rule_text(r, facts) for r in rules], facts_text(facts) + all_definitions(facts)
    assert verdicts(folder, texts, shared) == [Evaluator(facts).holds(r).tolist() for r in rules]


def mutated(text, rng):
    tokens = re.findall(r"[\w.]+|[<>!]=|\S", text)
    place, other = rng.randrange(len(tokens)), rng.randrange(len(tokens))
    stray = rng.choice([rng.choice(STRAYS), tokens[other]])
    edits = [[], [stray], [stray], [stray, tokens[place]]]
    tokens[place : rng.choice([place + 1, place + 1, max(place, other)])] = rng.choice(edits)
    return " ".join(tokens)


def test_a_damaged_term_is_refused_or_runs(facts, tmp_path):
    rng, terms, panels = random.Random(0), RandomTerms(facts, 0, 2), Evaluator(facts)
    outcomes, sound = set(), []
    for _ in range(4000):
        text = mutated(text_of(terms.make(TRUTH, depth=rng.choice([1, 2]))), rng)
        try:
            rule = SavedRule(term=text)
        except ValidationError as error:
            assert re.search(r"column \d+: expected|alone says nothing", str(error)), text
            outcomes.add("unread")
            continue
        term = parse(text)
        assert parse(text_of(term)) == term
        if rng.random() < 0.1:
            learn([term, term], facts)
        try:
            leanings = saved_leaning(rule, panels)
        except InvalidInputError:
            outcomes.add("ill typed")
            continue
        assert ((leanings > 0.5) == panels.holds(term)).all(), text
        assert all(describe(term, panels, panels.holds(term))), text
        sound.append(term)
    assert outcomes == {"unread", "ill typed"} and len(sound) > 100
    assert_prolog_agrees(sound, facts, tmp_path)


@pytest.mark.parametrize(
    "text", ["true", "all(x in figures: true)", "not true or (true iff no(x in drawing))", "2 > 1"]
)
def test_a_term_that_says_little_still_runs_in_prolog(facts, tmp_path, text):
    assert_prolog_agrees([parse(text)], facts, tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "column 1: expected a number, a name or a variable, but found the end"),
        ("some(x in figures: solid(x)", 'column 28: expected ")", but found the end'),
        ("count(x in figures) > 1,5", 'column 24: expected the end of the term, but found ","'),
        ("1 < count(x in figures) < 4", 'column 25: expected "and" between two comparisons'),
        ("some(fig in figures)", "column 6: expected a variable, which is one small letter"),
        ("not exists(x in figures)", "column 5: expected a binder (some, no, all, count, "),
        ("some(x in figure)", 'Did you mean "figures"?'),
        ("some(x in figures: triangel(x))", 'Did you mean "triangle"?'),
        ("some(x in figures: SOLID(x))", 'Did you mean "solid"?'),
        ("some(x in figures: solid(y))", "the variable y is used outside what binds it"),
        ("some(x in figures: size(x))", "size(x) gives a number, where a truth is needed"),
        ("some(x in corners: solid(x))", "solid cannot be said of one of the corners"),
        ("count(x in figures)", "gives a number, where a truth is needed"),
        ("3 and 4", "3 gives a number, where a truth is needed"),
        ("abs(1, 2) > 0", "abs takes 1 argument"),
        ("some(x in hulls)", '"hulls" is not a name'),
        ("(" * 5000 + "true" + ")" * 5000, "nested at most 60 deep"),
        ("not " * 4000 + "true", "nested at most 60 deep"),
        ("1 + " * 4000 + "1 > 0", "nested at most 60 deep"),
        ("true and " * 3000 + "true", "at most 20,000 characters"),
        ("9" * 400 + " > 0", "a number up to 1,000,000,000"),
        ("".join(f"some(x{n} in figures: " for n in range(9)) + "true" + ")" * 9, "8 variables"),
        ("some(x in reach(y in figures: reach(z in y: others(z))))", "cannot use reach"),
    ],
    ids=lambda text: text[:40],
)
def test_the_message_says_what_is_wrong(facts, text, message):
    assert message in fault_in(text, facts)


def test_signs_may_be_typed_as_a_word_processor_writes_them():
    typed = "every(x\u00a0in figures:\r\n  −2 × size(x) ≤ .5 or size(x) == 3.)"
    assert text_of(parse(typed)) == "all(x in figures: -2 * size(x) <= 0.5 or size(x) = 3)"


def test_a_long_conjunction_runs_and_can_be_saved(facts):
    rule = SavedRule(term=" and ".join(f"count(x in figures) < {n}" for n in range(4, 600)))
    reopened = SavedRule.model_validate_json(rule.model_dump_json())
    assert (saved_leaning(reopened, Evaluator(facts)) > 0.5).tolist() == [
        True,
        False,
        True,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("wrapper", "core"),
    [("sign({})", "2"), ("mod(7, {})", "2"), ("when(true iff (true iff defined({})), 1)", "2")],
)
def test_prolog_grows_only_in_proportion_to_the_term(facts, wrapper, core):
    def length(levels):
        text = core
        for _ in range(levels):
            text = wrapper.format(text)
        return len(rule_text(parse(f"{text} > 0"), facts))

    assert length(6) < 3 * length(3)


@pytest.mark.parametrize(
    "source",
    [
        "figures",
        "each(v in figures)",
        "union(figures, x)",
        "reach(v in x: figures)",
    ],
)
def test_a_binder_with_too_many_cases_is_undefined_in_that_panel_alone(scenes, crowd, source):
    innermost = f"count(w in {source} if size(x) > 0)"
    term = f"most(x in figures: most(y in figures: most(z in figures: {innermost})))"
    np.testing.assert_equal(Evaluator(facts_of(crowd, scenes[1])).number(parse(term)), [np.nan, 4])


def test_the_deepest_nest_of_binders_runs_on_a_crowd(crowd):
    body = "true"
    for n in range(7, 0, -1):
        body = f"some(x{n} in others(x{n - 1}): size(x{n}) > 0 and {body})"
    rule = SavedRule(term=f"some(x0 in figures: {body})")
    assert (saved_leaning(rule, Evaluator(facts_of(crowd))) < 0.5).all()


@pytest.mark.parametrize(
    "wrapper", ["{}", "not {}", "no(v in figures: {})", "count(v in figures if {}) = 0"]
)
def test_no_term_is_decided_by_a_binder_that_was_cut_short(scenes, crowd, wrapper):
    nest = "some(x in figures: some(y in figures: some(z in figures: some(w in others(x, y, z)))))"
    panels, term = Evaluator(facts_of(crowd, scenes[1])), parse(wrapper.format(nest))
    assert panels.too_crowded(term).tolist() == [True, False]
    assert not panels.holds(term)[0]
    assert not panels.too_crowded(parse("count(x in figures) > 3")).any()


def test_a_long_term_stops_part_way_when_its_caller_has_gone(facts):
    rule = SavedRule(term=" and ".join(f"count(x in figures) < {n}" for n in range(100)))
    answers = iter([False] * 20 + [True])
    with pytest.raises(CancelledError):
        saved_leaning(rule, Evaluator(facts, Call(is_cancelled=answers.__next__)))


def test_too_many_hulls_are_refused(crowd):
    hull = "hull(w in union(x, union(y, z)))"
    rule = parse(f"some(x in figures: some(y in figures: some(z in figures: area({hull}) > 9)))")
    with pytest.raises(LimitExceededError, match="hulls in one panel"):
        facts_of(crowd, rules=[rule])
