"""Describe and classify."""

import io
import zipfile

import handwriting
import pytest

from whichside.common.errors import InvalidInputError

PLACES = ((-35, -30), (-10, 5), (0, -25), (-30, 10), (-20, -10))


def polygon(sides, length):
    return f"(repeat {sides} (forward {length}) (turn {360 / sides}))"


@pytest.fixture(scope="module")
def shapes(draw):
    kinds = {"triangles": 3, "squares": 4, "rings": 36}
    return {
        name: [draw((x, y, polygon(n, (70 + 9 * i) / n))) for i, (x, y) in enumerate(PLACES)]
        for name, n in kinds.items()
    }


def test_a_set_is_described_and_a_stranger_does_not_belong(client, shapes):
    *known, new = shapes["triangles"]
    reply = client.describe(known, queries=[new, shapes["rings"][0]], effort="quick")
    bits = [rule.unexpectedness for rule in reply.rules]
    assert bits == sorted(bits, reverse=True)
    assert any("triang" in rule.text for rule in reply.rules)
    member, stranger = reply.predictions
    assert member.probability > 0.5 > stranger.probability
    assert stranger.breaks


def test_one_panel_gets_its_contents(client, draw):
    panel = draw((-30, -30, polygon(4, 60)), (-10, -10, f"(fill {polygon(3, 20)})"))
    reply = client.describe([panel])
    assert reply.contents == ["an outline square and a solid triangle"]
    assert any("inside" in rule.text for rule in reply.rules)


def test_a_zip_of_groups_gets_a_rule_each_and_its_queries_sorted(client, shapes, tmp_path):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, (new, *known) in shapes.items():
            archive.writestr(f"set/queries/{name}.png", new)
            for number, panel in enumerate(known):
                archive.writestr(f"set/{name}/{number}.png", panel)
    (tmp_path / "set.zip").write_bytes(file.getvalue())
    reply = client.classify(tmp_path / "set.zip", effort="quick")
    assert [each.group for each in reply.predictions] == sorted(shapes)
    assert "triangle" in reply.rules["triangles"].left_text
    assert all(sum(p.probabilities.values()) == pytest.approx(1) for p in reply.predictions)


def test_characters_are_matched_across_hands(client):
    examples, queries = (list(map(handwriting.png, own[:6])) for own in handwriting.copies(0, 0, 1))
    reply = client.classify(dict(zip("abcdef", examples, strict=True)), queries=queries)
    assert "".join(each.group for each in reply.predictions) == "abcdef"


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"a": [b"x"]}, "at least two groups"),
        ({"a": [b"x"], "b": []}, "groups.b"),
        ({str(n): [b"x"] for n in range(51)}, "50"),
        ({name: [b"x"] * 150 for name in "abc"}, "450 examples: the limit is 400"),
        ({"a": [b"x"], "b": [b"x"]}, r"a\[0\] is not an image"),
    ],
)
def test_bad_groups_are_refused_before_they_are_read(client, groups, message):
    with pytest.raises(InvalidInputError, match=message):
        client.classify(groups)


def test_each_of_many_groups_gets_a_rule_that_holds_against_all_the_rest(client, draw):
    def figure(sides, is_solid, size):
        outline = polygon(sides, size / sides)
        return f"(fill {outline})" if is_solid else outline

    groups = {
        f"{sides}-{is_solid}-{count}": [
            draw(
                *[(x + 42 * k, y, figure(sides, is_solid, 60 + 5 * i)) for k in range(count)],
            )
            for i, (x, y) in enumerate(((-35, -30), (-30, 5), (-25, -15), (-32, 10), (-28, -5)))
        ]
        for sides in (3, 4, 36)
        for is_solid in (False, True)
        for count in (1, 2)
    }
    rules = client.classify(groups, effort="quick").rules
    assert [rule.exceptions for rule in rules.values()] == [[]] * 12
