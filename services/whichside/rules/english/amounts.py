"""How much of a measure there is, in words that are true of the values seen."""

import math
import re
from typing import NamedTuple

from whichside.rules.english.grammar import Noun, negated, plural, with_article
from whichside.rules.syntax import number_text
from whichside.v1.facts_pb2 import Predicate, Wording

_OPPOSITES = {
    "above": "below", "right": "left", "larger": "smaller", "longer": "shorter", "more": "less",
    "higher": "lower", "taller": "shorter", "wider": "narrower", "lighter": "darker",
    "thicker": "thinner", "cooler": "warmer",
}  # fmt: skip


class Amount(NamedTuple):
    comparison: str
    threshold: float
    seen: tuple[float, ...] = ()
    """The values that it is said of, if they are known."""
    is_exact: bool = False
    """They are the quantity's own values, and not only bounds on them."""

    @property
    def is_above(self) -> bool:
        return self.comparison in (">", ">=")

    @property
    def nearest(self) -> float:
        """The value that is least clearly so."""
        return (min if self.is_above else max)(self.seen, default=self.threshold)

    def in_figures(self) -> str:
        words = {
            ">": "over ",
            "<": "under ",
            ">=": "at least ",
            "<=": "at most ",
            "!=": "other than ",
        }
        is_strict = self.seen and self.threshold not in self.seen and len(self.comparison) == 2
        name = self.comparison[0] if is_strict and self.comparison != "!=" else self.comparison
        return words.get(name, "") + number_text(self.threshold)

    def of(self, noun: Noun) -> str:
        """A whole number of things: "at least three corners"."""
        if self.comparison == "=":
            return "exactly " * (self.is_exact and self.threshold > 0) + noun.counted(
                self.threshold
            )
        if self.is_exact and len(set(self.seen)) == 1:
            return noun.counted(self.seen[0])
        if self.comparison == "!=":
            return f"not exactly {noun.counted(self.threshold)}"
        if self.is_above:
            least = (
                math.floor(self.threshold) + 1
                if self.comparison == ">"
                else math.ceil(self.threshold)
            )
            return f"at least {noun.counted(least)}"
        most = (
            math.ceil(self.threshold) - 1 if self.comparison == "<" else math.floor(self.threshold)
        )
        return "at most " * (most > 0) + noun.counted(most)


def measured(predicate: Predicate, amount: Amount, is_relation: bool) -> str:
    """A verb phrase. That of a relation has "{}" for its object."""
    wording = predicate.wording
    if wording.unit:
        return f"has {amount.of(Noun(wording.unit))}".replace("has not ", "does not have ")
    to = " to {}" * is_relation
    plainly = f"has {with_article(wording.noun)} of {amount.in_figures()}{to}"
    if not wording.high or amount.comparison in ("=", "!="):
        return plainly
    word, other = (wording.high, wording.low) if amount.is_above else (wording.low, wording.high)
    word, other = (each + " {}" * (is_relation and "{}" not in each) for each in (word, other))
    limits = [
        wording.low_under if wording.HasField("low_under") else None,
        wording.high_over if wording.HasField("high_over") else None,
    ]
    sign = 1 if amount.is_above else -1
    own, opposite = limits[::-sign]
    numbered = f"{word} ({wording.noun} {amount.in_figures()})"
    if own is not None:
        return word if sign * (amount.nearest - own) > 0 else plainly
    natural = predicate.landmark if predicate.HasField("landmark") else opposite
    if natural is None:
        return numbered
    beyond = sign * (amount.nearest - natural) / predicate.step
    if predicate.HasField("landmark") and amount.seen and beyond <= 0.25:
        return negated(other) if beyond > -0.5 else plainly
    return word if sign * (amount.threshold - natural) <= 2 * predicate.step else numbered


def comparatives(wording: Wording) -> tuple[str, str]:
    """That one thing has more of a measure than another, and that it has less."""
    if wording.unit:
        return f"has more {plural(wording.unit)} than", f"has fewer {plural(wording.unit)} than"
    more = wording.more or f"has a greater {wording.noun} than"
    less = re.sub(r"\w+", lambda word: _OPPOSITES.get(word[0], word[0]), more)
    return more, less if less != more else f"has a smaller {wording.noun} than"
