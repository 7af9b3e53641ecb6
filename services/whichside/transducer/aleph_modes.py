"""Aleph's mode declarations for the geometric facts."""

from whichside.logic.facts import Facts


def geometric_modes(facts: Facts) -> list[str]:
    """Figures with their properties, and comparisons of their measures."""
    table = facts["figure"]
    modes = [("figure/2", "*, figure(+program, -figure)")]
    modes += [(f"{p.name}/1", f"1, {p.name}(+figure)") for p in table.properties]
    for name in (p.name for p in table.measures if p.wording.more):
        modes += [
            (f"{name}/2", f"1, {name}(+figure, -{name})"),
            ("(>)/2", f"1, (+{name}) > (+{name})"),
        ]
    determinations = dict.fromkeys(signature for signature, _ in modes)
    return [
        *(f":- modeb({mode})." for _, mode in modes),
        *(f":- determination(left/1, {signature})." for signature in determinations),
    ]
