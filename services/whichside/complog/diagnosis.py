"""Says why goals are unreachable."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whichside.complog.language.writing import listed
from whichside.complog.model import SIGNS, Goals, MindRule
from whichside.complog.solving.closure import Closure
from whichside.complog.solving.mind import Mind
from whichside.complog.solving.walks import START
from whichside.complog.solving.world import World

_MOST_NAMED = 10


class Diagnosis(NamedTuple):
    missing: list[str]
    reason: str


def diagnose(model: Mind | World, goals: Goals) -> Diagnosis:
    if isinstance(model, Mind):
        return _lack(model.rules, goals) or Diagnosis([], "")
    task = model.task(goals)
    return _lack(task.relaxed(), sorted(task.goal)) or _conflict(model, goals)


def _lack(rules: Sequence[MindRule], goals: Sequence[str]) -> Diagnosis | None:
    """What nothing gives, found by following blocked rules back from the goals."""
    derivable = Closure(dict(enumerate(rules))).costs
    blockers: dict[str, list[str]] = defaultdict(list)
    for rule in rules:
        for conclusion in rule.conclusions:
            blockers[conclusion] += [need for need in rule.conditions if need not in derivable]
    blocked = [goal for goal in dict.fromkeys(goals) if goal not in derivable]
    seen = set(blocked)
    for atom in blocked:
        fresh = [need for need in dict.fromkeys(blockers.get(atom, ())) if need not in seen]
        seen.update(fresh)
        blocked += fresh
    if not blocked:
        return None
    if leaves := _names(atom for atom in blocked if atom not in blockers):
        return Diagnosis(leaves, f"Nothing gives {listed(leaves, 'or')}.")
    circle = _names(blocked)
    return Diagnosis(circle, f"No fact leads into the circle of rules for {listed(circle)}.")


def _conflict(world: World, goals: Goals) -> Diagnosis:
    """Every step is possible, so something runs short: finds a few goals that show what."""
    for goal in goals:
        rest = tuple(other for other in goals if other != goal)
        if world.solve(rest).lower == math.inf:
            goals = rest
    operators = world.task(goals).operators
    users = Counter(atom for operator in operators for atom in operator.needs & operator.deletes)
    raced = _names(a for a in sorted(users) if users[a] > 1 and (a == START or a[0] in SIGNS))
    cleared = _names(
        atom.removeprefix("?")
        for operator in operators
        for atom in sorted(operator.deletes)
        if atom != START and atom[0] not in SIGNS
    )
    kinds = (("race for", raced), ("clear", cleared))
    causes = [f"rules {verb} {listed(names)}" for verb, names in kinds if names]
    problem = f"No firing sequence gives {listed(goals)}{' together' * (len(goals) > 1)}"
    return Diagnosis(raced + cleared, f"{problem}: {', and '.join(causes) or 'an event runs out'}.")


def _names(atoms: Iterable[str]) -> list[str]:
    """One name for `x` and `+x`, which stand or fall together."""
    names = ("the start token" if atom == START else atom.removeprefix("?") for atom in atoms)
    return list({name.removeprefix("+"): name for name in names}.values())[:_MOST_NAMED]
