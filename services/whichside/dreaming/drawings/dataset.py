"""Dreams a dataset of drawings, each labelled with the program that draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from numpy.random import Generator

from whichside.common.call import Call
from whichside.dreaming.agent import Agent, Real
from whichside.dreaming.drawings.model import DrawingModel, Picture, Wish
from whichside.dreaming.drawings.source import spell

PICTURES_A_BATCH = 5


def programs_of(pictures: Sequence[Picture]) -> list[str]:
    """The labels. They are exact, because each drawing is made from its program."""
    return [spell(picture.drawing, picture.ground) for picture in pictures]


@dataclass
class Dataset:
    """The agent's strategy: it collects labelled dreams, which another service learns from."""

    wish: Wish
    examples: list[tuple[Picture, str]] = field(default_factory=list)

    def wonder(self, rng: Generator) -> Wish:
        done = len(self.examples)
        return replace(self.wish, count=min(self.wish.count - done, PICTURES_A_BATCH), first=done)

    def learn(self, experience: Sequence[Picture], verdict: list[str], *, awake: bool) -> None:
        if not awake:
            self.examples += zip(experience, verdict, strict=True)


def dream_dataset(
    wish: Wish, style: Sequence[Picture], rng: Generator, call: Call
) -> list[tuple[Picture, str]]:
    dataset = Dataset(wish)
    agent = Agent(DrawingModel(), dataset, programs_of)
    for picture in style:
        call.check()
        agent.wake(Real([picture]))
    while len(dataset.examples) < wish.count:
        call.check()
        agent.dream(rng)
    return dataset.examples
