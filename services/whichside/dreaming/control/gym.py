"""The dreamer in Gymnasium environments. Needs the `gym` extra.

env = make("CartPole-v1")
dreamer = Dreamer(task_of(env), REWARDS["CartPole-v1"])
for real_steps in train(dreamer, env, 200, rng): ...
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from whichside.common.arrays import Floats, Ints
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, UnavailableError
from whichside.dreaming.control.dreamer import Dreamer
from whichside.dreaming.control.experience import Steps, Task
from whichside.dreaming.control.reward import DeclaredReward

try:
    import gymnasium
    from gymnasium import spaces, wrappers
except ImportError as error:
    raise UnavailableError("Gymnasium is not installed: install whichside[gym]") from error

Environment = gymnasium.Env[Any, Any]

ACTION_LEVELS = 3
"""A continuous action is tried at its least, its middle and its most."""
LONGEST_EPISODE = 200
"""For the environments that set no limit themselves."""
UNHURRIED = Call()

REWARDS = {
    "FrozenLake-v1": DeclaredReward(),
    "FrozenLake8x8-v1": DeclaredReward(),
    "CliffWalking-v1": DeclaredReward(),
    "CliffWalkingSlippery-v1": DeclaredReward(),
    "Taxi-v4": DeclaredReward(),
    "Blackjack-v1": DeclaredReward(),
    "CartPole-v1": DeclaredReward("1", "abs(next[0]) > 2.4 or abs(next[2]) > 0.20944"),
    "MountainCar-v0": DeclaredReward("-1", "next[0] >= 0.5 and next[1] >= 0"),
    "MountainCarContinuous-v0": DeclaredReward(
        "100 * (next[0] >= 0.45 and next[1] >= 0) - 0.1 * (action - 1) ** 2",
        "next[0] >= 0.45 and next[1] >= 0",
    ),
    "Pendulum-v1": DeclaredReward(
        "-(atan2(state[1], state[0]) ** 2 + 0.1 * state[2] ** 2 + 0.004 * (action - 1) ** 2)"
    ),
    "Acrobot-v1": DeclaredReward(
        "-(next[1] * next[3] - next[0] * next[2] - next[0] <= 1)",
        "next[1] * next[3] - next[0] * next[2] - next[0] > 1",
    ),
}
"""Each environment's published goal, which says nothing of how its world moves."""


def make(name: str) -> Environment:
    # Only listed names: `gymnasium.make` imports whatever module a name mentions.
    if name not in REWARDS:
        raise InvalidInputError(f"environment: {name!r} is not one of {', '.join(REWARDS)}")
    limit = gymnasium.spec(name).max_episode_steps or LONGEST_EPISODE
    return adapted(gymnasium.make(name, max_episode_steps=limit, disable_env_checker=True))


def adapted(env: Environment) -> Environment:
    """The environment with its actions, and any numbered states, as single numbers from 0."""
    actions, states = env.action_space, env.observation_space
    if isinstance(actions, spaces.Box) and actions.shape == (1,):
        levels = np.linspace(actions.low, actions.high, ACTION_LEVELS, dtype=actions.dtype)
        env = wrappers.TransformAction(env, levels.__getitem__, spaces.Discrete(ACTION_LEVELS))
    if isinstance(actions, spaces.Discrete) and actions.start:
        first = int(actions.start)
        env = wrappers.TransformAction(
            env, lambda action: first + action, spaces.Discrete(actions.n)
        )
    if isinstance(states, spaces.Discrete) and states.start:
        env = _numbered(env, [states])
    elif isinstance(states, spaces.Tuple) and all(isinstance(s, spaces.Discrete) for s in states):
        env = _numbered(env, list(states))
    return env


def _numbered(env: Environment, parts: list[Any]) -> Environment:
    sizes, starts = [int(part.n) for part in parts], np.array([part.start for part in parts])
    return wrappers.TransformObservation(
        env,
        lambda state: np.ravel_multi_index(tuple(np.subtract(state, starts)), sizes),
        spaces.Discrete(np.prod(sizes)),
    )


def task_of(env: Environment) -> Task:
    match env.action_space, env.observation_space:
        case spaces.Discrete(n=actions, start=0), spaces.Discrete(n=states, start=0):
            return Task(int(actions), int(states))
        case spaces.Discrete(n=actions, start=0), spaces.Box(shape=(_,)) as box:
            # Some environments write "unbounded" as the largest float32.
            low, high = np.where(
                np.abs([box.low, box.high]) < 1e30, [box.low, box.high], [[-np.inf], [np.inf]]
            )
            return Task(int(actions), low=tuple(low.tolist()), high=tuple(high.tolist()))
    raise InvalidInputError(
        "environment: needs Discrete actions, and Discrete or flat Box observations; "
        "`adapted(env)` numbers them from 0"
    )


def _day_length(task: Task, real_steps: int) -> int:
    """Days lengthen as each step teaches less. A night on a grid is long, so its days are too."""
    return max(4, real_steps // 100) if task.states else max(20, real_steps // 3)


def train(
    dreamer: Dreamer, env: Environment, steps: int, rng: Generator, call: Call = UNHURRIED
) -> Iterator[int]:
    """Wakes and dreams for `steps` more real steps. Yields the total so far after each night."""
    state, _ = env.reset(seed=int(rng.integers(2**31)))
    last = dreamer.real_steps + steps
    while dreamer.real_steps < last:
        day = _day_length(dreamer.task, dreamer.real_steps)
        for _ in range(min(day, last - dreamer.real_steps)):
            call.check()
            (action,) = dreamer.explore([state], rng).tolist()
            before = np.array([state])
            state, signal, ended, timed_out, _ = env.step(action)
            dreamer.observe(Steps.of(before, [action], [state], float(signal), ended))
            if ended or timed_out:
                state, _ = env.reset()
        dreamer.dream(rng)
        yield dreamer.real_steps


def returns(act: Callable[[Any], Ints], name: str, seeds: range, call: Call = UNHURRIED) -> Floats:
    """The environment's own score for one episode from each seed. Nothing is learned from them."""
    envs = [make(name) for _ in seeds]
    states = {at: envs[at].reset(seed=seed)[0] for at, seed in enumerate(seeds)}
    totals = np.zeros(len(envs))
    while states:
        call.check()
        for at, action in zip(list(states), act(list(states.values())).tolist(), strict=True):
            states[at], signal, ended, timed_out, _ = envs[at].step(action)
            totals[at] += float(signal)
            if ended or timed_out:
                del states[at]
    return totals
