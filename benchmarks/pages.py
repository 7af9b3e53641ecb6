"""Whether a problem gets the answer of its clean sheet on every kind of page, in every layout.

python benchmarks/pages.py FOLDER_OF_CLASSIC_PROBLEMS [--seed 1] [--pages 6] [--save FOLDER]

Each problem is drawn as a clean sheet, and at the same size on some other pages, which take the
kinds and layouts in turn. Every solve has the problem's own clean panels as its queries.

A page "sorts alike" if it gives all twelve the sides that the clean sheet does. It has "another
rule" if it is called solved, and its rule is neither the clean sheet's nor one of that sheet's
rivals. Two rules are the same if they have the same words, or agree on nine in ten strange panels.
"""

import argparse
import re
from collections import Counter, defaultdict
from itertools import cycle, product
from pathlib import Path

import numpy as np
import page_drawing
import PIL.Image
from tables import header, row

from whichside.client import Client
from whichside.common.errors import InvalidInputError
from whichside.images.decoding import encode_png
from whichside.images.folders import read_problem
from whichside.images.panels import read_sides

SINGLE = "single pictures"
PAGES = [
    *(
        page
        for page in product(page_drawing.LAYOUTS, page_drawing.KINDS)
        if page not in (("standard", "plain"), ("no frames", "hand-drawn"))
    ),
    *product([SINGLE], page_drawing.LEAF_KINDS),
]
STRANGE_PANELS = 40


def panels_of(folder):
    files = read_problem(folder)
    left, right = read_sides(files.left, files.right, files.sheet)
    return left + right


def solve(client, panels, layout, kind, side, rng):
    """The reply, or None if the page is refused, and a picture of what was sent."""
    if layout == SINGLE:
        leaves = page_drawing.leaves(panels, kind, rng, side)
        files = [page_drawing.file_of(leaf, kind) for leaf in leaves]
        page, problem = leaves[0], {"left": files[:6], "right": files[6:]}
    else:
        page = page_drawing.sheet(panels, layout, kind, rng, side)
        problem = {"problem": page_drawing.file_of(page, kind)}
    try:
        return client.solve(**problem, queries=list(map(encode_png, panels)), include=()), page
    except InvalidInputError:
        return None, page


def sides_given(reply):
    return [prediction.side for prediction in reply.predictions[-12:]]


def words_of(rule):
    return re.sub(r"\b(Left|Right|Top|Bottom):|[\d.]+", "", rule.text)


def is_among(rule, others, strange, client):
    if words_of(rule) in map(words_of, others):
        return True

    def verdicts(each):
        return np.array([verdict.side for verdict in client.apply(each, strange).predictions])

    own = verdicts(rule)
    return any((own == verdicts(other)).mean() >= 0.9 for other in others)


def judge(reply, clean, strange, client):
    if reply is None:
        return Counter(pages=1, refused=1)
    known = [clean.rule, *clean.alternatives] if clean.rule else []
    is_other = reply.status == "solved" and not is_among(reply.rule, known, strange, client)
    return Counter(
        pages=1,
        alike=int(sides_given(reply) == sides_given(clean)),
        solved=int(reply.status == "solved"),
        clean_solved=int(clean.status == "solved"),
        other=int(is_other),
    )


def print_table(heading, tallies):
    header(
        heading, "Pages", "Sort alike", "Refused", "Solved", "Clean sheet solved", "Another rule"
    )
    for name, tally in tallies.items():
        counts = (tally[key] for key in ("refused", "solved", "clean_solved", "other"))
        row(name, tally["pages"], f"{tally['alike'] / tally['pages']:.1%}", *counts)
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classic", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pages", type=int, default=6, help="for each problem")
    parser.add_argument("--save", type=Path, help="where to keep the pages that fail")
    options = parser.parse_args()
    problems = {
        left.parent.name: panels_of(left.parent) for left in sorted(options.classic.glob("*/left"))
    }
    every_panel = [panel for panels in problems.values() for panel in panels]
    rng, client = np.random.default_rng(options.seed), Client()
    strange = [every_panel[at] for at in rng.choice(len(every_panel), STRANGE_PANELS)]
    turns = cycle(rng.permutation(PAGES).tolist())
    by_layout, by_kind, by_status = (defaultdict(Counter) for _ in range(3))
    for name, panels in problems.items():
        side = int(rng.integers(190, 300))
        clean, _ = solve(client, panels, "standard", "plain", side, rng)
        for _ in range(options.pages):
            layout, kind = next(turns)
            reply, page = solve(client, panels, layout, kind, side, rng)
            tally = judge(reply, clean, strange, client)
            by_layout[layout] += tally
            by_kind[kind] += tally
            by_status[clean.status] += tally
            if tally["other"] or not tally["alike"]:
                fault = "another rule" if tally["other"] else "sorts otherwise"
                print(f"{name}, {layout}, {kind}: {fault if reply else 'refused'}")
                for each in filter(None, (clean, reply)):
                    print(f"  {each.status}: {each.rule and each.rule.text}", flush=True)
                if options.save:
                    options.save.mkdir(parents=True, exist_ok=True)
                    PIL.Image.fromarray(page).save(options.save / f"{name} {layout} {kind}.png")
    print()
    print_table("The clean sheet is", dict(sorted(by_status.items())))
    print_table("Kind of page", dict(sorted(by_kind.items())))
    print_table(
        "Layout", {**dict(sorted(by_layout.items())), "all": sum(by_kind.values(), Counter())}
    )


if __name__ == "__main__":
    main()
