import pytest

from whichside.client import Client


@pytest.fixture(scope="session")
def client():
    return Client()


@pytest.fixture(scope="session")
def draw(client):
    """A panel of figures, each given as its x, y and LOGO."""

    def panel(*figures):
        parts = (f"(pen_up) (goto {x} {y}) (face 0) (pen_down) {own}" for x, y, own in figures)
        return client.render(" ".join(parts), width=300, height=300).image

    return panel
