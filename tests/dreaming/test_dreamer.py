import math

import numpy as np
import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.dreaming.agent import Real
from whichside.dreaming.control.discrete import OutcomeModel
from whichside.dreaming.control.dreamer import Dreamer
from whichside.dreaming.control.dynamics import PolynomialModel
from whichside.dreaming.control.experience import Babbles, Steps, Task, Verdicts
from whichside.dreaming.control.remapping import Remapping
from whichside.dreaming.control.reward import DeclaredReward
from whichside.dreaming.control.saving import load, save
from whichside.v1.dreaming_pb2 import SavedAgent

LINE = Task(2, low=(-1.0,), high=(1.0,))
SENSORS = Task(2, low=(-math.inf,) * 20, high=(math.inf,) * 20, remap=True)
GAINS = np.linspace(1, 3, 20)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def on_a_line(rng, count=40, gains=(1.0,)):
    places, actions = rng.uniform(-0.5, 0.5, (count, 1)), rng.integers(2, size=count)
    return Steps.of(places * gains, actions, (places + 0.2 * actions[:, None] - 0.1) * gains)


def corridor():
    dreamer = Dreamer(Task(2, 10), DeclaredReward("next == 9", "next == 9"))
    dreamer.observe(Steps.of([3, 4, 5, 4], [1, 1, 0, 0], [4, 5, 4, 3]))
    return dreamer


def seeker(rng, task=LINE, gains=(1.0,)):
    dreamer = Dreamer(task, DeclaredReward("-abs(next[0] - 0.3)"))
    dreamer.observe(on_a_line(rng, gains=gains))
    return dreamer


def test_it_dreams_its_way_to_a_goal_that_it_has_never_reached(rng):
    dreamer = corridor()
    assert dreamer.act(range(9)).tolist() != [1] * 9
    dreamer.dream(rng)
    assert dreamer.act(range(9)).tolist() == [1] * 9


def test_it_also_learns_while_awake():
    dreamer = corridor()
    dreamer.observe(Steps.of([8], [1], [9]))
    assert dreamer.act([8]).tolist() == [1]


def test_outcomes_keep_their_frequencies_and_only_untried_pairs_are_guessed(rng):
    model = OutcomeModel(Task(2, 5))
    model.learn(Real(Steps.of([0, 0, 0, 0, 3], [0] * 5, [1, 1, 1, 2, 2])))
    tried = model.imagine(Babbles(np.array([[0.0], [0.0]]), np.array([0, 1])), rng)
    assert (tried.nexts[:, 0].tolist(), tried.weights.tolist()) == ([1, 2], [0.75, 0.25])
    guessed = model.imagine(Babbles(np.array([[4.0]]), np.array([0])), rng)
    assert guessed.nexts[guessed.weights.argmax(), 0] == 3


def test_noisy_signals_do_not_swell_the_dream(rng):
    dreamer = Dreamer(Task(1, 1000), DeclaredReward())
    dreamer.observe(Steps.of([0] * 500, [0] * 500, [1] * 500, rng.random(500)))
    assert dreamer.dream(rng) <= 500 + 4 * 999


def test_the_polynomial_finds_a_curved_law_despite_a_wall(rng):
    def law(states, actions):
        return states + 0.1 * np.sin(2 * states[:, ::-1]) + 0.05 * actions[:, None]

    model = PolynomialModel(Task(2, low=(-2.0, -2.0), high=(2.0, 2.0)))
    states, actions = rng.uniform(-1, 1, (300, 2)), rng.integers(2, size=300)
    nexts = law(states, actions)
    nexts[:4] = 0
    model.learn(Real(Steps.of(states[:200], actions[:200], nexts[:200])))
    dream = model.imagine(Babbles(states[200:], actions[200:]), rng)
    assert np.abs(dream.nexts - nexts[200:]).max() < 0.003


def test_it_steers_in_continuous_states(rng):
    dreamer = seeker(rng)
    dreamer.dream(rng)
    assert dreamer.act([-0.9, 0.1, 0.5, 0.9]).tolist() == [1, 1, 0, 0]


def test_remapping_finds_the_one_coordinate_behind_twenty_sensors(rng):
    dreamer = seeker(rng, SENSORS, GAINS)
    dreamer.dream(rng)
    assert len(dreamer.remapping.axes) == 1
    assert dreamer.act(np.outer([-0.4, 0.1, 0.5], GAINS)).tolist() == [1, 1, 0]


def test_remapping_passes_over_a_sensor_that_never_varies(rng):
    steps = on_a_line(rng)
    states, nexts = (np.insert(s, 1, 1e6 + 0.1, axis=1) for s in (steps.states, steps.nexts))
    assert len(Remapping.learn(Steps.of(states, steps.actions, nexts)).axes) == 1


def test_a_remapped_dream_is_judged_within_the_bounds(rng):
    task = Task(2, low=(-1.0,), high=(1.0,), remap=True)
    dreamer = Dreamer(task, DeclaredReward("sqrt(next + 1)"))
    dreamer.observe(on_a_line(rng))
    dreamer.dream(rng)
    assert dreamer.act([-0.5, 0.5]).tolist() == [1, 1]


