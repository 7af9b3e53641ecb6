from collections.abc import Callable, Iterable

import pytest

from whichside.api import LearnReply, LearnRequest
from whichside.common.context import Context
from whichside.pipeline.operations import ilp


@pytest.fixture
def learn() -> Callable[..., LearnReply]:
    return lambda files, **fields: ilp.learn(LearnRequest(files=files, **fields), Context())


def _facts(atoms: Iterable[str], wrap: str = "{}") -> str:
    return "".join(f"{wrap.format(atom)}.\n" for atom in atoms)


@pytest.fixture
def popper() -> Callable[..., dict[str, str]]:
    return lambda background, bias, positives, negatives: {
        "bk.pl": background,
        "bias.pl": bias,
        "exs.pl": _facts(positives, "pos({})") + _facts(negatives, "neg({})"),
    }


@pytest.fixture
def aleph() -> Callable[..., dict[str, str]]:
    return lambda background, positives, negatives: {
        "task.b": background,
        "task.f": _facts(positives),
        "task.n": _facts(negatives),
    }


@pytest.fixture
def family(popper: Callable[..., dict[str, str]]) -> dict[str, str]:
    """Its answer is `grand(A,B) :- parent(A,C), parent(C,B).`"""
    people = ["ann", "bob", "cy", "di", "éva"]
    pairs = [(a, b) for a in range(5) for b in range(5)]
    return popper(
        _facts(f"parent({people[a]},{people[b]})" for a, b in pairs if b == a + 1),
        "head_pred(grand,2).\nbody_pred(parent,2).\n",
        [f"grand({people[a]},{people[b]})" for a, b in pairs if b == a + 2],
        [f"grand({people[a]},{people[b]})" for a, b in pairs if b != a + 2],
    )
