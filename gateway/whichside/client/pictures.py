"""Turns the ways in which Python holds a picture into an image file."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from whichside.common.errors import InvalidInputError
from whichside.images.decoding import check_header
from whichside.images.folders import ProblemFiles, picture_paths, read_problem, read_problem_file

Location = str | os.PathLike[str]
Picture = Location | bytes | PIL.Image.Image | NDArray[Any]
"""An array is grey, RGB or RGBA: 0..255, floats in 0..1, or booleans that are true on the ink."""

Pictures = Picture | Iterable[Picture]
"""One or many. A folder stands for the pictures in it."""

_CHANNELS = ((1,), (3,), (4,))


def problem_files(problem: Picture | ProblemFiles) -> ProblemFiles:
    if isinstance(problem, ProblemFiles):
        return problem
    if isinstance(problem, str | os.PathLike):
        return read_problem(Path(problem).expanduser())
    return read_problem_file(file_of(problem, "problem"), "problem")


def listed(pictures: Pictures) -> Sequence[Picture]:
    if isinstance(pictures, str | os.PathLike):
        return picture_paths([Path(pictures).expanduser()])
    if isinstance(pictures, bytes | PIL.Image.Image) or _is_one_array(pictures):
        return [cast(Picture, pictures)]
    return list(pictures)


def _is_one_array(pictures: object) -> bool:
    return isinstance(pictures, np.ndarray) and (
        pictures.ndim == 2 or pictures.shape[2:] in _CHANNELS
    )


def file_of(picture: Picture, name: str) -> bytes:
    if isinstance(picture, bytes):
        return picture
    if isinstance(picture, str | os.PathLike):
        data = Path(picture).expanduser().read_bytes()
        check_header(data, os.fspath(picture))
        return data
    image = picture if isinstance(picture, PIL.Image.Image) else _from_array(picture, name)
    file = io.BytesIO()
    if image.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
        image.save(file, "PNG", compress_level=1, exif=image.getexif())
    else:
        image.save(file, "TIFF", compression="tiff_deflate", exif=image.getexif())
    return file.getvalue()


def _from_array(values: object, name: str) -> PIL.Image.Image:
    array = np.asarray(values)
    is_picture = array.ndim == 2 or array.shape[2:] in _CHANNELS
    if not is_picture or not array.size or array.dtype.kind not in "biuf":
        raise InvalidInputError(
            f"{name} is not a picture: an array needs numbers in rows × columns (× 3 or 4 "
            f"channels), and this has {array.dtype} in {array.shape}"
        )
    if array.dtype == bool:
        array = ~array
    peak = array.max()
    white = 1 if peak <= 1 else max(255, peak)
    levels = (array * (255 / white)).round().clip(0, 255).astype(np.uint8)
    return PIL.Image.fromarray(levels[..., 0] if levels.shape[2:] == (1,) else levels)
