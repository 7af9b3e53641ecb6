"""For each kind of task: which panels of a problem are shown, and which are asked about."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Literal, NamedTuple

from whichside.api import Effort, Rule
from whichside.client import Client
from whichside.common.errors import InvalidInputError

Kind = Literal["solve", "check", "describe", "odd-one-out", "classify"]
Groups = dict[str, list[bytes]]
Panel = tuple[str, int]
"""A group, and a place in it."""

USUAL_EXAMPLES = 6
USUAL_OTHERS = 5
MOST_ODD_TRIALS = 6
LOGO_PANELS = 7
"""A side of Bongard-LOGO, whose protocol draws the query from all of them."""


@dataclass(frozen=True)
class Settings:
    kind: Kind = "solve"
    effort: Effort = "normal"
    examples: int | None = None
    seed: int = 0


class Answer(NamedTuple):
    status: str
    rule: Rule | None
    missed: list[Panel]


@dataclass
class Trials:
    """Of one problem. The first answer is the one that is timed and shown."""

    groups: Groups
    settings: Settings
    client: Client
    random: Random
    term: str = ""
    """The rule to check."""
    first: Answer | None = None
    seconds: float = 0.0
    asked: int = 0
    missed: list[Panel] = field(default_factory=list)

    def run(self) -> Answer:
        if self.settings.kind == "odd-one-out":
            self._pick_odd_ones()
        elif self.settings.kind == "check":
            self._note(self._check, sum(map(len, self.groups.values())))
        else:
            self._hold_out()
        assert self.first
        return self.first

    def _note(self, ask: Callable[[], Answer], asked: int) -> None:
        started = time.perf_counter()
        answer = ask()
        if self.first is None:
            self.first, self.seconds = answer, time.perf_counter() - started
        self.asked += asked
        self.missed += answer.missed

    def _images(self, panels: list[Panel]) -> list[bytes]:
        return [self.groups[group][index] for group, index in panels]

    def _hold_out(self) -> None:
        rows = [[(name, n) for n in range(len(own))] for name, own in self.groups.items()]
        fewest, examples = min(map(len, rows)), self.settings.examples or USUAL_EXAMPLES
        if fewest <= (self.settings.examples or 1):
            least = "two" if self.settings.examples is None else examples + 1
            raise InvalidInputError(
                f"each side needs at least {least} panels, so that one can be held out"
            )
        if [len(row) for row in rows] == [LOGO_PANELS] * 2:
            rows = [self.random.sample(row, len(row)) for row in rows]
            self._ask([row[:examples] for row in rows], [row[-1] for row in rows])
        elif fewest > examples:
            self._ask([row[:examples] for row in rows], [p for r in rows for p in r[examples:]])
        else:
            self._ask(rows, [])
            for index in range(max(map(len, rows))):
                kept = [row[:index] + row[index + 1 :] for row in rows]
                self._ask(kept, [row[index] for row in rows if index < len(row)])

    def _ask(self, shown: list[list[Panel]], queries: list[Panel]) -> None:
        def ask() -> Answer:
            groups = dict(zip(self.groups, map(self._images, shown), strict=True))
            status, rule, chosen = self._sort(groups, self._images(queries))
            pairs = zip(queries, chosen, strict=True)
            return Answer(status, rule, [panel for panel, group in pairs if group != panel[0]])

        self._note(ask, len(queries))

    def _sort(self, groups: Groups, queries: list[bytes]) -> tuple[str, Rule | None, list[str]]:
        client, effort = self.client, self.settings.effort
        if self.settings.kind == "classify":
            named = client.classify(groups, queries=queries, effort=effort, include=())
            weakest = max(named.statuses.values(), key=["solved", "tentative", "unsolved"].index)
            return weakest, next(iter(named.rules.values())), [p.group for p in named.predictions]
        if self.settings.kind == "describe":
            shared = client.describe(groups["left"], queries=queries, effort=effort, include=())
            sides = ["left" if each.probability > 0.5 else "right" for each in shared.predictions]
            rule = shared.rules[0] if shared.rules else None
            return "tentative" if rule else "unsolved", rule, sides
        reply = client.solve(
            left=groups["left"], right=groups["right"], queries=queries, effort=effort, include=()
        )
        return reply.status, reply.rule, [each.side for each in reply.predictions]

    def _check(self) -> Answer:
        left, right = self.groups.values()
        reply = self.client.check(self.term, left=left, right=right, effort=self.settings.effort)
        panels = [(side, n) for side, own in self.groups.items() for n in range(len(own))]
        pairs = zip(panels, reply.verdicts, strict=True)
        return Answer(reply.status, reply.rule, [p for p, side in pairs if side != p[0]])

    def _pick_odd_ones(self) -> None:
        """Each panel of the second group is shuffled in among some of the first."""
        (usual, others), (odd, odd_ones) = self.groups.items()
        most = len(others) if usual == "others" else min(USUAL_OTHERS, len(others))
        count = self.settings.examples or most
        if count > len(others):
            raise InvalidInputError(f"{usual} needs at least {count} panels")

        def ask(intruder: Panel) -> Answer:
            panels = [(usual, n) for n in self.random.sample(range(len(others)), count)]
            panels.insert(self.random.randint(0, count), intruder)
            reply = self.client.odd_one_out(
                self._images(panels), effort=self.settings.effort, include=()
            )
            # With no rule, its choice is only the first panel.
            is_right = reply.rule is not None and panels[reply.odd] == intruder
            return Answer(reply.status, reply.rule, [] if is_right else [intruder])

        for index in range(min(len(odd_ones), MOST_ODD_TRIALS)):
            self._note(partial(ask, (odd, index)), 1)
