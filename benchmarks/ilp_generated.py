"""Learns randomly generated relational tasks, and scores them on withheld examples.

python benchmarks/ilp_generated.py [--tasks 10] [--seed 0] [--kinds scenes,noisy]
python benchmarks/ilp_generated.py --scaling
"""

import argparse
import random
import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

from whichside.api import LearnRequest
from whichside.common.call import Call
from whichside.common.context import Context
from whichside.ilp.service import check
from whichside.pipeline.operations.ilp import learn
from whichside.v1.ilp_pb2 import CheckRequest

TRAITS = (
    ("red", "green", "blue"),
    ("ball", "cube", "cone", "ring"),
    ("big", "small"),
    ("lit", "dull"),
)
LINKS = ("likes", "knows", "owes")
MARKS = ("tall", "rich", "young", "wise")


@dataclass
class Problem:
    background: str
    target: str
    atoms: list[str]
    """Candidate examples."""
    bias: str
    """Popper's bias, or Aleph's declarations."""
    flipped: float = 0.0


def scenes(rng: random.Random, count: int, extra: str = "") -> Problem:
    """Things with traits that touch one another. One to three clauses, of three to six literals."""

    def described(thing: str, most: int) -> list[str]:
        return [f"{rng.choice(v)}({thing})" for v in rng.sample(TRAITS, rng.randint(1, most))]

    clauses = []
    for _ in range(rng.randint(1, 3)):
        body = ["has(S,X)", *described("X", 2)]
        if extra == "thresholds":
            body += ["weight(X,W)", f"{rng.choice(('gteq', 'lteq'))}(W,{rng.randint(50, 150)})"]
        elif extra == "negation":
            body += [f"\\+ {rng.choice(('touches(X,_)', f'{rng.choice(TRAITS[1])}(X)'))}"]
        else:
            body += [rng.choice(("has(S,Y)", "touches(X,Y)")), *described("Y", 2)]
        clauses.append(f"f(S) :- {', '.join(body)}.")
    # The facts come second, so that a seed gives the same theory at any size.
    facts = []
    for scene in range(count):
        things = [f"t{scene}_{number}" for number in range(rng.randint(2, 5))]
        for thing in things:
            facts.append(f"has(s{scene},{thing}). weight({thing},{rng.randint(1, 200)}).")
            facts += [f"{rng.choice(values)}({thing})." for values in TRAITS]
            facts += [f"touches({thing},{t})." for t in things if t != thing and rng.random() < 0.3]
    traits = [value for values in TRAITS for value in values]
    if extra:
        modes = ["has(+scene,-thing)", "touches(+thing,-thing)", "weight(+thing,-number)"]
        modes += [f"{trait}(+thing)" for trait in traits]
        if extra == "negation":
            modes += [f"not({mode})" for mode in modes[1:2] + modes[3:]]
        modes += ["gteq(+number,#number)", "lteq(+number,#number)"]
        bias = ":- modeh(1,f(+scene)).\n:- set(clauselength,6).\n:- set(i,3).\n"
        bias += "".join(f":- modeb(*,{mode}).\n" for mode in modes)
    else:
        bias = "head_pred(f,1). type(f,(scene,)). body_pred(has,2). type(has,(scene,thing)).\n"
        bias += "body_pred(touches,2). type(touches,(thing,thing)).\n"
        bias += "".join(f"body_pred({trait},1). type({trait},(thing,)).\n" for trait in traits)
    facts.append("gteq(X,Y) :- number(Y), X >= Y.\nlteq(X,Y) :- number(Y), X =< Y.")
    return Problem("\n".join(facts), "\n".join(clauses), [f"f(s{n})" for n in range(count)], bias)


