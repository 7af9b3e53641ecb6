"""Prints docs/vocabulary.md, from the definitions of kinds, primitives and library terms."""

import inspect
import itertools
import sys
from dataclasses import replace

from whichside.rules.facts import HAS
from whichside.rules.library import library
from whichside.transducer.vocabulary import all_definitions

INTRODUCTION = """\
# The vocabulary

These are the kinds, primitives and library terms of [the rule language](language.md). Rewrite this
page with `python scripts/list_vocabulary.py > docs/vocabulary.md`.

The panel's longer side is 100 units, the origin is its centre, and angles are in degrees,
anticlockwise from the right. A number is undefined where it has no meaning, such as the axis of a
circle. Bits are what a name costs in a [rule](rules.md).

## Kinds

A figure is connected ink, and `drawing` is all of a panel's ink. A part is an empty or a solid
region of a figure, and a side is a stroke from corner to corner. In Prolog, `figure(Panel, X)` says
that X is a figure in the panel, and `has(X, Y)` that Y is a part or a member of X.

A primitive that measures two things of a kind is undefined in a panel with more of them than
"Related up to".

| Kind | In Prolog | In English | Bits | Related up to | Has |
|---|---|---|---:|---:|---|"""

PRIMITIVES = """
## Primitives

The transducer measures these, and `/v1/transduce` states them as facts: `solid(X)`, `size(X, V)`,
`gap(X, Y, V)`. A term may say each of any kind listed. The search tries only those with bits.

To add one, write a decorated function in `services/whichside/transducer/vocabulary/`:

```python
@trait(FIGURE, cost=3.5, adjective="tiny")
def tiny(things: Things[Thing]) -> Bools:
    \"\"\"Under a twentieth of the panel across.\"\"\"
    return things.shapes.size < 5
```"""

LIBRARY = """
## Library terms

Each stands for a term over the primitives, and `/v1/transduce` states it as a clause. x, y and z
are things, and n and m are numbers. A term may say each of any kind on which its definition is well
typed. The search tries only those with bits. To add one, write its entry in a TOML file in
`services/whichside/rules/library/`."""


def row(*cells):
    print("|", " | ".join(" ".join(str(cell).split()) for cell in cells), "|")


def priced(kinds, bits):
    return " and ".join(dict.fromkeys(kinds)) + ("" if bits is None else f" {bits:g}")


def gives(predicate):
    return "number" if predicate.step else "truth"


def list_kinds(definitions):
    print(INTRODUCTION)
    owning = [d.kinds for d in definitions if d.predicate.name == HAS]
    for kind in sorted({k for d in definitions for k in d.kinds}, key=lambda k: (k.cost, k.name)):
        is_related = any(
            d.kinds == (kind, kind) and d.predicate.step and not d.is_sparse for d in definitions
        )
        parts = ", ".join(part.name for whole, part in owning if whole is kind)
        names = (f"`{kind.name}`", f"`{kind.predicate}`", kind.noun)
        row(*names, f"{kind.cost:g}", kind.most_related if is_related else "", parts)


def list_primitives(definitions):
    print(PRIMITIVES)
    # A lent primitive may be computed another way, but it means the same.
    originals = {d.compute.__name__: d.compute for d in definitions}
    spoken = (
        replace(d, compute=originals[d.predicate.name])
        for d in definitions
        if d.predicate.name != HAS
    )
    in_order = sorted(spoken, key=lambda d: (d.compute.__module__, d.predicate.name))
    for module, members in itertools.groupby(in_order, lambda d: d.compute.__module__):
        print(f"\n### {module.rpartition('.')[2].title()}\n")
        print(inspect.getdoc(sys.modules[module]), end="\n\n")
        print("| Primitive | Gives | Meaning | Kinds, with its bits on each |\n|---|---|---|---|")
        for name, uses in itertools.groupby(members, lambda d: d.predicate.name):
            first, *_ = uses = list(uses)
            prices = (
                priced(
                    (k.name for k in d.kinds),
                    None if d.predicate.is_auxiliary else d.predicate.cost,
                )
                for d in uses
            )
            variables = ", ".join("xy"[: len(first.kinds)])
            call = f"`{name}{'_FUNCTION' * bool(first.per_function)}({variables})`"
            row(call, gives(first.predicate), inspect.getdoc(first.compute), ", ".join(prices))


def list_library():
    print(LIBRARY)
    in_order = sorted(library().values(), key=lambda d: (d.topic, d.name))
    for topic, members in itertools.groupby(in_order, lambda d: d.topic):
        print(f"\n### Terms of {topic}\n")
        print("| Term | Gives | Meaning | Stands for | Kinds, with its bits on each |")
        print("|---|---|---|---|---|")
        for each in members:
            call = f"`{each.name}({', '.join(each.parameters)})`"
            prices = ", ".join(priced(kinds, bits).strip() for kinds, bits in each.prices.items())
            row(call, gives(each.template), each.meaning, f"`{each.source}`", prices)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    list_kinds(all_definitions())
    list_primitives(all_definitions())
    list_library()