def test_remapping_keeps_a_faint_coordinate_if_actions_move_it(rng):
    states = rng.normal(size=(200, 1)).repeat(2, axis=1)
    steps = Steps.of(states, [0] * 200, states + np.array([0.001, -0.001]))
    remapping = Remapping.learn(steps)
    assert len(remapping.axes) == 2 and remapping.discernibility(steps) == 1
    by_variance = Remapping(remapping.centre, remapping.scale, remapping.axes[:1])
    assert by_variance.discernibility(steps) == 0


@pytest.mark.parametrize("kind", ["table", "grid", "remapped"])
@pytest.mark.parametrize("has_dreamed", [False, True])
def test_a_loaded_agent_carries_on_as_the_saved_one(kind, has_dreamed, rng):
    gains = GAINS if kind == "remapped" else (1.0,)
    original = seeker(rng, SENSORS if kind == "remapped" else LINE, gains)
    later = on_a_line(rng, gains=gains)
    if kind == "table":
        original, later = corridor(), Steps.of([5, 6], [1, 1], [6, 7])
    if has_dreamed:
        original.dream(rng)
    original.observe(later)
    copy = load(save(original))
    for _ in range(2):
        assert save(copy) == save(original)
        choices = []
        for dreamer in (original, copy):
            same = np.random.default_rng(1)
            choices.append([dreamer.act(later.nexts), dreamer.explore(later.nexts, same)])
            dreamer.dream(same)
        assert np.array_equal(*choices)


def test_a_python_reward_must_be_given_again(rng):
    def reward(steps):
        return Verdicts(steps.nexts[:, 0], steps.ended)

    dreamer = Dreamer(LINE, reward)
    dreamer.observe(on_a_line(rng))
    dreamer.dream(rng)
    assert load(save(dreamer), reward).act([0.0]).tolist() == [1]
    with pytest.raises(InvalidInputError, match="written in Python"):
        load(save(dreamer))


def test_damaged_and_newer_files_are_refused():
    content = save(corridor())
    for damaged in [b"hello", *(content[:end] for end in range(len(content)))]:
        with pytest.raises(InvalidInputError):
            load(damaged)
    with pytest.raises(InvalidInputError, match="format 2"):
        load(content + SavedAgent(format_version=2).SerializeToString())


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (" -1\n", -1),
        ("next[1] - state[0] * 2 ** action", 2),
        ("0 < state[0] <= 1 and not action == 0", 1),
        ("next[0] > 2 and 10 or -1", 10),
        ("next[0] > 9 and 10 or -1", -1),
        ("(next[0] > 9) - (next[0] > 0)", -1),
        ("10 if state[1] % 2 else max(abs(-3), sqrt(next[1]))", 3),
    ],
)
def test_formulas(formula, expected):
    assert DeclaredReward(formula)(Steps.of([[1, 2]], [1], [[3, 4]])).rewards.tolist() == [expected]


@pytest.mark.parametrize(
    "formula",
    [
        "",
        "1 +",
        "print(1)",
        "state.size",
        "'a'",
        "next[1]",
        "next[-1]",
        "signal",
        "2 ^ 3",
        "min(1)",
    ],
)
def test_anything_else_is_refused_when_the_agent_is_made(formula):
    with pytest.raises(InvalidInputError, match=r"reward\.pay"):
        Dreamer(LINE, DeclaredReward(formula))


@pytest.mark.parametrize(("field", "formula"), [("pay", "1 / next"), ("ends", "sqrt(next - 1)")])
def test_a_reward_that_is_not_a_number_names_its_step_and_changes_nothing(field, formula):
    dreamer = Dreamer(Task(1, 3), DeclaredReward(**{field: formula}))
    with pytest.raises(InvalidInputError, match=rf"{field}: .* from \[2.0\] to \[0.0\]"):
        dreamer.observe(Steps.of([2], [0], [0]))
    assert save(dreamer) == save(Dreamer(dreamer.task, dreamer.reward))


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (Steps.of([0, 10], [0, 0], [1, 1]), r"transitions\[1\].state"),
        (Steps.of([0], [2], [1]), r"transitions\[0\].action"),
        (Steps.of([0], [0], [1.5]), r"transitions\[0\].next"),
        (Steps.of([0], [0], [1], math.nan), r"transitions\[0\].signal"),
        (Steps.of([[0, 1]], [0], [[0, 1]]), "1 number"),
        (Steps.of([0, 1], [0], [1]), "as many"),
    ],
)
def test_bad_transitions_are_named(steps, words):
    with pytest.raises(InvalidInputError, match=words):
        corridor().observe(steps)


def test_limits():
    with pytest.raises(LimitExceededError, match="without remap"):
        Task(2, low=(0.0,) * 9, high=(1.0,) * 9)
    with pytest.raises(LimitExceededError, match="states × actions"):
        Task(32, 10_000)
    with pytest.raises(LimitExceededError, match="real steps"):
        corridor().observe(Steps.of(*np.zeros((3, 100_000))))
