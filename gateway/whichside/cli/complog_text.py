"""CompLog's replies as lines for a terminal."""

from collections.abc import Iterator, Sequence

from whichside import api

_MOST_STEPS = 40
_STOPS = {
    "costly_alternative": "the last alternative is costly enough",
    "cheap_aggregate": "the aggregate is cheap enough",
    "no_more_alternatives": "there are no more alternatives",
}


def is_final(reply: api.Model) -> bool:
    match reply:
        case api.ComplogAnswer():
            return reply.exact
        case api.ComplogRanking(ranking=scores) | api.ComplogDisjunction(alternatives=scores):
            return all(score.exact for score in scores)
        case api.ComplogAbduction():
            return reply.complete
    return True


def lines(reply: api.Model) -> Iterator[str]:
    match reply:
        case api.ComplogAnswer():
            given = f" given {', '.join(reply.evidence)}" if reply.evidence else ""
            yield f"Situation: {', '.join(reply.goals)}{given}"
            yield from _witness("C_W", reply.world)
            yield from _witness("C_D", reply.mind)
            if reply.difference is not None:
                raw = f" (C_W − C_D = {_bits(reply.difference)})" if reply.difference < 0 else ""
                yield f"U = {_bits(reply.unexpectedness)}{raw}, ex ante {_bits(reply.ex_ante)}"
        case api.ComplogRanking():
            yield from _scores(reply.ranking)
        case api.ComplogAbduction():
            yield from _table(
                ("causes", "prior", "likelihood", "C_W", "C_W − C_D"),
                [
                    (", ".join(e.causes), e.prior, e.likelihood, e.world_complexity, e.difference)
                    for e in reply.explanations
                ],
            )
        case api.ComplogDescription():
            rows = [(c.term, c.description_complexity, c.difference) for c in reply.candidates]
            yield from _table(("term", "C_D", "C_W − C_D"), rows)
            yield f"Best description: {reply.best or 'none is as simple as the event'}"
        case api.ComplogDisjunction():
            yield from _scores(reply.alternatives)
            cheapest, aggregate = _bits(reply.world_complexity), _bits(reply.aggregate)
            yield f"Any one: C_W = {cheapest}, aggregate {aggregate}"
            yield f"They {'exclude' if reply.exclusive else 'do not exclude'} each other."
        case api.ComplogNegation():
            rows = [(a.goal, a.world_complexity, a.aggregate) for a in reply.alternatives]
            yield from _table(("instead", "C_W", "aggregate"), rows)
            yield f"Negation: C_W = {_bits(reply.world_complexity)}; {_STOPS[reply.stop_reason]}."
        case api.ComplogText():
            yield reply.program.rstrip()


def _bits(value: float | None) -> str:
    return "none" if value is None else f"{value:.3f}".rstrip("0").rstrip(".")


def _witness(name: str, witness: api.Witness) -> Iterator[str]:
    if witness.status == "unreachable":
        yield f"{name}: unreachable. {witness.reason}"
    elif witness.status == "exact":
        yield f"{name} = {_bits(witness.upper_bound)}"
    else:
        most = "" if witness.upper_bound is None else f", at most {_bits(witness.upper_bound)}"
        yield f"{name}: bounds only: at least {_bits(witness.lower_bound)}{most}"
    yield from (f"    {step.rule}" for step in witness.steps[:_MOST_STEPS])
    if len(witness.steps) > _MOST_STEPS:
        yield f"    … {len(witness.steps):,} steps in all: --json lists them"


def _scores(scores: Sequence[api.SituationScore]) -> Iterator[str]:
    rows = [
        (
            ", ".join(score.goals) + ("" if score.exact else " (unfinished)"),
            score.world_complexity,
            score.description_complexity,
            score.difference,
        )
        for score in scores
    ]
    return _table(("situation", "C_W", "C_D", "C_W − C_D"), rows)


def _table(
    header: Sequence[str], rows: Sequence[tuple[str, *tuple[float | None, ...]]]
) -> Iterator[str]:
    cells = [header, *((name, *map(_bits, values)) for name, *values in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *values in cells:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, values, widths[1:])])
