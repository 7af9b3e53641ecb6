"""Dreamed drawings, and the experiments of the dreaming paper."""

from typing import Annotated

from pydantic import Field

from whichside.images.decoding import png_of
from whichside.images.field import Image
from whichside.images.panels import read_panels
from whichside.pipeline.context import Context
from whichside.pipeline.dreams import Seed, result_of
from whichside.pipeline.operation import Model, Operation
from whichside.pipeline.solving import perceiving
from whichside.v1 import dreaming_pb2 as pb

Side = Annotated[int, Field(ge=16, le=2048)]


class DrawingsRequest(Model):
    count: int = Field(default=12, ge=1, le=1000)
    seed: Seed = 0
    like: list[Image] = Field(default=[], max_length=100)
    """Drawings in whose style to dream."""
    temperature: float = Field(default=0.5, ge=0, le=1)
    """With `like`: 0 gives copies with one thing changed, 1 gives free recombinations."""
    width: Side = 200
    height: Side = 200


class DreamedDrawing(Model):
    image: Image
    """Drawn with hand wobble, uneven stroke width and scanner noise."""
    source: str
    """The LOGO program behind it, which needs no library."""
    parent: int | None
    """The index in `like` of the drawing that this is a changed copy of."""
    changes: list[str]


class DrawingsReply(Model):
    dreams: list[DreamedDrawing]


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


class ExperimentRequest(Model):
    span: int = Field(default=100, ge=4, le=1000)
    """The paper's X_span. Limits: span × runs 250,000; span × cycles × runs 12 million."""
    cycles: int = Field(default=60, ge=1, le=500)
    runs: int = Field(default=50, ge=1, le=2000)
    seed: Seed = 0


class Curves(Model):
    """Means over the runs, one for each cycle."""

    reward: list[float]
    """Per test."""
    action_error: list[float]
    quantization_error: list[float]

    @classmethod
    def of(cls, message: pb.LearningCurves) -> "Curves":
        return cls(**{name: list(getattr(message, name)) for name in cls.model_fields})


class ExperimentReply(Model):
    awake: Curves
    dreaming: Curves
    best_sample_reward: list[float]
    """A stronger baseline: an agent that knows where it is returns to its best real sample."""
    plots: dict[str, str]
    """The paper's four figures as SVG, by name."""


def experiment(request: ExperimentRequest, context: Context) -> ExperimentReply:
    """Runs section 4 of "On the utility of dreaming": one agent dreams and its twin does not."""
    message = pb.RunExperimentRequest(**request.model_dump())
    result = result_of(context.stream(message, pb.RunExperimentResponse), context).result
    return ExperimentReply(
        awake=Curves.of(result.awake),
        dreaming=Curves.of(result.dreaming),
        best_sample_reward=list(result.best_sample_reward),
        plots=dict(sorted(result.plots.items())),
    )


class CounterExampleRequest(Model):
    runs: int = Field(default=1000, ge=2, le=2000)
    seed: Seed = 0


class Estimate(Model):
    mean: float
    standard_error: float


class CounterExampleReply(Model):
    accuracy: Estimate
    """In percent, of a perceptron trained on 10 real points."""
    self_labelled_gain: Estimate
    """In percentage points, from 40 more that it labelled itself."""
    truly_labelled_gain: Estimate
    """From the same 40 with their true labels."""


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
