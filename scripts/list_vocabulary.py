"""Prints docs/vocabulary.md, from the definitions of kinds, primitives and library terms."""

import inspect
import sys
from collections import defaultdict
from typing import NamedTuple

from whichside.rules.facts import HAS
from whichside.rules.library import library
from whichside.transducer.vocabulary import all_definitions

INTRODUCTION = """\
# The vocabulary

These are the names of [the rule language](language.md), in [the panel's units](logo.md#the-panel).
This page is [generated](architecture.md#making-a-change) from the source, which also has each
name's definition and price.

## Kinds

A figure is connected ink, and `drawing` is all of a panel's ink. A part is an empty or a solid
region of a figure, and a side is a stroke from corner to corner. Other kinds are
[readings](readings.md). In Prolog, `figure(Panel, X)` says that X is a figure in the panel, and
`has(X, Y)` that Y is a part or a member of X. A search relates things of a kind only if no
example has more of them than "Related up to". A given rule relates up to 100.

| Kind | In Prolog | In English | Related up to | Has |
|---|---|---|---:|---|"""

PRIMITIVES = """
## Primitives

`/v1/transduce` states these as facts, such as `solid(X)` and `gap(X, Y, V)`. Each is said of the
kinds in brackets, or of figures if none is given. The search does not try them all. FUNCTION names
a LOGO function, an [invented figure](synthesis.md#invented-figures), or a model that the panels of
an odd one out share."""

LIBRARY = """
## Library terms

Each stands for a term in [`rules/library/`](../services/whichside/rules/library), and
`/v1/transduce` states it as a clause. x and y are things, and n and m are numbers. The search tries
a term on the kinds in brackets, or on figures if none is given. Your own rule may say it of any
kind on which its definition is well typed."""


class Entry(NamedTuple):
    call: str
    is_number: bool
    meaning: str
    kinds: frozenset[tuple[str, ...]]


def list_kinds(definitions, kinds):
    print(INTRODUCTION)
    owning = [d.kinds for d in definitions if d.predicate.name == HAS]
    for kind in kinds:
        is_related = any(
            d.kinds == (kind, kind) and d.predicate.step and not d.is_sparse for d in definitions
        )
        limit = kind.most_related if is_related else ""
        parts = ", ".join(part.name for whole, part in owning if whole is kind)
        print(f"| `{kind.name}` | `{kind.predicate}` | {kind.noun} | {limit} | {parts} |")


def primitives(definitions):
    uses = defaultdict(list)
    for each in definitions:
        if each.predicate.name != HAS:
            uses[each.predicate.name].append(each)
    # A lent primitive may be computed another way, but it means the same.
    originals = {d.compute.__name__: d.compute for d in definitions}
    for name, (first, *_) in uses.items():
        variables = ", ".join("xy"[: len(first.kinds)])
        call = f"{name}{'_FUNCTION' * bool(first.per_function)}({variables})"
        kinds = frozenset(tuple(kind.name for kind in d.kinds) for d in uses[name])
        meaning = " ".join(inspect.getdoc(originals[name]).split())
        topic = originals[name].__module__.rpartition(".")[2]
        yield topic, Entry(call, bool(first.predicate.step), meaning, kinds)


def library_terms():
    for each in library().values():
        call = f"{each.name}({', '.join(each.parameters)})"
        is_number = bool(each.template.step)
        yield each.topic, Entry(call, is_number, each.meaning, frozenset(each.prices))


def bracket(kinds, every_kind):
    names = {" with ".join(dict.fromkeys(each)) for each in kinds}
    if names in ({"figures"}, {""}):
        return ""
    if not names:
        return " (not searched)"
    if names <= every_kind and len(names) > len(every_kind) / 2:
        return f" (all but {', '.join(sorted(every_kind - names))})"
    return f" ({', '.join(sorted(names))})"


def list_entries(introduction, entries, every_kind):
    """A list for each topic's truths and one for its numbers. Like entries share a line."""
    print(introduction)
    lists = defaultdict(lambda: defaultdict(list))
    for topic, entry in sorted(entries):
        heading = topic.replace("_", " ").capitalize(), "numbers" if entry.is_number else "truths"
        lists[heading][entry.meaning + bracket(entry.kinds, every_kind)].append(f"`{entry.call}`")
    for (topic, gives), lines in sorted(lists.items()):
        print(f"\n### {topic}: {gives}\n")
        for meaning, calls in lines.items():
            print(f"- {', '.join(calls)}: {meaning}")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    definitions = all_definitions()
    kinds = sorted({k for d in definitions for k in d.kinds}, key=lambda k: (k.cost, k.name))
    list_kinds(definitions, kinds)
    names = {kind.name for kind in kinds}
    list_entries(PRIMITIVES, primitives(definitions), names)
    list_entries(LIBRARY, library_terms(), names)
