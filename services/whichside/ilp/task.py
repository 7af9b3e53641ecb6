"""A task's files, in either of the peers' forms, loaded into Prolog."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from whichside.common.errors import InvalidInputError
from whichside.ilp import settings as known
from whichside.ilp.language import Language, Mode
from whichside.ilp.prolog.worker import Worker

POPPER_FILES = {"bk.pl": "background", "exs.pl": "labelled(train)", "bias.pl": "bias"}
TEST_FOLDER = "test set/"

_COMMENT = re.compile(r"%\*.*?(?:\*%|\Z)|%[^\n]*", re.DOTALL)
_STATEMENT = re.compile(r'(?:"[^"\n]*"|\.\.|[^."]++|")+\.')
_ONLY_IN_ASP = re.compile(r"^\s*:[-~]|[#{@]|!=|\.\.|\bnot\s|;")
_SINGLE_TYPE = re.compile(
    r":-clause\((\w+)\),#count\{(\w+):(?:clause_var\(\1,\2\),)?var_type\(\1,\2,(\w+)\)\}(?:!=|>)1\."
)


@dataclass(frozen=True)
class Sources:
    files: Mapping[str, str]
    roles: Mapping[str, str]
    """The files that Prolog starts from, and what each holds."""
    defaults: known.Settings
    constraints: tuple[str, ...] = ()
    """Statements of Popper's bias that are not Prolog."""


@dataclass(frozen=True)
class Task:
    languages: tuple[Language, ...]
    """One for each head."""
    ignored: tuple[str, ...]
    missing: tuple[str, ...]
    """Predicates that have a mode and no definition."""


def arrange(files: Mapping[str, str], test_files: Mapping[str, str]) -> Sources:
    """Tells Popper's form from Aleph's two by the names of the files."""
    texts = {name: _plain(text) for name, text in files.items()}
    tests = {TEST_FOLDER + name: _plain(text) for name, text in test_files.items()}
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
    whole = [name for name, text in texts.items() if "begin_in_pos" in text]
    if len(whole) != 1:
        raise InvalidInputError(
            "files: expected bk.pl, exs.pl and bias.pl; or NAME.b, NAME.f and NAME.n; "
            "or one Aleph file with a begin_in_pos section"
        )
    return Sources(texts | tests, {whole[0]: "background"} | test_roles, known.ALEPH)


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
        if len(found) != 1:
            advice = " (an empty file will do)" if ending == ".n" else ""
            raise InvalidInputError(f"files: {stem}{ending} is missing{advice}")
        roles[found[0]] = _example_role(found[0], "train")
    return roles


def _split_bias(text: str) -> tuple[str, tuple[str, ...]]:
    """The bias is ASP. Its facts and plain rules are also Prolog, and keep their line numbers."""
    constraints = []

    def blank(match: re.Match[str]) -> str:
        return "\n" * match[0].count("\n")

    def translate(match: re.Match[str]) -> str:
        if _ONLY_IN_ASP.search(match[0]):
            constraints.append(" ".join(match[0].split()))
            return blank(match)
        return re.sub(r",(\s*\))", r"\1", match[0]) + " "

    text = _COMMENT.sub(blank, text)
    end = text.rfind(".") + 1
    return _STATEMENT.sub(translate, text[:end]) + text[end:], tuple(constraints)


def read_task(prolog: Worker, sources: Sources, overrides: Mapping[str, str]) -> Task:
    """Asks a worker that has loaded `sources` what they declare."""
    head_rows, body_rows, determinations, pairs, notes = prolog.ask("declared")
    heads, bodies = ([Mode(*row) for row in rows] for rows in (head_rows, body_rows))
    popper = sources.defaults is known.POPPER
    if not heads:
        wanted = "bias.pl has no head_pred" if popper else "there is no modeh that fits a positive"
        raise InvalidInputError(f"{wanted}: declare the predicate to learn")
    settings, ignored = known.apply(sources.defaults, [*pairs, *sorted(overrides.items())])
    missing = tuple(dict.fromkeys(m.predicate for m in bodies if m.definition == "missing"))
    if missing and popper:
        raise InvalidInputError(
            f"bias.pl names {', '.join(missing)}, which bk.pl does not define "
            "(declare it dynamic if it has no facts)"
        )
    single_types = set()
    for constraint in sources.constraints:
        match = _SINGLE_TYPE.fullmatch(constraint.replace(" ", ""))
        if match and all(list(head.types).count(match[3]) == 1 for head in heads):
            single_types.add(match[3])
        else:
            ignored.append(constraint)

    languages = []
    for head in heads:
        determined = {body for target, body in determinations if target == head.predicate}
        modes = [mode for mode in bodies if not determined or _is_determined(mode, determined)]
        recursive = settings.recursion or any(mode.predicate == head.predicate for mode in modes)
        modes = [mode for mode in modes if mode.definition in ("facts", "rules") and mode.roles]
        if settings.negation:
            modes += [replace(mode, negated=True) for mode in modes if not mode.negated]
        languages.append(Language(head, tuple(modes), settings, frozenset(single_types), recursive))
    usable = {mode.predicate for language in languages for mode in language.modes}
    ignored += dict.fromkeys(
        f"the mode for {mode.predicate}, which " + _why_unused(mode)
        for mode in bodies
        if mode.predicate not in usable and mode.definition in ("facts", "rules")
    )
    return Task(tuple(languages), (*ignored, *notes), missing)


def _is_determined(mode: Mode, determined: set[str]) -> bool:
    negations = {"not/1", "(not)/1", "(\\+)/1"}
    return mode.predicate in determined or (bool(mode.negated) and bool(negations & determined))


def _why_unused(mode: Mode) -> str:
    return "no determination names" if mode.roles else "has no +, - or # argument"
