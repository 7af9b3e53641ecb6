"""Times /v1/solve beside another server that answers it, problem by problem.

    python benchmarks/side_by_side.py DATA/classic DATA/later --ours URL --theirs URL

Run it on an idle machine, and restart a server that remembers the panels it has seen.
"""

import argparse
import base64
import time
from pathlib import Path

import httpx
import numpy as np
from tables import header, row

from whichside.images.folders import read_problem

EXAMPLES = 6
EFFORTS = ("quick", "normal")


def body_of(folder):
    problem = read_problem(folder)
    left, right = (
        [base64.b64encode(panel).decode() for panel in side]
        for side in (problem.left, problem.right)
    )
    queries = left[EXAMPLES:] + right[EXAMPLES:]
    return {"left": left[:EXAMPLES], "right": right[:EXAMPLES], "queries": queries}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--ours", default="http://127.0.0.1:8000")
    parser.add_argument("--theirs", required=True)
    parser.add_argument("--every", type=int, default=1, help="take every so many problems")
    args = parser.parse_args()
    http = httpx.Client(timeout=300, trust_env=False)

    def seconds(url, body):
        started = time.perf_counter()
        http.post(f"{url}/v1/solve", json=body).raise_for_status()
        return time.perf_counter() - started

    header("Seconds, median / p95", "Problems", "Theirs", *EFFORTS)
    for folder in args.folders:
        times = []
        for side in sorted(folder.glob("*/left"))[:: args.every]:
            body = body_of(side.parent)
            ours = [seconds(args.ours, body | {"effort": effort}) for effort in EFFORTS]
            times.append([seconds(args.theirs, body), *ours])
        medians, tails = np.percentile(times, [50, 95], axis=0)
        cells = [f"{median:.2f} / {tail:.2f}" for median, tail in zip(medians, tails, strict=True)]
        gains = [f"{cell}, {medians[0] / m:.1f}×" for cell, m in zip(cells, medians, strict=True)]
        row(folder.name, len(times), cells[0], *gains[1:])


if __name__ == "__main__":
    main()
