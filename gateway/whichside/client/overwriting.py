"""A file that the user names replaces only an earlier result of its own kind.

That lets a command run again, and keeps a slip of the hand from costing an input.
"""

import io
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import PIL.Image
from google.protobuf.message import DecodeError
from pydantic import ValidationError

from whichside.api import LibraryFile, Model, SavedRule
from whichside.common.errors import InvalidInputError
from whichside.images.decoding import encode_png
from whichside.v1.dreaming_pb2 import SavedAgent

Kind = Literal["report", "rule", "library", "saved agent", "drawing", "mind model"]

_OWN_SVG = re.compile(rb'<svg [^>]*><rect width="100%" height="100%" [^>]*><g transform="translate')


def check_replaceable(path: Path, kind: Kind) -> None:
    if path.is_file() and (content := path.read_bytes()) and not is_of_kind(content, kind):
        raise InvalidInputError(
            f"{path} exists, and is not a {kind} that Whichside wrote: name another file, or "
            "delete this one first"
        )


def write_result(path: Path, content: bytes, kind: Kind) -> None:
    check_replaceable(path, kind)
    path.write_bytes(content)


def is_of_kind(content: bytes, kind: Kind) -> bool:
    return _RECOGNISERS[kind](content)


def _is_report(content: bytes) -> bool:
    return content.startswith(b"<!doctype html>") and " · Whichside</title>".encode() in content


def _parses_as(model: type[Model], content: bytes) -> bool:
    try:
        model.model_validate_json(content.decode("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError):
        return False
    return True


def _is_agent(content: bytes) -> bool:
    try:
        agent = SavedAgent.FromString(content)
    except DecodeError:
        return False
    return agent.format_version > 0 and agent.HasField("task")


def _is_drawing(content: bytes) -> bool:
    """Other programs would lay out the same picture differently."""
    if _OWN_SVG.match(content):
        return True
    try:
        with PIL.Image.open(io.BytesIO(content), formats=["PNG"]) as image:
            return encode_png(np.array(image)) == content
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
        return False


_RECOGNISERS: dict[Kind, Callable[[bytes], bool]] = {
    "report": _is_report,
    "rule": partial(_parses_as, SavedRule),
    "library": partial(_parses_as, LibraryFile),
    "saved agent": _is_agent,
    "drawing": _is_drawing,
    "mind model": lambda content: content.startswith(b"% Whichside's mind"),
}
