"""Dreaming agents. The server keeps none: the saved agent travels in each request and reply."""

import base64
import math
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from whichside.common.errors import InvalidInputError
from whichside.pipeline.context import Context
from whichside.pipeline.dreams import Seed, result_of
from whichside.pipeline.operation import Model, Operation
from whichside.v1 import dreaming_pb2 as pb

MAX_TRANSITIONS = 100_000

State = float | Annotated[list[float], Field(min_length=1, max_length=128)]
SavedAgent = Annotated[
    str,
    Field(min_length=1, max_length=16_000_000, description="From an earlier reply, in base64."),
]


class Task(Model):
    """Give `states` if they are numbered from 0, or else `low` and `high`."""

    actions: int = Field(ge=1, le=32)
    states: int = Field(default=0, ge=0, le=100_000)
    low: list[float | None] = Field(default=[], max_length=128)
    """The least value of each number in a state, or null for no bound."""
    high: list[float | None] = Field(default=[], max_length=128)
    discount: float = Field(default=0.99, ge=0, lt=1)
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
    action: int = Field(ge=0, lt=2**31)
    next: State
    signal: float = 0
    """The score that the environment showed."""
    ended: bool = False
    """The episode ended here, and not merely at a time limit."""


class ObserveRequest(Model):
    """Give `task` and `reward` to start an agent, or `agent` to continue one."""

    task: Task | None = None
    reward: Reward | None = None
    agent: SavedAgent | None = None
    transitions: list[Transition] = Field(default=[], max_length=MAX_TRANSITIONS)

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
    remapped_dimensions: int | None
    discernibility: float | None
    """The share of real changes of state that the remapping keeps."""


def observe(request: ObserveRequest, context: Context) -> AgentReply:
    """Shows real transitions to a new or saved agent."""
    message = pb.TeachAgentRequest(transitions=_columns(request.transitions))
    if request.task:
        message.task.CopyFrom(_task(request.task, request.reward or Reward()))
    else:
        message.saved = _saved(request.agent)
    return AgentReply(**_shown(context.ask(message, pb.TeachAgentResponse).agent))


class DreamRequest(Model):
    agent: SavedAgent
    seed: Seed = 0


class DreamReply(AgentReply):
    dreamed_steps: int


def dream(request: DreamRequest, context: Context) -> DreamReply:
    """Lets an agent dream for a night in its model of the transitions that it has seen."""
    message = pb.TeachAgentRequest(saved=_saved(request.agent), dream=True, seed=request.seed)
    response = context.ask(message, pb.TeachAgentResponse)
    return DreamReply(**_shown(response.agent), dreamed_steps=response.dreamed_steps)


class ActRequest(Model):
    agent: SavedAgent
    states: list[State] = Field(min_length=1, max_length=MAX_TRANSITIONS)
    explore: bool = False
    """Choose what is worth trying in order to learn, rather than what is best known."""
    seed: Seed = 0


class ActReply(Model):
    actions: list[int]


def act(request: ActRequest, context: Context) -> ActReply:
    """Asks an agent for its action in each state."""
    dimensions = len(_numbers(request.states[0]))
    message = pb.ChooseActionsRequest(
        saved=_saved(request.agent),
        states=_flat(request.states, dimensions, "states[{}]"),
        dimensions=dimensions,
        explore=request.explore,
        seed=request.seed,
    )
    return ActReply(actions=list(context.ask(message, pb.ChooseActionsResponse).actions))


class GymRequest(Model):
    environment: str = Field(max_length=100, examples=["CartPole-v1"])
    """One of Gymnasium's tabular or classic-control environments."""
    real_steps: int = Field(default=500, ge=1, le=30_000)
    seed: Seed = 0
    agent: SavedAgent | None = None
    """An agent to continue."""
    test_episodes: int = Field(default=20, ge=1, le=200)
    """For each score. The agent does not learn from them."""


class Score(Model):
    real_steps: int
    mean_return: float


class GymReply(AgentReply):
    scores: list[Score]


def gym(request: GymRequest, context: Context) -> GymReply:
    """Lets an agent wake and dream in a Gymnasium environment. Needs the `gym` extra."""
    fields = request.model_dump(exclude={"agent"})
    message = pb.TrainInGymRequest(**fields, saved=_saved(request.agent))
    result = result_of(context.stream(message, pb.TrainInGymResponse), context).result
    scores = [Score.model_validate(score, from_attributes=True) for score in result.scores]
    return GymReply(**_shown(result.agent), scores=scores)


def _task(task: Task, reward: Reward) -> pb.AgentTask:
    return pb.AgentTask(
        **task.model_dump(exclude={"low", "high"}),
        low=[-math.inf if bound is None else bound for bound in task.low],
        high=[math.inf if bound is None else bound for bound in task.high],
        pay=reward.pay,
        ends=reward.ends or "",
    )


def _columns(steps: Sequence[Transition]) -> pb.Transitions:
    dimensions = len(_numbers(steps[0].state)) if steps else 1
    return pb.Transitions(
        states=_flat([step.state for step in steps], dimensions, "transitions[{}].state"),
        actions=[step.action for step in steps],
        nexts=_flat([step.next for step in steps], dimensions, "transitions[{}].next"),
        signals=[step.signal for step in steps],
        ended=[step.ended for step in steps],
        dimensions=dimensions,
    )


def _numbers(state: State) -> list[float]:
    return state if isinstance(state, list) else [state]


def _flat(states: Sequence[State], dimensions: int, place: str) -> list[float]:
    flat = []
    for index, numbers in enumerate(map(_numbers, states)):
        if len(numbers) != dimensions:
            raise InvalidInputError(
                f"{place.format(index)}: has {len(numbers)} numbers, but the first has {dimensions}"
            )
        flat += numbers
    return flat


def _saved(agent: str | None) -> bytes:
    try:
        return base64.b64decode(agent or "")
    except ValueError as error:
        raise InvalidInputError("agent: this is not base64") from error


def _shown(state: pb.AgentState) -> dict[str, Any]:
    remaps = state.HasField("discernibility")
    return {
        "agent": base64.b64encode(state.saved).decode(),
        "real_steps": state.real_steps,
        "remapped_dimensions": state.remapped_dimensions if remaps else None,
        "discernibility": state.discernibility if remaps else None,
    }


OPERATIONS = [
    Operation("agent_observe", "/v1/dreaming/agent/observe", ObserveRequest, AgentReply, observe),
    Operation(
        "agent_dream", "/v1/dreaming/agent/dream", DreamRequest, DreamReply, dream, lane="long"
    ),
    Operation("agent_act", "/v1/dreaming/agent/act", ActRequest, ActReply, act),
    Operation(
        "agent_gym", "/v1/dreaming/gym", GymRequest, GymReply, gym, deadline_s=600, lane="long"
    ),
]
