"""The questions, asked as a user asks them: through the operations and the command."""

import json
import math
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from whichside.common.context import Context
from whichside.common.errors import DeadlineError, InvalidInputError
from whichside.complog.reasoner import Reasoner
from whichside.pipeline.operations.complog import OPERATIONS
from whichside.v1 import complog_pb2 as pb

FIGURE_1 = "4::x. 4::y. 4::z. 1::z->x. 1::z->y. 3::x->y. 3::y->x. query(x). query(y)."
LAWN = """
3 :: #storm. 2 :: #sprinkler. 9 :: #flood. 1 :: +cold.
1 :: #storm => +wet, +windy. 1 :: #sprinkler => +wet. #flood => +wet.
: wet, cold => +ice.
"""
DIE = "".join(f"2 :: => +die{face}." for face in range(1, 5))
INSTANT = 1e-9


def ask(question, program=None, **fields):
    (operation,) = (each for each in OPERATIONS if each.route == f"/v1/complog/{question}")
    fields |= {} if program is None else {"program": program}
    return operation.run(operation.request(**fields), Context())


def test_the_fixed_fields():
    reply = ask("query", FIGURE_1, goals=["x", "y"]).model_dump()
    fixed = {"world_complexity": 7, "description_complexity": 6, "unexpectedness": 1, "ex_ante": 7}
    assert fixed.items() <= reply.items()
    assert ask("query", FIGURE_1).model_dump() == reply
    assert ask("query", FIGURE_1, augmentation="catalyst").world_complexity == 6
    assert ask("query", "a.", goals=["a"]).world_complexity == 0


@pytest.mark.parametrize(
    ("program", "goals", "missing", "reason"),
    [
        ("#push. #push : power => +light.", ["light"], ["power"], "Nothing gives power."),
        ("+a. +b => +c.", ["a", "b"], ["b"], "Nothing gives b."),
        ("+a => +b. +b => +a.", ["+a"], ["+a", "+b"], "circle"),
        (DIE + "+c.", ["die1", "c", "die2"], ["the start token"], "gives die1 and die2 together"),
        ("=> +x. +x => +y. +x => +z. : y, z => +w.", ["w"], ["+x"], "race for +x"),
        ("=> +x. +x => +y, -x.", ["x", "y"], ["x"], "rules clear x"),
    ],
)
def test_unreachable_goals_say_what_is_missing(program, goals, missing, reason):
    reply = ask("query", program, goals=goals)
    assert (reply.world_complexity, reply.unexpectedness, reply.ex_ante) == (None, None, None)
    assert (reply.exact, reply.world.status, reply.world.missing) == (True, "unreachable", missing)
    assert reason in reply.world.reason


def test_out_of_time_gives_bounds_and_no_guess():
    reply = ask("query", FIGURE_1, timeout_s=INSTANT)
    assert (reply.exact, reply.world_complexity, reply.unexpectedness) == (False, None, None)
    assert reply.mind.status == reply.world.status == "bounded"
    assert reply.mind.lower_bound <= 6 <= reply.mind.upper_bound
    assert reply.world.lower_bound <= 7 <= reply.world.upper_bound
    assert not ask("abduce", FIGURE_1, timeout_s=INSTANT).complete
    assert not any(score.exact for score in ask("rank", FIGURE_1, timeout_s=INSTANT).ranking)
    with pytest.raises(DeadlineError):
        ask("disjoin", FIGURE_1, alternatives=[["x", "y"], ["z"]], timeout_s=INSTANT)


def test_evidence_is_paid_for_already():
    assert ask("query", LAWN, goals=["ice"]).world_complexity == 4
    reply = ask("query", LAWN, goals=["ice"], evidence=["windy"])
    assert (reply.world_complexity, reply.description_complexity) == (1, 1)
    with pytest.raises(InvalidInputError, match=r"evidence: .*Nothing gives snow"):
        ask("query", f"{LAWN} +snow => +ice.", goals=["ice"], evidence=["snow"])


def test_abduction():
    def causes(**fields):
        return [(e.causes, e.world_complexity) for e in ask("abduce", LAWN, **fields).explanations]

    assert causes(goals=["wet"]) == [(["#sprinkler"], 3), (["#storm"], 4), (["#flood"], 9)]
    assert causes(goals=["ice"], most=2) == [(["#sprinkler", "+cold"], 4), (["#storm", "+cold"], 5)]
    assert causes(goals=["wet"], evidence=["windy"]) == [(["#storm"], 0)]
    assert causes(goals=["#wet"]) == []
    unset = pb.AbduceRequest(setting=pb.ProgramSetting(program=LAWN), goals=["wet"])
    assert len(Context().ask(unset, pb.AbduceResponse).explanations) == 3


