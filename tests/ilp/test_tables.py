"""Learning from CSV files."""

import csv
import io
import random
import subprocess
import sys

import pytest

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.ilp.service import check
from whichside.v1.ilp_pb2 import CheckRequest

DICE = random.Random(0)
SHIPS = [(f"S{n}", DICE.choice(["Tug", "Ferry"]), DICE.randint(1, 8) * 500.25) for n in range(60)]
CALLS = [(DICE.choice(SHIPS)[0], DICE.choice(["Oslo", "St. John's", "Cádiz"])) for _ in range(70)]


def is_fined(ship, kind, tons):
    return (kind == "Ferry" and tons > 2200) or (ship, "St. John's") in CALLS


def saved(rows, separator=",", number=str, truth=("no", "yes"), top="", end="\n"):
    text = io.StringIO()
    spelt = {float: number, bool: truth.__getitem__, str: str}
    cells = ([spelt[type(cell)](cell) for cell in row] for row in rows)
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(cells)
    return top + text.getvalue()


def fleet(ships=SHIPS, **style):
    rows = [("Ship", "Kind", "Weight (t)", "Fined"), *((*each, is_fined(*each)) for each in ships)]
    return {
        "ships.csv": saved(rows, **style),
        "calls.csv": saved([("vessel", "port"), *CALLS], **style),
    }


QUESTION = {"target": "fined", "keys": ["ship=vessel"]}


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"top": "\ufeff", "end": "\r\n", "truth": ("FALSE", "TRUE")},
        {"separator": ";", "top": "sep=;\n", "number": lambda n: str(n).replace(".", ",")},
        {"separator": "\t", "top": "Harbour report\n\n", "truth": ("0", "1")},
        {"number": "{:,.2f}".format, "end": ",,\n,,,\n"},
    ],
)
def test_linked_tables_give_one_theory_however_they_were_saved(learn, style):
    assert sorted(learn(fleet(**style), **QUESTION).theory.splitlines()) == [
        "is_fined(A) :- has_calls_vessel(B,A), has_port(B,'st. john\\'s').",
        "is_fined(A) :- has_kind(A,ferry), has_weight_t(A,B), B>=2500.0.",
    ]


def test_the_theory_runs_on_the_background_and_on_test_rows(learn):
    test = {"more.csv": fleet(SHIPS[45:])["ships.csv"]}
    reply = learn(fleet(SHIPS[:45]), test_files=test, **QUESTION)
    assert (reply.tp + reply.tn, reply.test.tp + reply.test.tn) == (45, 15)
    goals = [f"is_fined('{ship[0]}')" for ship in SHIPS]
    holds = check(CheckRequest(program=reply.background + reply.theory, goals=goals), Call()).holds
    assert list(holds) == [is_fined(*ship) for ship in SHIPS]


def test_classes_and_dates_in_a_table_with_no_key(learn):
    seasons = {3: "Spring", 7: "Summer", 11: "Autumn"}
    days = (f"{day}/{month}/2020,{name}" for month, name in seasons.items() for day in (5, 14, 25))
    files = {"days.csv": "\n".join(["day,season", *days])}
    assert learn(files, target="season").accuracy == 1
    assert learn(files, target="season=spring").theory.startswith("is_season_spring(A) :- has_day")


@pytest.mark.parametrize(
    ("text", "question", "named"),
    [
        ("a,b\n1,yes\n2,no", {}, "target: name the column"),
        ("a,b\n1,yes\n2,no", {"target": "c"}, "no row of headings has c"),
        ("a,b\n1,yes\n2,no", {"target": "b", "keys": ["id"]}, "no table has a column id"),
        ("a,b\n1,yes\n1,no", {"target": "b", "keys": ["a"]}, "line 3: the key a"),
        ("a,b\n1,yes\n2,\n3,no", {"target": "b"}, "line 3: the target b is missing"),
        ("a,b\n1,yes\n2,5,no", {"target": "b"}, "line 3: there are more cells"),
        ("a;b\n1.250;yes\n2;no", {"target": "b"}, "line 2: 1.250 can be read two ways"),
        ("a,b\n1/2/2020,yes\n3/4/2020,no", {"target": "b"}, "line 2: 1/2/2020 can be read two"),
        ("a,b\n1,y\n2,y\n3,n\n4,n\n5o,n", {"target": "b"}, "line 6: 5o is not written like"),
    ],
)
def test_faults_are_named(learn, text, question, named):
    with pytest.raises(InvalidInputError, match=named):
        learn({"table.csv": text}, **question)


def test_a_table_that_no_key_links_is_refused(learn):
    with pytest.raises(InvalidInputError, match=r"none links calls\.csv to ships\.csv"):
        learn(fleet(), target="fined", keys=["ship", "vessel"])


def test_rows_without_a_key_are_atoms_which_prolog_can_index(learn):
    reply = learn(fleet(), target="fined", keys=["ship=vessel"])
    assert "has_port(row_1," in reply.background


def test_the_command_takes_a_folder_of_tables(tmp_path):
    for name, text in fleet().items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "whichside.cli.main", "learn", tmp_path, "--facts"]
    command += ["--target", "Fined", "--key", "Ship=vessel"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8").stdout
    assert "% solved" in printed
    assert "has_kind('S0'," in printed
