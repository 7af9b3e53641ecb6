"""Measures the dreaming agent, and prints Markdown tables.

python benchmarks/dreaming.py experiment    the paper's table, and the time against a plain loop
python benchmarks/dreaming.py gym           real steps to reach five Gymnasium bars
python benchmarks/dreaming.py drawings      the time to dream a drawing
"""

import argparse
import math
import random
import statistics
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import httpx
import numpy as np

from whichside.api import ExperimentRequest
from whichside.common.context import Context
from whichside.dreaming.paper.experiment import run_experiment
from whichside.dreaming.paper.landscape import landscapes
from whichside.pipeline.operations.dreaming import experiment
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

REFERENCE = {
    1: {"action_error": (39.7, 35.6), "reward": (5.5, 7.1), "quantization_error": (3.36, 2.04)},
    10: {"action_error": (39.2, 25.9), "reward": (6.3, 11.8), "quantization_error": (0.383, 0.09)},
    60: {"action_error": (31.3, 6.7), "reward": (10, 17.9), "quantization_error": (0.048, 0.007)},
}
"""Means of 50 runs of an independent implementation: awake, dreaming."""

BARS = {
    "FrozenLake-v1": (0.7, 14_600),
    "CliffWalking-v1": (-13, 1_550),
    "Taxi-v4": (7.5, 41_700),
    "CartPole-v1": (475, 5_400),
    "MountainCar-v0": (-110, 16_800),
}
"""The mean return to reach, and the median real steps that an untuned model-free learner took."""


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def plain_loop(span: int = 100, cycles: int = 60, runs: int = 50) -> np.ndarray:
    """The experiment as one would first write it. Gives cycle × agent × score."""
    rng, scores = random.Random(0), np.zeros((cycles, 2, 3))
    for world in landscapes(span, runs, np.random.default_rng(0)).tolist():
        places, peak = len(world), world.index(max(world))
        here, seen, models = rng.randrange(places), {}, ({}, {})
        for cycle in range(cycles):
            day = [here, *(rng.randrange(places) for _ in range(4))]
            here = day[-1]
            seen |= {place: world[place] for place in day[1:]}
            believed = np.interp(range(places), *zip(*sorted(seen.items()), strict=True)).tolist()
            night = [rng.randrange(places) for _ in range(2 * span + 1)]
            for agent, walk, percepts in ((0, day, world), (1, day, world), (1, night, believed)):
                for start, end in pairwise(walk):
                    if percepts[end] > models[agent].get(percepts[start], (-1, 0))[0]:
                        models[agent][percepts[start]] = percepts[end], end - start
            tests = [rng.randrange(places) for _ in range(3 * span)]
            for agent, model in enumerate(models):
                stored, reward, miss, blur = sorted(model), 0.0, 0.0, 0.0
                for start in tests:
                    percept = world[start]
                    at = bisect_left(stored, percept)
                    below, above = stored[max(at - 1, 0)], stored[min(at, len(stored) - 1)]
                    nearest = below if percept - below <= above - percept else above
                    end = min(max(start + model[nearest][1], 0), places - 1)
                    reward += world[end] / len(tests)
                    miss += (end - peak) ** 2 / len(tests)
                    blur += (percept - nearest) ** 2 / len(tests)
                scores[cycle, agent] += reward, math.sqrt(miss), math.sqrt(blur)
    return scores / runs


def measure_experiment(url: str | None) -> None:
    cycles = list(run_experiment(100, 60, 1000, np.random.default_rng(0)))
    print("| Cycle | Score | Awake | Reference | Dreaming | Reference |\n" + "|---" * 6 + "|")
    worst = 0.0
    for cycle, scores in REFERENCE.items():
        for name, references in scores.items():
            cells = []
            for agent, reference in zip(("awake", "dreaming"), references, strict=True):
                runs = getattr(getattr(cycles[cycle - 1], agent), name)
                error = runs.std() / math.sqrt(50)
                worst = max(worst, abs(runs.mean() - reference) / error)
                cells += [f"{runs.mean():.3g} ± {error:.2g}", f"{reference:g}"]
            print(f"| {cycle} | {name.replace('_', ' ')} | {' | '.join(cells)} |")
    print(f"\nMeans of 1,000 runs ± the standard error of 50. Largest gap: {worst:.1f} errors.")
    best = [f"{cycles[at - 1].best_sample.mean():.1f}" for at in (1, 5, 10, 60)]
    print(f"Best real sample, reward at cycles 1, 5, 10, 60: {', '.join(best)}")
    print(f"Plain loop, reward at cycle 60: {plain_loop()[-1, :, 0].round(1)}\n")
    plain = cpu_seconds(plain_loop, 2)
    ours = cpu_seconds(lambda: experiment(ExperimentRequest(), Context()))
    print("| 50 runs of 60 cycles | CPU seconds |\n|---|---|")
    print(f"| Plain loop | {plain:.2f} |")
    print(f"| Whichside, with plots | {ours:.3f} ({plain / ours:.0f}× faster) |")
    if url:
        ask = partial(httpx.Client().post, f"{url}/v1/dreaming/experiment", json={}, timeout=60)
        served = min(ask().raise_for_status().elapsed.total_seconds() for _ in range(4))
        print(f"| Through HTTP, by the clock | {served:.3f} ({plain / served:.0f}× faster) |")


