from pathlib import Path

import pytest

from whichside.client import Client


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def client():
    return Client()


@pytest.fixture(scope="session")
def sides(examples):
    """The left and right panels of "the triangle is above the square"."""
    folder = examples / "triangle-above-square"
    return [
        [p.read_bytes() for p in sorted((folder / side).iterdir())] for side in ("left", "right")
    ]
