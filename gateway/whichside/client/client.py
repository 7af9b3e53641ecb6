"""The client's methods: one for each main operation, and `run` for all of them."""

# Unevaluated annotations leave each topic of `api` to be imported when it is used.
from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, Unpack

from pydantic import ValidationError

from whichside import api
from whichside.client.backends import Progress, Reply, backend_for
from whichside.client.knowledge import Knowledge, knowledge_fields
from whichside.client.pictures import (
    Files,
    Location,
    Picture,
    Pictures,
    batches,
    listed,
    path_of,
    problem_files,
    sheet_or_zip,
)
from whichside.client.saving import AnyRule, extended_library, saved_rule
from whichside.common.errors import InvalidInputError
from whichside.common.ilp_files import task_files, texts_by_name
from whichside.common.validation import describe
from whichside.images.folders import ProblemFiles
from whichside.images.groups import GroupFiles, read_groups
from whichside.images.layout import Parting
from whichside.images.panels import check_list

Extra = Literal["programs", "panels", "diagrams", "complog"]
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

    def run(self, request: api.Model, reply_type: type[Reply]) -> Reply:
        """Any operation, given its request from `whichside.api`."""
        return self._backend.run(request, reply_type, self._progress)

    def _ask(self, request_type: type[api.Model], reply_type: type[Reply], **fields: Any) -> Reply:
        given = {field: _contents(value) for field, value in fields.items() if value is not None}
        try:
            request = request_type(**given)
        except ValidationError as error:
            raise InvalidInputError(describe(error.errors())) from error
        try:
            # Too many pixels are refused before they are sent, or the solver is loaded.
            for field, value in fields.items():
                if isinstance(value, Files):
                    check_list(value.contents, field)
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
        parting: Parting | None = None,
        effort: api.Effort = "normal",
        include: Iterable[Extra] = ("panels",),
        library: api.LibraryField | None = None,
        **knowledge: Unpack[Knowledge],
    ) -> api.SolveReply:
        """Solves a sheet, a folder or a zip, or else `left` and `right`.

        The predictions are for the problem's own queries, if it has any, and then for `queries`.
        `parting` says how to part a sheet, where `reply.layout` shows that it was parted wrongly.
        """
        files = ProblemFiles() if problem is None else problem_files(problem)
        return self._ask(
            api.SolveRequest,
            api.SolveReply,
            **_sides(files, left, right),
            parting=parting,
            queries=Files.named(files.queries) + Files.of(queries, "queries"),
            effort=effort,
            include=include,
            library=library,
            **knowledge_fields(knowledge),
        )

    def check(
        self,
        rule: str | api.Rule | api.SavedRule,
        problem: Picture | ProblemFiles | None = None,
        *,
        left: Pictures = (),
        right: Pictures = (),
        parting: Parting | None = None,
        effort: api.Effort = "normal",
        library: api.LibraryField | None = None,
        **knowledge: Unpack[Knowledge],
    ) -> api.CheckReply:
        """Tries a term, or a rule from any reply, on a problem that is given as for `solve`."""
        files = ProblemFiles() if problem is None else problem_files(problem)
        saved = None if isinstance(rule, str) else saved_rule(rule)
        return self._ask(
            api.CheckRequest,
            api.CheckReply,
            rule=saved.term if saved else rule,
            **_sides(files, left, right),
            parting=parting,
            effort=effort,
            library=extended_library(library or [], saved.library if saved else []),
            **knowledge_fields(knowledge),
        )

    def odd_one_out(
        self,
        panels: Pictures,
        *,
        effort: api.Effort = "normal",
        include: Iterable[Literal["panels"]] = ("panels",),
        **knowledge: Unpack[Knowledge],
    ) -> api.OddOneOutReply:
        """Which of 3 to 12 panels does not belong, and what the others share."""
        return self._ask(
            api.OddOneOutRequest,
            api.OddOneOutReply,
            panels=Files.of(panels, "panels"),
            effort=effort,
            include=include,
            **knowledge_fields(knowledge),
        )

    def describe(
        self,
        panels: Pictures,
        *,
        queries: Pictures = (),
        effort: api.Effort = "normal",
        include: Iterable[Literal["panels"]] = ("panels",),
        **knowledge: Unpack[Knowledge],
    ) -> api.DescribeReply:
        """What the panels have in common, or what is in a single one, and which queries belong."""
        return self._ask(
            api.DescribeRequest,
            api.DescribeReply,
            panels=Files.of(panels, "panels"),
            queries=Files.of(queries, "queries"),
            effort=effort,
            include=include,
            **knowledge_fields(knowledge),
        )

    def classify(
        self,
        groups: Mapping[str, Pictures] | Location | GroupFiles,
        *,
        queries: Pictures = (),
        effort: api.Effort = "normal",
        include: Iterable[Literal["panels"]] = ("panels",),
        **knowledge: Unpack[Knowledge],
    ) -> api.ClassifyReply:
        """A rule for each group, given by name or as a folder or zip with a folder for each.

        The predictions are for the folder's own queries, if it has any, and then for `queries`.
        """
        if isinstance(groups, str | os.PathLike):
            groups = read_groups(path_of(groups))
        if isinstance(groups, GroupFiles):
            own_queries = Files.named(groups.queries)
            files = {name: Files.named(own) for name, own in groups.groups.items()}
        else:
            own_queries = Files.named({})
            files = {n: Files.of(listed(own, is_side=True), n) for n, own in groups.items()}
        return self._ask(
            api.ClassifyRequest,
            api.ClassifyReply,
            groups=files,
            queries=own_queries + Files.of(queries, "queries"),
            effort=effort,
            include=include,
            **knowledge_fields(knowledge),
        )

    def panels(self, problem: Picture, *, parting: Parting | None = None) -> api.PanelsReply:
        """The panels of a sheet or a zip, as a solve would see them."""
        return self._ask(
            api.PanelsRequest, api.PanelsReply, sheet=sheet_or_zip(problem), parting=parting
        )

    def apply(self, rule: AnyRule, drawings: Pictures) -> api.ApplyReply:
        """Sorts any number of drawings by a rule, or by the file in which one was saved."""
        saved, pictures = saved_rule(rule), listed(drawings)
        whole = api.ApplyReply(predictions=[])
        for files in batches(pictures, "drawings"):
            done = len(whole.predictions)
            if self._progress:
                self._progress("sorting", done, len(pictures))
            reply = self._ask(api.ApplyRequest, api.ApplyReply, rule=saved, panels=files)
            for panel in reply.misdrawn:
                panel.name = f"panels[{done + panel.index}]"
            whole.predictions += reply.predictions
            whole.misdrawn += reply.misdrawn
            # The last batch may be too small to show that the drawings have labels.
            whole.stationery = reply.stationery
            saved = saved.model_copy(update={"stationery": reply.stationery})
        return whole

    def dream_for(
        self,
        rule: AnyRule,
        *,
        rival: AnyRule | None = None,
        like: Pictures = (),
        count: int = 6,
        seed: int = 0,
    ) -> api.RuleDreamReply:
        """Dreams a puzzle for a rule, or only panels on which `rival` disagrees with it."""
        return self._ask(
            api.RuleDreamRequest,
            api.RuleDreamReply,
            rule=saved_rule(rule),
            rival=None if rival is None else saved_rule(rival),
            like=Files.of(like, "like"),
            count=count,
            seed=seed,
        )

    def synthesize(
        self, drawings: Pictures, *, library: api.LibraryField | None = None, rivals: int = 0
    ) -> api.SynthesizeReply:
        """A LOGO program for each drawing."""
        return self._ask(
            api.SynthesizeRequest,
            api.SynthesizeReply,
            panels=Files.of(drawings, "drawings"),
            library=library,
            rivals=rivals,
        )

    def learn_library(self, drawings: Pictures) -> api.LearnLibraryReply:
        files = Files.of(drawings, "drawings")
        return self._ask(api.LearnLibraryRequest, api.LearnLibraryReply, panels=files)

    def render(
        self,
        source: str,
        *,
        library: api.LibraryField | None = None,
        width: int = 400,
        height: int = 400,
    ) -> api.RenderReply:
        size = {"width": width, "height": height}
        return self._ask(api.RenderRequest, api.RenderReply, source=source, library=library, **size)

    def transduce(
        self,
        programs: Sequence[str],
        *,
        library: api.LibraryField | None = None,
        rules: Sequence[str] = (),
    ) -> api.TransduceReply:
        """The Prolog facts of LOGO programs, and the clauses of left/1 for each term in `rules`."""
        return self._ask(
            api.TransduceRequest,
            api.TransduceReply,
            programs=programs,
            library=library,
            rules=rules,
        )

    def learn_theory(
        self,
        files: Location | Iterable[Location] | Mapping[str, str],
        *,
        timeout_s: float | None = None,
        target: str | None = None,
        keys: Sequence[str] = (),
    ) -> api.LearnReply:
        """Runs ILP on a task or on tables: its folder, its files, or their texts by name."""
        if isinstance(files, str | os.PathLike):
            files = task_files(path_of(files))
        elif not isinstance(files, Mapping):
            files = texts_by_name(map(path_of, files))
        options = {"timeout_s": timeout_s, "target": target, "keys": keys}
        return self._ask(api.LearnRequest, api.LearnReply, files=files, **options)

    def query_complog(
        self,
        program: str,
        goals: Sequence[str] = (),
        *,
        augmentation: Literal["race", "catalyst"] = "race",
        pictures: bool = False,
    ) -> api.ComplogAnswer:
        options = {"goals": goals, "augmentation": augmentation, "pictures": pictures}
        return self._ask(api.ComplogQuery, api.ComplogAnswer, program=program, **options)

    def dream(
        self,
        count: int = 12,
        *,
        like: Pictures = (),
        temperature: float = 0.5,
        width: int = 200,
        height: int = 200,
        seed: int = 0,
    ) -> api.DrawingsReply:
        """New drawings, in the style of `like` if that is given."""
        return self._ask(
            api.DrawingsRequest,
            api.DrawingsReply,
            count=count,
            like=Files.of(like, "like"),
            temperature=temperature,
            width=width,
            height=height,
            seed=seed,
        )

    def dreaming_experiment(
        self, *, span: int = 100, cycles: int = 60, runs: int = 50, seed: int = 0
    ) -> api.ExperimentReply:
        options = {"span": span, "cycles": cycles, "runs": runs, "seed": seed}
        return self._ask(api.ExperimentRequest, api.ExperimentReply, **options)


def _sides(files: ProblemFiles, left: Pictures, right: Pictures) -> dict[str, Any]:
    return {
        "left": Files.of([*files.left, *listed(left, is_side=True)], "left"),
        "right": Files.of([*files.right, *listed(right, is_side=True)], "right"),
        "sheet": files.sheet,
    }


def _contents(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _contents(each) for key, each in value.items()}
    return value.contents if isinstance(value, Files) else value


def _with_file_names(message: str, fields: Mapping[str, Any]) -> str:
    """An operation knows a picture by its place in the request, and the user by its name."""
    groups = {f"groups.{name}": files for name, files in fields.get("groups", {}).items()}
    names = {
        f"{field}[{index}]": name
        for field, files in {**fields, **groups}.items()
        if isinstance(files, Files)
        for index, name in enumerate(files.names)
    }
    place = "|".join((*map(re.escape, groups), r"\w+"))
    return re.sub(rf"(?:{place})\[\d+]", lambda found: names.get(found[0], found[0]), message)
