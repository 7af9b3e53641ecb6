"""What the facts say of drawings in colour."""

import numpy as np
import PIL.ImageColor
import pytest

from whichside.common.colours import Colour
from whichside.common.context import Context
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.transducer.vocabulary.colour import NAMES, name_of

RED, BLUE = "(colour 255 0 0)", "(colour 0 0 255)"


def circle(radius, x=0):
    return f"(pen_up) (goto {x} {-radius}) (face 0) (pen_down) (arc {radius} 360)"


def disc(radius, x=0):
    return f"(fill {circle(radius, x)})"


class Seen:
    """The value of a word for each thing of a kind that a program draws."""

    def __init__(self, *parts, kind="figures"):
        self._evaluator = Evaluator(facts_of([" ".join(parts)], (), Context()))
        self._things = self._evaluator.every(kind, "x")

    def __getitem__(self, word):
        return self._evaluator.value(parse(f"{word}(x)"), self._things).tolist()

    @property
    def colour_difference(self):
        return self._evaluator.facts.primitives["colour_difference", ("figures",) * 2][1].values


@pytest.mark.parametrize("apart", [20, 12])
def test_figures_of_two_colours_are_two_where_they_touch_or_overlap(apart):
    found = Seen(RED, disc(10), BLUE, disc(10, apart))
    assert (found["red"], found["blue"]) == ([True, False], [False, True])
    assert found["circle"] == found["solid"] == [True, True]
    assert found["hue"] == [0, 240]
    assert np.nanmax(found.colour_difference) > 30
    assert Seen(RED, disc(10), disc(10, apart))["circle"] == [True, True]
    assert Seen(disc(10), disc(10, apart))["circle"] == [False]


def test_a_figure_may_be_inside_one_of_another_colour():
    assert Seen(RED, disc(30), BLUE, circle(20), RED, disc(0.1, 45))["nesting"] == [0, 0, 1]
    assert Seen(circle(30), BLUE, circle(20), RED, disc(5))["nesting"] == [0, 1, 2]


def test_a_border_is_part_of_the_solid_within_it():
    found = Seen(RED, disc(19), "(colour 0 0 0) (width 2)", circle(20))
    assert found["red"] == found["solid"] == found["circle"] == [True]


def test_light_ink_on_a_dark_ground_is_ink_and_the_ground_makes_holes():
    dark = "(ground 9 9 40) (colour 255 255 255)"
    found = Seen(dark, circle(10, -25))
    assert found["hollow"] == found["white"] == [True]
    parts = Seen(dark, disc(20), "(colour 9 9 40)", disc(8), kind="parts")
    assert (parts["hole"], parts["white"]) == ([False, True], [True, True])


def test_black_figures_have_one_colour_and_no_hue():
    found = Seen(circle(10, -25), disc(10, 25))
    assert found["black"] == [True, True]
    assert found["lightness"] == found["saturation"] == [0, 0]
    assert np.isnan(found["hue"]).all()
    assert np.nanmax(found.colour_difference) == 0


@pytest.mark.parametrize(
    ("name", "shades"),
    [
        ("red", "red darkred crimson tomato #d62728"),
        ("orange", "orange darkorange #ff7f0e"),
        ("yellow", "yellow gold khaki"),
        ("green", "green lime darkgreen palegreen olive #2ca02c"),
        ("cyan", "cyan turquoise teal #17becf"),
        ("blue", "blue navy royalblue skyblue #1f77b4"),
        ("purple", "purple magenta indigo #9467bd"),
        ("pink", "pink hotpink deeppink #e377c2"),
        ("brown", "saddlebrown sienna #8c564b"),
        ("grey", "gray silver dimgray lightgray"),
        ("black", "black #202024"),
        ("white", "white ivory"),
    ],
)
def test_shades_have_their_everyday_names(name, shades):
    named = {shade: name_of(Colour(*PIL.ImageColor.getrgb(shade))) for shade in shades.split()}
    assert named == dict.fromkeys(named, name)


def test_each_ink_has_exactly_one_name():
    inks = np.random.default_rng(0).integers(0, 255, (9, 3)).tolist()
    found = Seen(
        *(f"(colour {r} {g} {b}) {disc(3, 10 * x - 40)}" for x, (r, g, b) in enumerate(inks))
    )
    assert np.sum([found[name] for name in NAMES], axis=0).tolist() == [1] * 9
