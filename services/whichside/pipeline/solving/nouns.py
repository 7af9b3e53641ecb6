"""English for numbers and for selections of things."""

import re

from whichside.logic.facts import Facts
from whichside.logic.theory import Selection
from whichside.v1.facts_pb2 import Wording

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def plural(noun: str) -> str:
    if joint := re.search(" (of|that|with|whose) ", noun):
        rest = noun[joint.start() :].replace("that is ", "that are ")
        rest = rest.replace("that has ", "that have ").replace("that does ", "that do ")
        return plural(noun[: joint.start()]) + re.sub(r"\b(that \w+)s\b", r"\1", rest)
    if noun.endswith("ty"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch")) else "s")


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def counted(number: float, noun: str) -> str:
    word = NUMBERS[int(number)] if 0 <= number < len(NUMBERS) else f"{number:.0f}"
    return f"{word} {noun if number == 1 else plural(noun)}"


def _as_complement(wording: Wording) -> str:
    """A noun or an adjective, to follow "is"."""
    if wording.noun:
        return with_article(wording.noun)
    if _is_superlative(wording.adjective):
        return f"the {wording.adjective}"
    return wording.adjective.replace("outline", "an outline")


def predicated(wording: Wording, holds: bool) -> str:
    """A property as a verb phrase: "is solid", "does not have a curve"."""
    if wording.qualifier.startswith("with "):
        what = wording.qualifier.removeprefix("with ")
        if holds:
            return f"has {what}"
        return (
            f"has a {what.removeprefix('no ')}"
            if what.startswith("no ")
            else f"does not have {what}"
        )
    if wording.qualifier.startswith("whose "):
        return f"has {'a' if holds else 'no'} " + " that ".join(wording.qualifier.split(" ", 2)[1:])
    if wording.qualifier.startswith("that "):
        _, verb, rest = wording.qualifier.split(" ", 2)
        return f"{verb} {rest}" if holds else f"does not {verb.removesuffix('s')} {rest}"
    return f"is {'not ' * (not holds)}{_as_complement(wording)}"


def noun_for(selection: Selection, facts: Facts) -> str:
    """Such as "solid triangle", with no article."""
    table = facts[selection.kind]
    wordings = [table.predicates[name].wording for name in selection.having]
    adjectives = [wording.adjective for wording in wordings if wording.adjective]
    # "The largest solid figure" would mean the largest of the solid ones.
    if len(wordings) > 1 and (rank := next(filter(_is_superlative, adjectives), None)):
        adjectives.remove(rank)
        ranks = [f"that is the {rank} {table.kind.wording.noun}"]
    else:
        ranks = []
    head, *other_nouns = [w.noun for w in wordings if w.noun] or [table.kind.wording.noun]
    # A part or a line may have the shape of a figure without being one.
    shapes = facts["figure"].columns if "figure" in facts and selection.kind != "figure" else {}
    if any(
        name in shapes and table.predicates[name].wording.noun == head for name in selection.having
    ):
        head = f"{head}-shaped {table.kind.wording.noun}"
    lacking = (table.predicates[name].wording for name in selection.lacking)
    qualifiers = [
        *(wording.qualifier for wording in wordings if wording.qualifier),
        *(f"that is also {with_article(noun)}" for noun in other_nouns),
        *ranks,
        *(f"that {predicated(wording, False)}" for wording in lacking),
    ]
    return " ".join((*adjectives, head, " and ".join(qualifiers))).rstrip()


def _is_superlative(adjective: str) -> bool:
    return adjective.endswith(("est", "most")) or adjective.startswith("most ")
