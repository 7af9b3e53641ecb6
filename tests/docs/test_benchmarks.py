"""The benchmarks that the manual cites still fit the code. Nothing here is timed."""

import importlib
import os
from pathlib import Path

import pytest
from speed_cases import FEATURES

from whichside.client.backends import operation_for

BENCHMARKS = sorted(path.stem for path in (Path(__file__).parents[2] / "benchmarks").glob("*.py"))


@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_loads_and_says_what_it_is(name, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    assert importlib.import_module(name).__doc__


@pytest.mark.parametrize("feature", FEATURES)
def test_each_timed_case_is_a_request_and_a_command(feature):
    case = FEATURES[feature](0)
    assert operation_for(case.request).route.startswith("/v1/")
    assert case.arguments
