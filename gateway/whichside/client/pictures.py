"""Turns the ways in which Python holds a picture into an image file."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from whichside.common.errors import InvalidInputError
from whichside.images.decoding import check_header
from whichside.images.folders import (
    ProblemFiles,
    picture_paths,
    read_problem,
    read_problem_file,
    side_paths,
)

Location = str | os.PathLike[str]
Picture = Location | bytes | PIL.Image.Image | NDArray[Any]
"""An array is grey, RGB or RGBA: 0..255, floats in 0..1, or booleans that are true on the ink."""

Pictures = Picture | Iterable[Picture]
"""One or many. A folder stands for the pictures in it."""

_BATCH_FILES = 100
_BATCH_BYTES = 16 << 20  # Well under a server's limit on a body, in base64 too.


@dataclass(frozen=True)
class Files:
    """Image files for a field of a request, each with the name that its sender knows it by."""

    names: list[str]
    contents: list[bytes]

    @classmethod
    def of(cls, pictures: Pictures, name: str, start: int = 0) -> "Files":
        """A file is named by its path, and any other picture as `name[index]`."""
        given = listed(pictures)
        names = [
            os.fspath(each) if isinstance(each, str | os.PathLike) else f"{name}[{index}]"
            for index, each in enumerate(given, start)
        ]
        return cls(names, list(map(file_of, given, names)))

    @classmethod
    def named(cls, files: dict[str, bytes]) -> "Files":
        return cls(list(files), list(files.values()))

    def __add__(self, other: "Files") -> "Files":
        return Files(self.names + other.names, self.contents + other.contents)


def batches(pictures: Iterable[Picture], name: str) -> Iterator[Files]:
    """As many as one request should hold, each read only when its turn comes."""
    batch = Files([], [])
    for index, picture in enumerate(pictures):
        file = Files.of([picture], name, index)
        size = sum(map(len, (batch + file).contents))
        if batch.names and (len(batch.names) == _BATCH_FILES or size > _BATCH_BYTES):
            yield batch
            batch = Files([], [])
        batch += file
    if batch.names:
        yield batch


def path_of(location: Location) -> Path:
    return Path(location).expanduser()


def problem_files(problem: Picture | ProblemFiles) -> ProblemFiles:
    if isinstance(problem, ProblemFiles):
        return problem
    if isinstance(problem, str | os.PathLike):
        return read_problem(path_of(problem))
    return read_problem_file(file_of(problem, "problem"), "problem")


def sheet_or_zip(problem: Picture) -> bytes:
    """Its faults are found here, where its name is known."""
    if not isinstance(problem, str | os.PathLike):
        return file_of(problem, "sheet")
    data = path_of(problem).read_bytes()
    read_problem_file(data, os.fspath(problem))
    return data


def listed(pictures: Pictures, *, is_side: bool = False) -> list[Picture]:
    is_one = isinstance(pictures, str | os.PathLike | bytes | PIL.Image.Image) or (
        isinstance(pictures, np.ndarray) and _has_picture_shape(pictures)
    )
    found: list[Picture] = []
    for each in cast(Iterable[Picture], [pictures] if is_one else pictures):
        if isinstance(each, str | os.PathLike):
            found += side_paths(path_of(each)) if is_side else picture_paths([path_of(each)])
        else:
            found.append(each)
    return found


def _has_picture_shape(array: NDArray[Any]) -> bool:
    return array.ndim == 2 or array.shape[2:] in ((1,), (3,), (4,))


def file_of(picture: Picture, name: str) -> bytes:
    if isinstance(picture, bytes):
        return picture
    if isinstance(picture, str | os.PathLike):
        data = path_of(picture).read_bytes()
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
    if not _has_picture_shape(array) or not array.size or array.dtype.kind not in "biuf":
        raise InvalidInputError(
            f"{name} is not a picture: an array needs numbers in rows × columns (× 3 or 4 "
            f"channels), and this has {array.dtype} in {array.shape}"
        )
    if not np.isfinite(array).all():
        raise InvalidInputError(f"{name} is not a picture: it holds NaN or infinity")
    if array.dtype == bool:
        array = ~array
    peak = array.max()
    white = 1 if peak <= 1 else max(255, peak)
    levels = (array * (255 / white)).round().clip(0, 255).astype(np.uint8)
    return PIL.Image.fromarray(levels[..., 0] if levels.shape[2:] == (1,) else levels)
