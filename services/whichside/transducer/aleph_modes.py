"""Aleph's mode declarations for the geometric facts."""

from whichside.rules.facts import Facts
from whichside.rules.modes import modes_by_kinds


def geometric_modes(facts: Facts) -> list[str]:
    """Figures with their properties, and comparisons of their measures."""
    predicates = [m.predicate for m in modes_by_kinds(facts)["figures",] if not m.constants]
    modes = [("figure/2", "*, figure(+program, -figure)")]
    modes += [(f"{p.name}/1", f"1, {p.name}(+figure)") for p in predicates if not p.step]
    for name in (p.name for p in predicates if p.wording.more):
        modes += [
            (f"{name}/2", f"1, {name}(+figure, -{name})"),
            ("(>)/2", f"1, (+{name}) > (+{name})"),
        ]
    determinations = dict.fromkeys(signature for signature, _ in modes)
    return [
        *(f":- modeb({mode})." for _, mode in modes),
        *(f":- determination(left/1, {signature})." for signature in determinations),
    ]
