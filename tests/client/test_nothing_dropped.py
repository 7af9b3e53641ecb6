"""Whichever way a problem arrives, all of it is used or an error names the rest."""

import shutil
from pathlib import Path

import httpx
import pytest

from whichside.api import SolveReply, SolveRequest
from whichside.client import Client
from whichside.common.errors import InvalidInputError, LimitExceededError

ABOVE = Path(__file__).parents[2] / "examples/triangle-above-square"
PANEL = ABOVE / "left/1.png"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ABOVE, tmp_path / "problem")


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", folder))


def test_a_zips_queries_are_sorted_before_the_requests_own(folder):
    request = SolveRequest(sheet=zipped(folder).read_bytes(), queries=[PANEL.read_bytes()])
    predictions = Client().run(request, SolveReply).predictions
    assert [each.side for each in predictions] == ["left", "right", "left"]


@pytest.mark.parametrize(("part", "limit"), [("right", 200), ("queries", 1000)])
def test_a_zip_is_held_to_the_limits_of_a_request(folder, part, limit):
    for number in range(limit):
        shutil.copy(PANEL, folder / part / f"more-{number}.png")
    with pytest.raises(LimitExceededError, match=f"gives {part} .* the limit is {limit}$"):
        Client().run(SolveRequest(sheet=zipped(folder).read_bytes()), SolveReply)


def test_the_panels_of_a_zip_are_given_by_its_path(folder):
    panels = Client().panels(zipped(folder))
    assert (len(panels.left), len(panels.right), len(panels.queries)) == (6, 6, 2)


def test_a_side_given_as_a_folder_may_not_hide_more(folder):
    shutil.copytree(ABOVE / "queries", folder / "left/more")
    with pytest.raises(InvalidInputError, match=r"left out: .*left/more/"):
        Client().solve(left=folder / "left", right=folder / "right")


def test_two_files_of_a_task_may_not_share_a_name(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "bk.pl").write_text(f"{name}.")
    with pytest.raises(InvalidInputError, match=r"also called bk\.pl"):
        Client().learn_theory(tmp_path.glob("*/bk.pl"))


def test_two_files_of_a_form_may_not_share_a_name(server_url):
    parts = [("files", ("1.png", PANEL.read_bytes()))] * 2
    response = httpx.post(f"{server_url}/v1/panels", files=parts, trust_env=False)
    assert "files has two files called 1.png" in response.json()["detail"]
