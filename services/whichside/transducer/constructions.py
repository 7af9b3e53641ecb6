"""Which hulls to construct. Each is given as the kind and the rows of its members."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from whichside.common.call import Call
from whichside.common.errors import LimitExceededError
from whichside.rules.checking import objection_to
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import Facts
from whichside.rules.modes import classes_of
from whichside.rules.terms import Term, head_of, subterms

Hulls = set[tuple[str, tuple[int, ...]]]

ALL_BUT_ONE = range(4, 8)
"""Among so many figures, each one's others have a hull."""
MOST_HULLS = 1000


def usual_hulls(facts: Facts) -> Hulls:
    """Of all the figures, of those of each class, and of all but one."""
    panels = Evaluator(facts)
    cases = panels.every("figures", "x")
    members = np.array([panels.holds(each, cases) for each in classes_of("figures", facts)])
    hulls: Hulls = set()
    for start, stop in pairwise(facts.tables["figures"].starts.tolist()):
        rows = range(start, stop)
        for mask in {each.tobytes() for each in members[:, start:stop]}:
            hulls.add(("figures", tuple(row for row in rows if mask[row - start])))
        if len(rows) in ALL_BUT_ONE:
            hulls |= {("figures", tuple(r for r in rows if r != omitted)) for omitted in rows}
    return hulls - {("figures", ())}


def missing_hulls(rules: Sequence[Term], facts: Facts, call: Call) -> Hulls:
    panels = Evaluator(facts, call)
    for rule in rules:
        if "hull" in map(head_of, subterms(rule)) and objection_to(rule, facts) is None:
            panels.value(rule)
    homes = Counter(facts.tables[kind].panels[rows[0]] for kind, rows in panels.missing_hulls)
    if max(homes.values(), default=0) > MOST_HULLS:
        raise LimitExceededError(f"the rule needs over {MOST_HULLS:,} hulls in one panel")
    return panels.missing_hulls
