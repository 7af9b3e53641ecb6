import io
import zipfile

import numpy as np
import pytest

from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import encode_png
from whichside.images.folders import (
    picture_paths,
    read_problem,
    read_problem_file,
    read_problem_tree,
)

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


def test_a_problem_may_keep_its_sheet_beside_its_sides(read, pngs):
    assert read(problem(pngs) | {"sheet.png": pngs[0]}).sheet is None


def test_an_image_needs_no_suffix(read, pngs):
    files = read({"left/one": pngs[0], "left/README": b"hello", "right/two.1": pngs[1]})
    assert (files.left, files.right) == ([pngs[0]], [pngs[1]])


def test_a_picture_is_told_by_its_content_whatever_its_suffix(read, pngs):
    notes = {"left/why.html": b"<html><svg/></html>", "left/0.png.bak": pngs[2]}
    files = read({"left/scan.dat": pngs[0], "right/0.png": pngs[1], **notes})
    assert files.left == [pngs[0]]


def test_what_holds_no_new_picture_is_passed_over(read, pngs):
    extras = ["left/p1.drawio", "left/notes/a.txt", "rivals/1.json", "problem.zip"]
    assert read(problem(pngs) | dict.fromkeys(extras, b"other")).left == pngs[:3]


def test_queries_are_found_at_any_depth_and_beside_a_wrapper(read, pngs):
    paths = ["p/a/0.png", "p/b/0.png", "test/0.png", "test/a/0.png", "p/test/0.png"]
    files = read(dict(zip(paths, pngs, strict=False)))
    assert files.queries == dict(zip(paths[2:], pngs[2:], strict=False))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("left\\p1.png", "left/p1.png twice"),
        ("../left/9.png", "leads out of its folder"),
        ("queries/" * 20 + "0.png", "folders deep"),
    ],
)
def test_an_entry_with_no_place_in_the_tree_is_named(pngs, path, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_problem_file(zipped(problem(pngs) | {path: pngs[0]}), "sheet")


def test_a_folder_of_drawings_is_read_to_any_depth_and_each_once(tmp_path, pngs):
    paths = [tmp_path / name for name in ("z.png", "a/1.png", "a/b/1.png")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pngs[0])
    (tmp_path / "a/b/up").symlink_to(tmp_path)
    assert picture_paths([tmp_path]) == paths


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["left/0.png", "right/0.png", "pos/0.png", "neg/0.png"], "both left/right and pos/neg"),
        (["left/0.png", "rihgt/0.png"], "It has left/, rihgt/"),
        (["sheet.png", "old/sheet.png"], "It has old/, sheet.png"),
        (["left/0.png"], "needs a folder for each side"),
        (["left/0.png", "right/notes.txt"], "right holds no images"),
        (["0.png", "1.png"], "It has 0.png, 1.png"),
        (["left/0.png", "right/0.png", "right/1.xcf"], "right/1.xcf is not an image"),
        (["left/0.png", "right/0.png", "right/1.ps"], "right/1.ps is not an image"),
        (["left/0.png", "right/0.png", "right/1.pdf"], "right/1.pdf is not an image"),
        (["left/0.png", "right/0.png", "right/more.zip"], "right/more.zip is not an image"),
        (["left/0.png", "right/0.png", "test/a/1.drawio"], "test/a/1.drawio is not an image"),
        (["A/0.png", "B/0.png", "C/0.png", "D/deep/0.png"], "left out: C/, D/"),
        (["0/0.png", "1/0.png", "2/0.png"], "left out: 2/"),
        (["left/0.png", "right/0.png", "query.png"], "left out: query.png"),
        (["p/left/0.png", "p/right/0.png", "new.png"], "left out: new.png"),
        (["left/0.png", "left/a/1.png", "right/b/c/0.png"], "left out: .*left/a/, .*right/b/"),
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