def test_ties_between_descriptions_go_to_the_most_specific():
    program = "3 :: #rex. 9 :: rex. rex -> animal. rex -> dog. dog -> animal. 2 :: dog."
    assert ask("describe", program, observed="#rex").best == "dog"
    assert ask("describe", "1 :: #a. 2 :: a.", observed="#a").best is None
    assert ask("describe", "0.3 :: #b. 0.1 :: a. 0.2 :: a -> b.", observed="#b").best == "b"


def test_negation_stops_by_either_rule():
    def stops(program, target, **fields):
        reply = ask("negate", program, target=target, **fields)
        return [each.goal for each in reply.alternatives], reply.stop_reason

    assert stops(DIE, "die1", cheaper_by=1) == (["+die2", "+die3"], "cheap_aggregate")
    assert stops("1 :: #a. 5 :: #b. 6 :: #c.", "#a") == (["#b"], "costly_alternative")
    assert stops(DIE + "#noise.", "die4") == (["+die1", "+die2", "+die3"], "no_more_alternatives")
    assert stops("#a.", "#a") == ([], "no_more_alternatives")
    assert stops("+a. +a => +b. 9 :: +b.", "a")[0] == ["+b"]
    assert ask("negate", "+a. +a => +b. 9 :: +b.", target="a").world_complexity == 9


def test_a_misspelt_target_is_refused_but_one_that_evidence_rules_out_is_not():
    with pytest.raises(InvalidInputError, match=r"target: .* dei1: the nearest name is die1"):
        ask("negate", DIE, target="dei1")
    assert ask("negate", DIE, target="die1", evidence=["die2"]).world_complexity == 0


def test_disjunction_and_ranking():
    either = ask("disjoin", FIGURE_1)
    assert (either.world_complexity, either.aggregate, either.exclusive) == (4, 3, False)
    assert ask("disjoin", "2000 :: #a. 2000 :: #b. query(a). query(b). query(a).").aggregate == 1999
    ranking = ask("rank", f"{FIGURE_1} w -> x.", situations=[["w"], ["x"], ["x", "y"]]).ranking
    assert [(s.goals, s.difference) for s in ranking] == [
        (["x", "y"], 1),
        (["x"], 0),
        (["w"], None),
    ]


def test_texts():
    assert ask("augment", "x -> y.", augmentation="catalyst").program == "x -> y.\n\n: x => +y.\n"
    assert ask("import", problog="0.25::a.").program == "2 :: a.\n\n2 :: +a.\n"


def test_pictures_colour_the_witness_and_keep_names_as_text():
    name = "'<script>a&b</script>'"
    reply = ask("query", f"1::{name}. 1::{name} -> b. 9::c. c -> b.", goals=["b"], pictures=True)
    for witness, sign in ((reply.mind, ""), (reply.world, "+")):
        svg = ElementTree.fromstring(witness.picture)
        assert {part.tag.split("}")[1] for part in svg} == {"title", "rect", "text", "path"}
        on_black = {part.text for part in svg if part.text and part.get("fill") == "white"}
        assert on_black == {"start", sign + name, sign + "b"}
        assert sign + "c" in {part.text for part in svg}


def test_any_program_can_be_explained_and_drawn():
    rng = random.Random(0)

    def some(signs, counts):
        return ",".join(rng.choice(signs) + rng.choice("abcd") for _ in range(rng.choice(counts)))

    for _ in range(300):
        program = "".join(
            f"{rng.randint(0, 3)}::{some('++#-', (0, 1, 1, 2))}"
            f"{rng.choice(('', '', ':' + some([''], (1, 2))))}=>{some('+++#-', (1, 2))}."
            for _ in range(rng.randint(0, 9))
        )
        program += ": a, b, c, d => +mentioned."
        answer = Reasoner(program).query([some(["", "", "+", "#"], (1, 2, 3))], pictures=True)
        for witness in (answer.world, answer.mind):
            assert bool(witness.reason) == (witness.status == "unreachable"), program
            assert len(ElementTree.fromstring(witness.picture)) > 3, program


def rank_batch(mind, situations):
    request = pb.RankSituationsRequest(mind=mind, situations=situations)
    return Context().ask(request, pb.RankSituationsResponse)


