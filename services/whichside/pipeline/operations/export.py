"""A problem as one file: a sheet to print, or a zip."""

import io
import re
import zipfile
from collections.abc import Mapping

from whichside.api import ExportReply, ExportRequest
from whichside.common.arrays import Picture
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.bare import bare_png
from whichside.images.decoding import encode_png
from whichside.images.folders import QUERY_NAMES, read_problem_file
from whichside.images.groups import read_group_panels
from whichside.images.listing import is_stray
from whichside.images.panels import read_problem_panels
from whichside.images.printing import as_pdf, sheet_of
from whichside.pipeline.operation import Operation

MOST_ON_A_SHEET = {"left": 48, "right": 48, "queries": 12}

# Not a path on any system.
_FOLDER_NAME = re.compile(r"[^/\\:\x00-\x1f]{1,200}")


def export(request: ExportRequest, context: Context) -> ExportReply:
    """Writes a problem as a clean sheet to print, or as a zip, without its answer."""
    if request.groups:
        return ExportReply(file=_zip_of_groups(request), warning="")
    zipped = read_problem_file(request.sheet, "sheet").queries if request.sheet else {}
    queries = [*zipped.values(), *request.queries]
    problem = read_problem_panels(
        request.left, request.right, request.sheet, queries, request.parting
    )
    lists = {"left": problem.left, "right": problem.right, "queries": problem.queries}
    if request.format == "zip":
        return ExportReply(file=_zip_of(lists), warning="")
    for name, most in MOST_ON_A_SHEET.items():
        if len(lists[name]) > most:
            raise LimitExceededError(
                f"{name} has {len(lists[name])} panels, and a sheet holds {most}: save a zip"
            )
    sheet, warning = sheet_of(problem)
    file = as_pdf(sheet) if request.format == "pdf" else encode_png(sheet)
    return ExportReply(file=file, warning=warning)


def _zip_of_groups(request: ExportRequest) -> bytes:
    if request.format != "zip" or request.left or request.right or request.sheet:
        raise InvalidInputError("groups go in a zip, without left, right or sheet")
    for name in request.groups:
        if not _FOLDER_NAME.fullmatch(name) or is_stray(name) or name.lower() in QUERY_NAMES:
            raise InvalidInputError(f"a group's folder cannot be called {name!r}: rename the group")
    if len({name.lower() for name in request.groups}) < len(request.groups):
        raise InvalidInputError("two groups differ only in case, as folders cannot: rename one")
    fields = {f"groups.{name}": own for name, own in request.groups.items()}
    groups, queries = read_group_panels(fields, request.queries)
    return _zip_of(dict(zip(request.groups, groups.values(), strict=True)) | {"queries": queries})


def _zip_of(folders: Mapping[str, list[Picture]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for folder, panels in folders.items():
            for number, panel in enumerate(panels, 1):
                entry = zipfile.ZipInfo(f"{folder}/{number}.png")
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, bare_png(panel))
    return file.getvalue()


OPERATIONS = [Operation("export", "/v1/export", ExportRequest, ExportReply, export)]
