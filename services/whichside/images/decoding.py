"""Image files to grey arrays and back: rows from the top, 0 black ink and 255 white paper."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce

import numpy as np
import PIL.Image
import PIL.ImageOps
import PIL.ImageStat
from numpy.typing import NDArray
from PIL.ImageChops import difference, lighter

from whichside.common.arrays import Gray
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.svg import is_svg, svg_to_png
from whichside.v1.common_pb2 import Raster

MAX_PIXELS = 64_000_000
"""In one image: above an A4 page scanned at 800 dpi."""

# Pillow reads more, but some of its other formats run outside programs.
_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "PPM", "WEBP", "TIFF", "AVIF")

_PALEST_INK = 230
_LEAST_CONTRAST = 32
_TIFF_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0


def decode(data: bytes, name: str) -> Gray:
    """The picture in a file, upright and on white. Errors call it `name`, such as "left[2]"."""
    with _opened(svg_to_png(data, name) if is_svg(data) else data, name) as image:
        image.load()
        # Cameras and editors write faulty tags, and those are no reason to refuse the pixels.
        with suppress(Exception):
            PIL.ImageOps.exif_transpose(image, in_place=True)
        return _to_gray(image)


def decode_each(images: Sequence[bytes], field: str, max_pixels: int) -> Iterator[Gray]:
    """Decodes the list in a request's `field`, as long as it stays within `max_pixels` in all."""
    pixels = 0
    for index, data in enumerate(images):
        gray = decode(data, f"{field}[{index}]")
        pixels += gray.size
        if pixels > max_pixels:
            raise LimitExceededError(
                f"{field} has more than {max_pixels // 10**6} million pixels in all: "
                "send fewer or smaller images"
            )
        yield gray


def decode_all(images: Sequence[bytes], field: str) -> list[Gray]:
    return list(decode_each(images, field, MAX_PIXELS))


def check_header(data: bytes, name: str) -> None:
    """Raises what `decode` would for a file that is no image or too large, without decoding it."""
    if not is_svg(data):
        with _opened(data, name):
            pass


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[PIL.Image.Image]:
    if not data:
        raise InvalidInputError(f"{name} is an empty file, not an image")
    try:
        with PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            yield image
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
        raise LimitExceededError(
            f"{name} has too many pixels: the limit is {MAX_PIXELS // 10**6} million"
        ) from None
    except PIL.UnidentifiedImageError:
        raise InvalidInputError(
            f"{name} is not an image: use PNG, GIF, JPEG, WebP, BMP, TIFF or SVG"
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds of error for a broken file.
        raise InvalidInputError(f"{name} is a damaged image: {error}") from error


def _to_gray(image: PIL.Image.Image) -> Gray:
    if image.mode.startswith(("I", "F")):
        return _from_deep(image)
    if image.has_transparency_data:
        return _on_white(image.convert("RGBA"))
    if image.mode == "LAB":
        return np.array(image.getchannel("L"))
    gray = np.array(image.convert("L"))
    return _unlike_paper(image, gray) if _lacks_dark_ink(gray) else gray


def _lacks_dark_ink(gray: Gray) -> bool:
    """Light marks on a dark ground do not count: that ground may be part of the drawing."""
    paper = int(np.median(gray[::8, ::8]))
    is_light_on_dark = paper < 128 and gray.max() > paper + _LEAST_CONTRAST
    return bool(gray.min() > paper - _LEAST_CONTRAST and not is_light_on_dark)


def _unlike_paper(image: PIL.Image.Image, gray: Gray) -> Gray:
    """Ink is whatever differs clearly from the paper, such as white on blue or red on green."""
    rgb = image.convert("RGB")
    paper = PIL.Image.new("RGB", rgb.size, tuple(PIL.ImageStat.Stat(rgb).median))
    unlike = np.array(reduce(lighter, difference(rgb, paper).split()))
    if unlike.max() < 2 * _LEAST_CONTRAST:
        return gray
    return np.asarray(255 - unlike * np.float32(255 / unlike.max()) + 0.5, np.uint8)


def _from_deep(image: PIL.Image.Image) -> Gray:
    """Deep images rarely fill their range (12 bits in 16, or 0..1), so the peak is the paper."""
    levels = np.nan_to_num(np.array(image, np.float32), copy=False).clip(0)
    if image.has_transparency_data:
        levels[levels == image.info["transparency"]] = 2**16 - 1
    if getattr(image, "tag_v2", {}).get(_TIFF_PHOTOMETRIC) == _WHITE_IS_ZERO:
        levels = levels.max() - levels if levels.any() else levels + 1
    levels *= 255 / (levels.max() or 1)
    return levels.round().astype(np.uint8)


def _on_white(rgba: PIL.Image.Image) -> Gray:
    page = PIL.Image.new("L", rgba.size, 255)
    page.paste(rgba.convert("L"), mask=rgba)
    gray, opacity = np.array(page), np.array(rgba.getchannel("A"))
    # Ink too pale to show on white was drawn for a dark page. A faint veil is no ink at all.
    if gray.min() > _PALEST_INK and opacity.mean() < 128 <= opacity.max():
        return np.asarray(255 - opacity, np.uint8)
    return gray


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    """A PNG file of a grey, RGB or RGBA array."""
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return file.getvalue()


def to_raster(gray: Gray) -> Raster:
    height, width = gray.shape
    return Raster(width=width, height=height, pixels=gray.tobytes())


def from_raster(raster: Raster) -> Gray:
    """A read-only view of the raster's pixels."""
    if not raster.pixels or len(raster.pixels) != raster.width * raster.height:
        raise InvalidInputError(
            f"a raster of {raster.width} × {raster.height} cannot hold {len(raster.pixels)} pixels"
        )
    return np.frombuffer(raster.pixels, np.uint8).reshape(raster.height, raster.width)


def png_of(raster: Raster) -> bytes:
    return encode_png(from_raster(raster))
