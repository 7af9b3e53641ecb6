"""How the time and memory of CompLog and ILP grow with ten times the input.

    python benchmarks/scaling_engines.py [--only complog|ilp|spread|limits] [--cases 'negate*']

Each run has a fresh process. Time is CPU, with Prolog's. Memory is the peak of Python's allocations
for CompLog, and for ILP the growth of the process and Prolog's. `limits` is in wall time.
"""

import argparse
import gc
import json
import multiprocessing
import random
import resource
import subprocess
import tempfile
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from ilp import WHICHSIDE, gateway
from ilp_generated import generate
from speed_cases import complog_case, request_for
from tables import header, row

from whichside.cli.main import RARE_COLLECTIONS
from whichside.common.context import Context
from whichside.pipeline.operations import operation_for

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "spirals"


def taxonomy(nodes):
    """A chain of kinds, each of which also has a name of its own."""
    rules = (f"0.1 :: n{n} -> n{n + 1}. {n % 7 + 1 + n / 5} :: n{n}." for n in range(nodes))
    return "\n".join(rules) + f"\n{nodes / 20} :: #n0."


def chain(nodes, premise=""):
    rules = (f"1 :: #n{n}{premise} => #n{n + 1}." for n in range(nodes))
    return "1 :: #n0. 1 :: +on.\n" + "\n".join(rules)


def problog_chain(nodes):
    return "0.5::n0.\n" + "\n".join(f"0.9::n{n + 1} :- n{n}." for n in range(nodes))


def ask(kind, program, **fields):
    return request_for(f"complog_{kind}", program=program, timeout_s=60, **fields)


COMPLOG = {
    "query, random graph": lambda n: complog_case(0, n).request,
    "query, chain": lambda n: ask("query", chain(n), goals=[f"n{n}"]),
    "query, chain with conditions": lambda n: ask("query", chain(n, " : on"), goals=[f"n{n}"]),
    "rank, each link of a chain": lambda n: ask(
        "rank", chain(n), situations=[[f"n{each}"] for each in range(n)]
    ),
    "abduce, chain": lambda n: ask("abduce", chain(n), goals=[f"n{n}"]),
    "describe, chain": lambda n: ask("describe", taxonomy(n), observed="#n0"),
    "describe, chain with evidence": lambda n: ask(
        "describe", f"{taxonomy(n)} 1 :: #n{n // 2}.", observed="#n0", evidence=[f"#n{n // 2}"]
    ),
    "disjoin, chain": lambda n: ask(
        "disjoin", chain(n), alternatives=[[f"n{n // each}"] for each in range(1, 6)]
    ),
    "negate, chain": lambda n: ask("negate", chain(n), target=f"n{n // 2}"),
    "negate, chain with conditions": lambda n: ask("negate", chain(n, " : on"), target="n9"),
    "augment, chain": lambda n: request_for("complog_augment", program=chain(n)),
    "import, chain": lambda n: request_for("complog_import", problog=problog_chain(n)),
}


def people(count, noise):
    """Name, age, town, what they own, and whether they buy."""
    rng = random.Random(0)
    for number in range(count):
        age, town = rng.randint(18, 90), rng.choice(("ayr", "bath", "cork", "deal"))
        owns = rng.sample(("car", "dog", "boat", "flat"), rng.randint(1, 2))
        buys = (age >= 60 and town == "bath") or ("dog" in owns and town == "ayr")
        yield f"p{number}", age, town, owns, buys != (rng.random() < noise)


def facts(count, noise=0.0):
    background, examples = [], []
    for name, _, town, owns, _ in people(count, 0):
        background += [f"{town}({name}).", *(f"owns({name},{name}{kind})." for kind in owns)]
        background += [f"{kind}({name}{kind})." for kind in owns]
    rng = random.Random(1)
    for name, _, town, owns, _ in people(count, 0):
        buys = (town, "dog") in (("ayr", kind) for kind in owns) or "boat" in owns
        examples.append(f"{'pos' if buys != (rng.random() < noise) else 'neg'}(buys({name})).")
    traits = ("ayr", "bath", "cork", "deal", "car", "dog", "boat", "flat")
    bias = "head_pred(buys,1). body_pred(owns,2). " + " ".join(f"body_pred({t},1)." for t in traits)
    files = {"bk.pl": "\n".join(background), "exs.pl": "\n".join(examples), "bias.pl": bias}
    return request_for("ilp_learn", files=files, timeout_s=600)


def tables(count, noise=0.0):
    rows = list(people(count, noise))
    files = {
        "people.csv": "name,age,town,buys\n"
        + "".join(f"{name},{age},{town},{buys}\n" for name, age, town, _, buys in rows),
        "things.csv": "name,kind\n"
        + "".join(f"{name},{kind}\n" for name, _, _, owns, _ in rows for kind in owns),
    }
    return request_for("ilp_learn", files=files, target="buys", keys=["name"], timeout_s=600)


