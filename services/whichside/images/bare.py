"""Marks a PNG as a bare panel: one with no frame or desk, in which a large square is a figure."""

import zlib

from whichside.common.arrays import Picture
from whichside.images.decoding import encode_png

# An empty private chunk. Its last capital tells an editor to drop it if the picture changes.
_NAME = b"baRE"
_CHUNK = bytes(4) + _NAME + zlib.crc32(_NAME).to_bytes(4)
_HEADER_END = 33


def bare_png(panel: Picture) -> bytes:
    png = encode_png(panel)
    return png[:_HEADER_END] + _CHUNK + png[_HEADER_END:]


def is_bare(file: bytes) -> bool:
    return file.startswith(_CHUNK, _HEADER_END)
