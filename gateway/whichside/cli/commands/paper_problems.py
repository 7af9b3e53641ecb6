"""`whichside paper-problems`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from whichside.cli.output_folders import check_empty
from whichside.cli.support import Json


def register(app: typer.Typer) -> None:
    app.command()(paper_problems)


def paper_problems(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same panels.")] = 0,
    panels: Annotated[int, typer.Option(min=1, max=100, help="On each side.")] = 6,
    size: Annotated[int, typer.Option(min=64, max=2048, help="A panel's side, in pixels.")] = 200,
    as_json: Json = False,
) -> None:
    """Draw synthetic versions of the 14 problems in the paper on synthesis and ILP.

    Example: whichside paper-problems problems/ --seed 1
    """
    from whichside.images.decoding import encode_png
    from whichside.logo.render import render
    from whichside.synthesis.paper.concepts import CONCEPTS, draw_side

    check_empty(folder)
    written = {}
    for number, concept in CONCEPTS.items():
        problem = folder / f"{number:03}"
        for side in ("left", "right"):
            (problem / side).mkdir(parents=True)
            drawings = draw_side(number, seed, is_left=side == "left", count=panels)
            for index, drawing in enumerate(drawings):
                (problem / side / f"{index}.png").write_bytes(
                    encode_png(render(drawing, size, size))
                )
        written[str(problem)] = answer = f"{concept.left} vs. {concept.right}"
        (problem / "answer.json").write_text(json.dumps({"concept": answer}), encoding="utf-8")
    print(json.dumps(written) if as_json else "\n".join(map("  ".join, written.items())))
