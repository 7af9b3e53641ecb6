"""Runs Whichside beside Popper and Aleph, and rescores every theory in plain SWI-Prolog.

    python benchmarks/ilp.py --popper POPPER --popper-python PYTHON --aleph ALEPH --datasets SETS

POPPER, ALEPH and SETS are checkouts of logic-and-learning-lab/Popper, friguzzi/aleph and
mdrl/datasets. PYTHON can run Popper, and has the swipl that it needs in the same folder.
"""

import argparse
import json
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import httpx
from ilp_peers import Run, Score, cached, fold_examples, rescore, run_aleph, run_popper

from whichside.common.ilp_files import task_files

WHICHSIDE = [sys.executable, "-m", "whichside.cli.main"]
POPPER_TASKS = ["trains?", "zendo?", "imdb3", "kinship-ancestor", "iggp-rps-*", "iggp-minimal-*"]
POPPER_TASKS += ["iggp-buttons-next", "synthesis-*"]
ALEPH_TASKS = {
    "mutagenesis": "aleph/mutagenesis/mutagenesis.b",
    "carcinogenesis": "aleph/carcinogenesis/carcinogenesis.b",
    "amine": "aleph/alzheimer/amine.b",
}
FOLDS = list(range(1, 11))


@contextmanager
def gateway(url: str | None) -> Iterator[httpx.Client]:
    if url:
        yield httpx.Client(base_url=url, timeout=120)
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        command = [*WHICHSIDE, "serve", "--port", str(port), "--data-dir", data]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120)
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/readyz").is_success:
                        break
                time.sleep(0.2)
            yield client
        finally:
            server.terminate()
            server.wait()


def run_ours(path: Path, client: httpx.Client) -> tuple[str, float, float]:
    """The theory, the time of the command, and the time through the gateway on a second call."""
    started = time.monotonic()
    command = [*WHICHSIDE, "learn", path, "--json"]
    theory = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["theory"]
    whole = time.monotonic() - started
    request = {"files": task_files(path)}
    for _ in range(2):
        started = time.monotonic()
        reply = client.post("/v1/ilp/learn", json=request).raise_for_status().json()
    assert reply["theory"] == theory, "the same task gave two theories"
    return theory, whole, time.monotonic() - started


def labelled(background: Path, folds: list[int]) -> str:
    return "".join(
        f"{sign}({line.strip().removesuffix('.')}).\n"
        for sign, ending in (("pos", "f"), ("neg", "n"))
        for line in fold_examples(background, folds, ending).splitlines()
        if line.strip()
    )


@contextmanager
def aleph_task(background: Path, folds: list[int]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for side_file in background.parent.glob("*.pl"):
            shutil.copy(side_file, folder)
        path = Path(shutil.copy(background, Path(folder, "task.b")))
        for ending in "fn":
            path.with_suffix(f".{ending}").write_text(fold_examples(background, folds, ending))
        yield path


def described(score: Score) -> str:
    errors = f"{score.positives - score.tp} fn, {score.fp} fp"
    return f"{score.size}" if score.exact else f"{score.size} ({errors})"


class Benchmark:
    def __init__(self, options: argparse.Namespace, client: httpx.Client) -> None:
        self.options, self.client = options, client
        self.times: list[tuple[Run, float, float]] = []

    def chosen(self, name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in self.options.tasks.split(","))

    def cache(self, name: str) -> Path | None:
        return self.options.cache and self.options.cache / f"{name}.json"

    def aleph(self, name: str, withheld: int) -> Run:
        folds = [fold for fold in FOLDS if fold != withheld]
        with aleph_task(self.options.datasets / ALEPH_TASKS[name], folds) as path:
            return cached(
                self.cache(f"{name}-{withheld}"), partial(run_aleph, self.options.aleph, path)
            )

    def row(self, name: str, peer: Run, path: Path, background: Path, examples: str) -> None:
        theory, whole, warm = run_ours(path, self.client)
        theirs, ours = (rescore(each, background, examples) for each in (peer.theory, theory))
        total = f"{peer.total_s:.1f}" if peer.finished else f"> {peer.total_s:.0f}"
        print(
            f"| {name} | {described(theirs)} | {described(ours)} | {peer.reached_s:.1f} | {total} "
            f"| {whole:.2f} | {warm:.2f} |",
            flush=True,
        )
        self.times.append((peer, whole, warm))

    def timing_table(self) -> None:
        options = self.options
        print(
            "| Task | Peer's size | Our size | Peer reaches it, s | Peer ends, s "
            "| Our command, s | Our gateway, s |"
        )
        print("|---|---|---|---|---|---|---|")
        for pattern in POPPER_TASKS if options.popper else ():
            for task in sorted((options.popper / "examples").glob(pattern)):
                if self.chosen(task.name):
                    run = partial(
                        run_popper, options.popper, options.popper_python, task, options.limit
                    )
                    peer = cached(self.cache(task.name), run)
                    self.row(task.name, peer, task, task / "bk.pl", (task / "exs.pl").read_text())
        for name in filter(self.chosen, ALEPH_TASKS if options.aleph else ()):
            background = options.datasets / ALEPH_TASKS[name]
            with aleph_task(background, FOLDS) as path:
                self.row(name, self.aleph(name, 0), path, background, labelled(background, FOLDS))
        if slow := [each for each in self.times if each[0].reached_s > 2]:
            whole, warm = (
                statistics.geometric_mean(each[0].reached_s / each[column] for each in slow)
                for column in (1, 2)
            )
            print(f"\nOn the {len(slow)} tasks that the peer needs over 2 s to reach: ", end="")
            print(f"{whole:.1f}× as a command, {warm:.1f}× through the gateway.")
        slower = sum(warm > peer.reached_s for peer, _, warm in self.times)
        print(f"Tasks on which the peer reaches its theory before the gateway replies: {slower}.\n")

    def accuracy_table(self) -> None:
        print("| Data set | Aleph | Whichside |\n|---|---|---|")
        for name in filter(self.chosen, ALEPH_TASKS):
            background = self.options.datasets / ALEPH_TASKS[name]
            accuracies = []
            for fold in FOLDS:
                with aleph_task(background, [each for each in FOLDS if each != fold]) as path:
                    reply = self.client.post("/v1/ilp/learn", json={"files": task_files(path)})
                theories = self.aleph(name, fold).theory, reply.raise_for_status().json()["theory"]
                withheld = labelled(background, [fold])
                accuracies.append(
                    [rescore(each, background, withheld).accuracy for each in theories]
                )
            cells = (
                f"{statistics.mean(each):.1%} ± {statistics.stdev(each) / len(each) ** 0.5:.1%}"
                for each in zip(*accuracies, strict=True)
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for peer in ("--popper", "--popper-python", "--aleph", "--datasets"):
        parser.add_argument(peer, type=Path)
    parser.add_argument("--tasks", default="*", help="patterns, such as 'trains*,amine'")
    parser.add_argument("--tables", default="timing,accuracy")
    parser.add_argument("--limit", type=int, default=20, help="CPU seconds for each run of Popper")
    parser.add_argument("--cache", type=Path, help="keep the peers' results here, and reuse them")
    parser.add_argument("--url", help="a running gateway; by default one is started")
    arguments = parser.parse_args()
    with gateway(arguments.url) as http:
        benchmark = Benchmark(arguments, http)
        if "timing" in arguments.tables:
            benchmark.timing_table()
        if "accuracy" in arguments.tables and arguments.aleph:
            benchmark.accuracy_table()
