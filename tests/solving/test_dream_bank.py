"""The bank of dreams that is kept in the user's cache folder."""

import pytest

from whichside.common.context import Context
from whichside.pipeline.solving import dream_bank


@pytest.mark.parametrize("kept_bytes", [0, 100])
def test_a_file_that_is_empty_or_cut_short_is_dreamed_again(monkeypatch, tmp_path, kept_bytes):
    monkeypatch.setattr(dream_bank, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(dream_bank, "DREAMS", 3)
    monkeypatch.setattr(dream_bank, "SAMPLE", 1)

    def opened():
        monkeypatch.setattr(dream_bank, "_banks", [])
        return dream_bank.dream_bank(Context())

    opened()
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:kept_bytes])
    assert len(opened()) == 3
    assert file.stat().st_size == len(whole)
