import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest
from real_stack import free_port
from row_sheets import two_even_rows

from whichside.cli.compiling import compile_notice

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"
PANEL = ABOVE / "left/1.png"


def test_solve_prints_the_rule_and_writes_what_was_asked(whichside):
    done = whichside("solve", ABOVE, "-q", PANEL, "--report=why.html", "--save-rule=rule.json")
    assert done.code == 0
    assert done.out.startswith("Left: ")
    assert "left(Panel) :-" in done.out
    assert [line.split()[0] for line in done.out.splitlines()[-3:]] == ["left", "right", "left"]
    assert Path("why.html").read_text().count("State diagram of") == 12

    shutil.copy(PANEL, "=1+1.png")
    rows = list(csv.reader(whichside("apply", "rule.json", "=1+1.png", "--csv").out.splitlines()))
    assert [row[:2] for row in rows] == [["file", "side"], ["'=1+1.png", "left"]]


def test_stacked_sides_are_top_and_bottom_and_the_parting_may_be_chosen(whichside):
    two_even_rows(ABOVE).save("rows.png")
    out = whichside("solve", "rows.png", "-q", PANEL, "--report=why.html").out
    assert out.startswith("Top: ") and " Bottom: " in out and "--parting left-right" in out
    assert out.splitlines()[-1].startswith("top ")
    assert "<h3>Bottom</h3>" in Path("why.html").read_text()
    reply = json.loads(whichside("solve", "rows.png", "--parting=left-right", "--json").out)
    assert (reply["layout"]["parting"], reply["layout"]["other_parting"]) == ("left-right", None)


def test_a_server_gives_the_same_json(whichside, server_url):
    here, there = (
        json.loads(whichside("solve", EXAMPLES / "sheet.png", "--json", *options).out)
        for options in ([], ["--url", server_url])
    )
    assert here | {"seconds": 0} == there | {"seconds": 0}


def test_a_folder_of_mixed_files_gives_the_clean_rule(whichside):
    suffixes = ["gif", "JPG", "webp", "bmp", "tiff", "png"]
    for side, name in (("left", "POS"), ("right", "Neg")):
        Path(name).mkdir()
        Path(name, ".DS_Store").touch()
        for index, path in enumerate(sorted((ABOVE / side).iterdir())):
            panel = PIL.Image.open(path).resize(
                (160 + 90 * index,) * 2, PIL.Image.Resampling.BICUBIC
            )
            panel.save(f"{name}/{index}.{suffixes[index]}")
    clean, mixed = (json.loads(whichside("solve", path, "--json").out) for path in (ABOVE, "."))
    assert (mixed["status"], mixed["rule"]["text"]) == (clean["status"], clean["rule"]["text"])


def test_dreamed_panels_follow_the_rule_and_not_the_rival(whichside):
    whichside("solve", ABOVE, "--save-rule=rule.json", "--save-rivals=rivals")
    options = ["--rival=rivals/1.json", "--like", ABOVE / "left", "--like", ABOVE / "right"]
    assert whichside("puzzle", "rule.json", "new", "--count=2", *options).code == 0
    for path in Path("new").glob("*/*.png"):
        assert whichside("apply", "rule.json", path).out.split()[0] == path.parent.name
        assert whichside("apply", "rivals/1.json", path).out.split()[0] != path.parent.name
    assert "not empty" in whichside("puzzle", "rule.json", "new").err


def test_the_rule_runs_on_the_printed_facts(whichside):
    rule = json.loads(whichside("solve", ABOVE, "--json").out)["rule"]["prolog"]
    Path("all.pl").write_text(whichside("transduce", ABOVE, "--diagrams=svg").out + rule)
    goal = "forall((between(1, 12, N), atom_concat(p, N, P), once(left(P))), writeln(P))"
    printed = subprocess.check_output(
        ["swipl", "-q", "-g", goal, "-t", "halt", "all.pl"], text=True
    )
    assert printed.split() == [f"p{number}" for number in range(1, 7)]
    assert len(list(Path("svg").glob("*.svg"))) == 12


