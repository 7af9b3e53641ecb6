"""Renders replies with the templates beside this file. Everything in them is escaped."""

import base64
import io
import string
from functools import cache
from itertools import cycle
from typing import Any

import jinja2
import PIL.Image
from pydantic import BaseModel

from whichside.api import (
    CheckReply,
    ClassifyReply,
    DescribeReply,
    Layout,
    OddOneOutReply,
    PanelExplanation,
    SolveReply,
)

Explained = SolveReply | CheckReply | OddOneOutReply | DescribeReply | ClassifyReply
"""The replies that have a report of their own."""

_TEMPLATES: dict[type[BaseModel], str] = {
    SolveReply: "explanation.html",
    CheckReply: "check.html",
    OddOneOutReply: "odd_one_out.html",
    DescribeReply: "describe.html",
    ClassifyReply: "classify.html",
}


def explanation(reply: Explained) -> str:
    """The markup alone, for a page that loads explanation.css itself."""
    return render(_TEMPLATES[type(reply)], reply=reply)


def report(reply: Explained, title: str) -> str:
    """A whole document that needs no other file."""
    return render("report.html", reply=reply, title=title, template=_TEMPLATES[type(reply)])


def fragment(model: BaseModel) -> str:
    """Any request or reply, with its styles, for a notebook."""
    return render("notebook.html", reply=model, template=_TEMPLATES.get(type(model)))


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("whichside.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["plain_layout"] = Layout()  # For the replies that have none.
    environment.filters |= {
        "data_url": _data_url,
        "image_size": _image_size,
        "bits": lambda bits: f"{bits:.1f}".replace("-", "−"),
        "percent": lambda share: "under 1%" if share < 0.01 else f"{share:.0%}",
        "findings": _findings,
        "sentence": lambda text: text[:1].upper() + text[1:],
    }
    environment.tests |= {
        "picture": _is_picture,
        "model": lambda value: isinstance(value, BaseModel),
    }
    return environment


def _is_picture(value: object) -> bool:
    return isinstance(value, bytes) or (isinstance(value, str) and value.startswith("<svg"))


def _data_url(picture: bytes | str) -> str:
    """PNG bytes or SVG text. As an image, SVG can run no script."""
    kind, content = (
        ("png", picture) if isinstance(picture, bytes) else ("svg+xml", picture.encode())
    )
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _image_size(png: bytes) -> tuple[int, int]:
    with PIL.Image.open(io.BytesIO(png), formats=["PNG"]) as image:
        return image.size


def _findings(panel: PanelExplanation) -> list[tuple[str, str, str]]:
    """A letter, a claim and an answer for each part of a reading. A lone claim needs no letter."""
    parts = [part.rpartition(": ") for part in panel.reading.split("; ") if part]
    letters = cycle(string.ascii_uppercase if len(parts) > 1 else [""])
    return [(next(letters), claim, answer) for claim, _, answer in parts]
