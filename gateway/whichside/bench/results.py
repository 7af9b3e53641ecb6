"""Sums up a run, as a table, CSV files and a gallery."""

import io
import math
import statistics
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields

from whichside.bench.running import Outcome
from whichside.client.spreadsheet import write_csv
from whichside.report.views import render

RESULT_NAMES = ("results.csv", "summary.csv", "gallery.html")

_Z_95 = 1.96
_PROBLEM_COLUMNS = (
    *("name", "group", "status", "right", "asked", "passed", "seconds"),
    *("unexpectedness", "rule", "error"),
)
_HEADINGS = (
    *("Group", "Problems", "Accuracy", "95% interval", "Passed", "Solved", "Failed"),
    *("Median", "95th percentile"),
)


@dataclass(frozen=True)
class Summary:
    group: str
    problems: int
    accuracy: float
    """In percent: the mean over problems, a failed one counting as all wrong."""
    accuracy_low: float
    accuracy_high: float
    passed: int
    solved: int
    failed: int
    median_s: float | None
    p95_s: float | None

    def cells(self) -> list[str]:
        return [
            self.group,
            str(self.problems),
            f"{self.accuracy:.1f}%",
            f"{self.accuracy_low:.1f}–{self.accuracy_high:.1f}",
            *map(str, (self.passed, self.solved, self.failed)),
            *("–" if time is None else f"{time:.2f} s" for time in (self.median_s, self.p95_s)),
        ]


def summarise(outcomes: Sequence[Outcome]) -> list[Summary]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.group, []).append(outcome)
    summaries = [_summary(group, members) for group, members in groups.items()]
    return [*summaries, _summary("all", outcomes)] if len(groups) > 1 else summaries


def _summary(group: str, outcomes: Sequence[Outcome]) -> Summary:
    scores = [outcome.accuracy for outcome in outcomes]
    low, high = confidence_interval(scores, sum(outcome.asked for outcome in outcomes))
    seconds = sorted(outcome.seconds for outcome in outcomes if outcome.seconds is not None)
    return Summary(
        group=group,
        problems=len(outcomes),
        accuracy=round(100 * statistics.fmean(scores), 1),
        accuracy_low=round(100 * low, 1),
        accuracy_high=round(100 * high, 1),
        passed=sum(outcome.passed for outcome in outcomes),
        solved=sum(outcome.status == "solved" for outcome in outcomes),
        failed=sum(bool(outcome.error) for outcome in outcomes),
        median_s=round(statistics.median(seconds), 3) if seconds else None,
        p95_s=seconds[math.ceil(0.95 * len(seconds)) - 1] if seconds else None,
    )


def confidence_interval(scores: Sequence[float], asked: int) -> tuple[float, float]:
    """Wilson's 95% interval for the mean of the problems' scores.

    The queries of one problem stand or fall together, so they are worth fewer independent trials.
    How many follows from the spread of the scores (Kish's effective sample size).
    """
    mean = statistics.fmean(scores)
    variance = statistics.pvariance(scores) / len(scores)
    worth = min(asked, mean * (1 - mean) / variance) if variance else 0
    trials = max(len(scores), worth)
    spread = _Z_95**2 / trials
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return max(0, centre - half), min(1, centre + half)


def markdown_table(summaries: Sequence[Summary]) -> str:
    rows = [list(_HEADINGS), *(summary.cells() for summary in summaries)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def result_files(
    outcomes: Sequence[Outcome], summaries: Sequence[Summary], title: str
) -> dict[str, bytes]:
    by_problem, by_group = io.StringIO(), io.StringIO()
    rows = ([getattr(outcome, column) for column in _PROBLEM_COLUMNS] for outcome in outcomes)
    write_csv(by_problem, _PROBLEM_COLUMNS, rows)
    write_csv(by_group, [field.name for field in fields(Summary)], map(astuple, summaries))
    gallery = render(
        "gallery.html", title=title, headings=_HEADINGS, summaries=summaries, outcomes=outcomes
    )
    texts = (by_problem.getvalue(), by_group.getvalue(), gallery)
    return {
        name: text.encode(errors="replace") for name, text in zip(RESULT_NAMES, texts, strict=True)
    }
