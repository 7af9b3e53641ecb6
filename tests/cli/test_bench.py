import csv
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import oddity
import oddity_geometry
import pytest

from whichside.bench.discovery import find_problems
from whichside.bench.results import confidence_interval
from whichside.client import Client

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"


def write_problem(folder):
    """Seven panels a side in folders 1 and 0."""
    for side, name, query in zip(("left", "right"), "10", ("1.png", "2.png"), strict=True):
        (folder / name).mkdir(parents=True)
        for index, path in enumerate(
            [*sorted((ABOVE / side).iterdir()), ABOVE / "queries" / query]
        ):
            shutil.copy(path, folder / name / f"{index}.png")


def spoil(folder):
    """With one picture throughout, just one of two queries goes to its side."""
    for path in folder.glob("*/*.png"):
        shutil.copy(ABOVE / "left/1.png", path)


@pytest.fixture
def solves(monkeypatch):
    """The keyword arguments of each solve that is measured."""
    calls, solve = [], Client.solve

    def noting(client, **given):
        if "queries" in given:
            calls.append(given)
        return solve(client, **given)

    monkeypatch.setattr(Client, "solve", noting)
    return calls


def test_another_effort_is_passed_on_and_does_not_resume(whichside, solves):
    write_problem(Path("problems/one"))
    for effort in ("normal", "quick", "quick"):
        assert whichside("bench", "problems", f"--effort={effort}").code == 0
    assert [each["effort"] for each in solves] == ["normal", "quick"]


