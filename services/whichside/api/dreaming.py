"""Dreamed drawings, and the experiments of the dreaming paper."""

from typing import Annotated

from pydantic import Field

from whichside.api.model import Model, Seed
from whichside.images.field import Image

Pixels = Annotated[int, Field(ge=16, le=2048)]


class DrawingsRequest(Model):
    count: int = Field(default=12, ge=1, le=1000)
    """How many to dream."""
    seed: Seed = 0
    """The same seed gives the same dreams."""
    like: list[Image] = Field(default=[], max_length=100)
    """Drawings in whose style to dream."""
    temperature: float = Field(default=0.5, ge=0, le=1)
    """With `like`: 0 gives copies with one thing changed, 1 gives free recombinations."""
    in_colour: bool = False
    """Without `like`: give each dream a ground and a few inks. With it, dreams use its colours."""
    width: Pixels = 200
    """Of each picture, in pixels."""
    height: Pixels = 200
    """Of each picture, in pixels."""


class DreamedDrawing(Model):
    image: Image
    """Drawn with hand wobble, uneven stroke width and scanner noise."""
    source: str
    """The LOGO program behind it, which needs no library."""
    parent: int | None
    """The index in `like` of the drawing that this is a changed copy of."""
    changes: list[str]
    """How it differs from its parent."""


class DrawingsReply(Model):
    dreams: list[DreamedDrawing]
    """As many as `count`."""


class ExperimentRequest(Model):
    span: int = Field(default=100, ge=4, le=1000)
    """The paper's X_span. Limits: span × runs 250,000; span × cycles × runs 12 million."""
    cycles: int = Field(default=60, ge=1, le=500)
    """Rounds of four real moves, a dream and a test."""
    runs: int = Field(default=50, ge=1, le=2000)
    """Landscapes to average over."""
    seed: Seed = 0
    """The same seed gives the same curves."""


class Curves(Model):
    """Means over the runs, one for each cycle."""

    reward: list[float]
    """Per test."""
    action_error: list[float]
    """The RMS distance from the true peak after a test's move."""
    quantization_error: list[float]
    """The RMS distance from a percept to the nearest stored one."""


class ExperimentReply(Model):
    awake: Curves
    """The agent that learns from real moves alone."""
    dreaming: Curves
    """Its twin, which also dreams."""
    best_sample_reward: list[float]
    """A stronger baseline: an agent that knows where it is returns to its best real sample."""
    plots: dict[str, str]
    """The paper's four figures as SVG, by name."""


class CounterExampleRequest(Model):
    runs: int = Field(default=1000, ge=2, le=2000)
    """Data sets to average over."""
    seed: Seed = 0
    """The same seed gives the same estimates."""


class Estimate(Model):
    mean: float
    """Over the runs."""
    standard_error: float
    """Of that mean."""


class CounterExampleReply(Model):
    accuracy: Estimate
    """In percent, of a perceptron trained on 10 real points."""
    self_labelled_gain: Estimate
    """In percentage points, from 40 more that it labelled itself."""
    truly_labelled_gain: Estimate
    """From the same 40 with their true labels."""