def measure_drawings() -> None:
    def dream(**options: object) -> DreamDrawingsResponse:
        return Context().ask(DreamDrawingsRequest(count=1000, **options), DreamDrawingsResponse)

    style = [each.source for each in dream(render=True).dreams[:12]]
    print("| One dream | CPU ms |\n|---|---|")
    for name, options in {
        "From the prior": {},
        "From the prior, rendered at 100 px": {"render": True},
        "In a style, temperature 0": {"style": style},
        "In a style, temperature 1": {"style": style, "temperature": 1},
    }.items():
        print(f"| {name} | {cpu_seconds(partial(dream, **options), 1):.1f} |")


def measure_gym(seeds: int, names: list[str]) -> None:
    from dreaming_peers import replay_learner, scorer

    from whichside.dreaming.control import gym
    from whichside.dreaming.control.discrete import OutcomeModel
    from whichside.dreaming.control.dreamer import Dreamer

    def dreaming_learner(name: str, budget: int, seed: int, **options: object) -> Iterator:
        env = gym.make(name)
        dreamer = Dreamer(gym.task_of(env), gym.REWARDS[name], **options)
        for steps in gym.train(dreamer, env, budget, np.random.default_rng(seed)):
            yield steps, dreamer.act

    def steps_to_bar(learner: Callable[..., Iterator], name: str) -> list[float]:
        (bar, model_free), found = BARS[name], []
        reaches, growth = scorer(name, bar), 1.05 if gym.task_of(gym.make(name)).states else 1.2
        for seed in range(seeds):
            found.append(math.inf)
            due = 0.0
            for steps, act in learner(name, 2 * model_free, seed):
                if steps >= due:
                    due = steps * growth
                    if reaches(act):
                        found[-1] = steps
                        break
        return found

    def shown(found: list[float]) -> str:
        reached = [steps for steps in found if steps < math.inf]
        missed = f"; {len(found) - len(reached)} missed" * (len(reached) < len(found))
        span = f"{min(reached):,}–{max(reached):,}" if reached else "none"
        return f"{statistics.median(found):,.0f} ({span}{missed})".replace("inf", "not reached")

    print("| Task (bar) | Model-free | Plain replay | No guesses | Dreaming | Fewer steps |")
    print("|---" * 6 + "|")
    gains, no_guesses = [], partial(dreaming_learner, model=partial(OutcomeModel, neighbours=0))
    for name in names:
        (bar, model_free), found = BARS[name], steps_to_bar(dreaming_learner, name)
        gains.append(model_free / statistics.median(found))
        is_tabular = gym.task_of(gym.make(name)).states
        cells = [
            f"{model_free:,}",
            shown(steps_to_bar(replay_learner, name)),
            shown(steps_to_bar(no_guesses, name)) if is_tabular else "",
            shown(found),
        ]
        print(f"| {name} ({bar:g}) | {' | '.join(cells)} | {gains[-1]:.1f}× |", flush=True)
    print(f"\nGeometric mean: {math.prod(gains) ** (1 / len(gains)):.1f}× fewer real steps.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=["experiment", "gym", "drawings"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--tasks", nargs="+", choices=list(BARS), default=list(BARS))
    parser.add_argument("--url", help="also time the experiment through this server")
    arguments = parser.parse_args()
    if arguments.part == "gym":
        measure_gym(arguments.seeds, arguments.tasks)
    elif arguments.part == "experiment":
        measure_experiment(arguments.url)
    else:
        measure_drawings()
