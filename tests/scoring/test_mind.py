"""C_D as CompLog's cheapest derivation, and the prior that it is made from."""

import development
import numpy as np
import pytest
from drawn_facts import dreams, facts_of
from random_terms import RandomTerms

from whichside.api import Concept, ConceptFile
from whichside.common.context import Context
from whichside.complog.reasoner import Reasoner
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.pipeline.solving.ranking import by_unexpectedness, priors_with
from whichside.rules.checking import objection_to
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.rules.types import TRUTH
from whichside.scoring.evidence import weigh
from whichside.scoring.learning import learn
from whichside.scoring.mind import Prior, shipped_prior
from whichside.scoring.program import complog_program

SOURCES = dreams(6, 0)
LARGE_CIRCLE = "some(x in figures if circle(x) and large(x))"


@pytest.fixture(scope="module")
def facts():
    return facts_of(*SOURCES)


def evidence_for(rules, facts):
    own_dreams = ProblemDreams(SOURCES, [], facts, Context())
    return weigh(rules, np.arange(6) < 3, Evaluator(facts), own_dreams, len(rules))


def bits_of(text, facts, *learned):
    found = evidence_for([parse(text)], facts)
    (ranked,) = by_unexpectedness(found, list(map(Prior, learned)), Context())
    return ranked.description_complexity - sum(found[0].excuses.values())


def test_the_program_of_any_rule_gives_its_figures(facts):
    terms, priors = RandomTerms(facts, 0, most_variables=1), priors_with(None)
    rules = [terms.make(TRUTH, depth=2) for _ in range(25)]
    priors.append(Prior(learn(rules * 2, facts)))
    for each in by_unexpectedness(evidence_for(rules, facts), priors, Context()):
        answer = Reasoner(complog_program(each.evidence, priors)).query(["sorted"])
        assert answer.world_complexity == pytest.approx(each.world_complexity, abs=0.01)
        assert answer.description_complexity == pytest.approx(each.description_complexity, abs=0.01)


def test_with_nothing_learned_a_rule_costs_its_names_and_operators(facts):
    assert bits_of(LARGE_CIRCLE, facts) == pytest.approx(cost_of(parse(LARGE_CIRCLE), facts).bits)


def test_a_name_is_priced_alike_among_the_members_of_a_variable(facts):
    cost = cost_of(parse("some(x in figures: some(y in x if solid(y)))"), facts)
    plain = cost_of(parse("some(y in figures if solid(y))"), facts)
    assert cost.names == plain.names


def test_a_part_that_recurs_is_paid_for_once(facts):
    largest = "most(x in figures if solid(x): size(x))"
    text = f"{largest} > 10 and {largest} < 30"
    assert bits_of(text, facts) < cost_of(parse(text), facts).bits - 0.5


def test_a_concept_makes_only_the_rules_that_use_it_cheaper(facts):
    concept = Concept(term="some(x in figures if circle(x) and any)", share=0.5)
    learned = ConceptFile(format_version=2, concepts=[concept])
    other = "count(x in corners) > 3"
    assert bits_of(LARGE_CIRCLE, facts, learned) < bits_of(LARGE_CIRCLE, facts) - 1
    assert bits_of(other, facts, learned) == bits_of(other, facts)


def test_what_rules_share_is_learned_and_helps_a_new_rule(facts):
    def nested(shape):
        return f"some(x in figures if {shape}(x): some(y in others(x) if solid(y): inside(y, x)))"

    learned = learn([parse(nested(s)) for s in ("circle", "triangle", "large")], facts)
    assert any("inside" in each.term and "any" in each.term for each in learned.concepts)
    assert bits_of(nested("square"), facts, learned) < bits_of(nested("square"), facts) - 2


def test_the_corpus_is_well_typed(facts):
    assert {objection_to(idea, facts) for idea in development.general_ideas()} == {None}


def test_the_shipped_prices_are_those_of_the_corpus():
    """If not, run benchmarks/fit_ranking.py with --write."""
    assert shipped_prior().learned.prices.keys() == development.learned_prior().prices.keys()
