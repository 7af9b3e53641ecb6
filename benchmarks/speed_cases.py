"""The inputs that speed.py times, each as a request and as a command with its files."""

import random
from functools import partial
from typing import NamedTuple

from ilp_generated import generate

from whichside.api import Model, SavedRule
from whichside.common.context import Context
from whichside.images.decoding import encode_png, from_raster
from whichside.images.layout import Problem
from whichside.images.printing import sheet_of
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.pipeline.operations import all_operations
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

RULE = SavedRule(term="some(x in figures if triangle(x): some(y in others(x): gap(x, y) < 15))")


class Case(NamedTuple):
    request: Model
    arguments: list[str]
    files: dict[str, bytes]


def request_for(kind, **fields):
    return all_operations()[kind].request(**fields)


def dreams(seed, count, pixels=100):
    wish = DreamDrawingsRequest(count=count, seed=seed, width=pixels, height=pixels, render=True)
    return Context().ask(wish, DreamDrawingsResponse).dreams


def pictures(seed, count, pixels=100):
    return [encode_png(from_raster(dream.raster)) for dream in dreams(seed, count, pixels)]


def crowd(rng, figures, pixels):
    cells = rng.sample([(x, y) for x in range(-45, 40, 13) for y in range(-45, 40, 13)], figures)
    source = " ".join(
        f"(pen_up) (goto {x} {y}) (face 0) (pen_down) "
        f"(repeat {sides} (forward 7) (turn {360 / sides}))"
        for (x, y), sides in zip(cells, rng.choices((3, 4), k=figures), strict=True)
    )
    return encode_png(render(run(source).drawing, pixels, pixels))


def in_folder(folder, images):
    return {f"{folder}/{index}.png": image for index, image in enumerate(images)}


def solve_case(seed, panels=6, pixels=100, queries=0, figures=0, effort="normal"):
    count, rng = 2 * panels + queries, random.Random(seed)
    images = (
        [crowd(rng, figures, 200) for _ in range(count)]
        if figures
        else pictures(seed, count, pixels)
    )
    fields = {
        "left": images[:panels],
        "right": images[panels : 2 * panels],
        "queries": images[2 * panels :],
    }
    files = {
        name: image for field in fields for name, image in in_folder(field, fields[field]).items()
    }
    request = request_for("solve", **fields, effort=effort)
    return Case(request, ["solve", ".", f"--effort={effort}"], files)


def sheet_case(seed, pixels):
    images = [from_raster(dream.raster) for dream in dreams(seed, 12, pixels)]
    sheet = encode_png(sheet_of(Problem(images[:6], images[6:], []))[0])
    return Case(request_for("solve", sheet=sheet), ["solve", "in.png"], {"in.png": sheet})


def check_case(seed, panels):
    solve, _, files = solve_case(seed, panels)
    request = request_for("check", rule=RULE.term, left=solve.left, right=solve.right)
    return Case(request, ["check", RULE.term, "."], files)


def apply_case(seed, count):
    images = pictures(seed, count)
    files = in_folder("in", images) | {"rule.json": RULE.model_dump_json().encode()}
    return Case(request_for("apply", rule=RULE, panels=images), ["apply", "rule.json", "in"], files)


def puzzle_case(seed, count):
    request = request_for("rule_dream", rule=RULE, count=count, seed=seed)
    arguments = ["puzzle", "rule.json", "out", f"--count={count}", f"--seed={seed}"]
    return Case(request, arguments, {"rule.json": RULE.model_dump_json().encode()})


def group_case(kind, seed, count):
    images = pictures(seed, count)
    arguments = [kind.replace("_", "-"), "in"]
    return Case(request_for(kind, panels=images), arguments, in_folder("in", images))


def classify_case(seed, count):
    images = pictures(seed, 6 * count)
    groups = {f"group{index}": images[index::count] for index in range(count)}
    files = {
        path: image for name in groups for path, image in in_folder(name, groups[name]).items()
    }
    return Case(request_for("classify", groups=groups), ["classify", *groups], files)


def table_case(seed, rows):
    rng = random.Random(seed)
    people = [(rng.randrange(18, 80), rng.choice(["north", "south", "east"])) for _ in range(rows)]
    lines = (
        f"p{n},{age},{area},{'yes' if age < 40 and area != 'east' else 'no'}"
        for n, (age, area) in enumerate(people)
    )
    text = "\n".join(["name,age,area,left", *lines])
    request = request_for("ilp_learn", files={"people.csv": text}, target="left", keys=["name"])
    return Case(
        request, ["learn", ".", "--target=left", "--key=name"], {"people.csv": text.encode()}
    )


def synthesize_case(seed, count, pixels):
    images = pictures(seed, count, pixels)
    return Case(
        request_for("synthesize", panels=images), ["synthesize", "in"], in_folder("in", images)
    )


