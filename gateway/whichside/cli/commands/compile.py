"""`whichside compile`. Building the package runs it, so that a first solve need not wait."""

import importlib

import typer


def register(app: typer.Typer) -> None:
    app.command("compile")(compile_kernels)


def compile_kernels() -> None:
    """Compile the numeric kernels now, and not at their first use. An install does this."""
    from whichside.cli.compiling import compile_notice
    from whichside.client import Client
    from whichside.common.context import Context
    from whichside.common.procedures import SERVICES
    from whichside.gateway.page.examples import examples
    from whichside.pipeline.operations import warm_up

    with compile_notice():
        for name in SERVICES:
            service = importlib.import_module(f"whichside.{name}.service")
            if hasattr(service, "warm_up"):
                service.warm_up()
        warm_up(Context())
        for example in examples():
            Client().solve(left=example.left, right=example.right)
