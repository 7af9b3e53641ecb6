"""What the statuses promise, and how the verdict says it."""

from types import SimpleNamespace

import pytest

from whichside.api import Layout
from whichside.pipeline.solving.verdict import verdict_on
from whichside.scoring.status import SOLVED_ABOVE, status_at

HIGH = SOLVED_ABOVE + 5


@pytest.mark.parametrize(
    ("bits", "rival_bits", "status"),
    [
        (HIGH, HIGH / 2, "solved"),
        (HIGH, HIGH - 0.1, "tentative"),
        (SOLVED_ABOVE - 0.1, -10, "tentative"),
        (-5, -10, "unsolved"),
    ],
)
def test_solved_needs_both_bits_and_a_lead(bits, rival_bits, status):
    assert status_at(bits, rival_bits) == status


@pytest.mark.parametrize(
    ("status", "bits", "exceptions", "expected"),
    [
        ("solved", HIGH, [], "Solved."),
        ("solved", HIGH, ["left[8]"], "Solved, with 1 exception (left 9)."),
        ("solved", HIGH, [f"left[{n}]" for n in range(9)], "Solved, with 9 exceptions."),
        ("tentative", HIGH, [], "Tentative: the rule fits, but another is nearly as good."),
        (
            "tentative",
            4,
            ["left[0]", "right[1]"],
            "Tentative: the rule fits, with 2 exceptions (left 1, right 2), "
            "but it may be a coincidence or a side effect.",
        ),
        ("unsolved", -5, [], "No rule was found: the best guess is too weak."),
    ],
)
def test_the_verdict_gives_its_reason_and_the_exceptions(status, bits, exceptions, expected):
    rule = SimpleNamespace(unexpectedness=bits, exceptions=exceptions)
    assert verdict_on(status, [rule], False, Layout()) == expected
