"""A task's files, in either of the peers' forms, made ready for Prolog to read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from whichside.common.errors import InvalidInputError
from whichside.common.text import plain_text
from whichside.ilp import settings as known

POPPER_FILES = {"bk.pl": "background", "exs.pl": "labelled(train)", "bias.pl": "bias"}
TEST_FOLDER = "test set/"

_ALEPH_FILE = re.compile(r"begin_in_pos|:-\s*aleph\s*\.")
_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|%\*.*?(?:\*%|\Z)|/\*.*?(?:\*/|\Z)|%[^\n]*', re.DOTALL)
_STATEMENT = re.compile(r'(?:"[^"\n]*"|\.\.|[^."]++|")+\.')
_ONLY_IN_ASP = re.compile(r"^\s*:[-~]|[#{@]|!=|\.\.|\bnot\s|;")


@dataclass(frozen=True)
class Sources:
    files: Mapping[str, str]
    roles: Mapping[str, str]
    """The files that Prolog starts from, and what each holds."""
    defaults: known.Settings
    constraints: tuple[tuple[str, int], ...] = ()
    """Statements of Popper's bias that are not Prolog, each with its line."""

    @property
    def is_popper(self) -> bool:
        return self.defaults is known.POPPER


def arrange(files: Mapping[str, str], test_files: Mapping[str, str]) -> Sources:
    """Tells Popper's form from Aleph's two by the names of the files."""
    texts = {name: plain_text(text) for name, text in files.items()}
    tests = {TEST_FOLDER + name: plain_text(text) for name, text in test_files.items()}
    test_roles = {name: _example_role(name, "test") for name in tests}
    backgrounds = [name for name in texts if name.lower().endswith(".b")]
    if backgrounds:
        return Sources(texts | tests, _aleph_roles(backgrounds, texts) | test_roles, known.ALEPH)
    if "bias.pl" in texts or "exs.pl" in texts:
        for name in POPPER_FILES:
            if name not in texts:
                raise InvalidInputError(f"files: {name} is missing")
        texts["bias.pl"], constraints = _split_bias(texts["bias.pl"])
        return Sources(texts | tests, POPPER_FILES | test_roles, known.POPPER, constraints)
    whole = [name for name, text in texts.items() if _ALEPH_FILE.search(text)]
    if len(whole) != 1:
        raise InvalidInputError(
            "files: expected bk.pl, exs.pl and bias.pl; or NAME.b, NAME.f and NAME.n; "
            "or one Aleph file with a begin_in_pos section"
        )
    return Sources(texts | tests, {whole[0]: "background"} | test_roles, known.ALEPH)


def _example_role(name: str, which: str) -> str:
    sign = {".f": "pos", ".n": "neg"}.get(PurePosixPath(name).suffix.lower())
    return f"examples({which},{sign})" if sign else f"labelled({which})"


def _aleph_roles(backgrounds: list[str], texts: Mapping[str, str]) -> dict[str, str]:
    if len(backgrounds) > 1:
        raise InvalidInputError(f"files: send one .b file, not {' and '.join(backgrounds)}")
    stem = backgrounds[0][:-2]
    roles = {backgrounds[0]: "background"}
    for ending in (".f", ".n"):
        found = [name for name in texts if name.lower().endswith(ending)]
        found = [name for name in found if name[:-2] == stem] or found
        if len(found) > 1:
            raise InvalidInputError(f"files: {stem}{ending} is missing")
        roles |= {name: _example_role(name, "train") for name in found}
    return roles


def _split_bias(text: str) -> tuple[str, tuple[tuple[str, int], ...]]:
    """The bias is ASP. Its facts and plain rules are also Prolog, and keep their line numbers."""
    constraints = []

    def blank(match: re.Match[str]) -> str:
        return "\n" * match[0].count("\n")

    def translate(match: re.Match[str]) -> str:
        if _ONLY_IN_ASP.search(match[0]):
            line = 1 + match.string.count("\n", 0, match.end() - len(match[0].lstrip()))
            constraints.append((" ".join(match[0].split()), line))
            return blank(match)
        return re.sub(r",(\s*\))", r"\1", match[0]) + " "

    text = _STRING_OR_COMMENT.sub(lambda m: m[0] if m[0][0] == '"' else blank(m), text)
    end = text.rfind(".") + 1
    return _STATEMENT.sub(translate, text[:end]) + text[end:], tuple(constraints)
