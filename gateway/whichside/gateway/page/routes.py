"""Serves the page's files and examples. The page does its work through the public API."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, HTMLResponse, Response
from jinja2 import UndefinedError
from PIL.Image import DecompressionBombError

from whichside.api import SavedRule
from whichside.common.errors import InvalidInputError
from whichside.gateway.page.examples import Example, examples
from whichside.pipeline.operations import all_operations
from whichside.report import views

router = APIRouter(include_in_schema=False)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@cache
def _static_files() -> dict[str, Path]:
    shared_styles = Path(str(files("whichside.report") / "templates" / "explanation.css"))
    own = Path(__file__).with_name("static").iterdir()
    return {path.name: path for path in (*own, shared_styles)}


@router.get("/")
def page() -> Response:
    return static_file("index.html")


@router.get("/page/examples")
def list_examples() -> list[Example]:
    return examples()


@router.get("/page/{name}")
def static_file(name: str) -> Response:
    if name not in _static_files():
        raise HTTPException(404, "the page has no such file")
    return FileResponse(_static_files()[name], headers=_HEADERS)


@router.post("/v1/report")
def report(body: dict[str, Any], kind: str = "solve", title: str | None = None) -> Response:
    """A reply's explanation: bare markup, or with a title a whole document."""
    operation = all_operations().get(kind)
    if operation is None or not issubclass(operation.reply, views.Explained):
        raise InvalidInputError(f"kind: {kind} has no report")
    reply = operation.reply.model_validate(body)
    try:
        html = views.report(reply, title) if title else views.explanation(reply)
    except (OSError, LookupError, UndefinedError, DecompressionBombError) as error:
        raise InvalidInputError(f"this is not a reply of {kind}: {error}") from error
    return HTMLResponse(html, headers=_HEADERS)


@router.post("/v1/rules/read")
def read_rule(rule: SavedRule) -> SavedRule:
    """A saved rule of any format, in the current one."""
    return rule
