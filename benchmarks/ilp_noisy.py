"""Learns Popper's noisy sets from four fifths of their examples, beside its noisy mode.

    python benchmarks/ilp_noisy.py --popper POPPER --popper-python PYTHON

Both theories are scored on the other fifth, in plain SWI-Prolog.
"""

import argparse
import random
import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path

from ilp_peers import cached, rescore, run_popper

from whichside.api import LearnRequest
from whichside.common.context import Context
from whichside.common.ilp_files import task_files
from whichside.pipeline.operations import ilp


def split(examples: Path, seed: int) -> tuple[str, str]:
    """Training and test examples, with the same share of each sign."""
    train, test = [], []
    for sign in ("pos(", "neg("):
        lines = [line for line in examples.read_text().splitlines() if line.startswith(sign)]
        random.Random(seed).shuffle(lines)
        test += lines[: len(lines) // 5]
        train += lines[len(lines) // 5 :]
    return "\n".join(train) + "\n", "\n".join(test) + "\n"


def accuracies(task: Path, options: argparse.Namespace) -> list[float]:
    train, test = split(task / "exs.pl", options.seed)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(task, Path(folder, task.name)))
        (copy / "exs.pl").write_text(train)
        popper = options.popper, options.popper_python, copy, options.limit, "--noisy"
        name = f"{task.name}-{options.seed}-{options.limit}.json"
        peer = cached(options.cache and options.cache / name, partial(run_popper, *popper))
        ours = ilp.learn(LearnRequest(files=task_files(copy), timeout_s=options.limit), Context())
    return [rescore(each.theory, task / "bk.pl", test).accuracy for each in (peer, ours)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--popper", "--popper-python"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--tasks", default="*", help="a pattern, such as 'alzheimer*'")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--limit", type=int, default=20, help="seconds for each run")
    parser.add_argument("--cache", type=Path, help="keep Popper's results here, and reuse them")
    arguments = parser.parse_args()
    print("| Task | Popper | Whichside |\n|---|---|---|")
    rows = []
    for each in sorted((arguments.popper / "examples").glob(f"noisy-{arguments.tasks}")):
        rows.append(accuracies(each, arguments))
        print(f"| {each.name} | {rows[-1][0]:.1%} | {rows[-1][1]:.1%} |", flush=True)
    print("| Mean | {:.1%} | {:.1%} |".format(*map(statistics.mean, zip(*rows, strict=True))))
