"""From pixels to programs and back, as a user asks for it."""

import json
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

from whichside import api
from whichside.cli.main import build_app
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import decode, encode_png
from whichside.logo.fidelity import fidelity
from whichside.logo.syntax import parse
from whichside.pipeline.operations import synthesis as operations

FLAG = "(forward 30) (turn 115) (forward 24) (turn 100) (forward 11) (turn -70) (forward 15)"


def render(source, library=(), width=200, height=200):
    request = api.RenderRequest(source=source, library=library, width=width, height=height)
    return operations.render(request, Context()).image


def synthesize(*panels, **options):
    return operations.synthesize(api.SynthesizeRequest(panels=list(panels), **options), Context())


@pytest.mark.parametrize("side", [100, 400])
@pytest.mark.parametrize(
    "call",
    [
        "(triangle -20 -20 12 45)",
        "(square -10 -25 31 35)",
        "(circle 5 5 22)",
        "(spiral 0 -2 0 26 2 1.1 30)",
    ],
)
def test_a_clean_shape_is_one_call(call, side):
    (program,) = synthesize(render(call, width=side, height=side)).programs
    heads = [action[0] for action in parse(program.source) if action[0] != "width"]
    assert heads == [parse(call)[0][0]]


def random_program(dice):
    def part():
        size = dice.uniform(8, 22)
        body = dice.choice(
            (
                f"(repeat {(n := dice.randint(3, 7))} (forward {size}) (turn (/ 360 {n})))",
                f"(arc {size} {dice.choice((360, dice.uniform(-300, 300)))})",
                f"(for 16 (lambda (i) (arc (+ 3 (* {size / 16} i)) 45)))",
                " ".join(
                    f"(turn {dice.uniform(-130, 130)}) (forward {dice.uniform(5, 20)}) "
                    f"(arc {dice.uniform(4, 20)} {dice.uniform(-90, 90)})"
                    for _ in range(dice.randint(1, 4))
                ),
            )
        )
        place = " ".join(str(dice.uniform(-reach, reach)) for reach in (25, 25, 180))
        body = f"(fill {body})" if "repeat" in body and dice.random() < 0.4 else body
        return f"(width {dice.choice((1, 1, 1.5, 3))}) (start_at {place}) {body}"

    return "\n".join(part() for _ in range(dice.randint(1, 4)))


@pytest.mark.parametrize("seed", range(40))
def test_render_synthesize_render(seed):
    dice = Random(seed)
    width, height = dice.choice(((100, 100), (160, 120), (200, 260)))
    panel = render(random_program(dice), width=width, height=height)
    reply = synthesize(panel)
    (program,) = reply.programs
    assert render(program.source, reply.library, width, height) == program.redraw
    assert program.fidelity == fidelity(decode(panel, "panel"), decode(program.redraw, "redraw"))
    assert program.fidelity >= 0.9


def test_a_figure_that_recurs_becomes_a_function_whatever_its_pose_and_hand():
    poses = [("-20 -10 0", 1.4), ("10 -25 70", 1), ("-10 20 -30", -1.2), ("20 15 200", 0.8)]
    panels = [render(f"(start_at {place}) (scale {size} {FLAG})") for place, size in poses]
    reply = synthesize(*panels)
    calls = [parse(program.source)[-1] for program in reply.programs]
    assert {call[0] for call in calls} == {"crooked_line"}
    assert [call[-1] * 1.4 for call in calls] == pytest.approx([s for _, s in poses], abs=0.05)
    assert all(program.fidelity > 0.98 for program in reply.programs)
    assert (decode(reply.library[-1].picture, "picture") < 128).sum() > 100

    later = synthesize(render(f"(start_at -15 0 15) {FLAG}"), library=reply.library)
    assert "(crooked_line " in later.programs[0].source
    assert "crooked_line" not in synthesize(*panels, invent=False).programs[0].source


def test_ambiguous_ink_keeps_its_rival_readings():
    panel = render("(arc 20 353)")
    reply = synthesize(panel, rivals=2)
    (program,) = reply.programs
    assert "(circle " in program.source
    assert ["(circle " in rival for rival in program.rivals] == [False]
    for rival in program.rivals:
        assert fidelity(decode(panel, "a"), decode(render(rival, reply.library), "b")) > 0.95


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (80, 80)])
@pytest.mark.parametrize("shade", [0, 255])
def test_a_blank_or_black_panel_has_a_program(shape, shade):
    (program,) = synthesize(encode_png(np.full(shape, shade, np.uint8))).programs
    assert decode(program.redraw, "redraw").shape == shape
    assert shade == 0 or (program.source, program.fidelity) == ("", 1)


def test_users_may_build_on_shipped_functions_or_take_their_names():
    house = {"name": "house", "source": "(define (house s) (square 0 0 0 s))"}
    assert render("(house 20)", [house]) == render("(square 0 0 0 20)")
    own = "(define (square s) (repeat 4 (forward s) (turn 90))) (square 20) (circle 0 0 9)"
    assert render(own) == render("(square 0 0 0 20) (circle 0 0 9)")


def test_a_broken_library_function_is_named():
    with pytest.raises(InvalidInputError, match=r"library\[0\]: line 1"):
        render("(f)", [{"name": "f", "source": "(define (f) (turn 1)"}])


@pytest.mark.parametrize(
    ("source", "side"), [("", 9000), ("(width 99) (repeat 9999 (forward 9) (turn 70))", 4000)]
)
def test_too_much_paint_is_refused(source, side):
    with pytest.raises(LimitExceededError):
        render(source, width=side, height=side)


def test_the_commands_work_together(tmp_path):
    def whichside(*arguments):
        result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    whichside("paper-problems", tmp_path / "paper", "--size", 128)
    problem, library = tmp_path / "paper/036", tmp_path / "library.json"
    whichside("learn-library", problem / "left", problem / "right", "-o", library)
    assert json.loads(library.read_text())["format_version"] == 1
    source = whichside("synthesize", problem / "left/0.png", "--library", library)
    (tmp_path / "a.logo").write_text(source)
    whichside("render", tmp_path / "a.logo", "-o", tmp_path / "a.png", "--width", 128)
    first, second = (
        decode(p.read_bytes(), "") for p in (problem / "left/0.png", tmp_path / "a.png")
    )
    assert fidelity(first, second) > 0.98
