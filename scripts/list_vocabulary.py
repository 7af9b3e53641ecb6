"""Prints docs/vocabulary.md, from the predicates' definitions."""

import inspect
import itertools
import sys

from whichside.transducer.vocabulary import all_definitions

INTRODUCTION = """\
# The vocabulary

These are the facts that `/v1/transduce` adds to the first paper's, and that [rules](rules.md) are
stated in. Rewrite this page with `python scripts/list_vocabulary.py > docs/vocabulary.md`.

The panel's longer side is 100 units, the origin is its centre, and angles are in degrees. A
measure has no fact where it has no meaning, such as the axis of a circle.

To add a predicate, write one decorated function in `services/whichside/transducer/vocabulary/`:

```python
@trait(FIGURE, cost=3.5, adjective="tiny")
def tiny(things: Things[Thing]) -> Bools:
    \"\"\"Under a twentieth of the panel across.\"\"\"
    return things.shapes.size < 5
```

## Kinds

`figure(Panel, X)` says that X is a figure in the panel, and so for each kind. A figure is
connected ink, and `whole` is all of a panel's ink. A part is a white cell or a solid region of a
figure, and a side is a stroke from corner to corner. Relations are stated only in panels with few
enough things of the kind.

| Kind | In English | Bits | Related up to |
|---|---|---:|---:|"""
ARGUMENTS = {"property": "X", "measure": "X, V", "relation": "X, Y, V"}


def main():
    sys.stdout.reconfigure(encoding="utf-8")
    definitions = all_definitions()
    print(INTRODUCTION)
    for kind in sorted({d.kind for d in definitions}, key=lambda kind: (kind.cost, kind.name)):
        print(f"| `{kind.name}` | {kind.noun} | {kind.cost:g} | {kind.most_related or ''} |")
    in_order = sorted(definitions, key=lambda d: (d.compute.__module__, d.predicate.name))
    for module, members in itertools.groupby(in_order, lambda d: d.compute.__module__):
        print(f"\n## {module.rpartition('.')[2].title()}\n")
        print(inspect.getdoc(sys.modules[module]), end="\n\n")
        print("| Predicate | Meaning | Kinds, with its bits on each |\n|---|---|---|")
        for name, uses in itertools.groupby(members, lambda d: d.predicate.name):
            first, *_ = uses = list(uses)
            meaning = " ".join(inspect.getdoc(first.compute).split())
            kinds = ", ".join(f"{use.kind.name} {use.predicate.cost:g}" for use in uses)
            head = f"{name}{'_FUNCTION' * first.per_function}({ARGUMENTS[first.role]})"
            print(f"| `{head}` | {meaning} | {kinds} |")


if __name__ == "__main__":
    main()
