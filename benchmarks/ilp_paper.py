"""Learns the first paper's 8 solved problems from pixels, with only that paper's facts.

python benchmarks/ilp_paper.py [--panels 6] [--seed 1]
"""

import argparse

from whichside.api import LearnReply, LearnRequest, TransduceReply, TransduceRequest
from whichside.client import Client
from whichside.images.decoding import encode_png
from whichside.logo.render import render
from whichside.synthesis.paper.concepts import CONCEPTS, draw_side

SOLVED_IN_THE_PAPER = (16, 21, 23, 24, 36, 53, 60, 75)
UNSEEN = 20
"""Panels a side."""


def task(client: Client, number: int, seed: int, panels: int) -> tuple[dict, dict]:
    """The files to learn from, and those to score on."""
    count = panels + UNSEEN
    sides = (draw_side(number, seed, is_left=is_left, count=count) for is_left in (True, False))
    drawn = client.synthesize(
        [encode_png(render(each, 200, 200)) for side in sides for each in side]
    )
    request = TransduceRequest(
        programs=[program.source for program in drawn.programs],
        library=drawn.library,
        paper_facts_only=True,
        positives=count,
    )
    files = client.run(request, TransduceReply).aleph_files
    unseen = {}
    for name in ("task.f", "task.n"):
        lines = files[name].splitlines(keepends=True)
        files[name], unseen[name] = "".join(lines[:panels]), "".join(lines[panels:])
    return files, unseen


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--panels", type=int, default=6, help="a side, to learn from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--problems", type=int, nargs="+", default=SOLVED_IN_THE_PAPER)
    options = parser.parse_args()
    print("| Problem | Fits every panel | Unseen panels | Theory |\n|---|---|---|---|")
    with Client() as here:
        for problem in options.problems:
            train, test = task(here, problem, options.seed, options.panels)
            reply = here.run(LearnRequest(files=train, test_files=test, timeout_s=120), LearnReply)
            theory = "<br>".join(f"`{line}`" for line in reply.theory.splitlines()).replace(
                "|", "\\|"
            )
            fits = "yes" if reply.accuracy == 1 else "no"
            name = f"{problem}: {CONCEPTS[problem].left}"
            print(f"| {name} | {fits} | {reply.test.accuracy:.0%} | {theory} |", flush=True)
