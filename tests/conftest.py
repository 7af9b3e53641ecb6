"""The browser and server that tests share. Those that would disturb the server start their own."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import sync_playwright
from real_stack import Stack


@pytest.fixture(scope="session")
def stack(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Stack]:
    """`whichside serve` with its defaults: real Redis, gRPC and SWI-Prolog, and no API key."""
    with Stack(tmp_path_factory.mktemp("stack")) as running:
        yield running


@pytest.fixture(scope="session")
def server_url(stack: Stack) -> str:
    return stack.url


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        # On macOS, Chrome is an application that is not on the PATH.
        where = {"executable_path": program} if program else {"channel": "chrome"}
        yield playwright.chromium.launch(**where)
