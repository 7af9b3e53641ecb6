"""The agent, assembled for a task.

dreamer = Dreamer(Task(actions=4, states=16), DeclaredReward(pay="next == 15"))
dreamer.observe(Steps.of(states, actions, nexts))
dreamer.dream(rng)
dreamer.act([0])
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from whichside.common.arrays import Floats, Ints
from whichside.common.errors import InvalidInputError
from whichside.dreaming import limits
from whichside.dreaming.agent import Agent, EnvironmentModel, Real
from whichside.dreaming.control.discrete import OutcomeModel, TableStrategy
from whichside.dreaming.control.dynamics import PolynomialModel
from whichside.dreaming.control.experience import Babbles, Reward, Steps, Task, Verdicts, rows
from whichside.dreaming.control.grid import GridStrategy
from whichside.dreaming.control.planning import Values
from whichside.dreaming.control.remapping import Remapping
from whichside.dreaming.control.reward import DeclaredReward

ModelMaker = Callable[[Task], EnvironmentModel[Babbles, Steps]]


def default_model(task: Task) -> EnvironmentModel[Babbles, Steps]:
    return OutcomeModel(task) if task.states else PolynomialModel(task)


class Dreamer:
    def __init__(self, task: Task, reward: Reward, model: ModelMaker = default_model) -> None:
        if isinstance(reward, DeclaredReward):
            reward = reward.for_task(task)
        self.task, self.reward, self._make_model = task, reward, model
        self.remapping: Remapping | None = None
        self.real_steps = 0
        self.steps_at_last_dream = 0
        self._days = [Steps.none(task.dimensions)]
        self._assemble()

    @property
    def experience(self) -> Steps:
        self._days = [Steps.joined(self._days)]
        return self._days[0]

    @property
    def memory(self) -> list[Values]:
        """What the strategy has learned."""
        return self._strategy.memory

    def observe(self, steps: Steps) -> None:
        """The model and the strategy both learn from real steps."""
        if not len(steps.actions):
            return
        self.task.check_steps(steps)
        self.check_room(len(steps.actions))
        steps = Steps._make(map(np.copy, steps._replace(actions=steps.actions.astype(np.int64))))
        self._wake(steps)
        self._days.append(steps)
        self.real_steps += len(steps.actions)

    def check_room(self, more_steps: int) -> None:
        most = min(limits.MAX_STEPS, limits.MAX_NUMBERS // self.task.dimensions)
        limits.at_most("real steps of this agent", self.real_steps + more_steps, most)

    def dream(self, rng: Generator) -> int:
        """Trains the strategy on steps from the model. Gives the number of steps dreamed."""
        self._fall_asleep()
        return len(self._agent.dream(rng).actions)

    def act(self, states: ArrayLike) -> Ints:
        """The best action known for each state."""
        return self._strategy.act(self._perceive(states))

    def explore(self, states: ArrayLike, rng: Generator) -> Ints:
        """Motor babbling: the action for each state that is worth trying in order to learn."""
        return self._strategy.explore(self._perceive(states), rng)

    def relive(self, experience: Steps, steps_at_last_dream: int) -> None:
        """Rebuilds all but `memory` of an agent that had this experience, without dreaming."""
        self.observe(experience.only(slice(steps_at_last_dream)))
        if steps_at_last_dream:
            self._fall_asleep()
            self._strategy.wonder(np.random.default_rng(0))  # This lays out a grid's lines.
        self.observe(experience.only(slice(steps_at_last_dream, None)))

    def _fall_asleep(self) -> None:
        if not self.real_steps:
            raise InvalidInputError("the agent has nothing to dream of: give it transitions first")
        self.steps_at_last_dream = self.real_steps
        if self.task.remap:
            self.remapping = Remapping.learn(self.experience)
            self._assemble()
            self._wake(self.experience)

    def _assemble(self) -> None:
        task = self.task
        if task.remap:
            axes = len(self.remapping.axes) if self.remapping else 1
            task = replace(task, low=(-math.inf,) * axes, high=(math.inf,) * axes, remap=False)
        self._strategy = TableStrategy(task) if task.states else GridStrategy(task)
        self._agent = Agent(self._make_model(task), self._strategy, self._judge)

    def _wake(self, steps: Steps) -> None:
        # A dreamer that remaps has no coordinates to learn in before its first night.
        if self.remapping or not self.task.remap:
            self._agent.wake(Real(_mapped(steps, self._encode)))

    def _judge(self, steps: Steps) -> Verdicts:
        return self.reward(_mapped(steps, self._decode))

    def _perceive(self, states: ArrayLike) -> Floats:
        percepts = rows(states)
        self.task.check_states(percepts, "states[]")
        return self._encode(percepts)

    def _encode(self, states: Floats) -> Floats:
        if self.remapping:
            return self.remapping.encode(states)
        return states[:, :1] if self.task.remap else states

    def _decode(self, codes: Floats) -> Floats:
        """Remapped coordinates have no bounds, but the reward may rely on them."""
        if self.remapping:
            return self.remapping.decode(codes).clip(self.task.low, self.task.high)
        return codes


def _mapped(steps: Steps, mapping: Callable[[Floats], Floats]) -> Steps:
    return steps._replace(states=mapping(steps.states), nexts=mapping(steps.nexts))
