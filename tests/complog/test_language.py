import random
import re
import unicodedata

import pytest

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.complog.language.augmentation import augment
from whichside.complog.language.parser import parse
from whichside.complog.language.problog import from_problog
from whichside.complog.language.writing import write
from whichside.complog.model import MindRule, WorldRule
from whichside.complog.reasoner import Reasoner

EVERYTHING = """% A café.
4 :: café. 0.5 :: café, 'Crème brûlée' -> dessert(crème, -3), smile.
1e-3 :: size(X, f(Y)), X \\= Y, X =< 3 -> 大(X). /* a block
comment */ 'it''s'.
2 :: #push. 1 :: #push, -x : power, lamp(L) => +lit(L), -dark, #click.
=> +a. : a => +b. 1 :: a -> b. 2.5 :: +a => #b.
0 :: query(z).
evidence(#push). query(café, +b). query((a, b)).
"""


def read(text):
    return parse(text, Call())


def test_every_form():
    program = read(EVERYTHING)
    assert program.mind[1] == MindRule(
        0.5, ("café", "'Crème brûlée'"), ("dessert(crème,-3)", "smile")
    )
    assert program.mind[2].comparisons == (("X", "!=", "Y"), ("X", "<=", "3"))
    assert program.world[1] == WorldRule(
        1, ("#push", "-x"), ("power", "lamp(L)"), ("+lit(L)", "-dark", "#click")
    )
    assert [rule.is_start for rule in program.world] == [False, False, True, False, False]
    assert (program.evidence, program.queries) == (("#push",), [("café", "+b"), ("a", "b")])
    assert read(write(program)) == program


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EVERYTHING,
        EVERYTHING.replace("\n", "\r\n"),
        EVERYTHING.replace("\n", "\r"),
        EVERYTHING.rstrip(),
        EVERYTHING.replace(" :: ", "::"),
        EVERYTHING.replace(" :: ", "\u00a0::\t"),
        EVERYTHING.replace(" -> ", "\n  -> ").replace(" => ", "  =>  "),
        unicodedata.normalize("NFD", EVERYTHING),
    ],
)
def test_however_it_is_saved_it_reads_the_same(saved):
    assert read(saved) == read(EVERYTHING)


def test_quotes_and_leading_zeros_do_not_change_a_term():
    assert read("""'a'(007, "B c").""") == read("a(7, 'B c').")


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        ("a.\r\nb -> .", (2, 6), "expected a name, but found '.'"),
        ("a -> b\n\n", (1, 7), "'.'"),
        ("a -> b", (1, 7), "found the end"),
        ("1 :: a -> b.\n2 :: c d.", (2, 8), "'->'"),
        ("#push => light.", (1, 10), "expected an event"),
        ("a => +b.", (1, 3), "'=>' joins events"),
        ("+a -> b.", (1, 4), "'->' joins conditions"),
        ("b :- a.", (1, 3), "is Prolog"),
        ("b <- a.", (1, 3), "is Prolog"),
        ("a → b.", (1, 3), "type the arrows"),
        ("a. ?- a.", (1, 4), "query(a)"),
        ("a. // note", (1, 4), "starts with '%'"),
        ("x-ray.", (1, 2), "needs quotes"),
        ("weight(1.5).", (1, 9), "needs quotes"),
        ("-1 :: a.", (1, 1), "a cost from 0"),
        ("1e999 :: a.", (1, 1), "a cost from 0"),
        ("0,5 :: a.", (1, 1), "a cost such as '0.5 ::'"),
        ("cheap :: a.", (1, 7), "a cost is a number"),
        ("Paris.", (1, 1), "Paris is a variable"),
        ("a. 1 :: p(X) -> q(Y).", (1, 4), "variable Y"),
        ("p(_) -> q(_).", (1, 1), "variable _"),
        (": 1 < 2 => +a.", (1, 1), "beside the comparison"),
        ("evidence(p(X)).", (1, 1), "cannot have a variable"),
        ("a -> ‘b’.", (1, 6), "straight quotes"),
        ("'a\n'.", (1, 1), "must end on its line"),
        ("a. /* open", (1, 4), "expected"),
        ('#include "other.lp".', (1, 10), "expected"),
        ("#script (python)\nimport os\n#end.", (2, 1), "expected"),
    ],
)
def test_errors_say_where_and_what(text, place, problem):
    pattern = rf"^program: line {place[0]}, column {place[1]}: .*{re.escape(problem)}"
    with pytest.raises(InvalidInputError, match=pattern):
        read(text)


