"""Dreaming agents. The server keeps none: the saved agent travels in each request and reply."""

import base64
import math
from collections.abc import Sequence
from typing import Any

from whichside.api import (
    ActReply,
    ActRequest,
    AgentReply,
    DreamReply,
    DreamRequest,
    GymReply,
    GymRequest,
    ObserveRequest,
    Reward,
    Score,
    Task,
    Transition,
)
from whichside.api.agents import State
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.pipeline.dreams import result_of
from whichside.pipeline.operation import Operation
from whichside.v1 import dreaming_pb2 as pb


def observe(request: ObserveRequest, context: Context) -> AgentReply:
    """Shows real transitions to a new or saved agent."""
    message = pb.TeachAgentRequest(transitions=_columns(request.transitions))
    if request.task:
        message.task.CopyFrom(_task(request.task, request.reward or Reward()))
    else:
        message.saved = _saved(request.agent)
    return AgentReply(**_shown(context.ask(message, pb.TeachAgentResponse).agent))


def dream(request: DreamRequest, context: Context) -> DreamReply:
    """Lets an agent dream for a night in its model of the transitions that it has seen."""
    message = pb.TeachAgentRequest(saved=_saved(request.agent), dream=True, seed=request.seed)
    response = context.ask(message, pb.TeachAgentResponse)
    return DreamReply(**_shown(response.agent), dreamed_steps=response.dreamed_steps)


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