def test_the_batch_agrees_with_queries():
    rng = random.Random(0)
    names = [f"c{number}" for number in range(30)]
    mind = [pb.MindRule(cost=rng.uniform(2, 7), conclusion=name) for name in names]
    mind += [pb.MindRule(cost=0.5, conditions=[rng.choice(names)], conclusion=n) for n in names]
    situations = [
        pb.Situation(
            goals=rng.choices(names, k=rng.randint(1, 6)),
            extra_description=i % 3,
            event_costs=[8.9, i / 7],
        )
        for i in range(40)
    ]
    reply = rank_batch(mind, situations)
    text = "".join(f"{r.cost}::{'->'.join([*r.conditions, r.conclusion])}." for r in mind)
    for index, situation in enumerate(situations):
        program = text + "".join(f"{c}::#e{i}." for i, c in enumerate(situation.event_costs))
        described = Reasoner(program).query(situation.goals).description_complexity + index % 3
        caused = Reasoner(program).query(["#e0", "#e1"]).world_complexity
        assert reply.description_complexities[index] == pytest.approx(described)
        assert reply.differences[index] == pytest.approx(caused - described)
    assert [reply.differences[i] for i in reply.ranking] == sorted(reply.differences, reverse=True)


def test_the_batch_ranks_the_underivable_last_and_refuses_bad_costs():
    mind = [pb.MindRule(cost=1, conclusion="a")]
    reply = rank_batch(mind, [pb.Situation(goals=["b"]), pb.Situation(goals=["a"])])
    assert (reply.differences, reply.ranking) == ([-math.inf, -1], [1, 0])
    with pytest.raises(InvalidInputError, match=r"situations\[0\]"):
        rank_batch(mind, [pb.Situation(goals=["a"], event_costs=[math.nan])])


def test_the_batch_loads_no_heavy_library():
    script = """
import sys
from whichside.common.call import Call
from whichside.complog.service import pb, rank_situations
mind = [dict(cost=1, conclusion="a"), dict(cost=2, conditions=["a"], conclusion="b")]
request = pb.RankSituationsRequest(mind=mind, situations=[dict(goals=["a", "b"])])
print(*rank_situations(request, Call()).differences, *{"lark", "clingo", "numba"} & {*sys.modules})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "-3.0\n"


def command(*arguments):
    line = [sys.executable, "-m", "whichside.cli.main", "complog", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def test_the_command(tmp_path):
    file = tmp_path / "windows.complog"
    file.write_text("% é\r\n4 :: café.\r\n12 :: #café.\r\nquery(café).", encoding="utf-8-sig")
    assert "U = 8, ex ante 12" in command(file, "--pictures", tmp_path / "out").stdout
    assert "#café" in (tmp_path / "out" / "world.svg").read_text(encoding="utf-8")
    assert json.loads(command(file, "--json").stdout)["unexpectedness"] == 8
    file.write_text("a -> .")
    refused = command(file)
    assert refused.returncode == 2
    assert "line 1, column 6: expected a name" in refused.stderr
    file.write_text(FIGURE_1)
    unfinished = command(file, "--timeout", INSTANT)
    assert unfinished.returncode == 4
    assert "bounds only" in unfinished.stdout


def test_no_arrow_passes_behind_a_node():
    reply = ask("query", FIGURE_1, goals=["x", "y"], pictures=True)
    for witness in (reply.world, reply.mind):
        svg = ElementTree.fromstring(witness.picture)
        sizes = ("x", "y", "width", "height")
        nodes = [[float(part.get(name)) for name in sizes] for part in svg if part.get("rx")]
        curves = [re.findall(r"-?[\d.]+", p.get("d")) for p in svg if "Q" in p.get("d", "")]
        assert (len(nodes), len(curves)) == (4, 7)
        for x0, y0, x1, y1, x2, y2 in (map(float, curve) for curve in curves):
            for t in (step / 50 for step in range(51)):
                x = (1 - t) ** 2 * x0 + 2 * t * (1 - t) * x1 + t**2 * x2
                y = (1 - t) ** 2 * y0 + 2 * t * (1 - t) * y1 + t**2 * y2
                assert not any(a < x < a + w and b < y < b + h for a, b, w, h in nodes)


def test_a_picture_adds_up_to_the_complexity():
    program = "3::#storm. 1::#storm => +wet. 2::+wet => +slip. query(slip)."
    assert "6 bits in all" in ask("query", program, pictures=True).world.picture
    given = ask("query", program, evidence=["wet"], pictures=True)
    assert given.world_complexity == 2
    assert "6 in all − 4 for the evidence = 2 bits" in given.world.picture
