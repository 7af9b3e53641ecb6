"""Draws the page of a PDF file."""

from whichside.common.errors import InvalidInputError
from whichside.images.confined import run_renderer

MAX_PDF_SECONDS = 20


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def pdf_to_png(data: bytes, name: str) -> bytes:
    try:
        return run_renderer("pdf_renderer.py", [], data, name, MAX_PDF_SECONDS)
    except ValueError as error:
        raise InvalidInputError(f"{name} is a PDF that {error}") from error
