"""A script: SVG on stdin, PNG on stdout."""

import json
import os
import re
import sys

import resvg_py

from whichside.images.confined import REFUSED, limit_memory

# Filters only add shadows and blurs, which are no part of a drawing.
_NO_FILTERS = "* { filter: none !important }"


def _with_plain_styles(svg: str) -> str:
    if not re.search(r"(var|light-dark)\(", svg, re.I):
        return svg
    from xml.etree import ElementTree

    from whichside.images.svg_styles import resolve_styles

    root = ElementTree.fromstring(svg)
    resolve_styles(root)
    return ElementTree.tostring(root, "unicode")


def main() -> None:
    limit_memory()
    try:
        png = resvg_py.svg_to_bytes(
            _with_plain_styles(sys.stdin.buffer.read().decode()),
            dpi=96,
            style_sheet=_NO_FILTERS,
            resources_dir=os.devnull,
            **json.loads(sys.argv[1]),
        )
    except ValueError as error:
        print(error, file=sys.stderr)
        sys.exit(REFUSED)
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()
