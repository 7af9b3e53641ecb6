"""Times every feature through every interface, on small and large inputs made from a seed.

    python benchmarks/speed.py [--seed N] [--runs N] [--only SECTION ...]

Run it on an idle machine. The sections are features, solves, scaling and starting.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from whichside.cli.threads import ONE_THREAD

os.environ.update(ONE_THREAD | os.environ)  # As in the server, with which this process is compared.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import numpy as np
from real_stack import Stack
from speed_cases import FEATURES, TENFOLD, solve_case
from tables import header, row

from whichside.client import Client
from whichside.common.context import Context
from whichside.common.rpc.client import Channels, GrpcTransport
from whichside.common.settings import Settings
from whichside.pipeline.operations import operation_for

WHICHSIDE = Path(sys.executable).with_name("whichside")
SOLVES = 120
# A child's peak memory starts at its parent's, so a small process must launch the command.
TIMER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def table(title, *headings):
    print(f"\n### {title}\n")
    header(*headings)


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def spread(times):
    return "{:,.0f} / {:,.0f}".format(*np.percentile(times, [50, 95]) * 1000)


def command(*arguments, folder=None):
    """Its seconds, and its peak megabytes."""
    timed = [sys.executable, "-c", TIMER, WHICHSIDE, *arguments]
    return tuple(map(float, subprocess.check_output(timed, cwd=folder).split()))


def run_case(case):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in case.files.items():
            (Path(folder) / name).parent.mkdir(exist_ok=True)
            (Path(folder) / name).write_bytes(content)
        return command(*case.arguments, folder=folder)


def interfaces(stack):
    """Ways to run a request, by name."""
    environment = stack.process("worker").environ()
    names = {k.removeprefix("WHICHSIDE_").lower(): v for k, v in environment.items() if v}
    settings = Settings(**{k: v for k, v in names.items() if k in Settings.model_fields})
    over_grpc, client = Context(GrpcTransport(Channels(settings), {})), Client(stack.url)

    def post(request):
        body, headers = (
            request.model_dump_json(exclude_unset=True),
            {"Content-Type": "application/json"},
        )
        return stack.http.post(
            operation_for(request).route, content=body, headers=headers
        ).raise_for_status()

    return {
        "In process": lambda request: operation_for(request).run(request, Context()),
        "gRPC": lambda request: operation_for(request).run(request, over_grpc),
        "HTTP": post,
        "Client": lambda request: client.run(request, operation_for(request).reply),
    }


def features(stack, args):
    ways = interfaces(stack)
    table("Features: median / p95 in ms", "Feature", *ways, "CLI", "CLI's peak MB")
    for name, make in FEATURES.items():
        warm, *cases = (make(args.seed + run) for run in range(args.runs + 1))
        for way in ways.values():
            way(warm.request)
        run_case(warm)
        timings = [spread([seconds(way, case.request) for case in cases]) for way in ways.values()]
        times, megabytes = zip(*map(run_case, cases[:3]), strict=True)
        row(name, *timings, spread(times), f"{max(megabytes):.0f}")


def solves(stack, args):
    ways = interfaces(stack)
    requests = [solve_case(args.seed + run).request for run in range(SOLVES)]
    local, served = ways["In process"], ways["HTTP"]
    local(requests[0])
    stages = [local(request).seconds for request in requests]
    table("Stages of a solve", "Stage", "Share")
    for stage in stages[0]:
        row(stage, f"{sum(s[stage] for s in stages) / sum(sum(s.values()) for s in stages):.0%}")

    pairs = np.array([(seconds(local, request), seconds(served, request)) for request in requests])
    with ThreadPoolExecutor(2) as clients:
        two_clients = SOLVES * 2 / seconds(lambda: list(clients.map(served, requests * 2)))
    cores = os.sched_getaffinity(0)
    pin(stack, {min(cores)})
    one_core = SOLVES / seconds(lambda: list(map(served, requests)))
    pin(stack, cores)
    table("Serving solves", "Measure", "Value")
    row("In process, median / p95 in ms", spread(pairs[:, 0]))
    row("Through the gateway, queue and gRPC", spread(pairs[:, 1]))
    row("Added by them, median", f"{np.median(pairs[:, 1] / pairs[:, 0]) - 1:+.0%}")
    row("Solves a second, with everything on one core", f"{one_core:.1f}")
    row("With two clients and two cores", f"{two_clients:.1f} ({two_clients / one_core:.2f}×)")


def family_of(stack):
    return [p for _, part in stack.processes() for p in (part, *part.children(recursive=True))]


def pin(stack, cores):
    for process in family_of(stack):
        for thread in process.threads():
            os.sched_setaffinity(thread.id, cores)
    os.sched_setaffinity(0, cores)


def scaling(stack, args):
    local = interfaces(stack)["In process"]
    table("Ten times the input", "Input", "Time", "CLI's peak memory")
    for name, (make, size, *values) in TENFOLD.items():
        costs = []
        for value in values:
            cases = [make(args.seed + run, **{size: value}) for run in range(3)]
            costs.append(
                (np.median([seconds(local, c.request) for c in cases]), run_case(cases[0])[1])
            )
        (small, little), (large, much) = costs
        row(name, f"{large / small:.1f}× ({large:.2f} s)", f"{much / little:.1f}× ({much:.0f} MB)")


def starting(stack, args):
    sheet = Path(__file__).parents[1] / "examples" / "sheet.png"
    client = Client()
    client.solve(sheet)
    table("Starting", "Measure", "Median")
    row("`whichside --help`", f"{np.median([command('--help')[0] for _ in range(5)]):.2f} s")
    row(
        "`whichside solve` on a sheet",
        f"{np.median([command('solve', sheet)[0] for _ in range(5)]):.2f} s",
    )
    row(
        "The same solve, warm",
        f"{np.median([seconds(client.solve, sheet) for _ in range(5)]):.2f} s",
    )


def main():
    sections = {section.__name__: section for section in (features, solves, scaling, starting)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        idle = sum(process.memory_info().rss for process in family_of(stack)) / 1e6
        print(f"The idle server's processes hold {idle:,.0f} MB.")
        for name in args.only:
            sections[name](stack, args)


if __name__ == "__main__":
    main()
