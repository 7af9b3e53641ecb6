"""A script: a PDF on stdin, and its one page as a PNG on stdout."""

import sys

import pypdfium2

from whichside.images.confined import REFUSED, limit_memory

DRAWN_SIDE = 2400
LONGEST_SIDE = 4800


def only_page(document: pypdfium2.PdfDocument) -> pypdfium2.PdfPage:
    """Blank pages do not count, for word processors leave them at the end."""
    pages = [page for page in document if any(True for _ in page.get_objects())] or [document[0]]
    if len(pages) > 1:
        raise ValueError(f"has {len(pages)} pages: save the one that is meant by itself")
    return pages[0]


def scale_of(page: pypdfium2.PdfPage) -> float:
    """A scan keeps its own pixels, and anything else is drawn large."""
    side, scale = max(page.get_size()), 0.0
    for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        if (right - left) * (top - bottom) > 0.8 * page.get_width() * page.get_height():
            scale = max(scale, max(image.get_px_size()) / max(right - left, top - bottom))
    # The size is rounded up, and one pixel too many would blur a whole scan.
    return float((min(scale * side or DRAWN_SIDE, LONGEST_SIDE) - 0.01) / side)


def main() -> None:
    limit_memory()
    try:
        page = only_page(pypdfium2.PdfDocument(sys.stdin.buffer.read()))
        image = page.render(scale=scale_of(page)).to_pil()
    except (ValueError, pypdfium2.PdfiumError) as error:
        print(
            error if isinstance(error, ValueError) else f"cannot be read: {error}", file=sys.stderr
        )
        sys.exit(REFUSED)
    image.save(sys.stdout.buffer, "PNG", compress_level=1)


if __name__ == "__main__":
    main()
