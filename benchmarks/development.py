"""Development problems with their perception cached, and the corpus of their ideas."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from whichside.common.context import Context
from whichside.images.folders import read_problem
from whichside.images.panels import read_problem_panels
from whichside.pipeline.solving import perceiving, ranking
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, only_panels, to_message
from whichside.rules.syntax import parse
from whichside.rules.terms import tests_of
from whichside.v1.common_pb2 import LibraryFunction

EXAMPLES = 6


@cache
def corpus(name):
    path = Path(__file__).with_name("corpus") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def problem_folders(folder):
    """Without those that are kept unseen: a third of `later`, and Bongard-LOGO from 060 on."""

    def is_seen(problem):
        if folder.name == "later":
            return int(problem.name) % 3
        return folder.parent.name != "logo" or int(problem.name) < 60

    return [side.parent for side in sorted(folder.glob("*/left")) if is_seen(side.parent)]


@dataclass(frozen=True)
class Fold:
    examples: Evaluator
    is_left: np.ndarray
    queries: Evaluator | None
    """A left panel and a right one."""

    def candidates(self, effort="normal"):
        return ranking.learn(to_message(self.examples.facts), self.is_left, Context(), effort)

    def ranked(self, candidates):
        dreams = Evaluator(dream_bank(Context()))
        return ranking.rank(candidates, self.is_left, self.examples, dreams, Context())


@dataclass(frozen=True)
class Problem:
    facts: Facts
    """Six left panels, six right ones, and then any two queries."""
    ideas: list

    def fold(self, examples, queries=()):
        return Fold(
            Evaluator(only_panels(self.facts, examples)),
            np.array(examples) < EXAMPLES,
            Evaluator(only_panels(self.facts, queries)) if queries else None,
        )

    def whole(self):
        return self.fold(range(2 * EXAMPLES), range(2 * EXAMPLES, len(self.facts)))

    def held_out(self):
        """Each pair in turn, unless it has queries of its own."""
        for pair in range(EXAMPLES if len(self.facts) == 2 * EXAMPLES else 0):
            rest = [panel for panel in range(2 * EXAMPLES) if panel % EXAMPLES != pair]
            yield self.fold(rest, [pair, pair + EXAMPLES])

    def states_idea(self, rule):
        """Whether it joins as many tests of the same names as some wording of the idea does."""
        return any(self._outline(rule) == self._outline(idea) for idea in self.ideas)

    def _outline(self, rule):
        names = {name.rpartition(".")[2] for name in cost_of(rule, self.facts).names}
        return names - {"figures", "drawing"}, len(tests_of(rule))


def read(folder, cache_folder):
    ideas = corpus(folder.parent.name).get(folder.name, [])
    path = cache_folder / f"{folder.parent.name}-{folder.name}.json"
    if not path.exists():
        cache_folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(_programs(folder)))
    programs, functions, *rivals = json.loads(path.read_text())
    library = [LibraryFunction(name=name, source=source) for name, source in functions.items()]
    return Problem(
        perceiving.facts_of(programs, library, Context(), ideas, rivals), list(map(parse, ideas))
    )


def _programs(folder):
    """Figures are invented only where no example is later held out."""
    files = read_problem(folder)
    panels = read_problem_panels(files.left, files.right, None, [], None)
    sides = {"left": panels.left[:EXAMPLES], "right": panels.right[:EXAMPLES]}
    queries = {"queries": panels.left[EXAMPLES:] + panels.right[EXAMPLES:]}
    drawn = [perceiving.draw(sides, [], Context(), invent=bool(queries["queries"]))]
    if queries["queries"]:
        drawn.append(perceiving.draw(queries, [], Context(), known=drawn[0].library))
    functions = {function.name: function.source for each in drawn for function in each.library}
    rivals = [sources for each in drawn for sources in perceiving.rivals_of(each)]
    return [source for each in drawn for source in perceiving.sources_of(each)], functions, *rivals