def test_the_official_layout_gives_a_row_for_each_test_split(whichside, solves):
    root = Path("ShapeBongard_V2")
    write_problem(root / "ff/images/ff_0")
    write_problem(root / "bd/images/bd_0")
    spoil(root / "bd/images/bd_0")
    write_problem(root / "hd/images/hd_0")
    splits = {"train": ["hd_0"], "test_ff": ["ff_0"], "test_bd": ["bd_0", "=bd_<b>lost"]}
    (root / "ShapeBongard_V2_split.json").write_text(json.dumps(splits))

    done = whichside("bench", root, "--out=out", "--json")
    table = [(row["group"], row["accuracy"], row["failed"]) for row in json.loads(done.out)]
    assert table == [("test_ff", 100, 0), ("test_bd", 25, 1), ("all", 50, 1)]
    assert {(len(call["left"]), len(call["queries"])) for call in solves} == {(6, 2)}
    rows = list(csv.DictReader(Path("out/results.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == ["ff/images/ff_0", "bd/images/bd_0", "'=bd_<b>lost"]
    gallery = Path("out/gallery.html").read_text()
    assert gallery.count("<img") == 2
    assert "<b>lost" not in gallery

    assert "| train " in whichside("bench", root, "--out=out", "--split=train").out
    assert "only train, test_ff" in whichside("bench", root, "--split=tset").err


def test_any_of_seven_panels_may_be_the_query_and_examples_sets_the_rest(whichside, solves):
    write_problem(Path("set/one"))
    for seed in range(3):
        assert whichside("bench", "set", "--examples=2", f"--seed={seed}").code == 0
    assert len({call["queries"][0] for call in solves}) > 1
    for call in solves:
        assert len(call["left"]) == len(call["right"]) == 2
        assert not set(call["queries"]) & {*call["left"], *call["right"]}
    assert "at least 8 panels" in whichside("bench", "set", "--examples=7").err


@pytest.mark.parametrize(
    ("kind", "folders", "asked"),
    [
        ("check", {"left": "spirals/left/*", "right": "spirals/right/1.png"}, 7),
        ("describe", {"left": "three*/left/*", "right": "spirals/left/*"}, 4),
        ("classify", {"one": "spirals/left/*", "other": "spirals/right/*"}, 4),
        ("odd-one-out", {"others": "spirals/left/*", "odd": "three*/left/1.png"}, 1),
    ],
)
def test_each_kind_of_question_is_measured(whichside, kind, folders, asked):
    for name, pattern in folders.items():
        Path("set/one", name).mkdir(parents=True)
        for path in EXAMPLES.glob(pattern):
            shutil.copy(path, Path("set/one", name))
    Path("set/one/rule.txt").write_text("some(x in strokes: winding(x) > 0)")
    assert whichside("bench", "set", f"--kind={kind}", "--examples=4").code == 0
    (row,) = csv.DictReader(Path("bench-set/results.csv").read_text().splitlines())
    assert (int(row["right"]), int(row["asked"])) == (asked, asked)


def test_every_idea_of_geometry_can_be_drawn_as_an_odd_one_out():
    ideas = list(oddity_geometry.IDEAS)
    assert [oddity.puzzle("geometry", 1, index).title for index in range(len(ideas))] == ideas


def test_a_run_resumes_and_redoes_only_what_changed(whichside, solves):
    for name in "01":
        write_problem(Path("set", name))
    whichside("bench", "set", "--limit=1")
    with Path("bench-set/journal.jsonl").open("a") as journal:
        journal.write('\n{"name": "1", "gro')
    first = whichside("bench", "set", "--jobs=2")
    assert len(solves) == 2
    assert whichside("bench", "set").out == first.out
    assert len(solves) == 2
    spoil(Path("set/1"))
    assert "75.0%" in whichside("bench", "set").out
    assert len(solves) == 3
    whichside("bench", "set", "--fresh")
    assert len(solves) == 5


def test_with_six_a_side_each_pair_is_held_out(whichside, solves):
    Path("sheets").mkdir()
    shutil.copy(EXAMPLES / "sheet.png", "sheets")
    assert whichside("bench", "sheets").code == 0
    folds = solves[1:]
    assert len({query for fold in folds for query in fold["queries"]}) == 12
    assert not any(set(fold["queries"]) & {*fold["left"], *fold["right"]} for fold in folds)


def test_both_sides_are_tested_however_many_panels_they_have(whichside):
    for name, spare in (("uneven", ["0/6.png"]), ("tiny", [f"0/{n}.png" for n in range(6)])):
        write_problem(Path("set", name))
        for file in spare:
            Path("set", name, file).unlink()
    assert "tiny failed: each side needs at least two panels" in whichside("bench", "set").err
    rows = csv.DictReader(Path("bench-set/results.csv").read_text().splitlines())
    assert [(row["name"], row["asked"]) for row in rows] == [("tiny", "0"), ("uneven", "13")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_name_that_is_not_utf8_spoils_no_file(whichside):
    write_problem(Path("caf\udce9"))
    assert "| caf\\xe9 " in whichside("bench", "caf\udce9", "--out=out").out
    assert whichside("solve", "caf\udce9", "--report=why.html").code == 0


def test_folders_above_the_problems_name_the_groups(tmp_path):
    for path in ("basic/10", "basic/9", "abstract/1"):
        write_problem(tmp_path / path)
    found = [(problem.group, problem.name) for problem in find_problems(tmp_path, [], None)]
    assert found == [("abstract", "abstract/1"), ("basic", "basic/9"), ("basic", "basic/10")]


def test_an_unreadable_twin_is_passed_over_and_a_lone_one_fails(whichside):
    write_problem(Path("set/good/png"))
    for path in Path("set/good/png").glob("*/*.png"):
        for folder in ("set/good/ps", "set/lone/eps"):
            Path(folder, path.parent.name).mkdir(parents=True, exist_ok=True)
            Path(folder, path.parent.name, f"{path.stem}.ps").write_text("%!PS")
    Path("set/misspelt/lfet").mkdir(parents=True)
    shutil.copy(ABOVE / "left/1.png", "set/misspelt/lfet")
    done = whichside("bench", "set")
    assert "problem: set/misspelt/lfet/1.png, set/good/ps\n" in done.err
    rows = csv.DictReader(Path("bench-set/results.csv").read_text().splitlines())
    failed = [(row["name"], row["status"] == "failed") for row in rows]
    assert failed == [("good/png", False), ("lone/eps", True)]


def test_the_interval_is_wilsons_for_independent_trials():
    assert confidence_interval([1] * 8 + [0] * 2, 10) == pytest.approx((0.490, 0.943), abs=0.001)


def test_the_interval_covers_the_truth_when_queries_are_correlated():
    rng = np.random.default_rng(0)
    runs = rng.binomial(12, rng.beta(0.8, 0.2, (1000, 40))) / 12
    intervals = [confidence_interval(scores.tolist(), 12 * 40) for scores in runs]
    assert 0.92 < np.mean([low < 0.8 < high for low, high in intervals]) < 0.98
