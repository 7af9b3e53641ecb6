"""Jobs of every kind, which differ by their seed. Together they use all five services."""

import base64
import io
import random
from typing import Any

from PIL import Image, ImageDraw

from whichside.common.context import Context
from whichside.pipeline.operations import all_operations

Job = tuple[str, dict[str, Any]]


def png(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def _panel(rng: random.Random, corners: int) -> str:
    picture = Image.new("L", (100, 100), 255)
    circle = rng.uniform(40, 60), rng.uniform(40, 60), rng.uniform(18, 32)
    ImageDraw.Draw(picture).regular_polygon(circle, corners, rng.uniform(0, 90), outline=0, width=2)
    return png(picture)


def solve(seed: int) -> Job:
    rng = random.Random(seed)
    left, right = ([_panel(rng, corners) for _ in range(6)] for corners in (3, 4))
    return "solve", {"left": left, "right": right}


def synthesize(seed: int) -> Job:
    return "synthesize", {"panels": [_panel(random.Random(seed), 5)]}


def render(seed: int) -> Job:
    source = f"(repeat 5 (forward {10 + seed % 997 / 50}) (turn 72))"
    return "render", {"source": source, "width": 64, "height": 64}


def transduce(seed: int) -> Job:
    return "transduce", {"programs": [render(seed)[1]["source"]]}


def query(seed: int) -> Job:
    return "complog_query", {"program": f"4 :: eagle. {5 + seed % 97} :: #eagle. query(eagle)."}


def learn(seed: int) -> Job:
    files = {
        "bk.pl": f"red(a{seed}). red(b). round(b). round(c).",
        "exs.pl": f"pos(wanted(a{seed})). pos(wanted(b)). neg(wanted(c)).",
        "bias.pl": "head_pred(wanted,1). body_pred(red,1). body_pred(round,1).",
    }
    return "ilp_learn", {"files": files}


def experiment(seed: int) -> Job:
    return "dreaming_experiment", {"cycles": 20, "runs": 10, "seed": seed}


def endless() -> Job:
    """Keeps the ILP service busy for minutes, looking for a rule behind random labels."""
    rng, nodes, links = random.Random(0), range(200), range(8)
    facts = [f"link{k}(n{a},n{b})." for k in links for a in nodes for b in rng.sample(nodes, 2)]
    bias = [f"body_pred(link{k},2)." for k in links]
    files = {
        "bk.pl": "\n".join(facts),
        "exs.pl": "\n".join(f"{rng.choice(['pos', 'neg'])}(wanted(n{a}))." for a in nodes),
        "bias.pl": "\n".join(["head_pred(wanted,1). max_vars(8). max_body(10).", *bias]),
    }
    return "ilp_learn", {"files": files, "timeout_s": 600}


MIXED = (solve, synthesize, render, transduce, query, learn, experiment)


def mixed(seed: int) -> Job:
    return MIXED[seed % len(MIXED)](seed)


def route_of(kind: str) -> str:
    return all_operations()[kind].route


def right_result(kind: str, request: dict[str, Any]) -> Any:
    """What the operation gives in this process, as `timeless` leaves it."""
    operation = all_operations()[kind]
    reply = operation.run(operation.request.model_validate(request), Context())
    return timeless(reply.model_dump(mode="json"))


def timeless(result: dict[str, Any]) -> dict[str, Any]:
    """A result without the fields that say how long it took."""
    return {name: value for name, value in result.items() if "seconds" not in name}
