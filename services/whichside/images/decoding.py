"""Image files to arrays and back. A picture is grey unless the file has some colour."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
import PIL.Image
import PIL.ImageOps
from numpy.typing import NDArray

from whichside.common.arrays import Gray, Picture
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.bmp import restore_alpha
from whichside.images.pdf import is_pdf, pdf_to_png
from whichside.images.pictures import simplest
from whichside.images.svg import declared_size, is_svg, svg_to_png
from whichside.v1.common_pb2 import Raster

MAX_PIXELS = 64_000_000
"""In one image: above an A4 page scanned at 800 dpi."""

# Pillow reads more, but some of its other formats run outside programs.
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "PPM", "WEBP", "TIFF", "AVIF")

Size = tuple[int, int]

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_PALEST_INK = 230
_TIFF_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0


def decode(data: bytes, name: str) -> Picture:
    """The picture in a file, upright and on white. Errors call it `name`, such as "left[2]"."""
    if is_svg(data) or is_pdf(data):
        data = pdf_to_png(data, name) if is_pdf(data) else svg_to_png(data, name)
    with _opened(data, name) as image:
        image.load()
        if image.format == "BMP":
            restore_alpha(image, data)
        # Cameras and editors write faulty tags, and those are no reason to refuse the pixels.
        with suppress(Exception):
            PIL.ImageOps.exif_transpose(image, in_place=True)
        return _pixels(image)


def decode_each(images: Sequence[bytes], field: str, max_pixels: int) -> Iterator[Picture]:
    """Decodes the list in a request's `field`, as long as it stays within `max_pixels` in all.

    `check_headers` tells that sooner, but cannot tell it of a PDF or an SVG without a size.
    """
    pixels = 0
    for index, data in enumerate(images):
        picture = decode(data, f"{field}[{index}]")
        pixels += math.prod(picture.shape[:2])
        _check_total(pixels, field, max_pixels)
        yield picture


def decode_all(images: Sequence[bytes], field: str) -> list[Picture]:
    check_headers(images, field, MAX_PIXELS)
    return list(decode_each(images, field, MAX_PIXELS))


def check_headers(images: Sequence[bytes], field: str, max_pixels: int) -> list[Size]:
    """The sizes that a list's files declare, if those are within `max_pixels` in all."""
    sizes = [
        _png_size(data) or check_header(data, f"{field}[{index}]")
        for index, data in enumerate(images)
    ]
    _check_total(sum(map(math.prod, sizes)), field, max_pixels)
    return sizes


def check_header(data: bytes, name: str) -> Size:
    """Raises what `decode` would for a file that is no image or too large, without decoding it.

    The size is 0 × 0 if only drawing the file can tell it.
    """
    if is_pdf(data):
        return 0, 0
    if is_svg(data):
        return declared_size(data)
    with _opened(data, name) as image:
        return image.size


def _png_size(data: bytes) -> Size | None:
    """If it is within the limit. Opening a small panel takes as long as decoding it."""
    if not data.startswith(_PNG_START):
        return None
    width, height = int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    return (width, height) if width * height <= MAX_PIXELS else None


def _check_total(pixels: int, field: str, max_pixels: int) -> None:
    if pixels > max_pixels:
        raise LimitExceededError(
            f"{field} has more than {max_pixels // 10**6} million pixels in all: "
            "send fewer or smaller images"
        )


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[PIL.Image.Image]:
    if not data:
        raise InvalidInputError(f"{name} is an empty file, not an image")
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_formats_for(data)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            yield image
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
        raise LimitExceededError(
            f"{name} has too many pixels: the limit is {MAX_PIXELS // 10**6} million"
        ) from None
    except PIL.UnidentifiedImageError:
        raise InvalidInputError(
            f"{name} is not an image: use PNG, GIF, JPEG, WebP, HEIC, BMP, TIFF, SVG or PDF"
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds of error for a broken file.
        raise InvalidInputError(f"{name} is a damaged image: {error}") from error


def _formats_for(data: bytes) -> tuple[str, ...]:
    """HEIC's decoder is loaded only for a file that may need it."""
    if data[4:8] != b"ftyp":
        return _FORMATS
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    # Pillow takes any file of this family for AVIF, and then fails on it.
    return _FORMATS if b"avif" in data[:64] else ("HEIF", *_FORMATS)


def _pixels(image: PIL.Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        return _from_deep(image)
    if image.has_transparency_data:
        return _on_white(_in_mode(image, "RGBA"))
    return simplest(np.array(_in_mode(image, "L" if image.mode in ("1", "L") else "RGB")))


def _in_mode(image: PIL.Image.Image, mode: str) -> PIL.Image.Image:
    return image if image.mode == mode else image.convert(mode)


def _from_deep(image: PIL.Image.Image) -> Gray:
    """Deep images rarely fill their range (12 bits in 16, or 0..1), so the peak is the paper."""
    levels = np.nan_to_num(np.array(image, np.float32), copy=False).clip(0)
    if image.has_transparency_data:
        levels[levels == image.info["transparency"]] = 2**16 - 1
    if getattr(image, "tag_v2", {}).get(_TIFF_PHOTOMETRIC) == _WHITE_IS_ZERO:
        levels = levels.max() - levels if levels.any() else levels + 1
    levels *= 255 / (levels.max() or 1)
    return levels.round().astype(np.uint8)


def _on_white(rgba: PIL.Image.Image) -> Picture:
    page = PIL.Image.new("RGB", rgba.size, "white")
    page.paste(rgba, mask=rgba)
    picture = np.array(page)
    # Ink too pale to show on white was drawn for a dark page. A faint veil is no ink at all.
    if picture.min() > _PALEST_INK:
        opacity = np.array(rgba.getchannel("A"))
        if opacity.mean() < 128 <= opacity.max():
            return np.asarray(255 - opacity, np.uint8)
    return simplest(picture)


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    """A PNG file of a grey, RGB or RGBA array."""
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return file.getvalue()


def to_raster(picture: Picture) -> Raster:
    height, width = picture.shape[:2]
    return Raster(width=width, height=height, pixels=picture.tobytes(), is_rgb=picture.ndim == 3)


def from_raster(raster: Raster) -> Picture:
    """A read-only view of the raster's pixels."""
    shape = (raster.height, raster.width, 3) if raster.is_rgb else (raster.height, raster.width)
    if not raster.pixels or len(raster.pixels) != math.prod(shape):
        raise InvalidInputError(
            f"a raster of {raster.width} × {raster.height} cannot hold {len(raster.pixels)} bytes"
        )
    return np.frombuffer(raster.pixels, np.uint8).reshape(shape)


def png_of(raster: Raster) -> bytes:
    return encode_png(from_raster(raster))
