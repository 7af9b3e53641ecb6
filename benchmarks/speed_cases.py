"""The inputs that speed.py times, each as a request and as a command with its files."""

import random
from functools import partial
from typing import NamedTuple

from ilp_generated import generate

from whichside.api import Model
from whichside.common.context import Context
from whichside.images.decoding import encode_png, from_raster
from whichside.logo.interpreter import run
from whichside.logo.render import render
from whichside.pipeline.operations import all_operations
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse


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


def solve_case(seed, panels=6, pixels=100, queries=0, figures=0):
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
    return Case(request_for("solve", **fields), ["solve", "."], files)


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
    "Synthesize, 1 panel of 100 px": partial(synthesize_case, count=1, pixels=100),
    "Synthesize, 40 of 400 px": partial(synthesize_case, count=40, pixels=400),
    "Render, 1 scene at 200 px": partial(render_case, count=1, pixels=200),
    "Render, 30 at 2,000 px": partial(render_case, count=30, pixels=2000),
    "Transduce, 1 program": partial(transduce_case, count=1),
    "Transduce, 60": partial(transduce_case, count=60),
    "ILP, 100 examples": partial(ilp_case, examples=100),
    "ILP, 2,000": partial(ilp_case, examples=2000),
    "CompLog, 20 nodes": partial(complog_case, nodes=20),
    "CompLog, 5,000": partial(complog_case, nodes=5000),
    "Dreaming, 5 runs": partial(dreaming_case, runs=5),
    "Dreaming, 200": partial(dreaming_case, runs=200),
}
