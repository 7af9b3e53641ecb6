"""The predicates in which rules are stated.

A predicate is one decorated function in any module here. Its name is its Prolog name, and its
docstring is its entry in docs/vocabulary.md.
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
    return sorted(DEFINITIONS, key=lambda d: (d.predicate.cost, d.predicate.name, d.kind.name))
