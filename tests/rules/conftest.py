import pytest
from drawn_facts import facts_of


def at(x, y):
    return f"(pen_up) (goto {x} {y}) (face 0) (pen_down) "


def polygon(sides, length, x, y):
    return at(x, y) + f"(repeat {sides} (forward {length}) (turn {360 / sides})) "


def disc(radius, x, y):
    return at(x, y - radius) + f"(fill (arc {radius} 360)) "


@pytest.fixture(scope="session")
def scenes():
    """A blank panel, and a few that between them have things of every kind."""
    return [
        "",
        polygon(3, 20, -30, 10) + polygon(4, 14, 10, -30) + disc(4, 25, 25) + disc(4, -25, -25),
        at(0, -35) + "(arc 35 360)" + polygon(3, 14, -15, 0) + "(colour 255 0 0)" + disc(6, 12, -8),
        at(-30, 0) + "(forward 40)" + at(-10, -20) + "(goto -10 20)" + at(25, 0) + "(arc 12 200)",
        at(-35, -15)
        + "(goto 0 -3) (goto 35 -15) (goto 35 15) (goto 0 3) (goto -35 15) (goto -35 -15)",
    ]


@pytest.fixture(scope="session")
def crowd():
    """More figures than get facts about their pairs."""
    return "".join(disc(2 + n % 3 / 2, n % 6 * 15 - 40, n // 6 * 15 - 40) for n in range(34))


@pytest.fixture(scope="session")
def facts(scenes):
    return facts_of(*scenes)
