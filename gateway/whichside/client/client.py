"""The client's methods: one for each main operation, and `run` for all of them."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import ValidationError

from whichside.client.backends import Progress, Reply, backend_for
from whichside.client.pictures import (
    Files,
    Location,
    Picture,
    Pictures,
    batches,
    file_of,
    listed,
    path_of,
    problem_files,
)
from whichside.client.saving import AnyRule, saved_rule
from whichside.common.errors import InvalidInputError
from whichside.common.ilp_files import task_files
from whichside.common.text import read_text
from whichside.common.validation import describe
from whichside.images.folders import ProblemFiles
from whichside.pipeline.libraries import LibraryField
from whichside.pipeline.operation import Model
from whichside.pipeline.operations import (
    complog,
    dreaming,
    ilp,
    panels,
    rules,
    solve,
    synthesis,
    transduce,
)
from whichside.pipeline.solving.replies import Prediction, SolveReply

Extra = Literal["programs", "panels", "diagrams"]
EVERYTHING: tuple[Extra, ...] = ("programs", "panels", "diagrams")


class Client:
    """Works in this process, or on the server at `url`. Threads may share one.

    `api_key` defaults to WHICHSIDE_API_KEY. Every expected failure is a `WhichsideError`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._backend = backend_for(url, api_key)
        self._progress = progress

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, request: Model, reply_type: type[Reply]) -> Reply:
        """Any operation, given its request from `whichside.pipeline.operations`."""
        return self._backend.run(request, reply_type, self._progress)

    def _ask(self, request_type: type[Model], reply_type: type[Reply], **fields: Any) -> Reply:
        given = {
            field: value.contents if isinstance(value, Files) else value
            for field, value in fields.items()
            if value is not None
        }
        try:
            request = request_type(**given)
        except ValidationError as error:
            raise InvalidInputError(describe(error.errors())) from error
        try:
            return self.run(request, reply_type)
        except InvalidInputError as error:
            raise type(error)(_with_file_names(str(error), fields)) from None

    def solve(
        self,
        problem: Picture | ProblemFiles | None = None,
        *,
        left: Pictures = (),
        right: Pictures = (),
        queries: Pictures = (),
        include: Iterable[Extra] = ("panels",),
        library: LibraryField | None = None,
    ) -> SolveReply:
        """Solves a sheet, a folder or a zip, or else `left` and `right`.

        The predictions are for the folder's own queries, if it has any, and then for `queries`.
        """
        files = ProblemFiles() if problem is None else problem_files(problem)
        own_queries = Files(list(files.queries), list(files.queries.values()))
        return self._ask(
            solve.SolveRequest,
            SolveReply,
            left=Files.of([*files.left, *listed(left)], "left"),
            right=Files.of([*files.right, *listed(right)], "right"),
            sheet=files.sheet,
            queries=own_queries + Files.of(queries, "queries"),
            include=include,
            library=library,
        )

    def panels(self, problem: Picture) -> panels.PanelsReply:
        """The panels of a sheet or a zip, as a solve would see them."""
        return self._ask(panels.PanelsRequest, panels.PanelsReply, sheet=file_of(problem, "sheet"))

    def apply(self, rule: AnyRule, drawings: Pictures) -> rules.ApplyReply:
        """Sorts any number of drawings by a rule, or by the file in which one was saved."""
        saved, pictures = saved_rule(rule), listed(drawings)
        predictions: list[Prediction] = []
        for files in batches(pictures, "drawings"):
            if self._progress:
                self._progress("sorting", len(predictions), len(pictures))
            reply = self._ask(rules.ApplyRequest, rules.ApplyReply, rule=saved, panels=files)
            predictions += reply.predictions
        return rules.ApplyReply(predictions=predictions)

    def dream_for(
        self,
        rule: AnyRule,
        *,
        rival: AnyRule | None = None,
        like: Pictures = (),
        count: int = 6,
        seed: int = 0,
    ) -> rules.RuleDreamReply:
        """Dreams a puzzle for a rule, or only panels on which `rival` disagrees with it."""
        return self._ask(
            rules.RuleDreamRequest,
            rules.RuleDreamReply,
            rule=saved_rule(rule),
            rival=None if rival is None else saved_rule(rival),
            like=Files.of(like, "like"),
            count=count,
            seed=seed,
        )

    def synthesize(
        self, drawings: Pictures, *, library: LibraryField | None = None, rivals: int = 0
    ) -> synthesis.SynthesizeReply:
        """A LOGO program for each drawing."""
        return self._ask(
            synthesis.SynthesizeRequest,
            synthesis.SynthesizeReply,
            panels=Files.of(drawings, "drawings"),
            library=library,
            rivals=rivals,
        )

    def learn_library(self, drawings: Pictures) -> synthesis.LearnLibraryReply:
        files = Files.of(drawings, "drawings")
        return self._ask(synthesis.LearnLibraryRequest, synthesis.LearnLibraryReply, panels=files)

    def render(
        self,
        source: str,
        *,
        library: LibraryField | None = None,
        width: int = 400,
        height: int = 400,
    ) -> synthesis.RenderReply:
        size = {"width": width, "height": height}
        return self._ask(
            synthesis.RenderRequest, synthesis.RenderReply, source=source, library=library, **size
        )

    def transduce(
        self, programs: Sequence[str], *, library: LibraryField | None = None
    ) -> transduce.TransduceReply:
        """The Prolog facts of LOGO programs."""
        return self._ask(
            transduce.TransduceRequest, transduce.TransduceReply, programs=programs, library=library
        )

    def learn_theory(
        self,
        files: Location | Iterable[Location] | Mapping[str, str],
        *,
        timeout_s: float | None = None,
    ) -> ilp.LearnReply:
        """Runs ILP on a Popper or Aleph task: its folder, its files, or their texts by name."""
        if isinstance(files, str | os.PathLike):
            files = task_files(path_of(files))
        elif not isinstance(files, Mapping):
            files = {path.name: read_text(path) for path in map(path_of, files)}
        return self._ask(ilp.LearnRequest, ilp.LearnReply, files=files, timeout_s=timeout_s)

    def query_complog(
        self,
        program: str,
        goals: Sequence[str] = (),
        *,
        augmentation: Literal["race", "catalyst"] = "race",
        pictures: bool = False,
    ) -> complog.ComplogAnswer:
        options = {"goals": goals, "augmentation": augmentation, "pictures": pictures}
        return self._ask(complog.ComplogQuery, complog.ComplogAnswer, program=program, **options)

    def dream(
        self,
        count: int = 12,
        *,
        like: Pictures = (),
        temperature: float = 0.5,
        width: int = 200,
        height: int = 200,
        seed: int = 0,
    ) -> dreaming.DrawingsReply:
        """New drawings, in the style of `like` if that is given."""
        return self._ask(
            dreaming.DrawingsRequest,
            dreaming.DrawingsReply,
            count=count,
            like=Files.of(like, "like"),
            temperature=temperature,
            width=width,
            height=height,
            seed=seed,
        )

    def dreaming_experiment(
        self, *, span: int = 100, cycles: int = 60, runs: int = 50, seed: int = 0
    ) -> dreaming.ExperimentReply:
        options = {"span": span, "cycles": cycles, "runs": runs, "seed": seed}
        return self._ask(dreaming.ExperimentRequest, dreaming.ExperimentReply, **options)


def _with_file_names(message: str, fields: Mapping[str, Any]) -> str:
    """An operation knows a picture by its place in the request, and the user by its name."""
    names = {
        f"{field}[{index}]": name
        for field, files in fields.items()
        if isinstance(files, Files)
        for index, name in enumerate(files.names)
    }
    return re.sub(r"\w+\[\d+]", lambda place: names.get(place[0], place[0]), message)
