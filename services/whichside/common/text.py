"""Text files as people save them."""

import io
from pathlib import Path

from whichside.common.errors import InvalidInputError


def decode_text(content: bytes, name: str) -> str:
    """UTF-8 with any line endings, with or without a byte-order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InvalidInputError(
            f"{name} is not UTF-8 text (see byte {error.start}): save it as UTF-8"
        ) from error


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))
