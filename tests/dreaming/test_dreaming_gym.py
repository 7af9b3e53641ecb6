import numpy as np
import pytest

from whichside.api import GymRequest
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.dreaming.control.dreamer import Dreamer
from whichside.dreaming.control.experience import Steps
from whichside.dreaming.control.reward import DeclaredReward
from whichside.pipeline.operations import agents

gymnasium = pytest.importorskip("gymnasium")

from whichside.dreaming.control import gym  # noqa: E402


@pytest.mark.parametrize(
    ("name", "steps", "bar"),
    [
        ("CliffWalking-v1", 400, -13),
        ("CartPole-v1", 106, 475),
        ("CartPole-v1", 333, 475),
        ("MountainCar-v0", 250, -110),
        ("MountainCarContinuous-v0", 141, 90),
        ("Pendulum-v1", 141, -250),
    ],
)
def test_it_learns_in_few_real_steps(name, steps, bar):
    env = gym.make(name)
    dreamer = Dreamer(gym.task_of(env), gym.REWARDS[name])
    assert list(gym.train(dreamer, env, steps, np.random.default_rng(0)))[-1] == steps
    assert gym.returns(dreamer.act, name, range(10)).mean() >= bar


@pytest.mark.parametrize("name", gym.REWARDS)
def test_each_declared_reward_is_the_environments_own(name):
    env, log = gym.make(name), []
    reward = gym.REWARDS[name].for_task(gym.task_of(env))
    env.action_space.seed(0)
    state, _ = env.reset(seed=0)
    for _ in range(1500):
        action = env.action_space.sample()
        if name.startswith(("MountainCar", "Acrobot")):
            action = 2 * int(state[-1] > 0)  # Pushing along the motion reaches the goal.
        after, signal, ended, timed_out, _ = env.step(action)
        log.append((state, action, after, signal, ended))
        state = env.reset()[0] if ended or timed_out else after
    steps = Steps.of(*zip(*log, strict=True))
    verdicts = reward(steps)
    assert verdicts.rewards == pytest.approx(steps.signals, abs=1e-4)
    assert verdicts.ends.tolist() == steps.ended.tolist()


def test_an_agent_can_be_continued_but_only_in_its_own_world():
    def train(environment, **fields):
        request = GymRequest(environment=environment, real_steps=50, test_episodes=2, **fields)
        return agents.gym(request, Context())

    first = train("FrozenLake-v1")
    assert first == train("FrozenLake-v1")
    assert train("FrozenLake-v1", agent=first.agent).scores[-1].real_steps == 100
    with pytest.raises(InvalidInputError, match="another task"):
        train("Taxi-v4", agent=first.agent)
    with pytest.raises(InvalidInputError, match="is not one of FrozenLake-v1"):
        train("cartpole")


class Corridor(gymnasium.Env):
    """Five places from `start`, with the goal at the far end. Its actions are -1, 0 and 1."""

    def __init__(self, start, is_tuple):
        places = gymnasium.spaces.Discrete(5, start=start)
        lamp = gymnasium.spaces.Discrete(2, start=7)
        self.observation_space = gymnasium.spaces.Tuple([places, lamp]) if is_tuple else places
        self.action_space = gymnasium.spaces.Discrete(3, start=-1)
        self.start, self.is_tuple = start, is_tuple

    def seen(self):
        return (self.start + self.place, 8) if self.is_tuple else self.start + self.place

    def reset(self, *, seed=None, options=None):
        self.place = 0
        return self.seen(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.place = max(0, self.place + action)
        return self.seen(), float(self.place == 4), self.place == 4, False, {}


@pytest.mark.parametrize("is_tuple", [False, True])
@pytest.mark.parametrize("start", [-2, 0, 10])
def test_spaces_may_start_anywhere(start, is_tuple):
    env = gym.adapted(Corridor(start, is_tuple))
    dreamer = Dreamer(gym.task_of(env), DeclaredReward())
    list(gym.train(dreamer, env, 80, np.random.default_rng(0)))
    state, _ = env.reset()
    for _ in range(4):
        state, _, ended, *_ = env.step(dreamer.act([state])[0])
    assert ended
