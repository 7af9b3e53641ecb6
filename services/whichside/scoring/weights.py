"""The fitted weights of the ranking. benchmarks/fit_ranking.py rewrites weights.json."""

import json
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_suffix(".json")


@cache
def weights() -> dict[str, float]:
    found: dict[str, float] = json.loads(PATH.read_bytes())
    return found
