"""A figure that other panels draw is written apart from one that overlaps it."""

from random import Random

import pytest
from pen_figures import FLAG, PENS, WEDGE, path, scribble, somewhere

from whichside.api import SynthesizeRequest
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.logo.drawing import segments_of
from whichside.logo.geometry import transform
from whichside.logo.interpreter import run
from whichside.logo.likeness import SAME, Shape, match
from whichside.logo.render import render
from whichside.logo.syntax import parse
from whichside.pipeline.operations.synthesis import synthesize
from whichside.synthesis.remainders import distances
from whichside.synthesis.separation import known_figures, separated


def programs_for(drawings):
    panels = [encode_png(render(drawing, 512, 512)) for drawing in drawings]
    reply = synthesize(SynthesizeRequest(panels=panels), Context())
    return reply.programs, reply.library


def is_drawn_apart(figure, strokes):
    return any(match(Shape(figure), Shape((s,)), pens=True).distance < SAME for s in strokes)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("wedge_recurs", [True, False])
def test_a_recurring_figure_is_written_apart_from_one_that_shares_its_corner(seed, wedge_recurs):
    rng = Random(seed)
    flag, wedge = path(FLAG, PENS[1:]), path(WEDGE)
    others = [
        somewhere(flag, rng, -24) + somewhere(wedge if wedge_recurs else (), rng, 24)
        for _ in range(4)
    ]
    # The wedge starts where the flag ends, so one pen stroke could have drawn both.
    cornered = transform(transform(wedge, shift=(10, 6)), rotation=110 + 10 * seed, shift=(0, -2))
    tangle = transform(flag + cornered, scale=1.5, rotation=rng.uniform(0, 360))
    programs, library = programs_for([tangle, *others])
    strokes = run(programs[0].source, library).drawing
    assert len(strokes) == 2
    assert is_drawn_apart(flag, strokes)
    assert is_drawn_apart(wedge, strokes)
    assert programs[0].fidelity > 0.97


def test_each_of_two_overlapping_figures_is_a_call_of_its_own():
    rng = Random(5)
    flag, wedge = path(FLAG), path(WEDGE)
    apart = [somewhere(flag, rng, -24) + somewhere(wedge, rng, 24) for _ in range(3)]
    tangle = transform(flag, scale=1.3) + transform(wedge, rotation=50, shift=(14, 6))
    programs, _ = programs_for([tangle, *apart])
    calls = [{form[0] for form in parse(program.source)} - {"width"} for program in programs]
    assert calls[0] == calls[1] == {"hook", "uneven_triangle"}


def test_a_figure_is_not_cut_out_of_one_that_merely_contains_it():
    kite = path([*WEDGE, (-14, -20), (12, -6)])
    assert separated(kite, known_figures([path(WEDGE)])) == kite


def test_separating_loses_no_ink():
    for seed in range(40):
        rng = Random(seed)
        known = [path(FLAG), path(WEDGE)]
        tangle = known[0] + transform(
            rng.choice([known[1], scribble(rng), path([*WEDGE, (-14, -7)])]),
            rotation=rng.uniform(0, 360),
            shift=(rng.uniform(-9, 9), rng.uniform(-9, 9)),
        )
        before, after = map(segments_of, (tangle, separated(tangle, known_figures(known))))
        assert max(distances(before, after).max(), distances(after, before).max()) < 2
