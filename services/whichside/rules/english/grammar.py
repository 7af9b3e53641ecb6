"""Plurals, articles, numbers and negation. A verb phrase is written for a singular subject."""

import re
from itertools import takewhile
from typing import NamedTuple

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_IRREGULAR = {"is": "are", "has": "have", "does": "do"}


class Noun(NamedTuple):
    head: str
    adjectives: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    """Verb phrases, or anything that starts with "such that" or "other than"."""

    def words(self, many: bool = False) -> str:
        clauses = (
            each
            if each.startswith(("such that", "other than"))
            else f"that {for_many(each) if many else each}"
            for each in self.clauses
        )
        head = plural(self.head) if many else self.head
        return " ".join((*self.adjectives, head, " and ".join(clauses))).rstrip()

    def counted(self, number: float) -> str:
        return f"{number_word(number)} {self.words(many=number != 1)}"


def number_word(number: float) -> str:
    return NUMBERS[int(number)] if number in range(len(NUMBERS)) else f"{number:g}"


def plural(noun: str) -> str:
    if joint := re.search(" (of|in) ", noun):
        return plural(noun[: joint.start()]) + noun[joint.start() :]
    if noun.endswith("ty"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch")) else "s")


def with_article(words: str) -> str:
    return f"{'an' if re.match('[aeio]|un[^i]', words) else 'a'} {words}"


def _bare(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ss|ch)es$|s$", "", verb)


def for_many(phrase: str) -> str:
    """ "has a neck" for a plural subject."""
    return re.sub(
        r"(^|\b(?:and|or) )(is|has|does|\w+(?:ches|sses)|^\w+s)\b",
        lambda m: m[1] + _bare(m[2]),
        phrase,
    )


def is_denial(phrase: str) -> bool:
    """Of just one thing, so that `negated` gives that thing."""
    starts = ("is not ", "does not ", "cannot ", "is no ", "has no ")
    return phrase.startswith(starts) and not re.search(" (and|or) ", phrase)


def either(one: str, other: str, words: tuple[str, str] = ("either", "or")) -> str:
    """ "is either high or low", with what both start with said once."""
    first, second = one.split(), other.split()
    shared = sum(takewhile(bool, map(str.__eq__, first[:-1], second[:-1])))
    while shared and first[shared - 1] in ("the", "a", "an", "its", "of", "on", "to", "at"):
        shared -= 1
    return " ".join((*first[:shared], words[0], *first[shared:], words[1], *second[shared:]))


def negated(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    if re.search(r"\bneither .* nor ", phrase):
        return re.sub(r"\bneither (.*) nor ", r"either \1 or ", phrase)
    if re.search(r"\beither .* or ", phrase):
        return re.sub(r"\beither (.*?) or ", r"neither \1 nor ", phrase, count=1)
    if verb == "cannot":
        return f"can {rest}"
    if phrase.startswith("is no "):
        return f"is {with_article(rest[3:])}"
    if rest.startswith("not "):
        return f"is {rest[4:]}" if verb == "is" else _for_one(rest[4:])
    if verb in ("is", "would", "can"):
        return f"{verb} not {rest}"
    if verb == "has" and (article := re.match(r"(an?|no) (?!.* and )", rest)):
        thing = rest[article.end() :]
        return f"has {with_article(thing)}" if article[1] == "no" else f"has no {thing}"
    return f"does not {for_many(phrase)}"


def _for_one(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    return (
        ("has" if verb == "have" else verb + ("es" if verb.endswith(("s", "ch")) else "s"))
        + space
        + rest
    )


def with_object(phrase: str, thing: str) -> str:
    return phrase.replace("{}", thing) if "{}" in phrase else f"{phrase} {thing}"


def is_superlative(adjective: str) -> bool:
    return adjective.endswith(("est", "most")) or adjective.startswith("most ")
