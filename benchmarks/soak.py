"""Soaks a fresh server with mixed jobs from many clients, checking each result and the memory.

python benchmarks/soak.py [--jobs 2000] [--clients 16]
"""

import argparse
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import workloads
from real_stack import Stack

QUARTERS = 4


def run_job(stack: Stack, seed: int) -> tuple[float, dict[str, Any]]:
    kind, request = workloads.mixed(seed)
    started = time.perf_counter()
    job_id = stack.submit(kind, request)
    stack.events(job_id)
    job = stack.job(job_id)
    return time.perf_counter() - started, job


def is_right(seed: int, job: dict[str, Any]) -> bool:
    if job["state"] != "succeeded":
        return False
    return workloads.timeless(job["result"]) == workloads.right_result(*workloads.mixed(seed))


def megabytes(stack: Stack) -> dict[str, float]:
    """Each part's resident memory, with that of the processes that it started."""
    return {
        name: sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 1e6
        for name, process in stack.processes()
    }


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=16)
    arguments = parser.parse_args()

    outcomes: list[tuple[float, dict[str, Any]]] = []
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        memory = {0: megabytes(stack)}
        started = time.perf_counter()
        with ThreadPoolExecutor(arguments.clients) as clients:
            for outcome in clients.map(lambda seed: run_job(stack, seed), range(arguments.jobs)):
                outcomes.append(outcome)
                if len(outcomes) % (arguments.jobs // QUARTERS) == 0:
                    memory[len(outcomes)] = megabytes(stack)
        elapsed = time.perf_counter() - started

    right = sum(is_right(seed, job) for seed, (_, job) in enumerate(outcomes))
    seconds = [seconds for seconds, _ in outcomes]
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print_row("Jobs", "Clients", "Right", "Lost or wrong", "Jobs a second", "Median", "p95")
    print_row(*["---:"] * 7)
    counts = arguments.jobs, arguments.clients, right, arguments.jobs - right
    print_row(*counts, f"{arguments.jobs / elapsed:.0f}", f"{median:.2f} s", f"{p95:.2f} s")
    print()
    print_row("MB after jobs", *memory[0], "all")
    print_row(*["---:"] * (len(memory[0]) + 2))
    for done, parts in memory.items():
        print_row(done, *(round(parts[name]) for name in memory[0]), round(sum(parts.values())))
    sys.exit(right != arguments.jobs)


if __name__ == "__main__":
    main()
