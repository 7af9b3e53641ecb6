"""Draws an SVG file, without letting it reach anything outside itself."""

import os
import re
from xml.etree import ElementTree

from whichside.common.errors import InvalidInputError, LimitExceededError

MAX_SVG_ELEMENTS = 100_000
MAX_SVG_DEPTH = 100

_DEFAULT_SIDE = 1024
_OWN_SIZES = range(64, 4097)
_INSIDE_REFERENCE = re.compile(r"#[^/\\]*\Z|data:[^,#]*,")


def is_svg(data: bytes) -> bool:
    return data[:256].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"svg" in data


def svg_to_png(data: bytes, name: str) -> bytes:
    import resvg_py

    try:
        root = ElementTree.fromstring(data.lstrip())
        _check(root, name)
        side = None if _has_usable_size(root) else _DEFAULT_SIDE
        # The renderer gets the tree that was checked, not text that it might read differently.
        return resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            background="white",
            width=side,
            height=side,
            dpi=96,
            resources_dir=os.devnull,
            skip_system_fonts=root.find(".//{*}text") is None,
        )
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InvalidInputError(f"{name} is not an image: it is not valid SVG ({error})") from error


def _has_usable_size(root: ElementTree.Element) -> bool:
    sides = [root.get(side, "").removesuffix("px") for side in ("width", "height")]
    return all(side.isdecimal() and int(side) in _OWN_SIZES for side in sides)


def _check(root: ElementTree.Element, name: str) -> None:
    pending = [(root, 1)]
    for _ in range(MAX_SVG_ELEMENTS):
        element, depth = pending.pop()
        if depth > MAX_SVG_DEPTH:
            raise LimitExceededError(f"{name} nests SVG elements more than {MAX_SVG_DEPTH} deep")
        _check_references(element, name)
        pending += ((child, depth + 1) for child in element)
        if not pending:
            return
    raise LimitExceededError(f"{name} has more than {MAX_SVG_ELEMENTS:,} SVG elements")


def _check_references(element: ElementTree.Element, name: str) -> None:
    if element.tag.rpartition("}")[2] == "a":
        return
    for attribute, target in element.attrib.items():
        if attribute.rpartition("}")[2] == "href" and not _INSIDE_REFERENCE.match(target):
            raise InvalidInputError(
                f"{name} is an SVG that refers to an outside file ({target[:80]!r}): embed it"
            )
