"""Solves each problem, keeping a journal so that a stopped run can go on."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
from pydantic import ValidationError

from whichside.api import Model
from whichside.bench.discovery import ODD_FOLDERS, Problem, has_own_groups, printable
from whichside.bench.protocols import Groups, Kind, Settings, Trials
from whichside.bench.thumbnails import thumbnail
from whichside.client import Client
from whichside.client.backends import Progress
from whichside.common.errors import InvalidInputError, UnavailableError, WhichsideError
from whichside.common.text import read_text
from whichside.images.field import Image
from whichside.images.folders import read_problem
from whichside.images.groups import read_groups
from whichside.images.listing import on_disk

RULE_FILE = "rule.txt"
JOURNAL = "journal.jsonl"


class Outcome(Model):
    format_version: Literal[1] = 1
    name: str
    group: str
    fingerprint: str = ""
    """Of the panels, settings and solver's version. If any changes, the problem is run again."""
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
    settings: Settings,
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
            for outcome in pool.map(lambda each: _run(each, client, settings, earlier), problems):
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


def _run(
    problem: Problem, client: Client, settings: Settings, earlier: dict[str, Outcome]
) -> Outcome:
    outcome = Outcome(name=problem.name, group=problem.group)
    try:
        groups = _groups_of(problem.path, settings.kind)
        term = read_text(problem.path / RULE_FILE) if settings.kind == "check" else ""
        outcome.fingerprint = _fingerprint(groups, f"{settings} {term}")
        known = earlier.get(problem.name)
        if known and not known.error and known.fingerprint == outcome.fingerprint:
            return known.model_copy(update={"group": problem.group})
        if not groups.keys() - {"sheet"}:
            panels = client.panels(groups["sheet"][0])
            groups = {"left": panels.left, "right": panels.right}
        random = Random(f"{settings.seed} {problem.path.name}")
        return _measured(outcome, Trials(groups, settings, client, random, term))
    except UnavailableError:
        raise  # It would fail every problem that is left.
    except Exception as error:  # One problem's crash must not cost a long run its table.
        is_expected = isinstance(error, WhichsideError | OSError)
        outcome.error = printable(str(error) if is_expected else repr(error))
        return outcome


def _groups_of(path: Path, kind: Kind) -> Groups:
    """A sheet is left uncut, in case its result is known."""
    if path.is_dir() and has_own_groups(on_disk(path), kind):
        groups = {name: list(own.values()) for name, own in read_groups(path).groups.items()}
        return groups if kind == "classify" else {name: groups[name] for name in ODD_FOLDERS}
    files = read_problem(path)
    return {"sheet": [files.sheet]} if files.sheet else {"left": files.left, "right": files.right}


def _fingerprint(groups: Groups, settings: str) -> str:
    sizes = {name: len(own) for name, own in groups.items()}
    digest = hashlib.sha256(ascii((version("whichside"), settings, sizes)).encode())
    for own in groups.values():
        for data in own:
            digest.update(data)
    return digest.hexdigest()[:16]


def _measured(outcome: Outcome, trials: Trials) -> Outcome:
    status, rule, _ = trials.run()
    return outcome.model_copy(
        update={
            "status": status,
            "right": trials.asked - len(trials.missed),
            "asked": trials.asked,
            "seconds": round(trials.seconds, 3),
            "rule": printable(rule.text) if rule else "",
            "unexpectedness": round(rule.unexpectedness, 2) if rule else None,
            "missed": [printable(f"{group}[{index}]") for group, index in trials.missed],
            "picture": thumbnail(trials.groups, trials.missed),
        }
    )