def render_case(seed, count, pixels):
    source = "\n".join(dream.source for dream in dreams(seed, count))
    request = request_for("render", source=source, width=pixels, height=pixels)
    arguments = ["render", "in.logo", "-o", "out.png", "--width", str(pixels)]
    return Case(request, arguments, {"in.logo": source.encode()})


def transduce_case(seed, count):
    sources = [dream.source for dream in dreams(seed, count)]
    files = {f"{index}.logo": source.encode() for index, source in enumerate(sources)}
    return Case(request_for("transduce", programs=sources), ["transduce", *files], files)


def ilp_case(seed, examples):
    files = generate("scenes", seed, examples).files
    encoded = {name: text.encode() for name, text in files.items()}
    return Case(request_for("ilp_learn", files=files), ["learn", "."], encoded)


def complog_case(seed, nodes):
    rng = random.Random(seed)
    links = [(node, (node + 1) % nodes) for node in range(nodes)]
    links += [(rng.randrange(nodes), rng.randrange(nodes)) for _ in range(2 * nodes)]
    rules = [f"{rng.randint(1, 9)} :: n{a} -> n{b}." for a, b in links]
    program = "\n".join(["1 :: n0.", *rules, f"query(n{nodes // 2})."])
    request = request_for("complog_query", program=program)
    return Case(request, ["complog", "in.cl"], {"in.cl": program.encode()})


def dreaming_case(seed, runs):
    request = request_for("dreaming_experiment", runs=runs, seed=seed)
    return Case(request, ["dream", "experiment", "--runs", str(runs), "--seed", str(seed)], {})


FEATURES = {
    "Solve, 12 panels of 100 px": solve_case,
    "Solve, 40 of 400 px and 20 queries": partial(solve_case, panels=20, pixels=400, queries=20),
    "Quick solve, 12 panels": partial(solve_case, effort="quick"),
    "Deep solve, 12 panels": partial(solve_case, effort="deep"),
    "Solve, a sheet of 100 px panels": partial(sheet_case, pixels=100),
    "Solve, a sheet of 600 px panels": partial(sheet_case, pixels=600),
    "Check, 12 panels": partial(check_case, panels=6),
    "Check, 120": partial(check_case, panels=60),
    "Apply, 10 panels": partial(apply_case, count=10),
    "Apply, 300": partial(apply_case, count=300),
    "Puzzle, 2 a side": partial(puzzle_case, count=2),
    "Puzzle, 12": partial(puzzle_case, count=12),
    "Odd one out of 4": partial(group_case, "odd_one_out", count=4),
    "Odd one out of 12": partial(group_case, "odd_one_out", count=12),
    "Describe, 6 panels": partial(group_case, "describe", count=6),
    "Describe, 60": partial(group_case, "describe", count=60),
    "Classify, 3 groups of 6": partial(classify_case, count=3),
    "Classify, 20": partial(classify_case, count=20),
    "Synthesize, 1 panel of 100 px": partial(synthesize_case, count=1, pixels=100),
    "Synthesize, 40 of 400 px": partial(synthesize_case, count=40, pixels=400),
    "Render, 1 scene at 200 px": partial(render_case, count=1, pixels=200),
    "Render, 30 at 2,000 px": partial(render_case, count=30, pixels=2000),
    "Transduce, 1 program": partial(transduce_case, count=1),
    "Transduce, 60": partial(transduce_case, count=60),
    "ILP, 100 examples": partial(ilp_case, examples=100),
    "ILP, 2,000": partial(ilp_case, examples=2000),
    "ILP, a table of 100 rows": partial(table_case, rows=100),
    "ILP, 10,000 rows": partial(table_case, rows=10_000),
    "CompLog, 20 nodes": partial(complog_case, nodes=20),
    "CompLog, 5,000": partial(complog_case, nodes=5000),
    "Dreaming, 5 runs": partial(dreaming_case, runs=5),
    "Dreaming, 200": partial(dreaming_case, runs=200),
}

TENFOLD = {
    "Solve: 120 panels against 12": (solve_case, "panels", 6, 60),
    "Solve: 632 px against 200": (solve_case, "pixels", 200, 632),
    "Solve: 200 queries against 20": (solve_case, "queries", 20, 200),
    "Solve: 40 figures a panel against 4": (solve_case, "figures", 4, 40),
    "Sheet: 632 px panels against 200": (sheet_case, "pixels", 200, 632),
    "Check: 120 panels against 12": (check_case, "panels", 6, 60),
    "Apply: 1,000 panels against 100": (apply_case, "count", 100, 1000),
    "Describe: 200 panels against 20": (partial(group_case, "describe"), "count", 20, 200),
    "Classify: 40 groups against 4": (classify_case, "count", 4, 40),
    "Synthesize: 200 panels against 20": (partial(synthesize_case, pixels=100), "count", 20, 200),
    "Transduce: 200 programs against 20": (transduce_case, "count", 20, 200),
}
"""A way to make a case, one of its sizes, and two values of that."""
