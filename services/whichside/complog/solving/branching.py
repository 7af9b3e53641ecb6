"""The cheapest derivation in a small mind with no cycles, by branch and bound."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from whichside.complog.model import Goals, MindRule
from whichside.complog.solving.budget import Solution

MOST_RULES = 400
MOST_BRANCHES = 20_000
"""Past either, clingo is quicker."""


def cheapest_without_cycles(
    rules: Mapping[int, MindRule], goals: Goals, known: Solution
) -> Sequence[int] | None:
    """Its rules, each after those that give its conditions. None if this is not the way to it."""
    if len(rules) > MOST_RULES:
        return None
    ways: dict[str, list[int]] = defaultdict(list)
    sorter = TopologicalSorter[str]()
    for index, rule in rules.items():
        for concept in rule.conclusions:
            ways[concept].append(index)
            sorter.add(concept, *rule.conditions)
    try:
        order = list(sorter.static_order())
    except CycleError:
        return None
    # A set of concepts is a number. The highest is never a condition of another in the set.
    bit = {concept: 1 << place for place, concept in enumerate(order)}
    needs = {index: sum({bit[c] for c in rule.conditions}) for index, rule in rules.items()}
    best, least, cheapest_to = known.steps, known.upper, dict[int, float]()
    shares_rules = any(len(rule.conclusions) > 1 for rule in rules.values())
    branches = [(0.0, sum({bit[goal] for goal in goals}), tuple[int, ...]())]
    for _ in range(MOST_BRANCHES):
        if not branches:
            return best
        cost, wanted, steps = branches.pop()
        if cost >= (least if shares_rules else min(least, cheapest_to.get(wanted, least))):
            continue
        cheapest_to[wanted] = cost
        if not wanted:
            best, least = tuple(dict.fromkeys(steps)), cost
            continue
        concept = order[wanted.bit_length() - 1]
        for index in ways[concept]:
            extra = rules[index].cost * (index not in steps)
            branches.append((cost + extra, wanted ^ bit[concept] | needs[index], (index, *steps)))
    return None
