"""Rules about several figures, from the generator's own scenes written as programs."""

from random import Random

import numpy as np
import pytest
import scene_rules
from scene_drawing import COLOURS, CORNERS, random_scene
from scenes import scene_for

from whichside.common.context import Context
from whichside.ilp.terms import proposals
from whichside.ilp.terms.clauses import Clause, Use
from whichside.ilp.terms.joins import GUARD, join
from whichside.ilp.terms.literals import Literals
from whichside.ilp.terms.space import Space
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.pipeline.solving.perceiving import facts_of
from whichside.pipeline.solving.ranking import learn, rank
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import only_panels, to_message

NEW_PANELS = 40


def program(scene):
    lines = []
    for figure in scene:
        corners = CORNERS[figure.shape]
        turns = (np.arange(corners + 1) + 0.5) / corners - 0.25
        points = figure.place - (50 + 50j) + figure.radius * np.exp(2j * np.pi * turns)
        first, *rest = (f"(goto {point.real:.2f} {point.imag:.2f})" for point in points)
        path = f"(pen_up) {first} (pen_down) {' '.join(rest)}"
        if figure.shape == "circle":
            centre = figure.place - (50 + 50j)
            path = f"(pen_up) (goto {centre.real:.2f} {centre.imag - figure.radius:.2f}) (face 0)"
            path += f" (pen_down) (arc {figure.radius} 360)"
        lines.append("(colour {} {} {}) (fill {})".format(*COLOURS[figure.ink], path))
    return " ".join(lines)


@pytest.fixture(scope="module")
def space():
    rng = Random(0)
    scenes = [random_scene(rng, tuple(COLOURS), count) for count in [1, 2, 3, 4, 5, 6] * 4]
    return Space(facts_of([program(scene) for scene in scenes], (), Context()), work=1)


def random_clause(rng, is_universal):
    places = [(first, second) for second in range(4) for first in range(second + 1)]
    places = rng.sample(places, rng.randint(1, 3)) + [GUARD] * is_universal
    uses = frozenset(Use(*place, rng.randrange(16)) for place in places)
    return Clause(uses, is_universal).only(uses)


@pytest.mark.parametrize("is_universal", [False, True])
def test_a_clause_holds_where_its_term_does(space, is_universal):
    rng, literals = Random(1), Literals(space)
    for _ in range(60):
        clause = random_clause(rng, is_universal)
        term = clause.term(literals.by_sort)
        assert (clause.verdicts(literals, literals.words) == space.panels.holds(term)).all(), term


@pytest.mark.parametrize("is_universal", [False, True])
def test_a_tally_is_of_the_panels_where_the_longer_clause_holds(space, is_universal):
    rng, literals, weights = Random(2), Literals(space), 2 ** np.arange(len(space.facts))
    for _ in range(20):
        clause, tallies = random_clause(rng, is_universal), np.zeros((6, 6, 64), np.int64)
        layout, size = (literals.starts, literals.counts), clause.size
        join(literals.words, *layout, clause.masks(6), size, is_universal, weights, tallies)
        for place in [(0, 0), (0, size), (size, size), (size, size + 1)] + [GUARD] * is_universal:
            use = Use(*place, rng.randrange(16))
            longer = clause._replace(uses=clause.uses | {use})
            assert tallies[use] == weights[longer.verdicts(literals, literals.words)].sum()


def problem(template, panels):
    rng = Random(1)
    words = scene_rules.Words(rng)
    sides = ["left", "right", "left", "near miss"] * (panels // 4)
    scenes = [scene_for(rng, template(words), words.palette, side) for side in sides]
    return facts_of(list(map(program, scenes)), (), Context()), np.array(sides) == "left"


@pytest.mark.parametrize(
    ("template", "examples", "misfiled"),
    [
        (scene_rules.chain, 40, 1),
        (scene_rules.two_pairs, 60, 0),
        (scene_rules.every_near_some, 80, 0),
        (scene_rules.three_conditions, 60, 0),
        (scene_rules.either_placing, 100, 10),
    ],
)
def test_the_best_rule_sorts_new_scenes(template, examples, misfiled):
    facts, is_left = problem(template, examples + NEW_PANELS)
    seen, new = only_panels(facts, range(examples)), only_panels(facts, range(examples, len(facts)))
    filed = is_left[:examples] ^ (np.arange(examples) < misfiled)
    candidates = learn(to_message(seen), filed, Context())
    best = rank(
        candidates, filed, Evaluator(seen), ProblemDreams([], [], seen, Context()), Context()
    )[0]
    assert (Evaluator(new).holds(best.rule) == is_left[examples:]).mean() >= 0.95, best.rule


def test_no_clause_is_tried_where_a_plain_term_explains_twelve_panels(monkeypatch):
    facts, is_left = problem(lambda words: scene_rules.there_is(words.inks[0]), 12)
    monkeypatch.setattr(proposals, "Beam", lambda *_: pytest.fail("clauses were searched"))
    best = learn(to_message(facts), is_left, Context())[0]
    assert (Evaluator(facts).holds(best) == is_left).all()
