"""A command may run again, but never costs the user a file of their own."""

import shutil
from pathlib import Path

import PIL.Image
import pytest

from whichside.cli.output_folders import RECORD
from whichside.client import Client, save_report, save_rule
from whichside.common.errors import InvalidInputError

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"
PANEL = ABOVE / "left/1.png"

FILE_COMMANDS = {
    "why.html": ["solve", ABOVE, "--report"],
    "rule.json": ["solve", ABOVE, "--save-rule"],
    "mind.complog": ["solve", ABOVE, "--save-complog"],
    "drawing.png": ["render", "line.logo", "-o"],
    "drawing.svg": ["render", "line.logo", "-o"],
    "library.json": ["learn-library", ABOVE / "left", "-o"],
    "lake.agent": ["dream", "gym", "FrozenLake-v1", "--real-steps=5", "--save"],
}
FOLDER_COMMANDS = {
    "1.json": ["solve", ABOVE, "--save-rivals"],
    "task.b": ["transduce", ABOVE, "--aleph"],
    "p1.svg": ["transduce", "line.logo", "--diagrams"],
    "1-1.logo": ["synthesize", PANEL, "--out"],
    "dream-0-1.png": ["dream", "drawings", "--count=2"],
    "action-error.svg": ["dream", "experiment", "--runs=2", "--cycles=2", "--plots"],
    "mind.svg": ["complog", "bird.complog", "--pictures"],
    "results.csv": ["bench", ABOVE, "--out"],
}


@pytest.fixture(autouse=True)
def sources(whichside):
    Path("line.logo").write_text("(forward 30)")
    Path("bird.complog").write_text("4 :: eagle. 12 :: #eagle. query(eagle).")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("name", FILE_COMMANDS)
def test_a_file_replaces_an_earlier_result_and_nothing_else(whichside, name):
    command, file = [*FILE_COMMANDS[name], name], Path(name)
    file.touch()
    assert [whichside(*command).code for _ in range(2)] == [0, 0]
    PIL.Image.open(PANEL).save("scan.png")
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>'
    for own in (Path("scan.png").read_bytes(), svg, b'{"format_version": 1}', b"<!doctype html>"):
        file.write_bytes(own)
        done = whichside(*command)
        assert (done.code, done.out, file.read_bytes()) == (2, "", own)
        assert f"{name} exists" in done.err


@pytest.mark.parametrize("name", FOLDER_COMMANDS)
def test_an_edited_file_in_a_folder_is_replaced_only_by_force(whichside, name):
    command, file = [*FOLDER_COMMANDS[name], "out"], Path("out", name)
    assert [whichside(*command).code for _ in range(2)] == [0, 0]
    written = file.read_bytes()
    file.write_bytes(written + b"\n")
    Path("out/notes.txt").write_text("mine")
    before = contents("out")
    done = whichside(*command)
    assert (done.code, contents("out")) == (2, before)
    assert f"out holds {name}" in done.err
    assert whichside(*command, "--force").code == 0
    assert (file.read_bytes(), Path("out/notes.txt").read_text()) == (written, "mine")


def test_another_problems_rivals_do_not_stay(whichside):
    whichside("solve", ABOVE, "--save-rivals=out")
    assert Path("out/1.json").exists()
    for side in ("left", "right"):
        shutil.copytree(ABOVE / "left", f"same/{side}")
    assert whichside("solve", "same", "--save-rivals=out").code == 0
    assert list(contents("out")) == [RECORD]


def test_rules_of_the_users_own_are_not_removed_as_old_rivals(whichside):
    Path("out").mkdir()
    whichside("solve", ABOVE, "--save-rule=out/94.json")
    assert "out holds 94.json" in whichside("solve", ABOVE, "--save-rivals=out").err
    assert list(contents("out")) == ["94.json"]


def test_new_diagrams_take_the_place_of_a_longer_set(whichside):
    whichside("transduce", "line.logo", "line.logo", "--diagrams=out")
    Path("line.logo").write_text("(forward 10) (turn 90) (forward 10)")
    assert whichside("transduce", "line.logo", "--diagrams=out").code == 0
    assert set(contents("out")) == {RECORD, "p1.svg"}


@pytest.mark.parametrize(
    ("name", "earlier"), [("1.json", b" "), ("results.csv", b"a row\n")], ids=["rivals", "bench"]
)
def test_a_folder_from_before_the_record_can_be_used_again(whichside, name, earlier):
    command, file = [*FOLDER_COMMANDS[name], "out"], Path("out", name)
    whichside(*command)
    Path("out", RECORD).unlink()
    written = file.read_bytes()
    file.write_bytes(written + earlier)
    assert (whichside(*command).code, file.read_bytes()) == (0, written)


@pytest.mark.parametrize("name", ["summary.csv", "journal.jsonl"])
def test_a_benchmark_keeps_out_of_another_programs_folder(whichside, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    assert name in whichside("bench", ABOVE, "--out=out", "--fresh").err
    assert contents("out") == {name: b"mine"}


def test_not_even_force_replaces_an_input(whichside):
    whichside("dream", "drawings", "out", "--count=2")
    before = contents("out")
    assert "is an input" in whichside("dream", "drawings", "out", "--like=out", "--force").err
    assert contents("out") == before


@pytest.mark.parametrize(
    "options", [["--report=x", "--save-rule=./x"], ["--save-rule=1.json", "--save-rivals=."]]
)
def test_two_outputs_may_not_share_a_file(whichside, options):
    done = whichside("solve", ABOVE, *options)
    assert (done.code, done.out) == (2, "")


def test_the_client_saves_over_its_own_kind_only():
    reply = Client().solve(ABOVE)
    for _ in range(2):
        save_report(reply, "why.html")
        save_rule(reply.rule, "rule.json")
    with pytest.raises(InvalidInputError, match="is not a report"):
        save_report(reply, "rule.json")
    with pytest.raises(InvalidInputError, match="is not a rule"):
        save_rule(reply.rule, "why.html")
