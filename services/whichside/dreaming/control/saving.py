"""An agent as bytes: a `SavedAgent` message, which holds numbers and formulas, and no code."""

from collections.abc import Sequence

import numpy as np
from google.protobuf.message import DecodeError

from whichside.common.arrays import Floats
from whichside.common.errors import InvalidInputError
from whichside.dreaming.control.dreamer import Dreamer, ModelMaker, default_model
from whichside.dreaming.control.experience import Reward, Steps, Task
from whichside.dreaming.control.reward import DeclaredReward
from whichside.v1 import dreaming_pb2 as pb

FORMAT_VERSION = 1


def save(dreamer: Dreamer) -> bytes:
    """A reward or model written in Python is not saved: give it to `load` again."""
    task, steps = dreamer.task, dreamer.experience
    formulas = vars(dreamer.reward) if isinstance(dreamer.reward, DeclaredReward) else {}
    return pb.SavedAgent(
        format_version=FORMAT_VERSION,
        task=pb.AgentTask(**vars(task), **formulas),
        experience=pb.Transitions(
            states=steps.states.ravel().tolist(),
            actions=steps.actions.tolist(),
            nexts=steps.nexts.ravel().tolist(),
            signals=steps.signals.tolist(),
            ended=steps.ended.tolist(),
            dimensions=task.dimensions,
        ),
        steps_at_last_dream=dreamer.steps_at_last_dream,
        values=np.ravel(dreamer.memory).tolist(),
    ).SerializeToString(deterministic=True)


def load(
    content: bytes, reward: Reward | None = None, model: ModelMaker = default_model
) -> Dreamer:
    damaged = InvalidInputError("agent: this is not a saved agent, or it is damaged")
    try:
        saved = pb.SavedAgent.FromString(content)
    except DecodeError as error:
        raise damaged from error
    if saved.format_version > FORMAT_VERSION:
        raise InvalidInputError(
            f"agent: it has format {saved.format_version}, and this version reads {FORMAT_VERSION}"
        )
    values, steps = np.array(saved.values), steps_from(saved.experience)
    if not (saved.format_version and len(values) and np.isfinite(values).all()):
        raise damaged
    if not (reward or saved.task.pay):
        raise InvalidInputError("agent: its reward was written in Python, so pass that to load")
    dreamer = new_dreamer(saved.task, reward, model)
    dreamer.relive(steps, saved.steps_at_last_dream)
    if len(values) != np.size(dreamer.memory):
        raise damaged
    for memory, part in zip(dreamer.memory, np.split(values, len(dreamer.memory)), strict=True):
        memory[:] = part.reshape(memory.shape)
    return dreamer


def new_dreamer(
    message: pb.AgentTask, reward: Reward | None = None, model: ModelMaker = default_model
) -> Dreamer:
    low, high = tuple(message.low), tuple(message.high)
    task = Task(message.actions, message.states, low, high, message.discount, message.remap)
    return Dreamer(task, reward or DeclaredReward(message.pay, message.ends), model)


def steps_from(message: pb.Transitions) -> Steps:
    return Steps(
        table(message.states, message.dimensions),
        np.array(message.actions, np.int64),
        table(message.nexts, message.dimensions),
        np.array(message.signals, np.float64),
        np.array(message.ended, bool),
        np.ones(len(message.actions)),
    )


def table(numbers: Sequence[float], dimensions: int) -> Floats:
    width = max(dimensions, 1)
    if len(numbers) % width:
        raise InvalidInputError(f"states: {len(numbers)} numbers do not make rows of {width}")
    return np.array(numbers, np.float64).reshape(-1, width)
