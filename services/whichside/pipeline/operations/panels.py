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
from whichside.images.layout import Problem
from whichside.images.panels import read_panels, read_problem_panels
from whichside.pipeline.operation import Operation


def cut_panels(request: PanelsRequest, context: Context) -> PanelsReply:
    """Cuts a sheet, a zip or a folder into PNG panels as a solve sees them, without frames."""
    if request.sheet is not None and request.files:
        raise InvalidInputError("send either sheet or files, but not both")
    files = ProblemFiles()
    if request.sheet is not None:
        files = read_problem_file(request.sheet, "sheet")
    elif request.files:
        files = read_problem_tree(request.files, "files")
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


def _pngs(panels: list[Picture]) -> list[bytes]:
    return [bare_png(panel) for panel in panels]


OPERATIONS = [Operation("panels", "/v1/panels", PanelsRequest, PanelsReply, cut_panels)]