ILP = {
    "facts": facts,
    "facts, 5% noise": partial(facts, noise=0.05),
    "tables": tables,
    "tables, 5% noise": partial(tables, noise=0.05),
}


def measured(request):
    """CPU seconds, and the bytes by which the peak memory grew."""
    prolog, ended = {}, threading.Event()

    def watch():  # Nobody waits for a Prolog worker, so its figures must be read while it lives.
        while not ended.wait(0.02):
            with suppress(psutil.Error):
                for worker in (each for server in servers for each in server.children()):
                    prolog[worker.pid] = sum(worker.cpu_times()[:2]), worker.memory_info().rss

    servers = psutil.Process().children()
    threading.Thread(target=watch).start()
    started, before = time.thread_time(), psutil.Process().memory_info().rss
    try:
        operation_for(request).run(request, Context())
    finally:
        ended.set()
    seconds = time.thread_time() - started + sum(cpu for cpu, _ in prolog.values())
    grown = max(0, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before)
    return seconds, grown + max((memory for _, memory in prolog.values()), default=0)


def warm_then_measured(name, size):
    gc.set_threshold(RARE_COLLECTIONS)  # As in a command.
    make = (COMPLOG | ILP)[name]
    measured(make(100))
    seconds, memory = measured(request := make(size))
    if name in COMPLOG:  # Too little for the size of the process to show.
        tracemalloc.start()
        measured(request)
        memory = tracemalloc.get_traced_memory()[1]
    return seconds, memory


def growth(cases, unit, size, pattern):
    header("Case", f"{size // 10:,} {unit}", f"{size:,}", "Time", "Memory")
    context = multiprocessing.get_context("fork")
    for name in (name for name in cases if fnmatch(name, pattern)):
        costs = []
        for each in (size // 10, size):
            with ProcessPoolExecutor(1, context) as process:
                costs.append(process.submit(warm_then_measured, name, each).result())
        cells = (f"{seconds:.2f} s, {memory / 1e6:.0f} MB" for seconds, memory in costs)
        row(name, *cells, *(f"{b / a:.1f}×" if a else "" for a, b in zip(*costs, strict=True)))


def spread(seeds):
    measured(generate("scenes", 0, 100))
    requests = (generate("scenes", seed, 2000) for seed in seeds)
    times = [measured(each.model_copy(update={"test_files": {}}))[0] for each in requests]
    median, slow = np.percentile(times, [50, 95])
    header("ILP on 2,000 examples", "Median", "p95", "Ratio")
    row(f"{len(seeds)} tasks", f"{median:.2f} s", f"{slow:.2f} s", f"{slow / median:.1f}×")


def refusals():
    text = "a(b). " * 5_500_000
    files = {"bk.pl": text, "exs.pl": "", "bias.pl": ""}
    cases = {
        "Prolog": ("/v1/ilp/learn", {"files": files}, ["learn", "big.pl"]),
        "CSV": ("/v1/ilp/learn", {"files": {"big.csv": text}}, ["learn", "big.csv"]),
        "CompLog": ("/v1/complog/query", {"program": text}, ["complog", "big.pl"]),
        "LOGO": ("/v1/render", {"source": text}, ["render", "big.pl", "-o", "out.png"]),
        "LOGO, transduced": ("/v1/transduce", {"programs": [text]}, ["transduce", "big.logo"]),
        "A term": ("/v1/check", {"rule": text}, ["check", "big.pl", EXAMPLE]),
        "Definitions": ("/v1/solve", {"define": text}, ["solve", EXAMPLE, "--define", "big.pl"]),
    }
    header(f"Refusing {len(text):,} characters", "Command, s", "HTTP, s")
    with tempfile.TemporaryDirectory() as folder, gateway(None) as http:
        for name in ("big.pl", "big.csv", "big.logo"):
            Path(folder, name).write_text(text)
        for name, (route, body, arguments) in cases.items():
            content, started = json.dumps(body), time.monotonic()
            ended = subprocess.run([*WHICHSIDE, *arguments], cwd=folder, capture_output=True)
            between = time.monotonic()
            reply = http.post(route, content=content)
            row(name, f"{between - started:.2f}", f"{time.monotonic() - between:.2f}")
            assert (ended.returncode, reply.status_code) == (2, 422), (ended.stderr, reply.text)
            assert b"characters" in ended.stderr, ended.stderr
            assert "characters" in reply.text, reply.text


if __name__ == "__main__":
    sections = ("complog", "ilp", "spread", "limits")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--cases", default="*", help="a pattern")
    parser.add_argument("--rules", type=int, default=10_000)
    parser.add_argument("--examples", type=int, default=165_000)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    if "complog" in options.only:
        growth(COMPLOG, "rules", options.rules, options.cases)
    if "ilp" in options.only:
        growth(ILP, "examples", options.examples, options.cases)
    if "spread" in options.only:
        spread(range(options.seed, options.seed + 20))
    if "limits" in options.only:
        refusals()
