"""CompLog against a tuned clingo encoding, on random cyclic graphs.

    python benchmarks/complog.py [--seeds 3] [--cap 10] [--no-large] [--url URL]

A graph has a ring through its nodes, three more rules into each node, costs from 1 to 9, and a
fact for one node in fifty. Both sides find C_D and C_W: from parsed rules, and then from text,
with ours through the server at URL.
"""

import argparse
import math
import multiprocessing
import random
import resource
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

import clingo
import httpx

from whichside.common.call import Call
from whichside.complog.language.augmentation import as_active
from whichside.complog.language.parser import parse
from whichside.complog.language.writing import write
from whichside.complog.model import MindRule, Program, WorldRule
from whichside.complog.solving.budget import Budget
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.world import World

Result = TypeVar("Result")

# Tuned on graphs of this kind: these beat encodings that work back from the goals, and plain
# core-guided search beat branch and bound, stratification, k-cores and the `trendy` preset.
MIND = """
reached(root).
{ use(X,Y,C) } :- rule(X,Y,C), reached(X).
reached(Y) :- use(_,Y,_).
:- goal(G), not reached(G).
#minimize { C,X,Y : use(X,Y,C) }.
"""
# Each goal is reached by a leg from a fact or from another goal, which then feeds no other leg.
WORLD = """
at(G,root) :- goal(G).
{ after(G,H) } :- goal(G), goal(H), G != H.
:- goal(H), 2 { after(G,H) }.
#edge (H,G) : after(G,H).
at(G,H) :- after(G,H).
{ use(G,X,Y,C) } :- rule(X,Y,C), at(G,X).
at(G,Y) :- use(G,_,Y,_).
:- goal(G), not at(G,G).
#minimize { C,G,X,Y : use(G,X,Y,C) }.
"""
OPTIONS = ["--opt-strategy=usc", "--warn=none"]


def graph(nodes: int, seed: int) -> list[MindRule]:
    rng = random.Random(seed)
    rules = [MindRule(rng.randint(1, 9), (), (f"n{n}",)) for n in range(0, nodes, 50)]
    for node in range(nodes):
        for source in ((node - 1) % nodes, *rng.sample(range(nodes), 3)):
            rules.append(MindRule(rng.randint(1, 9), (f"n{source}",), (f"n{node}",)))
    return rules


def goals_for(nodes: int, count: int, seed: int) -> list[str]:
    return [f"n{node}" for node in random.Random(f"{seed} {count}").sample(range(nodes), count)]


def ours(mind: list[MindRule], world: list[WorldRule], goals: list[str]) -> tuple[float, float]:
    found = Mind(mind, Budget(Call())).solve(goals), World(world, Budget(Call())).solve(goals)
    if not all(solution.exact for solution in found):
        raise SystemExit("a search ran out of memory")
    return found[0].upper, found[1].upper


def with_clingo(control: clingo.Control, cap_s: float) -> float | None:
    """The optimum, or None if it is not proved in time."""
    control.ground([("base", [])])
    costs = [math.inf]
    with control.solve(on_model=lambda model: costs.append(sum(model.cost)), async_=True) as search:
        return costs[-1] if search.wait(cap_s) else None


def parsed(encoding: str, rules: list[MindRule], goals: list[str]) -> clingo.Control:
    edges = (f"rule({''.join(r.conditions) or 'root'},{r.conclusions[0]},{r.cost})." for r in rules)
    control = clingo.Control(OPTIONS)
    control.add(encoding + "".join(edges) + "".join(f"goal({goal})." for goal in goals))
    return control


def timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def over_http(url: str, text: str, goals: list[str]) -> tuple[tuple[float, float], float]:
    with httpx.Client(timeout=60) as client:
        started = time.perf_counter()
        reply = client.post(
            f"{url}/v1/complog/query", json={"program": text, "goals": goals}
        ).json()
        answers = reply["description_complexity"], reply["world_complexity"]
        return answers, time.perf_counter() - started


def compare(nodes: int, count: int, seed: int, cap_s: float, url: str) -> tuple[float, ...]:
    """Seconds for us and for clingo from parsed rules, then from text; and its runs cut short."""
    mind, goals = graph(nodes, seed), goals_for(nodes, count, seed)
    answers, seconds = timed(ours, mind, [as_active(rule, "race") for rule in mind], goals)
    served, serving = over_http(url, write(Program(mind)), goals)
    controls = [timed(parsed, encoding, mind, goals) for encoding in (MIND, WORLD)]
    runs = [timed(with_clingo, control, cap_s) for control, _ in controls]
    pairs = zip(runs, answers, strict=True)
    if served != answers or any(theirs not in (None, answer) for (theirs, _), answer in pairs):
        raise SystemExit(f"answers differ: {nodes} nodes, {goals}, seed {seed}")
    solving, reading = (sum(each[1] for each in timings) for timings in (runs, controls))
    return seconds, solving, serving, solving + reading, sum(run[0] is None for run in runs)


def against_clingo(seeds: int, cap_s: float, url: str) -> None:
    print("| Nodes | Goals | CompLog | clingo | Speed-up | Through HTTP | clingo runs cut short |")
    print("|---:|---:|---:|---:|---:|---:|---:|")
    over_http(url, write(Program(graph(50, 0))), ["n1", "n2"])
    runs = []
    for nodes in (200, 1_000):
        for count in (1, 2, 3, 4):
            row = [compare(nodes, count, seed, cap_s, url) for seed in range(seeds)]
            runs += row
            *columns, cut = zip(*row, strict=True)
            mine, theirs, served, _ = (1000 * statistics.geometric_mean(each) for each in columns)
            print(
                f"| {nodes:,} | {count} | {mine:.1f} ms | {theirs:,.0f} ms | {theirs / mine:.0f}× "
                f"| {served:.0f} ms | {sum(cut)} of {2 * seeds} |",
                flush=True,
            )
    solving, serving = (statistics.geometric_mean(r[i + 1] / r[i] for r in runs) for i in (0, 2))
    print(
        f"\nGeometric mean: {solving:.0f}×, or {serving:.1f}× from text, with ours through HTTP.\n"
    )


def large_row(nodes: int) -> None:
    mind = graph(nodes, 0)
    world = [as_active(rule, "race") for rule in mind]
    seconds = [timed(ours, mind, world, goals_for(nodes, count, 0))[1] for count in (1, 2, 4)]
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds.append(timed(parse, write(Program(mind)), Call())[1])
    cells = " | ".join(f"{value:.3f} s" for value in seconds)
    print(f"| {nodes:,} | {cells} | {peak_mb:.0f} MB |", flush=True)


def at_scale() -> None:
    print("| Nodes | 1 goal | 2 goals | 4 goals | Parsing | Peak memory |")
    print("|---:|---:|---:|---:|---:|---:|", flush=True)
    for nodes in (1_000, 10_000, 100_000):
        # A fresh process, so that the peak is this size's own.
        worker = multiprocessing.get_context("forkserver").Process(target=large_row, args=[nodes])
        worker.start()
        worker.join()


def main() -> None:
    parser = argparse.ArgumentParser(description="CompLog against a tuned clingo encoding.")
    parser.add_argument("--seeds", type=int, default=3, help="graphs for each row")
    parser.add_argument(
        "--cap", type=float, default=10, help="seconds that one clingo run may take"
    )
    parser.add_argument("--large", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--url", default="http://127.0.0.1:8000", help="of a running server")
    options = parser.parse_args()
    against_clingo(options.seeds, options.cap, options.url)
    if options.large:
        at_scale()


if __name__ == "__main__":
    main()
