"""Solves each problem, keeping a journal so that a stopped run can go on."""

import hashlib
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import ValidationError

from whichside.api import Effort, Model, SolveReply
from whichside.bench.discovery import Problem, printable
from whichside.bench.thumbnails import thumbnail
from whichside.client import Client
from whichside.client.backends import Progress
from whichside.common.errors import InvalidInputError, UnavailableError, WhichsideError
from whichside.images.field import Image
from whichside.images.folders import ProblemFiles, read_problem

EXAMPLES = 6
JOURNAL = "journal.jsonl"


class Outcome(Model):
    format_version: Literal[1] = 1
    name: str
    group: str
    fingerprint: str = ""
    """Of the panels, effort and solver's version. If any changes, the problem is run again."""
    status: str = "failed"
    right: int = 0
    asked: int = 0
    seconds: float | None = None
    """For one solve of the whole problem."""
    rule: str = ""
    unexpectedness: float | None = None
    missed: list[str] = []
    error: str = ""
    picture: Image | None = None

    @property
    def accuracy(self) -> float:
        return self.right / self.asked if self.asked else 0

    @property
    def passed(self) -> bool:
        return self.asked > 0 and 12 * self.right >= 11 * self.asked


def run_all(
    problems: Sequence[Problem],
    client: Client,
    out: Path,
    *,
    effort: Effort,
    jobs: int,
    fresh: bool,
    progress: Progress,
) -> list[Outcome]:
    out.mkdir(parents=True, exist_ok=True)
    journal_path = out / JOURNAL
    if journal_path.exists() and journal_path.stat().st_size and not has_journal(out):
        raise InvalidInputError(f"{journal_path} is not a benchmark's journal: name another folder")
    earlier = {} if fresh else _read_journal(journal_path)
    outcomes: list[Outcome] = []
    progress("warming up", 0, len(problems))
    _warm_up(client)
    pool = ThreadPoolExecutor(jobs)
    try:
        with journal_path.open("w" if fresh else "a", encoding="utf-8") as journal:
            for outcome in pool.map(lambda each: _run(each, client, effort, earlier), problems):
                if outcome != earlier.get(outcome.name):
                    # The newline comes first, to close a line that a crash left half written.
                    print(f"\n{outcome.model_dump_json()}", end="", file=journal, flush=True)
                outcomes.append(outcome)
                so_far = sum(each.accuracy for each in outcomes) / len(outcomes)
                done, total = len(outcomes), len(problems)
                progress(f"{done}/{total}, {so_far:.1%} right", done, total)
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes


def has_journal(out: Path) -> bool:
    if not (out / JOURNAL).is_file():
        return False
    with (out / JOURNAL).open("rb") as journal:
        return journal.read(64).lstrip().startswith(b'{"format_version":1,"name":')


def _warm_up(client: Client) -> None:
    """Loads and compiles what a solve needs, so that the first problem's time leaves that out."""
    distance = np.hypot(*(np.indices((100, 100)) - 50))
    client.solve(left=abs(distance - 30) < 1.5, right=distance < 30)


def _read_journal(path: Path) -> dict[str, Outcome]:
    outcomes = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValidationError):
            outcome = Outcome.model_validate_json(line)
            outcomes[outcome.name] = outcome
    return outcomes


def _run(problem: Problem, client: Client, effort: Effort, earlier: dict[str, Outcome]) -> Outcome:
    outcome = Outcome(name=problem.name, group=problem.group)
    try:
        files = read_problem(problem.path)
        outcome.fingerprint = _fingerprint(files, effort)
        known = earlier.get(problem.name)
        if known and not known.error and known.fingerprint == outcome.fingerprint:
            return known.model_copy(update={"group": problem.group})
        left, right = files.left, files.right
        if files.sheet is not None:
            panels = client.panels(files.sheet)
            left, right = panels.left, panels.right
        return _measured(outcome, left, right, client, effort)
    except UnavailableError:
        raise  # It would fail every problem that is left.
    except Exception as error:  # One problem's crash must not cost a long run its table.
        is_expected = isinstance(error, WhichsideError | OSError)
        outcome.error = printable(str(error) if is_expected else repr(error))
        return outcome


def _fingerprint(files: ProblemFiles, effort: Effort) -> str:
    digest = hashlib.sha256(f"{version('whichside')} {effort} {len(files.left)}".encode())
    for data in (*files.left, *files.right, files.sheet or b""):
        digest.update(data)
    return digest.hexdigest()[:16]


def _measured(
    outcome: Outcome, left: list[bytes], right: list[bytes], client: Client, effort: Effort
) -> Outcome:
    fewest = min(len(left), len(right))
    if fewest < 2:
        raise InvalidInputError("each side needs at least two panels, so that one can be held out")
    sides = {"left": left, "right": right}
    panels = [(side, index) for side, images in sides.items() for index in range(len(images))]
    missed: list[tuple[str, int]] = []
    asked: list[tuple[str, int]] = []

    def solve_without(held_out: list[tuple[str, int]]) -> SolveReply:
        kept = {
            side: [image for index, image in enumerate(images) if (side, index) not in held_out]
            for side, images in sides.items()
        }
        unseen = [sides[side][index] for side, index in held_out]
        reply = client.solve(
            left=kept["left"], right=kept["right"], queries=unseen, effort=effort, include=()
        )
        asked.extend(held_out)
        pairs = zip(held_out, reply.predictions, strict=True)
        missed.extend(panel for panel, prediction in pairs if prediction.side != panel[0])
        return reply

    queries = [panel for panel in panels if panel[1] >= EXAMPLES] if fewest > EXAMPLES else []
    started = time.perf_counter()
    whole = solve_without(queries)
    seconds = time.perf_counter() - started
    if not queries:
        for index in range(max(len(left), len(right))):
            solve_without([panel for panel in panels if panel[1] == index])

    return outcome.model_copy(
        update={
            "status": whole.status,
            "right": len(asked) - len(missed),
            "asked": len(asked),
            "seconds": round(seconds, 3),
            "rule": whole.rule.text if whole.rule else "",
            "unexpectedness": round(whole.rule.unexpectedness, 2) if whole.rule else None,
            "missed": [f"{side}[{index}]" for side, index in missed],
            "picture": thumbnail(sides, missed),
        }
    )
