"""What more work buys the search, how many terms it tries a second, and how fast its kernels run.

    python benchmarks/efforts.py DATA/later DATA/newer --cache FOLDER

Each pair of panels is held out in turn. Perception is the same at every level of work.
"""

import argparse
import resource
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import development
import numpy as np
from tables import header, row

from whichside.common.call import Call
from whichside.common.context import Context
from whichside.ilp.terms import cuts, summaries
from whichside.ilp.terms.search import induce
from whichside.ilp.terms.space import Space, scale_rows
from whichside.pipeline.solving.dream_bank import dream_bank
from whichside.pipeline.solving.efforts import BUDGETS
from whichside.rules import scales
from whichside.rules.facts import only_panels
from whichside.scoring import voting

TERMS, PANELS, THINGS = 100_000, 12, 4


def outcomes(cache, folder):
    """By fold and effort: panels right, terms tried, seconds of search, and megabytes so far."""
    found = []
    for fold in development.read(folder, cache).held_out():
        found.append([])
        for budget in BUDGETS.values():
            # A copy, so that no effort finds what another worked out.
            facts = only_panels(fold.examples.facts, range(len(fold.is_left)))
            space, started = Space(facts, budget.work), time.process_time()
            with np.errstate(all="ignore"):
                rules = induce(space, fold.is_left, budget.candidates, Call())
            seconds = time.process_time() - started
            left, right = voting.vote(fold.ranked(rules), fold.queries)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            hits = (left.side == "left") + (right.side == "right")
            found[-1].append((hits, space.tried, seconds, peak))
    return found


def efforts(folders, cache, jobs):
    dream_bank(Context())
    with Pool(jobs) as pool:
        by_problem = np.array(pool.map(partial(outcomes, cache), folders, 1))
    hits, tried, seconds, peaks = np.moveaxis(by_problem, -1, 0)
    shares = hits.mean(axis=1) / 2
    header("Work", "Panels right", "Against 1", "Terms, median", "Seconds", "Terms a second")
    for place, budget in enumerate(BUDGETS.values()):
        gains = 100 * (shares[:, place] - shares[:, list(BUDGETS).index("normal")])
        row(
            f"{budget.work:g}",
            f"{shares[:, place].mean():.1%}",
            f"{gains.mean():+.1f} ± {gains.std() / len(gains) ** 0.5:.1f}",
            f"{np.median(tried[..., place]):,.0f}",
            f"{np.median(seconds[..., place]):.2f}",
            f"{tried[..., place].sum() / seconds[..., place].sum():,.0f}",
        )
    print(f"\n{len(folders)} problems. A process held at most {peaks.max():,.0f} MB.\n")


def kernels():
    """Bytes read and written a second, on banks too large for the cache."""
    rng = np.random.default_rng(0)
    members = rng.random((10 * TERMS, PANELS * THINGS)) < 0.5
    values, starts = rng.random((TERMS, PANELS * THINGS)), np.arange(PANELS + 1) * THINGS
    quantities, rows = rng.random((TERMS, PANELS)), np.arange(TERMS)
    units, sides = scale_rows(scales.PLAIN, TERMS), np.arange(PANELS) < PANELS // 2
    prices, room, parts = np.zeros((TERMS, 6)), np.ones(TERMS), np.ones(TERMS, np.bool_)
    copy = np.empty_like(values)
    runs = {
        "Copying memory": (lambda: np.copyto(copy, values) or copy, values),
        "Counts": (lambda: summaries.count(members, starts), members),
        "Summaries": (
            lambda: summaries._summarise(members, values, starts, rows, rows, prices, room)[0],
            values,
        ),
        "Thresholds": (
            lambda: cuts.best_cuts(quantities, units, parts, sides, np.ones(2), np.arange(3.0)),
            quantities,
        ),
    }
    header("Kernel", "GB a second", "Million terms a second")
    for name, (run, given) in runs.items():
        run()
        started = time.process_time()
        made = run()
        seconds = time.process_time() - started
        terms = len(made) if name == "Summaries" else len(given)
        rate = "" if made is copy else f"{terms / seconds / 1e6:.1f}"
        row(name, f"{(given.nbytes + made.nbytes) / seconds / 1e9:.1f}", rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="take every so many problems")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    folders = [each for folder in args.folders for each in development.problem_folders(folder)]
    if folders:
        efforts(folders[:: args.every], args.cache, args.jobs)
    kernels()


if __name__ == "__main__":
    main()
