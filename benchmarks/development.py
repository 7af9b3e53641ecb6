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
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, only_panels, to_message
from whichside.rules.pairing import workable
from whichside.rules.syntax import parse
from whichside.rules.terms import tests_of
from whichside.scoring.learning import learn_prices
from whichside.v1.common_pb2 import LibraryFunction

EXAMPLES = 6
CORPUS = Path(__file__).with_name("corpus")


@cache
def corpus(name):
    path = CORPUS / f"{name}.toml"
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
    dreams: ProblemDreams
    queries: Evaluator | None
    """The first half belong on the left."""

    def candidates(self):
        return ranking.learn(to_message(self.examples.facts), self.is_left, Context())

    def ranked(self, candidates):
        candidates = workable(candidates, self.examples)
        return ranking.rank(candidates, self.is_left, self.examples, self.dreams, Context())


@dataclass(frozen=True)
class Problem:
    facts: Facts
    """Six left panels, six right ones, and then any queries."""
    ideas: list
    sources: list
    library: list

    def fold(self, examples, queries=()):
        """The first half of the examples are put on the left."""
        facts = only_panels(self.facts, examples)
        return Fold(
            Evaluator(facts),
            np.arange(len(examples)) < len(examples) // 2,
            ProblemDreams([self.sources[i] for i in examples], self.library, facts, Context()),
            Evaluator(only_panels(self.facts, queries)) if queries else None,
        )

    def whole(self):
        return self.fold(range(2 * EXAMPLES), range(2 * EXAMPLES, len(self.facts)))

    def shuffled(self, rng):
        """With half of each side's panels on the other."""
        left, right = (side * EXAMPLES + rng.permutation(EXAMPLES) for side in range(2))
        return self.fold([*left[::2], *right[::2], *left[1::2], *right[1::2]])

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
        files = read_problem(folder)
        path.write_text(json.dumps(programs_of(files.left, files.right)))
    return problem_of(ideas, *json.loads(path.read_text()))


def problem_of(ideas, programs, functions, *rivals):
    library = [LibraryFunction(name=name, source=source) for name, source in functions.items()]
    facts = perceiving.facts_of(programs, library, Context(), ideas, rivals)
    return Problem(facts, list(map(parse, ideas)), programs, library)


def programs_of(left, right):
    """Figures are invented only where no example is later held out."""
    panels = read_problem_panels(left, right, None, [], None)
    sides = {"left": panels.left[:EXAMPLES], "right": panels.right[:EXAMPLES]}
    queries = {"queries": panels.left[EXAMPLES:] + panels.right[EXAMPLES:]}
    drawn = [perceiving.draw(sides, [], Context(), invent=bool(queries["queries"]))]
    if queries["queries"]:
        drawn.append(perceiving.draw(queries, [], Context(), known=drawn[0].library))
    functions = {function.name: function.source for each in drawn for function in each.library}
    rivals = [sources for each in drawn for sources in perceiving.rivals_of(each)]
    return [source for each in drawn for source in perceiving.sources_of(each)], functions, *rivals


def general_ideas():
    lines = (CORPUS / "general.txt").read_text(encoding="utf-8").splitlines()
    return [parse(line) for line in lines if line and not line.startswith("#")]


def ideas(left_out=lambda name, number: False):
    """The general ideas, and the first wording of each development problem's."""
    names = [path.stem for path in sorted(CORPUS.glob("*.toml"))]
    known = [
        parse(wordings[0])
        for name in names
        for number, wordings in corpus(name).items()
        if not left_out(name, number)
    ]
    return list(dict.fromkeys(general_ideas() + known))


def learned_prior(left_out=lambda name, number: False):
    return learn_prices(ideas(left_out), perceiving.facts_of([""], (), Context()))
