import io
import zipfile

import numpy as np
import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import encode_png
from whichside.images.folders import read_problem, read_problem_file, read_problem_tree

STRAYS = {
    ".DS_Store": b"\0",
    "notes.txt": b"mine",
    "{left}/.DS_Store": b"\0",
    "{left}/._0.png": b"\0\5\26\7",
    "{left}/p1.png~": encode_png(np.zeros((1, 1), np.uint8)),
    "{right}/Thumbs.db": b"\0",
    "{right}/desktop.ini": b"",
    "{right}/.ipynb_checkpoints/0.png": b"",
    "__MACOSX/{left}/._0.png": b"\0",
}


@pytest.fixture
def pngs(panels):
    return [encode_png(panel) for panel in panels[:6]]


def problem(pngs, left="left", right="right"):
    names = ["p1.png", "P2.PNG", "p10.png"]
    files = {f"{left}/{name}": png for name, png in zip(names, pngs[:3], strict=True)}
    files |= {f"{right}/dessin é {n}.png": png for n, png in enumerate(pngs[3:5])}
    files |= {path.format(left=left, right=right): data for path, data in STRAYS.items()}
    return files | {"Queries/new.png": pngs[5]}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return file.getvalue()


@pytest.fixture(params=["folder", "zip", "wrapped zip", "windows zip", "dropped folder"])
def read(request, tmp_path):
    def read_as_form(files):
        wrapped = {f"my puzzle/{path}": data for path, data in files.items()}
        if request.param == "folder":
            for path, data in files.items():
                (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / path).write_bytes(data)
            return read_problem(tmp_path)
        if request.param == "dropped folder":
            return read_problem_tree(wrapped, "files")
        entries = {
            "zip": files,
            "wrapped zip": {"my puzzle/": b"", "__MACOSX/._x": b"", **wrapped},
            "windows zip": {path.replace("/", "\\"): data for path, data in wrapped.items()},
        }
        return read_problem_file(zipped(entries[request.param]), "puzzle.zip")

    return read_as_form


@pytest.mark.parametrize(
    "sides",
    [("left", "right"), ("Left", "RIGHT"), ("pos", "NEG"), ("A", "B"), ("a", "b"), ("1", "0")],
)
def test_each_naming_gives_the_same_problem(read, pngs, sides):
    files = read(problem(pngs, *sides))
    assert (files.left, files.right, files.sheet) == (pngs[:3], pngs[3:5], None)
    assert files.queries == {"Queries/new.png": pngs[5]}


def test_a_lone_image_is_a_sheet(read, pngs):
    assert read({"page.png": pngs[0], "answer.json": b"{}", "notes/a.txt": b""}).sheet == pngs[0]


@pytest.mark.parametrize("wrapper", ["1", "A", "test"])
def test_a_wrapping_folder_may_have_any_name(read, pngs, wrapper):
    files = read({f"{wrapper}/{path}": data for path, data in problem(pngs).items()})
    assert (files.left, files.right) == (pngs[:3], pngs[3:5])
    assert list(files.queries.values()) == [pngs[5]]


def test_queries_may_stand_beside_a_wrapped_problem(read, pngs):
    files = read({"train/a/0.png": pngs[0], "train/b/0.png": pngs[1], "test/0.png": pngs[2]})
    assert (files.left, files.queries) == ([pngs[0]], {"test/0.png": pngs[2]})


def test_sides_come_before_a_sheet(read, pngs):
    assert read(problem(pngs) | {"sheet.png": pngs[0]}).sheet is None


def test_an_image_needs_no_suffix(read, pngs):
    files = read({"left/one": pngs[0], "left/README": b"hello", "right/two.1": pngs[1]})
    assert (files.left, files.right) == ([pngs[0]], [pngs[1]])


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["left/0.png", "right/0.png", "pos/0.png", "neg/0.png"], "both left/right and pos/neg"),
        (["left/0.png", "rihgt/0.png"], "It has left/, rihgt/"),
        (["sheet.png", "old/sheet.png"], "It has old/ and 1 image"),
        (["left/0.png"], "needs a folder for each side"),
        (["left/0.png", "right/notes.txt"], "right holds no images"),
        (["0.png", "1.png"], "no folders and 2 image"),
        (["left/0.png", "right/0.png", "right/1.heic"], "right/1.heic is not an image"),
    ],
)
def test_an_unclear_folder_is_refused(read, pngs, paths, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read({path: pngs[0] if path.endswith("png") else b"other" for path in paths})


def test_a_side_spelt_in_two_ways_is_refused(pngs):
    with pytest.raises(InvalidInputError, match="both Left and left"):
        read_problem_tree(problem(pngs) | {"Left/more.png": pngs[0]}, "files")


def test_a_broken_zip_is_refused(pngs):
    with pytest.raises(InvalidInputError, match="sheet is a zip that cannot be read"):
        read_problem_file(zipped(problem(pngs))[:-40], "sheet")


def test_a_zip_bomb_is_refused_unopened(pngs):
    data = bytearray(zipped({"left/0.png": pngs[0], "right/0.png": pngs[1]}))
    size_field = data.index(b"PK\x01\x02") + 24
    data[size_field : size_field + 4] = (2**31).to_bytes(4, "little")
    with pytest.raises(LimitExceededError, match="256 MB"):
        read_problem_file(bytes(data), "sheet")
