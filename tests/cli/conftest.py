import sys
from types import SimpleNamespace

import pytest

from whichside.cli.main import main


@pytest.fixture
def whichside(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder. A traceback would fail the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["whichside", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=out, err=err)

    return run
