"""The client's methods: one for each main operation, and `run` for all of them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from whichside.client.backends import Progress, Reply, backend_for
from whichside.client.pictures import Location, Picture, Pictures, file_of, listed, problem_files
from whichside.client.saving import AnyRule, saved_rule
from whichside.client.validation import ValidationError, describe
from whichside.common.errors import InvalidInputError
from whichside.common.text import decode_text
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

_APPLY_BATCH = 100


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
        given = {name: value for name, value in fields.items() if value is not None}
        try:
            request = request_type(**given)
        except ValidationError as error:
            raise InvalidInputError(describe(error)) from error
        return self.run(request, reply_type)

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
        return self._ask(
            solve.SolveRequest,
            SolveReply,
            left=files.left + _files(left, "left"),
            right=files.right + _files(right, "right"),
            sheet=files.sheet,
            queries=[*files.queries.values(), *_files(queries, "queries")],
            include=list(include),
            library=library,
        )

    def panels(self, problem: Picture) -> panels.PanelsReply:
        """The panels of a sheet or a zip, as a solve would see them."""
        return self._ask(panels.PanelsRequest, panels.PanelsReply, sheet=file_of(problem, "sheet"))

    def apply(self, rule: AnyRule, drawings: Pictures) -> rules.ApplyReply:
        """Sorts any number of drawings by a rule, or by the file in which one was saved."""
        saved, pictures = saved_rule(rule), listed(drawings)
        predictions: list[Prediction] = []
        for start in range(0, len(pictures), _APPLY_BATCH):
            if self._progress:
                self._progress("sorting", start, len(pictures))
            batch = enumerate(pictures[start : start + _APPLY_BATCH], start)
            files = [file_of(picture, f"drawings[{index}]") for index, picture in batch]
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
            like=_files(like, "like"),
            count=count,
            seed=seed,
        )

    def synthesize(
        self, drawings: Pictures, *, library: LibraryField | None = None
    ) -> synthesis.SynthesizeReply:
        """A LOGO program for each drawing."""
        return self._ask(
            synthesis.SynthesizeRequest,
            synthesis.SynthesizeReply,
            panels=_files(drawings, "drawings"),
            library=library,
        )

    def learn_library(self, drawings: Pictures) -> synthesis.LearnLibraryReply:
        files = _files(drawings, "drawings")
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
        self, files: Mapping[str, str] | Iterable[Location], *, timeout_s: float | None = None
    ) -> ilp.LearnReply:
        """Runs ILP on a Popper or Aleph task: its files, or their texts by name."""
        if isinstance(files, str | os.PathLike):
            files = [files]
        if not isinstance(files, Mapping):
            paths = map(Path, files)
            files = {path.name: decode_text(path.read_bytes(), str(path)) for path in paths}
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
        self, count: int = 12, *, like: Pictures = (), seed: int = 0
    ) -> dreaming.DrawingsReply:
        """New drawings, in the style of `like` if that is given."""
        options = {"count": count, "like": _files(like, "like"), "seed": seed}
        return self._ask(dreaming.DrawingsRequest, dreaming.DrawingsReply, **options)

    def dreaming_experiment(
        self, *, span: int = 100, cycles: int = 60, runs: int = 50, seed: int = 0
    ) -> dreaming.ExperimentReply:
        options = {"span": span, "cycles": cycles, "runs": runs, "seed": seed}
        return self._ask(dreaming.ExperimentRequest, dreaming.ExperimentReply, **options)


def _files(pictures: Pictures, name: str) -> list[bytes]:
    return [file_of(each, f"{name}[{index}]") for index, each in enumerate(listed(pictures))]
