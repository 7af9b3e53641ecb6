"""What version 0.1.0 stored opens whole. It wrote every file in version_1/, and gave the replies.

Rules and concepts are also tested in tests/rules/test_version_1.py.
"""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from real_stack import Stack

from whichside.api import LibraryFile
from whichside.dreaming.control.saving import load

OLD = Path(__file__).with_name("version_1")
REPLIES = json.loads((OLD / "replies.json").read_bytes())


@pytest.mark.parametrize("name", REPLIES["actions"])
def test_an_agent_acts_as_it_did(name):
    dreamer, then = load(gzip.decompress((OLD / f"{name}.gz").read_bytes())), REPLIES["actions"]
    assert dreamer.act(then[name]["states"]).tolist() == then[name]["actions"]


def test_a_library_loses_nothing():
    stored = json.loads((OLD / "library.json").read_bytes())
    assert LibraryFile.model_validate(stored).model_dump(mode="json", exclude_unset=True) == stored


def test_a_data_folder_keeps_its_ended_jobs_and_runs_its_waiting_ones(tmp_path):
    shutil.copytree(OLD / "data", tmp_path / "data")
    (journal,) = tmp_path.glob("data/redis/*/*.incr.aof")
    # A job may wait a day at most, so each deadline is put off by raising its first digit.
    journal.write_bytes(re.sub(rb"(deadline\r\n\$\d+\r\n)1", rb"\g<1>4", journal.read_bytes()))
    with Stack(tmp_path) as stack:
        listed = {job["id"] for job in stack.http.get("/v1/jobs").json()["jobs"]}
        assert listed == {*REPLIES["waiting"], *(job["id"] for job in REPLIES["ended"])}
        for then in REPLIES["ended"]:
            assert stack.job(then["id"]).items() >= then.items()
            assert stack.events(then["id"])[-1]["state"] == then["state"]
        for job_id, expected in REPLIES["waiting"].items():
            job = stack.job(job_id)
            assert job["state"] == "succeeded", job
            assert job["result"].items() >= expected.items()
