"""`whichside dream`."""

import base64
import sys
from pathlib import Path
from typing import Annotated

import typer

from whichside.cli.files import Force, LikeOption, output_file, output_folder
from whichside.cli.output_folders import OutputFolder, write_files
from whichside.cli.support import Json, Url, connect, print_json, run

Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Runs = Annotated[int, typer.Option(help="Independent runs to average.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Dream drawings, train a dreaming agent, or rerun the dreaming paper.",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    for command in (drawings, gym, experiment, counter_example):
        group.command()(command)
    app.add_typer(group, name="dream")


def drawings(
    out: Annotated[
        Path, typer.Argument(file_okay=False, help="A folder for the pictures and their programs.")
    ],
    like: LikeOption = None,
    count: Annotated[int, typer.Option(help="How many to dream.")] = 12,
    temperature: Annotated[
        float, typer.Option(help="With --like: 0 changes one thing, 1 recombines freely.")
    ] = 0.5,
    width: Annotated[int, typer.Option(help="In pixels.")] = 200,
    height: Annotated[int | None, typer.Option(help="In pixels; by default, the width.")] = None,
    seed: Seed = 0,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Dream drawings, each with the LOGO program behind it.

    Example: whichside dream drawings dreams --like examples/spirals/left
    """
    from whichside.images.folders import picture_paths

    models = picture_paths(like or [])
    with connect(url) as client:
        reply = client.dream(
            count,
            like=models,
            temperature=temperature,
            width=width,
            height=width if height is None else height,
            seed=seed,
        )
    files: dict[str, bytes | str] = {}
    for number, dream in enumerate(reply.dreams, 1):
        files[f"dream-{seed}-{number}.png"] = dream.image
        files[f"dream-{seed}-{number}.logo"] = f"{dream.source}\n"
    write_files(OutputFolder(out, force, inputs=models), files)
    if as_json:
        print_json(reply)


def gym(
    environment: Annotated[str, typer.Argument(help="Such as CartPole-v1 or Taxi-v4.")],
    real_steps: Annotated[int, typer.Option(help="Steps to take in the real environment.")] = 500,
    load: Annotated[Path | None, typer.Option(metavar="FILE", help="Continue this agent.")] = None,
    save: Annotated[Path | None, output_file("saved agent", help="Save the agent here.")] = None,
    test_episodes: Annotated[int, typer.Option(help="Episodes behind each score.")] = 20,
    seed: Seed = 0,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Train the dreaming agent in a Gymnasium environment. Needs whichside[gym].

    Example: whichside dream gym MountainCar-v0 --real-steps 300 --save car.agent
    """
    from whichside.api import GymReply, GymRequest

    request = GymRequest(
        environment=environment,
        real_steps=real_steps,
        seed=seed,
        agent=base64.b64encode(load.read_bytes()).decode() if load else None,
        test_episodes=test_episodes,
    )
    reply = run(request, GymReply, url)
    if as_json:
        print_json(reply)
    else:
        print("real steps  mean return")
        for score in reply.scores:
            print(f"{score.real_steps:10,}  {score.mean_return:11.2f}")
    if save:
        save.write_bytes(base64.b64decode(reply.agent))
        print(f"Wrote {save}", file=sys.stderr)


def experiment(
    plots: Annotated[Path | None, output_folder("Write the four figures here, as SVG.")] = None,
    span: Annotated[int, typer.Option(help="The size of the world.")] = 100,
    cycles: Annotated[int, typer.Option(help="Days and nights.")] = 60,
    runs: Runs = 50,
    seed: Seed = 0,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Run the experiment of "On the utility of dreaming".

    Example: whichside dream experiment --plots figures
    """
    from whichside.api import ExperimentReply, ExperimentRequest

    request = ExperimentRequest(span=span, cycles=cycles, runs=runs, seed=seed)
    reply = run(request, ExperimentReply, url)
    if as_json:
        print_json(reply)
    else:
        awake, dreaming = reply.awake.model_dump(), reply.dreaming.model_dump()
        print("cycle", *(f"{name.replace('_', ' '):>20}" for name in awake))
        print(" " * 5, *[f"{'awake / dreaming':>20}"] * len(awake))
        for cycle in sorted({1, min(10, cycles), cycles}):
            pairs = (f"{awake[n][cycle - 1]:.3g} / {dreaming[n][cycle - 1]:.3g}" for n in awake)
            print(f"{cycle:5}", *(f"{pair:>20}" for pair in pairs))
    if plots:
        svgs = {f"{name}.svg": svg for name, svg in reply.plots.items()}
        write_files(OutputFolder(plots, force), svgs)


def counter_example(
    runs: Runs = 1000, seed: Seed = 0, url: Url = None, as_json: Json = False
) -> None:
    """Show that a perceptron gains nothing from data that it labels itself.

    Example: whichside dream counter-example
    """
    from whichside.api import CounterExampleReply, CounterExampleRequest

    reply = run(CounterExampleRequest(runs=runs, seed=seed), CounterExampleReply, url)
    if as_json:
        print_json(reply)
        return
    print(f"accuracy on real points alone: {reply.accuracy.mean:.1f}%")
    for labels, gain in (
        ("its own", reply.self_labelled_gain),
        ("true", reply.truly_labelled_gain),
    ):
        print(f"more points, {labels} labels: {gain.mean:+.2f} ± {gain.standard_error:.2f} points")
