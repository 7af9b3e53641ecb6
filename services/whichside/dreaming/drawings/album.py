"""Dreams of drawings, on the general loop. Their reward is a label that cannot be wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from numpy.random import Generator

from whichside.common.call import Call
from whichside.dreaming.agent import Agent, Real
from whichside.dreaming.drawings.model import DrawingModel, Picture, Wish
from whichside.dreaming.drawings.source import spell
from whichside.logo.drawing import Drawing

PICTURES_A_NIGHT = 5


def programs_of(pictures: Sequence[Picture]) -> list[str]:
    """However odd a dream is, this is the program that draws it."""
    return [spell(picture.drawing) for picture in pictures]


@dataclass
class Album:
    """The H that keeps each dream with its label, for a learner in another service."""

    wish: Wish
    pages: list[tuple[Picture, str]] = field(default_factory=list)

    def wonder(self, rng: Generator) -> Wish:
        return replace(self.wish, count=min(self.wish.count - len(self.pages), PICTURES_A_NIGHT))

    def learn(self, experience: Sequence[Picture], verdict: list[str], *, awake: bool) -> None:
        if not awake:
            self.pages += zip(experience, verdict, strict=True)


def dream_album(
    wish: Wish, style: Sequence[Drawing], rng: Generator, call: Call
) -> list[tuple[Picture, str]]:
    album = Album(wish)
    agent = Agent(DrawingModel(), album, programs_of)
    for drawing in style:
        call.check()
        agent.wake(Real([Picture(drawing)]))
    while len(album.pages) < wish.count:
        call.check()
        agent.dream(rng)
    return album.pages
