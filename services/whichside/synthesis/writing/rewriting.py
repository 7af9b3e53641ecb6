"""Rewrites primitive actions as the most probable sequence of library calls."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from whichside.logo.checking import Definition
from whichside.logo.primitives import ACTIONS, ARITHMETIC
from whichside.logo.syntax import Form, Term
from whichside.synthesis.writing.steps import COUNTER, Actions

NUMBER_BITS = 8.0
UNSEEN_BITS = 10.0
"""The cost of a name that the prior has no weight for."""
LARGEST_PATTERN = 400


class Written(NamedTuple):
    bits: float
    actions: Actions


class _Pattern(NamedTuple):
    name: str
    holes: tuple[str, ...]
    actions: Actions


class UnmatchableError(Exception):
    """A function is too large or too intricate to match what the writer writes."""


def inline(
    actions: Iterable[Term], scope: Mapping[str, Term], definitions: Mapping[str, Definition]
) -> Actions:
    """The actions with `scope` substituted and every call replaced by its body."""
    budget = LARGEST_PATTERN

    def expand(terms: Iterable[Term], scope: Mapping[str, Term], in_loop: bool) -> Form:
        nonlocal budget
        found: list[Term] = []
        for term in terms:
            budget -= 1
            if budget < 0:
                raise UnmatchableError
            if not isinstance(term, tuple):
                found.append(scope.get(term, term) if isinstance(term, str) else term)
            elif term[0] == "lambda":
                if in_loop or len(term[1]) != 1:
                    raise UnmatchableError
                body = expand(term[2:], {**scope, term[1][0]: COUNTER}, in_loop=True)
                found.append(("lambda", (COUNTER,), *body))
            else:
                head, *arguments = expand(term, scope, in_loop)
                if isinstance(head, str) and head in definitions:
                    _, parameters, body = definitions[head]
                    if len(parameters) != len(arguments):
                        raise UnmatchableError
                    found += expand(body, dict(zip(parameters, arguments, strict=True)), in_loop)
                else:
                    found.append((head, *arguments))
        return tuple(found)

    return expand(actions, scope, in_loop=False)


class Rewriter:
    """`weights` is the prior: each name's probability. A program's cost is its bits under it."""

    def __init__(self, definitions: Mapping[str, Definition], weights: Mapping[str, float]) -> None:
        self._bits = {name: -math.log2(weight) for name, weight in weights.items()}
        self._patterns: dict[tuple[Term, ...], list[_Pattern]] = {}
        """By the heads of their actions. Every prefix has an entry."""
        for name, parameters, body in definitions.values():
            holes = tuple(f"#{index}" for index in range(len(parameters)))
            with suppress(UnmatchableError):
                actions = inline(body, dict(zip(parameters, holes, strict=True)), definitions)
                if all(isinstance(action, tuple) and action[0] in ACTIONS for action in actions):
                    heads = tuple(action[0] for action in actions)
                    for count in range(1, len(heads)):
                        self._patterns.setdefault(heads[:count], [])
                    self._patterns.setdefault(heads, []).append(_Pattern(name, holes, actions))

    def bits(self, terms: Iterable[Term]) -> float:
        total = 0.0
        for term in terms:
            if isinstance(term, tuple):
                # The writer's differences and quotients are constants, and are printed as such.
                total += NUMBER_BITS if term[0] in ("-", "/") else self.bits(term)
            else:
                total += self._bits.get(term, UNSEEN_BITS) if isinstance(term, str) else NUMBER_BITS
        return total

    def rewrite(self, actions: Sequence[Form]) -> Written:
        """Dynamic programming from the last action back to the first."""
        heads = tuple(action[0] for action in actions)
        costs = [0.0] * (len(actions) + 1)
        choices: dict[int, tuple[Form, int]] = {}
        for start in reversed(range(len(actions))):
            bits, call = self._kept(actions[start])
            costs[start], choices[start] = bits + costs[start + 1], (call, start + 1)
            for end in range(start + 1, len(actions) + 1):
                if (patterns := self._patterns.get(heads[start:end])) is None:
                    break
                for name, holes, pattern in patterns:
                    bound: dict[str, Term] = {}
                    if _bind(pattern, actions[start:end], bound) and all(h in bound for h in holes):
                        call = (name, *map(bound.__getitem__, holes))
                        if (cost := self.bits(call) + costs[end]) < costs[start]:
                            costs[start], choices[start] = cost, (call, end)
        calls, start = [], 0
        while start < len(actions):
            call, start = choices[start]
            calls.append(call)
        return Written(costs[0], tuple(calls))

    def _kept(self, action: Form) -> tuple[float, Form]:
        """The action itself, with any body rewritten."""
        head = action[0]
        if head == "for":
            bits, body = self.rewrite(action[2][2:])
            return bits + self.bits((action[:2], action[2][:2])), (
                *action[:2],
                action[2][:2] + body,
            )
        if head in ACTIONS and ACTIONS[head].is_block:
            count = 1 + len(ACTIONS[head].parameters)
            bits, body = self.rewrite(action[count:])
            return bits + self.bits(action[:count]), action[:count] + body
        return self.bits(action), action


def _bind(patterns: Form, terms: Sequence[Term], bound: dict[str, Term]) -> bool:
    """Matches term by term. A hole takes any number, but not a loop's counter."""
    if len(patterns) != len(terms):
        return False
    for pattern, term in zip(patterns, terms, strict=True):
        if isinstance(pattern, tuple):
            if not isinstance(term, tuple) or not _bind(pattern, term, bound):
                return False
        elif not isinstance(pattern, str) or pattern[0] != "#":
            if pattern != term:
                return False
        elif not _is_value(term) or bound.setdefault(pattern, term) != term:
            return False
    return True


def _is_value(term: Term) -> bool:
    if isinstance(term, tuple):
        return term[0] in ARITHMETIC and all(map(_is_value, term[1:]))
    return term != COUNTER
