"""PDF and HEIC files."""

import io

import numpy as np
import PIL.Image
import pillow_heif
import pypdfium2
import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import decode
from whichside.images.pictures import gray_of


def pdf_of(panels, blank_pages=0):
    file = io.BytesIO()
    first, *others = map(PIL.Image.fromarray, panels)
    first.save(file, "PDF", save_all=True, append_images=others, quality=95, resolution=200)
    document, file = pypdfium2.PdfDocument(file.getvalue()), io.BytesIO()
    for _ in range(blank_pages):
        document.new_page(100, 100)
    document.save(file)
    return file.getvalue()


def heic_of(panel):
    file = io.BytesIO()
    pillow_heif.from_pillow(PIL.Image.fromarray(panel).convert("RGB")).save(file, quality=90)
    return file.getvalue()


@pytest.mark.parametrize("save", [heic_of, lambda panel: pdf_of([panel], 1)], ids=["HEIC", "PDF"])
def test_a_picture_comes_back_at_its_own_size(panels, save):
    found = gray_of(decode(save(panels[0]), "sheet"))
    np.testing.assert_array_equal(found < 128, panels[0] < 128)


def test_a_vast_drawn_page_is_drawn_at_a_useful_size():
    pdf = b"""%PDF-1.4
    1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
    2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
    3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 14000 7000] /Contents 4 0 R>> endobj
    4 0 obj <</Length 18>> stream\n0 0 7000 7000 re f\nendstream endobj
    trailer <</Root 1 0 R>>"""
    page = decode(pdf, "sheet")
    assert page.shape == (1200, 2400)
    assert (page[:, :1190] == 0).all() and (page[:, 1210:] == 255).all()


def test_no_page_is_dropped(panels):
    with pytest.raises(InvalidInputError, match="sheet is a PDF that has 3 pages"):
        decode(pdf_of(panels[:3]), "sheet")


def test_a_heic_is_held_to_the_limit_and_named_if_damaged(panels, monkeypatch):
    with pytest.raises(InvalidInputError, match="sheet is"):
        decode(heic_of(panels[0])[:-200], "sheet")
    monkeypatch.setattr("whichside.images.decoding.MAX_PIXELS", 10_000)
    with pytest.raises(LimitExceededError, match="too many pixels"):
        decode(heic_of(panels[0]), "sheet")
