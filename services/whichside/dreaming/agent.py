"""The general model of dreaming (Windridge, Svensson and Thill), which every dreamer here runs on.

    agent = Agent(model, strategy, reward)
    agent.wake(Real(steps))    # the model and the strategy both learn
    agent.dream(rng)           # the model imagines steps, and only the strategy learns from them

The paper calls the environment model E and the strategy H. Two rules make dreaming safe, and the
types hold both. The model accepts only `Real` experience, and a dream is never `Real`. Neither is
given the reward function: the strategy sees only its verdicts, and the model nothing of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Generic, Protocol, TypeVar

from numpy.random import Generator

Experience = TypeVar("Experience")
Experience_contra = TypeVar("Experience_contra", contravariant=True)
Question = TypeVar("Question")
Question_co = TypeVar("Question_co", covariant=True)
Question_contra = TypeVar("Question_contra", contravariant=True)
Verdict = TypeVar("Verdict")
Verdict_contra = TypeVar("Verdict_contra", contravariant=True)


@dataclass(frozen=True)
class Real(Generic[Experience]):
    """Experience that came from the world."""

    experience: Experience


class EnvironmentModel(Protocol[Question_contra, Experience]):
    """Learns from real experience, and imagines more."""

    def learn(self, real: Real[Experience]) -> None: ...

    def imagine(self, question: Question_contra, rng: Generator) -> Experience: ...


class Strategy(Protocol[Question_co, Experience_contra, Verdict_contra]):
    """Learns from real and dreamed experience, and chooses what to dream of."""

    def wonder(self, rng: Generator) -> Question_co:
        """What to dream of next: imaginary motor babbling."""

    def learn(self, experience: Experience_contra, verdict: Verdict_contra, *, awake: bool) -> None:
        """Learns from real or dreamed experience, as the reward judged it."""


class Agent(Generic[Question, Experience, Verdict]):
    def __init__(
        self,
        model: EnvironmentModel[Question, Experience],
        strategy: Strategy[Question, Experience, Verdict],
        reward: Callable[[Experience], Verdict],
    ) -> None:
        self._model: Final = model
        self._strategy: Final = strategy
        self._reward: Final = reward

    def wake(self, real: Real[Experience]) -> None:
        verdict = self._reward(real.experience)
        self._model.learn(real)
        self._strategy.learn(real.experience, verdict, awake=True)

    def dream(self, rng: Generator) -> Experience:
        dream = self._model.imagine(self._strategy.wonder(rng), rng)
        self._strategy.learn(dream, self._reward(dream), awake=False)
        return dream