def network(rng: random.Random, count: int, recursive: bool = False) -> Problem:
    """People and directed links, with no types. Chains of two or three links, or a closure."""
    people = [f"p{number}" for number in range(max(60, count // 5))]
    fanout = (0, 1, 1) if recursive else (0, 1, 2, 3)
    links = [
        (k, a, b) for k in LINKS for a in people for b in rng.sample(people, rng.choice(fanout))
    ]
    facts = [f"{kind}({a},{b})." for kind, a, b in links]
    facts += [f"{mark}({person})." for mark in MARKS for person in people if rng.random() < 0.5]
    bias = "head_pred(f,2).\n" + "".join(f"body_pred({kind},2).\n" for kind in LINKS)
    bias += "".join(f"body_pred({mark},1).\n" for mark in MARKS)
    clauses = []
    if recursive:
        bias += "enable_recursion.\n"
        kinds = rng.sample(LINKS, rng.randint(1, 2))
        guard = f", {rng.choice(MARKS)}(C)" if len(kinds) == 1 and rng.random() < 0.5 else ""
        clauses = [":- table f/2."] + [f"f(A,B) :- {kind}(A,B)." for kind in kinds]
        clauses += [f"f(A,B) :- {kind}(A,C){guard}, f(C,B)." for kind in kinds]
    for _ in range(0 if recursive else rng.randint(1, 2)):
        path = rng.choice(("ACB", "ACDB"))
        pairs = [rng.sample(path[at : at + 2], 2) for at in range(len(path) - 1)]
        body = [f"{rng.choice(LINKS)}({a},{b})" for a, b in pairs]
        body += [f"{rng.choice(MARKS)}({rng.choice(path)})" for _ in range(rng.randint(0, 2))]
        clauses.append(f"f(A,B) :- {', '.join(body)}.")
    atoms = [f"f({a},{b})" for a in people for b in people]
    return Problem("\n".join(facts), "\n".join(clauses), atoms, bias)


def noisy(rng: random.Random, count: int) -> Problem:
    problem = scenes(rng, count)
    problem.flipped = 0.1
    return problem


KINDS: dict[str, Callable[[random.Random, int], Problem]] = {
    "scenes": scenes,
    "network": network,
    "recursion": lambda rng, count: network(rng, count, recursive=True),
    "thresholds": lambda rng, count: scenes(rng, count, "thresholds"),
    "negation": lambda rng, count: scenes(rng, count, "negation"),
    "noisy": noisy,
}


def generate(kind: str, seed: int, count: int) -> LearnRequest:
    """About `count` examples to learn from and as many withheld."""
    rng = random.Random(f"{kind}{seed}")
    while True:
        problem = KINDS[kind](rng, 2 * count)
        question = CheckRequest(
            program=f"{problem.background}\n{problem.target}", goals=problem.atoms
        )
        labelled = list(zip(problem.atoms, check(question, Call()).holds, strict=True))
        rng.shuffle(labelled)
        positives = [pair for pair in labelled if pair[1]][:count]
        negatives = [pair for pair in labelled if not pair[1]][: 2 * count - len(positives)]
        if min(len(positives), len(negatives)) >= count // 4:
            break
    train, test = ((positives + negatives)[half::2] for half in (0, 1))
    train = [(atom, label != (rng.random() < problem.flipped)) for atom, label in train]

    def written(examples: list[tuple[str, bool]]) -> str:
        return "".join(f"{'pos' if label else 'neg'}({atom}).\n" for atom, label in examples)

    files = {"bk.pl": problem.background, "exs.pl": written(train), "bias.pl": problem.bias}
    if "modeh" in problem.bias:
        files = {"task.b": problem.bias + problem.background}
        for name, sign in (("task.f", True), ("task.n", False)):
            files[name] = "".join(f"{atom}.\n" for atom, label in train if label == sign)
    return LearnRequest(files=files, test_files={"test.pl": written(test)})


def accuracy_table(kinds: list[str], seeds: range, count: int) -> None:
    print("| Kind | Tasks | Right on all withheld | Mean accuracy | Worst | Median time |")
    print("|---|---|---|---|---|---|")
    for kind in kinds:
        accuracies, seconds = [], []
        for seed in seeds:
            request = generate(kind, seed, count)
            started = time.monotonic()
            accuracies.append(learn(request, Context()).test.accuracy)
            seconds.append(time.monotonic() - started)
        print(
            f"| {kind} | {len(seeds)} | {accuracies.count(1)} | {statistics.mean(accuracies):.1%} "
            f"| {min(accuracies):.1%} | {statistics.median(seconds):.2f} s |",
            flush=True,
        )


def scaling_table(seed: int) -> None:
    print("| Kind | Examples | CPU of the search | Its memory | Withheld accuracy |")
    print("|---|---|---|---|---|")
    for kind in ("scenes", "noisy"):
        for count in (100, 1000, 10_000) if kind == "scenes" else (300, 3000):
            request = generate(kind, seed, count)
            request.timeout_s = 1000
            started = time.process_time()
            accuracy = learn(request, Context()).test.accuracy
            seconds = time.process_time() - started
            tracemalloc.start()
            learn(request, Context())
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            print(
                f"| {kind} | {count:,} | {seconds:.2f} s | {peak:.0f} MB | {accuracy:.1%} |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=10, help="of each kind")
    parser.add_argument("--examples", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kinds", default=",".join(KINDS))
    parser.add_argument("--scaling", action="store_true")
    options = parser.parse_args()
    if options.scaling:
        scaling_table(options.seed)
    else:
        seeds = range(options.seed, options.seed + options.tasks)
        accuracy_table(options.kinds.split(","), seeds, options.examples)
