import re
import zipfile
from pathlib import Path

import pytest

from whichside.api import CheckReply, CheckRequest
from whichside.common.errors import InvalidInputError, LimitExceededError

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"
FEW = {side: sorted((ABOVE / side).iterdir())[:2] for side in ("left", "right")}


@pytest.mark.parametrize("name", ["inner-polygon", "three-in-a-line"])
def test_a_solve_s_rules_come_back_with_the_same_verdicts(client, name):
    solved = client.solve(EXAMPLES / name, effort="quick")
    for rule in [solved.rule, *solved.alternatives[:1]]:
        checked = client.check(rule.term, EXAMPLES / name, effort="quick")
        assert [panel.name for panel in checked.exceptions] == rule.exceptions
        assert checked.checked_by_prolog
        if rule is solved.rule:
            assert checked.verdicts == [panel.rule_side for panel in solved.panels]
            assert (checked.standing, checked.unexpectedness) == ("as good", rule.unexpectedness)


def test_a_quick_check_still_takes_the_reading_that_its_rule_names(client):
    reply = client.check("some(x in silhouettes if triangle(x))", ABOVE, effort="quick")
    assert "silhouette" in reply.rule.left_text and reply.checked_by_prolog


def test_a_wrong_rule_gets_its_own_english_and_its_exceptions(client):
    reply = client.check("some(x in figures: triangle(x))", ABOVE, effort="quick")
    assert "triangle" in reply.rule.left_text
    assert [panel.name for panel in reply.exceptions] == [f"right[{n}]" for n in range(6)]
    assert all(panel.image.startswith(b"\x89PNG") for panel in reply.exceptions)
    assert (reply.status, reply.standing, reply.same_verdicts) == ("unsolved", "worse", False)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("some(x in figures: tringle(x))", 'rule: column 20.*"triangle"'),
        ("some(x in figures: solid(x)", "rule: column 28"),
        ("some(x in figures: solid(y))", "rule: column"),
        ("count(x in figures)", "rule: column 1"),
        ("", "rule"),
    ],
)
def test_a_mistake_is_given_its_place(client, rule, message):
    with pytest.raises(InvalidInputError, match=message):
        client.check(rule, **FEW)


def test_a_zip_is_held_to_the_limit_of_a_side(client, tmp_path):
    def checked(lefts):
        with zipfile.ZipFile(tmp_path / "problem.zip", "w") as archive:
            for name in (*(f"left/{n}.png" for n in range(lefts)), "right/1.png", "queries/1.png"):
                archive.write(FEW["left"][0], name)
        sheet = (tmp_path / "problem.zip").read_bytes()
        request = CheckRequest(rule="some(x in figures)", sheet=sheet, effort="quick")
        return client.run(request, CheckReply)

    assert len(checked(2).verdicts) == 3
    with pytest.raises(LimitExceededError, match="201 panels: the limit is 200"):
        checked(201)


def test_a_defined_name_is_found_and_its_rule_runs_without_it(client, tmp_path):
    file = tmp_path / "mine.txt"
    text = "# Mine\r\npeak(x)\xa0= topmost(x)\r\n\r\nroof(x) = triangle(x)\r\n  and peak(x)\r\n"
    file.write_text(text, encoding="utf-8-sig")
    knowledge = {"define": file, "about": ["roof"], "without": ["altitude", "top", "bottom"]}
    rule = client.solve(ABOVE, effort="quick", **knowledge).rule
    assert re.search("roof|peak", rule.term_as_defined)
    assert not re.search("roof|peak", rule.term + rule.prolog)
    sorted_ = client.apply(rule, ABOVE / "queries").predictions
    assert [each.side for each in sorted_] == ["left", "right"]


def test_without_rules_out_a_name_and_the_terms_made_of_it(client):
    reply = client.solve(ABOVE, without=["altitude"], effort="quick")
    terms = " ".join(rule.term for rule in [reply.rule, *reply.alternatives])
    assert not any(f" {name}(" in terms for name in ("altitude", "above", "below", "topmost"))


@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        ({"without": ["sise"]}, 'without.*"size"'),
        ({"about": ["size"], "without": ["size"]}, "ruled out"),
        ({"define": "size(x) = 3"}, "already a name"),
        ({"define": "big(x) = size(x) > 3\nodder(x) = bg(x)"}, 'line 2, column 12.*"big"'),
        ({"define": "loopy(x) = loopy(x)"}, "loopy"),
        ({"define": "\n".join(f"name{n} = true" for n in range(51))}, "more than 50"),
    ],
)
def test_bad_knowledge_is_refused(client, knowledge, message):
    with pytest.raises(InvalidInputError, match=message):
        client.solve(**FEW, **knowledge)
