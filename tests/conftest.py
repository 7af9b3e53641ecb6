"""The running server that tests share. Those that would disturb it start their own."""

from collections.abc import Iterator

import pytest
from real_stack import Stack


@pytest.fixture(scope="session")
def stack(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Stack]:
    """`whichside serve` with its defaults: real Redis, gRPC and SWI-Prolog, and no API key."""
    with Stack(tmp_path_factory.mktemp("stack")) as running:
        yield running


@pytest.fixture(scope="session")
def server_url(stack: Stack) -> str:
    return stack.url
