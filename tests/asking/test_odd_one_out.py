import pytest

from whichside.common.errors import InvalidInputError

PLACES = ((-30, -25), (5, 10), (0, -25), (-25, 10), (-10, -5))


def flag(size, heading, way=1):
    """A closed shape that is not its own mirror image."""
    legs = ((4, 90), (1, 90), (3, -90), (1, 90), (1, 90), (2, 90))
    sides = (f"(forward {size * length}) (turn {way * angle})" for length, angle in legs)
    return f"(face {heading}) {' '.join(sides)}"


def ring(radius, colour):
    return f"(colour {colour}) (arc {radius} 360)"


@pytest.fixture(scope="module")
def flags(draw):
    return [
        draw((x / 2, y / 2, flag(5 + n / 2, 70 * n, -1 if n == 3 else 1)))
        for n, (x, y) in enumerate(PLACES)
    ]


def test_a_mirror_image_is_odd_and_its_rule_works_elsewhere(client, flags):
    reply = client.odd_one_out(flags)
    assert reply.odd == 3
    assert reply.status != "unsolved"
    assert sum(reply.probabilities) == pytest.approx(1)
    sides = [each.side for each in client.apply(reply.rule, flags).predictions]
    assert sides == ["left", "left", "left", "right", "left"]
    assert client.odd_one_out(flags[::-1]).odd == 1


def test_two_traits_must_be_on_the_same_thing(client, draw):
    def panel(n, x, y):
        large, small = ("220 0 0", "0 0 220")[:: -1 if n == 1 else 1]
        way = (1, 1, -1, -1, 1)[n]
        return draw(
            (way * (x / 3 - 20), y, ring(13 + n / 2, large)),
            (way * (24 + n), x, ring(7 - n / 2, small)),
        )

    assert client.odd_one_out([panel(n, *place) for n, place in enumerate(PLACES)]).odd == 1


def test_copies_of_one_panel_have_no_odd_one(client, flags):
    reply = client.odd_one_out(flags[:1] * 4)
    assert (reply.status, reply.rule, reply.probabilities) == ("unsolved", None, [0.25] * 4)


def test_a_blank_panel_is_odd(client, draw, flags):
    assert client.odd_one_out([*flags[:2], draw(), flags[2]]).odd == 2


@pytest.mark.parametrize(("count", "message"), [(2, "at least 3"), (13, "at most 12")])
def test_the_number_of_panels_is_limited(client, count, message):
    with pytest.raises(InvalidInputError, match=f"panels.*{message}"):
        client.odd_one_out([b"unread"] * count)
