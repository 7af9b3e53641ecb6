"""For dreaming.py: the replay baseline, and the judge of every learner's policy."""

from collections.abc import Callable, Iterator

import numba
import numpy as np

from whichside.dreaming.control import gym

Policy = Callable[[np.ndarray], np.ndarray]

REPLAYS = 20
RATE = 0.1
EPSILON = 0.1
DISCOUNT = 0.99
TILINGS, TILES = 8, 8
UNBOUNDED_REACH = 3.0


def scorer(name: str, bar: float) -> Callable[[Policy], bool]:
    """Tabular tasks are scored exactly from their true table, the others on 100 episodes."""
    env = gym.make(name)
    task, world = gym.task_of(env), env.unwrapped

    def sampled(act: Policy) -> bool:
        # Five other episodes spare the hundred for policies that may pass.
        screen, test = range(10_000, 10_005), range(20_000, 20_100)
        return all(gym.returns(act, name, seeds).mean() >= bar for seeds in (screen, test))

    if not task.states:
        return sampled
    states, table = np.arange(task.states), np.zeros((task.states, task.actions, 3, 4))
    for state, action in np.ndindex(table.shape[:2]):
        table[state, action, : len(world.P[state][action])] = world.P[state][action]

    def exact(act: Policy) -> bool:
        chance, after, pay, ended = table[states, act(states)].T
        expected, going, after = (chance * pay).sum(0), chance * (1 - ended), after.astype(int)
        value = np.zeros(task.states)
        for _ in range(env.spec.max_episode_steps):
            value = expected + (going * value[after]).sum(0)
        return value @ world.initial_state_distrib >= bar - 1e-9

    return exact


def replay_learner(name: str, budget: int, seed: int) -> Iterator[tuple[int, Policy]]:
    """ε-greedy Q-learning on a table or tiles. Each real step is followed by 20 stored ones."""
    env, rng = gym.make(name), np.random.default_rng(seed)
    task = gym.task_of(env)
    low = np.nan_to_num(task.low, neginf=-UNBOUNDED_REACH)
    tile = (np.nan_to_num(task.high, posinf=UNBOUNDED_REACH) - low) / TILES
    offsets = np.arange(TILINGS)[:, None] * (2 * np.arange(len(low)) + 1) % TILINGS / TILINGS
    strides, size = (TILES + 1) ** np.arange(len(low)), (TILES + 1) ** len(low)

    def features(states: object) -> np.ndarray:
        if task.states:
            return np.array(states)[:, None]
        scaled = ((np.array(states) - low) / tile).clip(0, TILES)
        return (scaled[:, None] + offsets).astype(int) @ strides + size * np.arange(TILINGS)

    def act(states: object) -> np.ndarray:
        return weights[features(states)].sum(axis=1).argmax(axis=1)

    weights = np.zeros((task.states or TILINGS * size, task.actions))
    here = features([env.reset(seed=seed)[0]])[0]
    ends = np.zeros((budget, 2, len(here)), int)
    actions, pays, going = np.zeros(budget, int), np.zeros(budget), np.zeros(budget)
    dice = rng.random((budget, 1 + REPLAYS + task.actions))
    for step, babble in enumerate(dice[:, 0].tolist()):
        ties = dice[step, -task.actions :]
        action = int((ties if babble < EPSILON else weights[here].sum(0) + 1e-12 * ties).argmax())
        state, pays[step], ended, timed_out, _ = env.step(action)
        ends[step], actions[step], going[step] = (here, features([state])[0]), action, not ended
        _replay(weights, ends, actions, pays, going, step, dice[step, 1 : 1 + REPLAYS])
        here = features([env.reset()[0]])[0] if ended or timed_out else ends[step, 1]
        if step >= 19:
            yield step + 1, act


@numba.njit
def _replay(weights, ends, actions, pays, going, newest, dice):
    for index in range(len(dice) + 1):
        step = newest if index == 0 else int(dice[index - 1] * (newest + 1))
        best, now = -np.inf, 0.0
        for action in range(weights.shape[1]):
            value = 0.0
            for feature in ends[step, 1]:
                value += weights[feature, action]
            best = max(best, value)
        for feature in ends[step, 0]:
            now += weights[feature, actions[step]]
        surprise = pays[step] + DISCOUNT * going[step] * best - now
        for feature in ends[step, 0]:
            weights[feature, actions[step]] += RATE * surprise / ends.shape[2]
