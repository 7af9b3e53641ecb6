"""Text files as people save them."""

from pathlib import Path

from whichside.common.errors import InvalidInputError


def plain_text(text: str) -> str:
    """Without a byte-order mark, and with every line ending as a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode_text(content: bytes, name: str) -> str:
    """UTF-8 with any line endings, with or without a byte-order mark."""
    try:
        return plain_text(content.decode())
    except UnicodeDecodeError as error:
        raise InvalidInputError(
            f"{name} is not UTF-8 text (see byte {error.start}): save it as UTF-8"
        ) from error


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))
