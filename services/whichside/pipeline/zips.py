"""A zip in a request stands for its files, sent one by one."""

from typing import TypeVar

from whichside.api import SolveRequest
from whichside.api.solving import MAX_QUERIES, MAX_SIDE_PANELS, ProblemRequest
from whichside.common.errors import LimitExceededError
from whichside.images.folders import read_problem_file

Request = TypeVar("Request", bound=ProblemRequest)


def unzipped(request: Request) -> Request:
    """The zip's queries come before the request's own. A check ignores them."""
    if request.sheet is None or request.left or request.right:
        return request
    files = read_problem_file(request.sheet, "sheet")
    lists = {"left": files.left, "right": files.right}
    if isinstance(request, SolveRequest):
        lists["queries"] = [*files.queries.values(), *request.queries]
    for name, panels in lists.items():
        limit = MAX_QUERIES if name == "queries" else MAX_SIDE_PANELS
        if len(panels) > limit:
            raise LimitExceededError(
                f"sheet is a zip that gives {name} {len(panels)} panels: the limit is {limit}"
            )
    return request.model_copy(update={"sheet": files.sheet, **lists})
