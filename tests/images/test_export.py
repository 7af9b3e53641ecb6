"""A problem that is written as a sheet or a zip reads back as it was."""

import io
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest

from whichside.api import ExportReply, ExportRequest, PanelsReply, PanelsRequest
from whichside.client import Client
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.bare import bare_png
from whichside.images.panels import read_panels

EXAMPLES = Path(__file__).parents[2] / "examples"
PANELS = [path.read_bytes() for path in sorted(EXAMPLES.glob("*/[lr]*/*.png"))]


def export(**fields):
    return Client().run(ExportRequest(**fields), ExportReply)


def thumbnails(files):
    pictures = (np.array(PIL.Image.open(io.BytesIO(file)).convert("RGB")) for file in files)
    return np.array([cv2.resize(p, (40, 40), interpolation=cv2.INTER_AREA) for p in pictures], int)


def assert_reads_back(file, **lists):
    read = Client().run(PanelsRequest(sheet=file), PanelsReply)
    for name, panels in lists.items():
        assert len(getattr(read, name)) == len(panels)
        for one, other in zip(thumbnails(getattr(read, name)), thumbnails(panels), strict=True):
            assert np.abs(one - other).mean() < 3
    return read


@pytest.mark.parametrize(
    ("left", "right", "queries", "parting", "file_format"),
    [
        (6, 6, 2, "left-right", "pdf"),
        (7, 5, 0, "top-bottom", "png"),
        (6, 2, 0, "left-right", "png"),
        (1, 1, 0, "left-right", "png"),
        (11, 2, 13, "left-right", "zip"),
    ],
)
def test_it_reads_back(left, right, queries, parting, file_format):
    lists = {"left": PANELS[:left], "right": PANELS[-right:], "queries": PANELS[20 : 20 + queries]}
    reply = export(**lists, parting=parting, format=file_format)
    assert not reply.warning
    assert assert_reads_back(reply.file, **lists).layout.parting == parting


def test_queries_that_would_pass_for_examples_are_left_off_and_named():
    sides = {"left": PANELS[:3], "right": PANELS[3:6]}
    reply = export(**sides, queries=PANELS[6:9])
    assert "left off" in reply.warning
    assert_reads_back(reply.file, **sides, queries=[])


def test_too_many_panels_for_a_sheet_are_refused():
    with pytest.raises(LimitExceededError, match="left has 49 panels, and a sheet holds 48"):
        export(left=PANELS[:1] * 49, right=PANELS[:1])


@pytest.mark.parametrize("file_format", ["zip", "png"])
def test_a_box_by_the_edges_of_a_bare_panel_is_no_frame(file_format):
    image = PIL.Image.new("RGB", (300, 300), "white")
    PIL.ImageDraw.Draw(image).rectangle((14, 14, 286, 286), outline="red", width=5)
    box = bare_png(np.array(image))
    assert np.array_equal(read_panels([box], "panels")[0], image)
    sides = {"left": [box, *PANELS[:5]], "right": PANELS[6:12]}
    assert_reads_back(export(**sides, format=file_format).file, **sides)


@pytest.mark.parametrize("names", [["positives"], ["7", "<b>", "élan"]])
def test_groups_read_back_from_a_zip(names):
    image = PANELS[0]
    groups = {name: [image] * count for count, name in enumerate(names, 1)}
    file = export(groups=groups, queries=[image], format="zip").file
    read = Client().run(PanelsRequest(sheet=file, may_be_groups=True), PanelsReply)
    assert {name: len(own) for name, own in read.groups.items()} == {
        name: len(own) for name, own in groups.items()
    }
    assert len(read.queries) == 1


@pytest.mark.parametrize("name", ["../up", "a\\b", ".hidden", "old~", "Test", "a"])
def test_a_group_that_no_folder_could_keep_is_refused(name):
    with pytest.raises(InvalidInputError, match="rename"):
        export(groups={"A": PANELS[:1], name: PANELS[:1]}, format="zip")
