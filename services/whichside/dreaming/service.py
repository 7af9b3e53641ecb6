"""The remote procedures of dreaming.proto."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.common.arrays import Floats
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.dreaming import limits
from whichside.dreaming.control import saving
from whichside.dreaming.control.dreamer import Dreamer
from whichside.dreaming.drawings.dataset import dream_dataset
from whichside.dreaming.drawings.hand import render_by_hand
from whichside.dreaming.drawings.model import Picture, Wish
from whichside.dreaming.limits import at_most, between
from whichside.dreaming.paper import counter_example, experiment
from whichside.dreaming.paper.plots import plots
from whichside.images.decoding import to_raster
from whichside.logo.drawing import PANEL_UNITS
from whichside.logo.geometry import length_of
from whichside.logo.interpreter import run
from whichside.v1 import dreaming_pb2 as pb
from whichside.v1.common_pb2 import Progress

SCORES = 8
"""How many times an agent is tested in one Gymnasium request, after its first night."""
DEFAULT_SIDE_PX = 100


def dream_drawings(request: pb.DreamDrawingsRequest, call: Call) -> pb.DreamDrawingsResponse:
    width, height = request.width or DEFAULT_SIDE_PX, request.height or DEFAULT_SIDE_PX
    at_most("count", request.count, limits.MAX_DREAMS)
    if request.render:
        at_most("count × width × height", request.count * width * height, limits.MAX_PIXELS)
    at_most("style programs", len(request.style), limits.MAX_STYLE)
    between("temperature", request.temperature, 0, 1)
    corner = complex(width, height) * PANEL_UNITS / 2 / max(width, height)
    mind, hand = np.random.default_rng(request.seed).spawn(2)
    style = [_style_picture(request, index, call) for index in range(len(request.style))]
    segments = sum(len(stroke.segments) for each in style for stroke in each.drawing)
    dreamed = request.count * segments / max(len(style), 1)
    at_most("count × the mean segments of a style program", dreamed, limits.MAX_DREAMED_SEGMENTS)
    response = pb.DreamDrawingsResponse()
    wish = Wish(request.count, request.temperature, corner, request.in_colour)
    for picture, source in dream_dataset(wish, style, mind, call):
        dream = response.dreams.add(source=source, parent=picture.parent, changes=picture.changes)
        if request.render:
            call.check()
            pixels = render_by_hand(picture.drawing, width, height, hand, picture.ground)
            dream.raster.CopyFrom(to_raster(pixels))
    return response


def _style_picture(request: pb.DreamDrawingsRequest, index: int, call: Call) -> Picture:
    call.check()
    try:
        ran = run(request.style[index], request.library)
        at_most("segments", sum(len(s.segments) for s in ran.drawing), limits.MAX_STYLE_SEGMENTS)
        at_most("units of line", sum(map(length_of, ran.drawing)), limits.MAX_STYLE_INK)
    except InvalidInputError as error:
        raise type(error)(f"style[{index}]: {error}") from error
    return Picture(ran.drawing, ground=ran.ground)


def run_experiment(
    request: pb.RunExperimentRequest, call: Call
) -> Iterator[pb.RunExperimentResponse]:
    span, count, runs = request.span, request.cycles, request.runs
    between("span", span, limits.MIN_SPAN, limits.MAX_SPAN)
    between("cycles", count, 1, limits.MAX_CYCLES)
    between("runs", runs, 1, limits.MAX_RUNS)
    at_most("span × runs", span * runs, limits.MAX_PLACES)
    at_most("span × cycles × runs", span * count * runs, limits.MAX_EXPERIMENT)
    cycles = []
    for cycle in experiment.run_experiment(span, count, runs, np.random.default_rng(request.seed)):
        call.check()
        cycles.append(cycle)
        if len(cycles) % math.ceil(count / 10) == 0:
            progress = Progress(stage="dreaming", done=len(cycles), total=count)
            yield pb.RunExperimentResponse(progress=progress)
    result = pb.ExperimentResult(
        awake=_curves([cycle.awake for cycle in cycles]),
        dreaming=_curves([cycle.dreaming for cycle in cycles]),
        best_sample_reward=[cycle.best_sample.mean() for cycle in cycles],
        plots=plots(cycles),
    )
    yield pb.RunExperimentResponse(result=result)


def _curves(scores: Sequence[experiment.Scores]) -> pb.LearningCurves:
    means = np.mean(scores, axis=2).T.tolist()
    return pb.LearningCurves(**dict(zip(experiment.Scores._fields, means, strict=True)))


def run_counter_example(
    request: pb.RunCounterExampleRequest, call: Call
) -> pb.RunCounterExampleResponse:
    between("runs", request.runs, 2, limits.MAX_RUNS)
    found = counter_example.run_counter_example(request.runs, np.random.default_rng(request.seed))
    return pb.RunCounterExampleResponse(
        accuracy=_estimate(found.real_only),
        self_labelled_gain=_estimate(found.self_labelled - found.real_only),
        truly_labelled_gain=_estimate(found.truly_labelled - found.real_only),
    )


def _estimate(values: Floats) -> pb.Estimate:
    return pb.Estimate(mean=values.mean(), standard_error=values.std(ddof=1) / len(values) ** 0.5)


def teach_agent(request: pb.TeachAgentRequest, call: Call) -> pb.TeachAgentResponse:
    is_new = request.HasField("task")
    dreamer = saving.new_dreamer(request.task) if is_new else saving.load(request.saved)
    dreamer.observe(saving.steps_from(request.transitions))
    call.check()
    dreamed = dreamer.dream(np.random.default_rng(request.seed)) if request.dream else 0
    return pb.TeachAgentResponse(agent=_state(dreamer), dreamed_steps=dreamed)


def choose_actions(request: pb.ChooseActionsRequest, call: Call) -> pb.ChooseActionsResponse:
    at_most("numbers in states", len(request.states), limits.MAX_NUMBERS)
    dreamer, states = saving.load(request.saved), saving.table(request.states, request.dimensions)
    rng = np.random.default_rng(request.seed)
    actions = dreamer.explore(states, rng) if request.explore else dreamer.act(states)
    return pb.ChooseActionsResponse(actions=actions.tolist())


def train_in_gym(request: pb.TrainInGymRequest, call: Call) -> Iterator[pb.TrainInGymResponse]:
    from whichside.dreaming.control import gym

    name, steps = request.environment, request.real_steps
    between("real_steps", steps, 1, limits.MAX_GYM_STEPS)
    between("test_episodes", request.test_episodes, 1, limits.MAX_TEST_EPISODES)
    env = gym.make(name)
    fresh = Dreamer(gym.task_of(env), gym.REWARDS[name])
    dreamer = saving.load(request.saved) if request.saved else fresh
    if (dreamer.task, dreamer.reward) != (fresh.task, fresh.reward):
        raise InvalidInputError(f"agent: it was made for another task than {name}")
    dreamer.check_room(steps)
    before, tests, result = dreamer.real_steps, range(request.test_episodes), pb.GymResult()
    rng, due = np.random.default_rng([request.seed, before]), 0.0
    for total in gym.train(dreamer, env, steps, rng, call):
        if (done := total - before) >= due:
            due = min(done + steps / SCORES, steps)
            score = gym.returns(dreamer.act, name, tests, call).mean()
            result.scores.add(real_steps=total, mean_return=score)
            yield pb.TrainInGymResponse(progress=Progress(stage="learning", done=done, total=steps))
    result.agent.CopyFrom(_state(dreamer))
    yield pb.TrainInGymResponse(result=result)


def _state(dreamer: Dreamer) -> pb.AgentState:
    state = pb.AgentState(saved=saving.save(dreamer), real_steps=dreamer.real_steps)
    if dreamer.remapping:
        state.remapped_dimensions = len(dreamer.remapping.axes)
        state.discernibility = dreamer.remapping.discernibility(dreamer.experience)
    return state
