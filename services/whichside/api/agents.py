"""Dreaming agents. The server keeps none: the saved agent travels in each request and reply."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from whichside.api.model import Model, Seed

MAX_TRANSITIONS = 100_000

State = float | Annotated[list[float], Field(min_length=1, max_length=128)]
SavedAgent = Annotated[
    str,
    Field(min_length=1, max_length=16_000_000, description="From an earlier reply, in base64."),
]


class Task(Model):
    """Give `states` if they are numbered from 0, or else `low` and `high`."""

    actions: int = Field(ge=1, le=32)
    """How many there are. They are numbered from 0."""
    states: int = Field(default=0, ge=0, le=100_000)
    """How many there are, if they are numbered."""
    low: list[float | None] = Field(default=[], max_length=128)
    """The least value of each number in a state, or null for no bound."""
    high: list[float | None] = Field(default=[], max_length=128)
    """The greatest value of each number in a state, or null for no bound."""
    discount: float = Field(default=0.99, ge=0, lt=1)
    """What a reward is worth one step later."""
    remap: bool = False
    """Plan in a learned, compact remapping of the states. Needed above 8 numbers a state."""


class Reward(Model):
    """Formulas in `state[i]`, `action`, `next[i]`; with numbered states also `signal`, `ended`."""

    pay: str = "signal"
    """What a step earns, such as `-1` or `next == 15`."""
    ends: str | None = None
    """When an episode is over, such as `next[0] >= 0.5`. By default `ended`, or never if states are
    continuous."""


class Transition(Model):
    state: State
    """Before the action: a state's number, or its list of numbers."""
    action: int = Field(ge=0, lt=2**31)
    """The number of the action taken."""
    next: State
    """The state after the action."""
    signal: float = 0
    """The score that the environment showed."""
    ended: bool = False
    """The episode ended here, and not merely at a time limit."""


class ObserveRequest(Model):
    """Give `task` and `reward` to start an agent, or `agent` to continue one."""

    task: Task | None = None
    """The states and actions of a new agent."""
    reward: Reward | None = None
    """What a new agent should aim for."""
    agent: SavedAgent | None = None
    """An agent to continue, from an earlier reply."""
    transitions: list[Transition] = Field(default=[], max_length=MAX_TRANSITIONS)
    """Real steps to learn from."""

    @model_validator(mode="after")
    def _starts_or_continues(self) -> Self:
        if bool(self.task) == bool(self.agent):
            raise ValueError("give task to start an agent, or agent to continue one")
        if self.agent and self.reward:
            raise ValueError("reward is fixed when an agent starts, and cannot be changed")
        return self


class AgentReply(Model):
    agent: str
    """The saved agent, in base64. Pass it to the next request."""
    real_steps: int
    """All those that it has observed so far."""
    remapped_dimensions: int | None
    """The numbers in a remapped state. Null without remapping."""
    discernibility: float | None
    """The share of real changes of state that the remapping keeps."""


class DreamRequest(Model):
    agent: SavedAgent
    seed: Seed = 0
    """The same seed gives the same dreams."""


class DreamReply(AgentReply):
    dreamed_steps: int
    """Those that it took in its model of the world."""


class ActRequest(Model):
    agent: SavedAgent
    states: list[State] = Field(min_length=1, max_length=MAX_TRANSITIONS)
    """The states in which to choose an action."""
    explore: bool = False
    """Choose what is worth trying in order to learn, rather than what is best known."""
    seed: Seed = 0
    """The same seed gives the same choices."""


class ActReply(Model):
    actions: list[int]
    """One for each state."""


class GymRequest(Model):
    environment: str = Field(max_length=100, examples=["CartPole-v1"])
    """One of Gymnasium's tabular or classic-control environments."""
    real_steps: int = Field(default=500, ge=1, le=30_000)
    """How many to take in the environment."""
    seed: Seed = 0
    """The same seed gives the same run."""
    agent: SavedAgent | None = None
    """An agent to continue."""
    test_episodes: int = Field(default=20, ge=1, le=200)
    """For each score. The agent does not learn from them."""


class Score(Model):
    real_steps: int
    """Those taken before this test."""
    mean_return: float
    """The total reward of a test episode, on average."""


class GymReply(AgentReply):
    scores: list[Score]
    """The learning curve."""
