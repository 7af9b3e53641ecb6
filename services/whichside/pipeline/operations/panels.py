"""Shows the panels that a solve would see."""

from whichside.api import Layout, PanelsReply, PanelsRequest
from whichside.common.arrays import Picture
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.images.bare import bare_png
from whichside.images.folders import (
    ProblemFiles,
    read_problem_file,
    read_problem_tree,
)
from whichside.images.groups import GroupFiles, read_group_panels, read_groups_tree, read_groups_zip
from whichside.images.layout import Problem
from whichside.images.panels import read_panels, read_problem_panels
from whichside.pipeline.operation import Operation


def cut_panels(request: PanelsRequest, context: Context) -> PanelsReply:
    """Cuts a sheet, a zip or a folder into PNG panels as a solve sees them, without frames."""
    if request.sheet is not None and request.files:
        raise InvalidInputError("send either sheet or files, but not both")
    try:
        files = _problem_files(request)
    except InvalidInputError:
        if request.may_be_groups and (groups := _group_files(request)):
            return _cut_groups(groups, request.queries)
        raise
    queries = [*files.queries.values(), *request.queries]
    if files.left or files.sheet is not None or not queries:
        problem = read_problem_panels(
            files.left, files.right, files.sheet, queries, request.parting
        )
    else:
        problem = Problem([], [], read_panels(queries, "queries"))
    return PanelsReply(
        left=_pngs(problem.left),
        right=_pngs(problem.right),
        queries=_pngs(problem.queries),
        layout=Layout.of(problem),
    )


def _problem_files(request: PanelsRequest) -> ProblemFiles:
    if request.sheet is not None:
        return read_problem_file(request.sheet, "sheet")
    return read_problem_tree(request.files, "files") if request.files else ProblemFiles()


def _group_files(request: PanelsRequest) -> GroupFiles | None:
    try:
        if request.sheet is not None:
            return read_groups_zip(request.sheet, "sheet", may_be_one=True)
        return read_groups_tree(request.files, "files", may_be_one=True)
    except InvalidInputError:
        return None


def _cut_groups(files: GroupFiles, sent: list[bytes]) -> PanelsReply:
    images = {name: list(own.values()) for name, own in files.groups.items()}
    groups, queries = read_group_panels(images, [*files.queries.values(), *sent])
    pngs = {name: _pngs(own) for name, own in groups.items()}
    return PanelsReply(left=[], right=[], groups=pngs, queries=_pngs(queries))


def _pngs(panels: list[Picture]) -> list[bytes]:
    return [bare_png(panel) for panel in panels]


OPERATIONS = [Operation("panels", "/v1/panels", PanelsRequest, PanelsReply, cut_panels)]