def test_a_saved_rule_is_printed_as_prolog_with_the_hulls_that_it_needs(whichside):
    # No search asks for the hull of a figure's corners.
    hull = "hull(c in corners(x))"
    term = f"some(x in figures if triangle(x): all(y in others(x): above({hull}, y)))"
    Path("rule.json").write_text(json.dumps({"term": term}))
    Path("all.pl").write_text(whichside("transduce", ABOVE, "--rule=rule.json").out)
    goal = "forall((panel(P), once(left(P))), writeln(P))"
    ran = subprocess.run(["swipl", "-q", "-g", goal, "-t", "halt", "all.pl"], capture_output=True)
    assert (ran.stdout.decode().split(), ran.stderr) == ([f"p{n}" for n in range(1, 7)], b"")

    Path("rule.json").write_text('{"term": "some(x in figures: trangle(x))"}')
    done = whichside("transduce", ABOVE, "--rule=rule.json")
    assert (done.code, 'Did you mean "triangle"?' in done.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["solve", "missing.png"], 2, "missing.png: No such file"),
        (["solve", __file__], 2, "test_commands.py is not an image"),
        (["solve", PANEL], 2, "has no frames"),
        (["solve", "."], 2, "needs a folder for each side"),
        (["solve", ABOVE, "-q", __file__], 2, "test_commands.py is not an image"),
        (["solve", ABOVE, "--report=absent/why.html"], 2, "there is no folder absent"),
        (["solve", ABOVE, "--save-rule=."], 2, "is a dir"),
        (["solve", ABOVE, "--save-rivals", PANEL], 2, "is a file"),
        (["learn-library", PANEL, "-o", "absent/library.json"], 2, "there is no folder absent"),
        (["dream", "gym", "Taxi-v4", "--save=absent/agent"], 2, "there is no folder absent"),
        (["dream", "drawings", "new", "--like", __file__], 2, "test_commands.py is not an image"),
        (["synthesize", PANEL, "--library", __file__], 2, "is not a library"),
        (["solve", ABOVE, f"--url=127.0.0.1:{free_port()}"], 3, "cannot reach"),
        (["apply", __file__, PANEL], 2, "is not a rule"),
        (["apply", PANEL, PANEL], 2, "is not UTF-8"),
        (["bench", "."], 2, "holds no problems"),
        (["transduce", PANEL, "a.logo"], 2, "give one problem"),
    ],
)
def test_a_mistake_gets_a_message_and_a_code(whichside, arguments, code, cause):
    done = whichside(*arguments)
    assert done.code == code
    assert cause in done.err
    assert not done.out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a disk that is full")
def test_a_full_disk_is_named(whichside):
    done = whichside("solve", ABOVE, "--save-rule=/dev/full")
    assert done.code == 1
    assert "No space left" in done.err


def test_a_panel_on_the_wrong_side_is_counted_from_one(whichside):
    shutil.copytree(ABOVE, "puzzle")
    shutil.copy(ABOVE / "queries/2.png", "puzzle/left/7.png")
    assert "with 1 exception (left 7)" in whichside("solve", "puzzle").out


def test_help_loads_no_heavy_library():
    script = "import sys, whichside.cli.main as cli; cli.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "grpc", "fastapi", "httpx", "cv2", "numba"} & set(loaded)


def test_a_command_keeps_libraries_to_one_thread_unless_told_otherwise(whichside, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    whichside("--version")
    assert (os.environ["OPENBLAS_NUM_THREADS"], os.environ["OMP_NUM_THREADS"]) == ("1", "3")


def test_compiling_is_announced_once(capsys):
    import numba

    with compile_notice():
        double = numba.njit(lambda number: 2 * number)
        assert (double(1), double(1.5)) == (2, 3)
    assert capsys.readouterr().err.count("Compiling") == 1
