"""`whichside complog`: asks a CompLog program a question."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from whichside.cli.files import Force, output_folder
from whichside.cli.output_folders import OutputFolder, write_files
from whichside.cli.support import Json, Url, print_json, run_without_pictures
from whichside.common.complog_limits import DEFAULT_MARGIN, DEFAULT_TIMEOUT_S
from whichside.common.errors import DeadlineError, InvalidInputError
from whichside.common.text import read_text


class Augmentation(StrEnum):
    race = "race"
    catalyst = "catalyst"


class Question(StrEnum):
    query = "query"
    rank = "rank"
    abduce = "abduce"
    describe = "describe"
    disjoin = "disjoin"
    negate = "negate"
    augment = "augment"


def _repeated(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar="GOAL", help=f"{help} May be repeated.")


def complog(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CompLog program.")],
    goals: Annotated[
        list[str] | None,
        _repeated(
            "--goal", "-g", help="Such as x, '+x, +y' or '#push'. Default: the file's queries."
        ),
    ] = None,
    ask: Annotated[Question, typer.Option(help="The question to ask.")] = Question.query,
    evidence: Annotated[list[str] | None, _repeated("--evidence", "-e", help="Observed.")] = None,
    augmentation: Annotated[
        Augmentation, typer.Option(help="How to derive a world, if the file has none.")
    ] = Augmentation.race,
    problog: Annotated[bool, typer.Option("--problog", help="The file is ProbLog.")] = False,
    pictures: Annotated[
        Path | None, output_folder("query: write mind.svg and world.svg here.")
    ] = None,
    most: Annotated[int, typer.Option(help="abduce: how many explanations.")] = 5,
    among: Annotated[list[str] | None, _repeated(help="negate: an alternative.")] = None,
    costlier_by: Annotated[
        float, typer.Option(help="negate: stop at an alternative this far above the goal.")
    ] = DEFAULT_MARGIN,
    cheaper_by: Annotated[
        float, typer.Option(help="negate: stop once the aggregate is this far below the goal.")
    ] = DEFAULT_MARGIN,
    timeout: Annotated[float, typer.Option(help="Seconds to search.")] = DEFAULT_TIMEOUT_S,
    force: Force = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Say how unexpected a situation is, in a CompLog program.

    \b
    query     both complexities of all the goals together, with witnesses
    rank      each goal as a situation of its own, most unexpected first
    abduce    the candidate causes of the goals
    describe  the most relevant description of one event
    disjoin   any one of the goals
    negate    something else instead of one goal
    augment   print the program with both models, or ProbLog as CompLog
    """
    from whichside.api import ComplogAnswer, ComplogImport, ComplogText
    from whichside.cli import complog_text
    from whichside.pipeline.operations.complog import OPERATIONS

    goals, text = goals or [], read_text(file)
    if ask in (Question.describe, Question.negate) and len(goals) != 1:
        raise InvalidInputError(f"--ask {ask} needs exactly one --goal")
    if pictures and ask != Question.query:
        raise InvalidInputError("--pictures goes with --ask query")
    options = {
        "augmentation": augmentation.value,
        "evidence": evidence or [],
        "timeout_s": timeout,
        "goals": goals,
        "pictures": pictures is not None,
        "most": most,
        "among": among or [],
        "costlier_by": costlier_by,
        "cheaper_by": cheaper_by,
        "situations": [[goal] for goal in goals],
        "alternatives": [[goal] for goal in goals],
        "observed": "".join(goals),
        "target": "".join(goals),
    }
    (operation,) = (each for each in OPERATIONS if each.kind == f"complog_{ask}")
    wanted = {name: options[name] for name in operation.request.model_fields if name != "program"}
    if problog:
        text = run_without_pictures(ComplogImport(problog=text), ComplogText, url).program
    reply = run_without_pictures(operation.request(program=text, **wanted), operation.reply, url)
    if pictures and isinstance(reply, ComplogAnswer):
        witnesses = {"mind.svg": reply.mind, "world.svg": reply.world}
        files = {name: each.picture or "" for name, each in witnesses.items()}
        write_files(OutputFolder(pictures, force), files)
    if as_json:
        print_json(reply)
    else:
        print("\n".join(complog_text.lines(reply)))
    if not complog_text.is_final(reply):
        raise DeadlineError("the search ran out of time or memory, so the answer is partial")


def register(app: typer.Typer) -> None:
    app.command()(complog)
