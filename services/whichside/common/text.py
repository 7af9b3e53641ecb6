"""Text files as people save them."""

from pathlib import Path

from whichside.common.errors import InvalidInputError, LimitExceededError

MOST_FILE_MB = 128
"""No limit on a text allows more, at four bytes a character."""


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
    with path.open("rb") as file:
        content = file.read((MOST_FILE_MB << 20) + 1)
    if len(content) > MOST_FILE_MB << 20:
        raise LimitExceededError(f"{path} is larger than the limit of {MOST_FILE_MB} MB")
    return decode_text(content, str(path))
