"""Too much text is refused when its request is made, before it is stored or sent anywhere."""

import pytest

from whichside import api
from whichside.common import text
from whichside.common.errors import LimitExceededError

LONG = " " * 500_001
HALF = {"name": "f", "source": " " * 250_001}


@pytest.mark.parametrize(
    ("model", "fields", "place"),
    [
        (api.LearnRequest, {"files": {"a": LONG * 32}, "test_files": {"b": LONG * 32}}, "files"),
        (api.RenderRequest, {"source": LONG}, "source"),
        (api.RenderRequest, {"source": "", "library": [HALF, HALF]}, "library"),
        (api.TransduceRequest, {"programs": ["", LONG]}, r"programs\[1\]"),
    ],
    ids=["task", "program", "library", "programs"],
)
def test_a_request_names_the_text_that_is_too_long(model, fields, place):
    with pytest.raises(LimitExceededError, match=f"^{place}: there are more than"):
        model(**fields)


def test_a_huge_file_is_not_read_to_its_end(whichside, tmp_path):
    with (tmp_path / "huge.pl").open("wb") as file:
        file.truncate(2 * text.MOST_FILE_MB << 20)
    result = whichside("complog", "huge.pl")
    assert result.code == 2
    assert "huge.pl is larger than the limit of 128 MB" in result.err
