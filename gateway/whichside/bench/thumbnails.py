"""A problem at a glance, for the gallery."""

import io
from collections.abc import Collection

import PIL.Image
import PIL.ImageDraw
import PIL.ImageOps

from whichside.images.decoding import decode
from whichside.images.paper import even_out, shrink

_SIDE, _PITCH, _COLUMNS = 64, 68, 8


def thumbnail(sides: dict[str, list[bytes]], missed: Collection[tuple[str, int]]) -> bytes:
    """A row of panels for each side. Those that were sorted wrongly have a red frame."""
    columns = min(_COLUMNS, max(map(len, sides.values())))
    picture = PIL.Image.new("RGB", (columns * _PITCH, len(sides) * _PITCH), "white")
    pen = PIL.ImageDraw.Draw(picture)
    for row, (side, images) in enumerate(sides.items()):
        for column, image in enumerate(images[:columns]):
            panel = PIL.Image.fromarray(even_out(shrink(decode(image, side), _SIDE))).convert("RGB")
            x, y = column * _PITCH + 2, row * _PITCH + 2
            picture.paste(PIL.ImageOps.pad(panel, (_SIDE, _SIDE), color="white"), (x, y))
            colour, width = ("#d32f2f", 3) if (side, column) in missed else ("#ccc", 1)
            pen.rectangle((x - 1, y - 1, x + _SIDE, y + _SIDE), outline=colour, width=width)
    file = io.BytesIO()
    picture.quantize(16).save(file, "PNG")
    return file.getvalue()
