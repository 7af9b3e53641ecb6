"""Rules of up to four variables about generated scenes, from few, many and misfiled examples.

    python benchmarks/scenes.py [--seed 0] [--only chain ...] [--cache FOLDER]

Half of the right side's scenes are random, and half are one change away from a left one. A
problem's panels are perceived once, and the smaller sets of examples are parts of the largest.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scene_drawing import Scene, changed, picture, random_scene
from scene_rules import TEMPLATES, Rule, Words, those
from tables import header, row

from whichside.common.context import Context
from whichside.pipeline.solving import perceiving, ranking
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts, from_message, only_panels, to_message
from whichside.rules.syntax import text_of
from whichside.scoring.voting import vote
from whichside.v1 import facts_pb2


class Setting(NamedTuple):
    examples: int
    """For each side."""
    misfiled: int
    floor: float

    @property
    def title(self) -> str:
        return f"{self.examples} + {self.examples}" + ", a tenth misfiled" * bool(self.misfiled)


SETTINGS = (Setting(20, 0, 0.93), Setting(40, 0, 0.97), Setting(140, 14, 0.95))
EXAMPLES, QUERIES = 140, 40
"""For each side."""
TRIES = 200


def scene_for(rng: Random, rule: Rule, inks: tuple[str, ...], side: str) -> Scene:
    """`side` is left, right or near miss. The count is chosen first, so that it tells little."""
    while True:
        count = rng.choice(rule.counts)
        left = scene_for(rng, rule, inks, "left") if side == "near miss" else None
        for _ in range(TRIES):
            lined_up = rng.choice([0, rule.lined_up])
            scene = changed(rng, inks, left) if left else random_scene(rng, inks, count, lined_up)
            if those(rule.cast, scene) and rule.holds(scene) == (side == "left"):
                return scene


def perceived(rng: Random, rule: Rule, inks: tuple[str, ...], cached: Path | None) -> Facts:
    """Left and right panels in turn."""
    if cached and cached.exists():
        return from_message(facts_pb2.Facts.FromString(cached.read_bytes()))
    ground = rng.choice([255, 215])
    sides = ["left", "right", "left", "near miss"] * ((EXAMPLES + QUERIES) // 2)
    panels = {"scenes": [picture(scene_for(rng, rule, inks, side), ground) for side in sides]}
    drawn = perceiving.draw(panels, [], Context(), invent=True)
    percept = perceiving.describe(panels, drawn, Context())
    if cached:
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(percept.message.SerializeToString())
    return percept.facts


def labels_for(setting: Setting) -> np.ndarray:
    is_left = np.arange(2 * setting.examples) % 2 == 0
    for first in (0, 1):
        is_left[Random(first).sample(range(first, len(is_left), 2), setting.misfiled)] ^= True
    return is_left


def solve(facts: Facts, setting: Setting) -> tuple[float, str, float]:
    """The share of new panels sorted rightly, the rule, and the CPU seconds taken to find it."""
    context, is_left = Context(), labels_for(setting)
    examples = only_panels(facts, range(len(is_left)))
    dreams = ProblemDreams([], [], examples, context)  # So many examples have no mutants.
    started = time.process_time()
    candidates = ranking.learn(to_message(examples), is_left, context)
    ranked = ranking.rank(candidates, is_left, Evaluator(examples), dreams, context)
    seconds = time.process_time() - started
    votes = vote(ranked, Evaluator(only_panels(facts, range(2 * EXAMPLES, len(facts)))))
    right = [(each.side == "left") == (panel % 2 == 0) for panel, each in enumerate(votes)]
    return float(np.mean(right)), text_of(ranked[0].rule) if ranked else "no rule", seconds


def problem(template: Callable[[Words], Rule], seed: int, cache: Path | None) -> tuple[Rule, Facts]:
    name = f"{template.__name__}-{seed}"
    rng = Random(name)
    words = Words(rng)
    rule = template(words)
    return rule, perceived(rng, rule, words.palette, cache and cache / f"{name}.pb")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=[each.__name__ for each in TEMPLATES])
    parser.add_argument(
        "--cache", type=Path, help="keeps the facts; empty it if perception changes"
    )
    options = parser.parse_args()
    scores, seconds = [], []
    for template in TEMPLATES:
        if not options.only or template.__name__ in options.only:
            rule, facts = problem(template, options.seed, options.cache)
            shares, terms, times = zip(*(solve(facts, each) for each in SETTINGS), strict=True)
            print(f"{template.__name__}: {rule.text}")
            for setting, share, term in zip(SETTINGS, shares, terms, strict=True):
                print(f"  {setting.examples:3} {share:6.1%}  {term}", flush=True)
            scores.append(shares)
            seconds.append(times)
    print()
    header("Examples", "New panels right", "Floor", "Worst rule", "Median CPU seconds")
    for setting, shares, times in zip(
        SETTINGS, np.array(scores).T, np.array(seconds).T, strict=True
    ):
        percents = (f"{share:.1%}" for share in (shares.mean(), setting.floor, shares.min()))
        row(setting.title, *percents, f"{np.median(times):.2f}")
    if any(np.mean(scores, axis=0) < [setting.floor for setting in SETTINGS]):
        sys.exit("Below a floor")


if __name__ == "__main__":
    main()
