"""Dreamed drawings, and the experiments of the dreaming paper."""

from whichside.api import (
    CounterExampleReply,
    CounterExampleRequest,
    Curves,
    DrawingsReply,
    DrawingsRequest,
    DreamedDrawing,
    ExperimentReply,
    ExperimentRequest,
)
from whichside.common.context import Context
from whichside.images.decoding import png_of
from whichside.images.panels import read_panels
from whichside.pipeline.dreams import result_of
from whichside.pipeline.operation import Operation
from whichside.pipeline.solving import perceiving
from whichside.v1 import dreaming_pb2 as pb


def dream_drawings(request: DrawingsRequest, context: Context) -> DrawingsReply:
    """Dreams drawings, from the shipped prior or in the style of given ones."""
    message = pb.DreamDrawingsRequest(**request.model_dump(exclude={"like"}), render=True)
    if request.like:
        context.progress("reading", 0, 2)
        drawn = perceiving.draw({"like": read_panels(request.like, "like")}, [], context)
        message.style.extend(perceiving.sources_of(drawn))
        message.library.extend(drawn.library)
    context.progress("dreaming", 1, 2)
    return DrawingsReply(
        dreams=[
            DreamedDrawing(
                image=png_of(dream.raster),
                source=dream.source,
                parent=dream.parent if dream.HasField("parent") else None,
                changes=list(dream.changes),
            )
            for dream in context.ask(message, pb.DreamDrawingsResponse).dreams
        ]
    )


def experiment(request: ExperimentRequest, context: Context) -> ExperimentReply:
    """Runs section 4 of "On the utility of dreaming": one agent dreams and its twin does not."""
    message = pb.RunExperimentRequest(**request.model_dump())
    result = result_of(context.stream(message, pb.RunExperimentResponse), context).result
    return ExperimentReply(
        awake=_curves(result.awake),
        dreaming=_curves(result.dreaming),
        best_sample_reward=list(result.best_sample_reward),
        plots=dict(sorted(result.plots.items())),
    )


def _curves(message: pb.LearningCurves) -> Curves:
    return Curves(**{name: list(getattr(message, name)) for name in Curves.model_fields})


def counter_example(request: CounterExampleRequest, context: Context) -> CounterExampleReply:
    """Shows that a learner gains nothing from data that it labels itself."""
    message = pb.RunCounterExampleRequest(**request.model_dump())
    response = context.ask(message, pb.RunCounterExampleResponse)
    return CounterExampleReply.model_validate(response, from_attributes=True)


OPERATIONS = [
    Operation(
        "dream_drawings",
        "/v1/dreaming/drawings",
        DrawingsRequest,
        DrawingsReply,
        dream_drawings,
        lane="long",
    ),
    Operation(
        "dreaming_experiment",
        "/v1/dreaming/experiment",
        ExperimentRequest,
        ExperimentReply,
        experiment,
        lane="long",
    ),
    Operation(
        "dreaming_counter_example",
        "/v1/dreaming/counter-example",
        CounterExampleRequest,
        CounterExampleReply,
        counter_example,
    ),
]
