"""The model of drawings: it learns from programs, never from their sides, and imagines more.

model = DrawingModel()
model.learn(Real([Picture(drawing) for drawing in drawings]))   # optional: a style
pictures = model.imagine(Wish(count=20, temperature=0.3), numpy.random.default_rng(1))
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from numpy.random import Generator

from whichside.common.colours import BLACK, WHITE, Colour
from whichside.dreaming.agent import Real
from whichside.dreaming.drawings.changes import change
from whichside.dreaming.drawings.figures import Figure, Scene, drawing_of, figures_of
from whichside.dreaming.drawings.palettes import invent_palette
from whichside.dreaming.drawings.prior import Prior
from whichside.dreaming.drawings.sketch import Sketch
from whichside.logo.drawing import PANEL_UNITS, Drawing, inks_of

MOST_CHANGES = 6
PRIOR_WEIGHT = 0.7
"""Against a style, the prior counts for less than one drawing."""


@dataclass(frozen=True)
class Wish:
    count: int
    temperature: float = 0.5
    """With a style: 0 gives copies with one thing changed, 1 free recombinations."""
    corner: complex = PANEL_UNITS / 2 * (1 + 1j)
    """The panel's top right."""
    in_colour: bool = False
    """Without a style: invent inks and grounds. A style brings its own."""
    first: int = 0
    """How many were dreamed before these, so that the style's drawings keep taking turns."""


@dataclass(frozen=True)
class Picture:
    drawing: Drawing
    parent: int | None = None
    """Which of the learned drawings this is a changed copy of."""
    changes: tuple[str, ...] = ()
    ground: Colour = WHITE


class DrawingModel:
    def __init__(self, prior: Prior | None = None) -> None:
        self.prior = prior or Prior.fitted().weighing(PRIOR_WEIGHT)
        self._scenes: list[Scene] = []
        self._grounds: list[Colour] = []
        self._inks: dict[Colour, dict[Colour, None]] = {}
        """Those seen on each ground, in order."""

    def learn(self, real: Real[Sequence[Picture]]) -> None:
        for picture in real.experience:
            self._scenes.append(figures_of(picture.drawing))
            self._grounds.append(picture.ground)
            self._inks.setdefault(picture.ground, {}).update(
                dict.fromkeys(inks_of(picture.drawing))
            )
            self.prior.learn(self._scenes[-1])

    def imagine(self, question: Wish, rng: Generator) -> Sequence[Picture]:
        """Asking for more pictures from the same seed leaves the first ones as they were."""
        seeds = rng.integers(2**63, size=question.count).tolist()
        turns = enumerate(seeds, question.first)
        return [self._picture(question, turn, Random(seed)) for turn, seed in turns]

    def _picture(self, wish: Wish, turn: int, rng: Random) -> Picture:
        parent = turn % len(self._scenes) if self._scenes else None
        scene = [] if parent is None else self._scenes[parent]
        ground, inks = self._palette(parent, wish, rng)
        sketch = Sketch(
            rng,
            self.prior,
            self._memory(ground, rng),
            novelty=0.15 + 0.15 * wish.temperature,
            corner=wish.corner,
            width=_line_width(scene) or self.prior.width(rng),
            inks=inks,
        )
        changes = 1 + sum(rng.random() < wish.temperature for _ in range(MOST_CHANGES - 1))
        if parent is None:
            return Picture(_painted(sketch.scene(), ground), ground=ground)
        if rng.random() < wish.temperature**2:
            parent, scene = None, figures_of(_painted(sketch.scene(), ground))
            changes = rng.randint(0, 2)
        names = []
        for _ in range(changes):
            if changed := change(scene, sketch):
                scene, name = changed
                names.append(name)
        return Picture(
            _painted(scene, ground), parent, () if parent is None else tuple(names), ground
        )

    def _palette(self, parent: int | None, wish: Wish, rng: Random) -> tuple[Colour, list[Colour]]:
        if parent is None:
            return invent_palette(rng) if wish.in_colour else (WHITE, [BLACK])
        ground = self._grounds[parent]
        return ground, list(self._inks[ground]) or [BLACK if sum(ground) > 300 else WHITE]

    def _memory(self, ground: Colour, rng: Random) -> list[Figure]:
        """A few figures from each of a few scenes, so that a crowded one does not dominate."""
        alike = [s for s, own in zip(self._scenes, self._grounds, strict=True) if own == ground]
        scenes = rng.choices(alike, k=6) if alike else []
        return [figure for scene in scenes if scene for figure in rng.choices(scene, k=3)]


def _line_width(scene: Scene) -> float | None:
    lines = [figure for figure in scene if figure.kind not in ("solid", "dot")]
    widths = [stroke.width for stroke in drawing_of(lines) if not stroke.filled]
    return statistics.median_low(widths) if widths else None


def _painted(scene: Scene, ground: Colour) -> Drawing:
    drawing = drawing_of(sorted(scene, key=lambda figure: -figure.size))
    return tuple(replace(stroke, colour=ground) if stroke.erases else stroke for stroke in drawing)
