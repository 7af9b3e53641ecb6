"""Draws an SVG file, without letting it reach anything outside itself."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.confined import run_renderer

MAX_SVG_ELEMENTS = 20_000
MAX_SVG_DEPTH = 100
MAX_SVG_SECONDS = 10

_DEFAULT_SIDE = 1024
_OWN_SIZES = range(64, 4097)
_EMBEDDED_RASTER = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,")


def is_svg(data: bytes) -> bool:
    return data[:256].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"svg" in data


def svg_to_png(data: bytes, name: str) -> bytes:
    try:
        root = ElementTree.fromstring(data.lstrip())
        _check(root, name)
        if root.tag == "svg":
            root.set("xmlns", "http://www.w3.org/2000/svg")
        elif _local(root.tag) != "svg":
            raise ValueError(f"it starts with <{_local(root.tag)[:40]}>")
        # Browsers ignore this test. If it fails, draw.io's files show a notice in the drawing.
        for group in root.findall(".//{*}g[@requiredFeatures]"):
            del group.attrib["requiredFeatures"]
        # The renderer gets the tree that was checked, not text that it might read differently.
        return _render(root, name)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InvalidInputError(f"{name} is not an image: it is not valid SVG ({error})") from error


def _render(root: ElementTree.Element, name: str) -> bytes:
    side = None if _own_size(root) else _DEFAULT_SIDE
    options = {"width": side, "height": side, "skip_system_fonts": root.find(".//{*}text") is None}
    svg = ElementTree.tostring(root)
    return run_renderer("svg_renderer.py", [json.dumps(options)], svg, name, MAX_SVG_SECONDS)


def declared_size(data: bytes) -> tuple[int, int]:
    """That at which it will be drawn, if its first tag says so, or else 0 × 0."""
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        for _, root in ElementTree.iterparse(io.BytesIO(data.lstrip()), ["start"]):
            return _own_size(root) or (0, 0)
    return 0, 0


def _own_size(root: ElementTree.Element) -> tuple[int, int] | None:
    sides = [root.get(side, "").removesuffix("px") for side in ("width", "height")]
    is_usable = all(side.isdecimal() and int(side) in _OWN_SIZES for side in sides)
    return (int(sides[0]), int(sides[1])) if is_usable else None


def _check(root: ElementTree.Element, name: str) -> None:
    """Walks the tree as the renderer will: what an element refers to counts at each mention."""
    by_id = {element.get("id"): element for element in root.iter()}
    pending = [(root, 1)]
    for _ in range(MAX_SVG_ELEMENTS):
        element, depth = pending.pop()
        if depth > MAX_SVG_DEPTH:
            raise LimitExceededError(f"{name} nests SVG elements more than {MAX_SVG_DEPTH} deep")
        mentioned = [by_id[id_] for id_ in _mentioned_ids(element, name) if id_ in by_id]
        pending += ((child, depth + 1) for child in (*element, *mentioned))
        if not pending:
            return
        if len(pending) > MAX_SVG_ELEMENTS:
            break
    raise LimitExceededError(f"{name} draws more than {MAX_SVG_ELEMENTS:,} SVG elements")


def _mentioned_ids(element: ElementTree.Element, name: str) -> Iterator[str]:
    for attribute, value in element.attrib.items():
        if _local(attribute) != "href":
            yield from re.findall(r"url\(['\" ]*#([^'\" )]{1,200})", value)
        elif _local(element.tag) == "a" or _EMBEDDED_RASTER.match(value):
            continue
        elif re.fullmatch(r"#[^/\\]*", value):
            yield value[1:]
        elif value.startswith("data:"):
            raise InvalidInputError(f"{name} embeds an SVG inside an SVG, or an unknown file")
        else:
            raise InvalidInputError(
                f"{name} is an SVG that refers to an outside file ({value[:80]!r}): embed it"
            )


def _local(name: str) -> str:
    return name.rpartition("}")[2]
