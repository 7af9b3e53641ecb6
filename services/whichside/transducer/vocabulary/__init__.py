"""The primitives in which rules are stated. What can be said with them is in `rules/library`.

A primitive is one decorated function in any module here. Its name is its name in terms and in
Prolog, and its docstring is its entry in docs/vocabulary.md.
"""

import importlib
import pkgutil
from functools import cache

from whichside.transducer.vocabulary.defining import DEFINITIONS, Definition


@cache
def all_definitions() -> list[Definition]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    # The order of imports must not reach the facts.
    return sorted(
        DEFINITIONS, key=lambda d: (d.predicate.cost, d.predicate.name, [k.name for k in d.kinds])
    )
