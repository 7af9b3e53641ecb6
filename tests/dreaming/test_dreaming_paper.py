from xml.etree import ElementTree

import numpy as np
import pytest

from whichside.api import CounterExampleRequest, ExperimentRequest
from whichside.common.context import Context
from whichside.common.errors import LimitExceededError
from whichside.dreaming.agent import Agent, Real
from whichside.dreaming.paper.landscape import Bigrams, Walk, percept_reached
from whichside.pipeline.operations.dreaming import counter_example, experiment


def test_the_model_learns_only_while_awake():
    log = []

    class Model:
        def learn(self, real):
            log.append(("E", real.experience))

        def imagine(self, question, rng):
            return f"dream of {question}"

    class Strategy:
        def wonder(self, rng):
            return "flying"

        def learn(self, experience, verdict, *, awake):
            log.append(("H", experience, verdict, awake))

    agent = Agent(Model(), Strategy(), len)
    agent.wake(Real("day"))
    assert agent.dream(np.random.default_rng(0)) == "dream of flying"
    assert log == [("E", "day"), ("H", "day", 3, True), ("H", "dream of flying", 15, False)]


@pytest.mark.parametrize("seed", range(5))
def test_bigrams_agree_with_a_search_of_every_move(seed):
    rng, strategy, moves = np.random.default_rng(seed), Bigrams(1, 30, 0), []
    for length in (2, 40, 7, 90):
        walk = Walk.over(rng.integers(50, size=(1, 30)) * 1.0, rng.integers(30, size=(1, length)))
        strategy.learn(walk, percept_reached(walk), awake=True)
        percepts = walk.percepts[0]
        moves += zip(percepts, percepts[1:], np.diff(walk.places[0]), strict=False)
        asked = rng.uniform(-5, 55, (1, 20))
        for percept, move, stand_in in zip(asked[0], *np.squeeze(strategy.act(asked)), strict=True):
            assert stand_in == min((start for start, _, _ in moves), key=lambda s: abs(s - percept))
            rivals = [(reward, step) for start, reward, step in moves if start == stand_in]
            assert (max(rivals)[0], move) in rivals


def test_the_experiment_matches_the_reference_table():
    reply = experiment(ExperimentRequest(runs=300), Context())
    for curves, reward, miss, blur in (
        (reply.awake, (5.5, 6.3, 10.0), (39.7, 39.2, 31.3), (3.36, 0.383, 0.048)),
        (reply.dreaming, (7.1, 11.8, 17.9), (35.6, 25.9, 6.7), (2.04, 0.090, 0.007)),
    ):
        assert np.take(curves.reward, [0, 9, 59]) == pytest.approx(reward, rel=0.08)
        assert np.take(curves.action_error, [0, 9, 59]) == pytest.approx(miss, abs=2)
        assert np.take(curves.quantization_error, [0, 9, 59]) == pytest.approx(blur, rel=0.25)


@pytest.mark.parametrize(("span", "cycles", "runs"), [(4, 1, 1), (37, 3, 2), (1000, 2, 1)])
def test_any_size_gives_curves_plots_and_progress(span, cycles, runs):
    request, seen = ExperimentRequest(span=span, cycles=cycles, runs=runs, seed=3), []
    reply = experiment(request, Context(progress=lambda *event: seen.append(event)))
    assert reply == experiment(request, Context())
    assert len(reply.dreaming.reward) == cycles and seen[-1] == ("dreaming", cycles, cycles)
    assert [ElementTree.fromstring(svg).tag[-3:] for svg in reply.plots.values()] == ["svg"] * 4
    if cycles == 1:
        assert reply.plots["action-error"].count("<circle") == 2


def test_too_large_an_experiment_is_refused():
    with pytest.raises(LimitExceededError, match="span × cycles × runs"):
        experiment(ExperimentRequest(span=1000, cycles=500, runs=200), Context())


def test_self_labelled_data_gains_nothing():
    reply = counter_example(CounterExampleRequest(runs=400), Context())
    assert abs(reply.self_labelled_gain.mean) < 0.4
    assert reply.truly_labelled_gain.mean > 10