@pytest.mark.parametrize(
    ("goals", "problem"),
    [
        ([], "goals: give a goal"),
        (["a", "b c"], r"goals\[1\]: line 1, column 3"),
        ([""], "the end"),
    ],
)
def test_bad_goals(goals, problem):
    with pytest.raises(InvalidInputError, match=problem):
        Reasoner("a.").query(goals)


def test_limits():
    nested = "f(" * limits.MAX_NESTING + "a" + ")" * limits.MAX_NESTING
    assert Reasoner(f"1 :: {nested}. query({nested}).").query().ex_ante == 1
    with pytest.raises(LimitExceededError, match="nested more than 32"):
        read("f(" * 1_000_000)
    with pytest.raises(LimitExceededError, match="characters"):
        read("%" * (limits.MAX_PROGRAM_CHARACTERS + 1))
    with pytest.raises(LimitExceededError, match="256 goals"):
        Reasoner("a.").query([",".join(f"g{i}" for i in range(300))])
    with pytest.raises(LimitExceededError, match="marks"):
        read("a," * limits.MAX_PUNCTUATION + "a.")


@pytest.mark.parametrize("mode", ["race", "catalyst"])
@pytest.mark.parametrize(
    "text",
    ["1 :: a, b. 2 :: a, b -> c. 1 :: a -> d, e.", "1 :: => +a, #b. 2 :: #b : a => +c, -a. -c."],
)
def test_augmented_text_answers_as_the_original(text, mode):
    augmented = write(augment(read(text), mode))
    assert read(augmented).mind
    assert read(augmented).world
    assert Reasoner(augmented).query(["c", "b"]) == Reasoner(text, mode).query(["c", "b"])


@pytest.mark.parametrize("mode", ["race", "catalyst"])
def test_a_derived_world_answers_as_its_text_does(mode):
    rng = random.Random(0)

    def some(counts, signs=("",)):
        return ",".join(
            rng.choice(signs) + name for name in rng.sample("abcde", rng.choice(counts))
        )

    for _ in range(200):
        text = "".join(
            f"{rng.randint(0, 4)} :: {' -> '.join(filter(None, sides))}."
            for sides in [(some((0, 1, 1, 1, 1, 2)), some((1, 1, 1, 1, 2))) for _ in range(8)]
        )
        text += "a, b, c, d, e -> mentioned."
        goals = [some((1, 2, 3), ("", "", "", "", "+", "+", "#", "-"))]
        derived = Reasoner(text, mode).query(goals)
        written = Reasoner(write(augment(read(text), mode))).query(goals)
        assert (derived.exact, derived.world_complexity) == (True, written.world_complexity), text
        assert derived.world.reason == written.world.reason, text


PIECES = [*"ab X_.,:;()<>=+-#'\"%\n\\/*019é\0", "::", "->", "=>", ":-", "query(", "1 :: a -> b."]


def mutations(text, count):
    rng = random.Random(0)
    lines = text.splitlines()
    for _ in range(count):
        mutated = rng.choice(lines)
        for _ in range(rng.randint(1, 3)):
            cut = rng.randint(0, len(mutated))
            mutated = mutated[:cut] + rng.choice(["", *PIECES]) + mutated[cut + rng.randint(0, 2) :]
        yield mutated


def test_any_text_is_refused_with_its_place_or_survives_a_round_trip():
    accepted = 0
    for text in mutations(EVERYTHING, 6_000):
        try:
            program = read(text)
        except InvalidInputError as error:
            assert re.match(r"program: line \d+, column \d+: ", str(error)), text
        else:
            accepted += 1
            assert read(write(program)) == program, text
    assert accepted > 500


def test_any_problog_is_refused_or_becomes_valid_complog():
    sample = "0.5::a(1). 1/3::b(X) :- a(X), X \\= 2.\nevidence(a(1), true). query(b(1)). c :- true."
    accepted = 0
    for text in mutations(sample, 2_000):
        try:
            program = from_problog(text, Call())
        except InvalidInputError as error:
            assert re.match(r"problog: line \d+, column \d+: ", str(error)), text
        else:
            accepted += 1
            assert read(write(program)) == program, text
    assert accepted > 50
