"""An image file inside a request or a reply: bytes in Python, base64 in JSON."""

import base64
import binascii
from contextlib import suppress
from typing import Annotated
from urllib.parse import unquote_to_bytes

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema


def _file_bytes(value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    if not isinstance(value, str):
        raise ValueError("an image must be a base64 string or a data: URL")
    with suppress(ValueError):  # Nearly all are plain, and tidying a large one takes long.
        return binascii.a2b_base64(value, strict_mode=True)
    text = value.strip()
    if text[:5].lower() == "data:":
        header, _, payload = text.partition(",")
        content = unquote_to_bytes(payload)
        return _from_base64(content) if header.lower().endswith(";base64") else content
    return _from_base64(text.encode())


def _from_base64(text: bytes) -> bytes:
    digits = b"".join(text.split()).rstrip(b"=")
    try:
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), b"-_", validate=True)
    except ValueError:
        raise ValueError("an image must be a file's contents in base64, or a data: URL") from None


def _to_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


Image = Annotated[
    bytes,
    PlainValidator(_file_bytes),
    PlainSerializer(_to_base64, return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "contentMediaType": "image/*"}),
]
