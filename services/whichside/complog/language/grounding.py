"""Replaces each rule that has variables by those of its instances that could ever apply.

clingo sees no text of the user's: names become `c0`, `c1`, … and variables `V0`, `V1`, …
"""

import contextlib
import itertools
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.common.errors import LimitExceededError, UnavailableError
from whichside.complog.language import terms
from whichside.complog.model import MindRule, Program, Rule, WorldRule, concept_of

AnyRule = TypeVar("AnyRule", MindRule, WorldRule)

# What could be derived or hold, and which events could occur, are kept in separate predicates.
_PREFIXES = {"": "is_", "+": "set_", "-": "clear_", "#": "occur_"}
# Stands between the terms of an instance, and nowhere in them.
_SEPARATOR = ",x,"
_INSTANCE = re.compile(rf"^r\((\d+){_SEPARATOR}(.*)\)\.$", re.MULTILINE)
_CODE = re.compile(r"c(\d+)")
_MAX_INTEGER = 2**31 - 1
_KILLED = -9  # By SIGKILL, which has no name on Windows.
_POLL_S = 0.05
_TOO_LARGE = (
    f"program: grounding gives more than {limits.MAX_GROUND_RULES:,} rules or "
    f"{limits.MAX_GROUND_BYTES // 10**6} MB. A rule may build ever larger terms, or combine "
    "too many values"
)


def ground(program: Program, call: Call) -> Program:
    if not program.needs_grounding:
        return program
    return replace(
        program,
        mind=[rule for group in instances(program.mind, call) for rule in group],
        world=[rule for group in instances(program.world, call) for rule in group],
        needs_grounding=False,
    )


def instances(rules: Sequence[AnyRule], call: Call) -> list[list[AnyRule]]:
    """The instances of each rule. One without variables is its own instance."""
    groups = [[] if terms.is_pattern(rule) else [rule] for rule in rules]
    if all(groups):
        return groups
    coding = _Coding(rules)
    text = "".join(coding.encode(rule, None if groups[i] else i) for i, rule in enumerate(rules))
    found = _INSTANCE.findall(_run_grounder(text, call))
    names = ",".join(concepts for _, concepts in found)
    if len(found) > limits.MAX_GROUND_RULES or coding.length(names) > limits.MAX_GROUND_BYTES:
        raise LimitExceededError(_TOO_LARGE)
    decode = cache(coding.decode)
    for index, concepts in sorted(found):
        call.check()
        rule = rules[int(index)]
        groups[int(index)].append(_fill(rule, map(decode, concepts.split(_SEPARATOR))))
    return groups


def _sign(item: str) -> str:
    return item.removesuffix(concept_of(item))


def _fill(rule: AnyRule, concepts: Iterator[str]) -> AnyRule:
    def take(items: Iterable[str]) -> tuple[str, ...]:
        return tuple(_sign(item) + next(concepts) for item in items)

    if isinstance(rule, MindRule):
        return MindRule(rule.cost, take(rule.conditions), take(rule.conclusions))
    return WorldRule(rule.cost, take(rule.triggers), take(rule.conditions), take(rule.effects))


class _Coding:
    """Names are numbered in alphabetical order, so that clingo compares them as a user would."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        found: set[str] = set()
        for rule in rules:
            for term in (*rule.premises, *rule.results, *itertools.chain(*rule.comparisons)):
                found.update(terms.symbols(term))
        for number in filter(terms.is_number, sorted(found)):
            if abs(int(number)) > _MAX_INTEGER:
                raise LimitExceededError(
                    f"program: {number} is past {_MAX_INTEGER:,}, the limit where rules have "
                    "variables: put it in quotes"
                )
        self._symbols = sorted(found, key=lambda symbol: (symbol.strip("'"), symbol))
        self._width = len(str(len(found)))
        self._numbers = {symbol: number for number, symbol in enumerate(self._symbols)}
        self._fresh = itertools.count(len(found))

    def encode(self, rule: Rule, index: int | None) -> str:
        """ASP that derives the rule's results, and if it has an index, records its instances."""
        premises = [(_sign(item), self._term(concept_of(item))) for item in rule.premises]
        results = [(_sign(item), self._term(concept_of(item))) for item in rule.results]
        heads = [_PREFIXES[sign] + term for sign, term in results]
        heads += [_PREFIXES[""] + term for sign, term in results if sign == "+"]
        body = ",".join(
            [_PREFIXES[sign] + term for sign, term in premises]
            + [
                self._term(left) + test + self._term(right)
                for left, test, right in rule.comparisons
            ]
        )
        if index is not None:
            heads.insert(
                0, f"r({_SEPARATOR.join([str(index), *(t for _, t in premises + results)])})"
            )
        return "".join(f"{head} :- {body}.\n" if body else f"{head}.\n" for head in heads)

    def length(self, text: str) -> int:
        """Of the names in `text`, once decoded."""
        return sum(len(self._symbols[int(code[1])]) for code in _CODE.finditer(text))

    def decode(self, term: str) -> str:
        depths = itertools.accumulate((mark == "(") - (mark == ")") for mark in term)
        if term.count("(") > limits.MAX_NESTING and max(depths) > limits.MAX_NESTING:
            raise LimitExceededError(
                f"program: grounding builds a term nested more than {limits.MAX_NESTING} deep"
            )
        return _CODE.sub(lambda code: self._symbols[int(code[1])], term)

    def _term(self, term: str) -> str:
        codes = [*map(self._code, terms.symbols(term)), ""]
        return "".join(itertools.chain(*zip(terms.punctuation(term), codes, strict=True)))

    def _code(self, symbol: str) -> str:
        if terms.is_number(symbol):
            return symbol
        if terms.is_variable(symbol):
            return f"V{next(self._fresh) if symbol == '_' else self._numbers[symbol]}"
        return f"c{self._numbers[symbol]:0{self._width}}"


def _run_grounder(text: str, call: Call) -> str:
    script = Path(__file__).with_name("grounder.py")
    bounds = (str(limits.GROUNDING_CPU_S), str(limits.MAX_GROUND_BYTES))
    # Unbuffered, as containers often set Python, clingo would write ten times more slowly.
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as output:
        source.write(text)
        source.seek(0)
        command = [sys.executable, "-P", str(script), *bounds]
        with subprocess.Popen(
            command, stdin=source, stdout=output, stderr=subprocess.DEVNULL, env=environment
        ) as grounder:
            try:
                while grounder.returncode is None:
                    call.check()
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        grounder.wait(_POLL_S)
                    if os.fstat(output.fileno()).st_size >= limits.MAX_GROUND_BYTES:
                        raise LimitExceededError(_TOO_LARGE)
            finally:
                grounder.kill()
        if grounder.returncode == _KILLED:
            raise LimitExceededError(
                f"program: grounding takes more than {limits.GROUNDING_CPU_S} s of CPU time"
            )
        if grounder.returncode:
            raise UnavailableError(f"clingo's grounder failed with status {grounder.returncode}")
        output.seek(0)
        return output.read()
