"""Shows the panels that a solve would see."""

from whichside.api import PanelsReply, PanelsRequest
from whichside.common.arrays import Gray
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.images.decoding import encode_png
from whichside.images.folders import (
    ProblemFiles,
    read_problem_file,
    read_problem_tree,
)
from whichside.images.panels import read_panels, read_sides
from whichside.pipeline.operation import Operation


def cut_panels(request: PanelsRequest, context: Context) -> PanelsReply:
    """Cuts a sheet, a zip or a folder into PNG panels: no frames, white paper and black ink."""
    if request.sheet is not None and request.files:
        raise InvalidInputError("send either sheet or files, but not both")
    left: list[Gray] = []
    right: list[Gray] = []
    files = ProblemFiles()
    if request.sheet is not None:
        files = read_problem_file(request.sheet, "sheet")
    elif request.files:
        files = read_problem_tree(request.files, "files")
    if files.left or files.sheet is not None or not request.queries:
        left, right = read_sides(files.left, files.right, files.sheet)
    queries = read_panels([*files.queries.values(), *request.queries], "queries")
    return PanelsReply(left=_pngs(left), right=_pngs(right), queries=_pngs(queries))


def _pngs(panels: list[Gray]) -> list[bytes]:
    return [encode_png(panel) for panel in panels]


OPERATIONS = [Operation("panels", "/v1/panels", PanelsRequest, PanelsReply, cut_panels)]
