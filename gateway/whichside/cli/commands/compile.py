"""`whichside compile`. Building the package runs it, so that a first solve need not wait."""

import importlib
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from whichside.client import Client

TOUCHING_DISCS = "(colour 255 0 0) (fill (circle -14 0 16)) (fill (circle 14 0 16))"
TWO_FIGURES = "(at -40 0 0) (pen_down) (goto -9 5) (goto -30 30) (arc 6 90) (bow 20 -30 0 9 250)"


def register(app: typer.Typer) -> None:
    app.command("compile")(compile_kernels)


def compile_kernels() -> None:
    """Compile the numeric kernels now, and not at their first use. An install does this."""
    from whichside.cli.compiling import compile_notice
    from whichside.client import Client
    from whichside.common.context import Context
    from whichside.common.procedures import SERVICES
    from whichside.pipeline.operations import warm_up

    with compile_notice():
        for name in SERVICES:
            service = importlib.import_module(f"whichside.{name}.service")
            if hasattr(service, "warm_up"):
                service.warm_up()
        warm_up(Context())
        _draw_and_solve(Client())
        _dream(Client())


def _draw_and_solve(client: "Client") -> None:
    from whichside.gateway.page.examples import examples

    for example in examples():
        client.solve(left=example.left, right=example.right)
    discs, pair = (client.render(source).image for source in (TOUCHING_DISCS, TWO_FIGURES))
    client.solve(left=[pair] * 3, right=[discs] * 3)  # A recurring pair is matched as one.
    client.classify({"left": example.left, "right": example.right}, queries=[discs])


def _dream(client: "Client") -> None:
    from whichside import api

    client.dreaming_experiment(cycles=2, runs=2)
    step = {"state": [0], "action": 0, "next": [1]}
    seen = {"task": {"actions": 1, "states": 2}, "transitions": [step]}
    agent = client.run(api.ObserveRequest.model_validate(seen), api.AgentReply).agent
    client.run(api.DreamRequest(agent=agent), api.DreamReply)
