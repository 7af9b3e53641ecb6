"""Learns a head with the help of new predicates, which count towards the theory's size."""

from collections.abc import Iterator
from dataclasses import replace

from whichside.ilp.database import Database
from whichside.ilp.examples import Examples
from whichside.ilp.found import Found
from whichside.ilp.head import learn_head
from whichside.ilp.invention.folding import excess, folded
from whichside.ilp.invention.names import free_names, renamed
from whichside.ilp.invention.proposals import proposals
from whichside.ilp.language import Language, Mode, Theory
from whichside.ilp.search.prices import EXACT, TOLERANT, Price

SMALLEST_WITH_INVENTION = 6
LONGEST_UNFOLDED = 10
MORE_VARIABLES = 4
FIRST_EFFORT = 0.1


def learn_with_invention(
    language: Language, database: Database, examples: Examples, price: Price | None, theories: int
) -> Iterator[Found]:
    """Searches as usual, then with proposed predicates, then for longer clauses to fold."""
    settings = language.settings
    best: Found | None = None

    def cheaper(*both: Found) -> Found:
        judge = price or (TOLERANT if any(each.tolerant for each in both) else EXACT)
        return min(both, key=lambda each: judge.of(each.theory.size, *each.mistakes))

    def search(wider: Language, defined: dict[Mode, Theory]) -> Iterator[Found]:
        nonlocal best
        view, latest = database.assuming(sum(defined.values(), Theory())), None
        wider = replace(wider, modes=(*wider.modes, *defined))
        for found in learn_head(wider, view, examples, price, 1 if defined else theories):
            if theory := _completed(found.theory, defined, language, database):
                latest = replace(found, theory=theory)
                latest = cheaper(best, latest) if best else latest
                yield latest
        best = latest or best

    loose = {
        "max_body": max(settings.max_body, min(3 * settings.max_body, LONGEST_UNFOLDED)),
        "max_vars": settings.max_vars + MORE_VARIABLES,
    }
    for effort in (FIRST_EFFORT, 1):
        brief = language.with_settings(nodes=max(1, int(effort * settings.nodes)))
        yield from search(brief, {})
        assert best
        if best.exact and best.theory.size <= SMALLEST_WITH_INVENTION:
            break
        proposed = proposals(language, database, best.theory)
        attempts = [(brief, proposed), (brief.with_settings(**loose), {})]
        attempts.append((brief.with_settings(**loose), proposed))
        for number, (wider, defined) in enumerate(attempts):
            if (defined or number == 1) and not (number and best.exact):
                yield from search(wider, defined)
        if best.exact or best.tolerant:
            break
    assert best
    yield best


def _completed(
    theory: Theory, defined: dict[Mode, Theory], language: Language, database: Database
) -> Theory | None:
    """With the definitions that it uses, and folded. None if it cannot keep to the limits."""
    settings = language.settings
    called = {literal.mode for clause in theory.clauses for literal in clause.body}
    used = [mode for mode in defined if mode in called]
    theory, more = folded(sum((defined[mode] for mode in used), theory), settings)
    too_long = any(excess(clause, settings) for clause in theory.clauses)
    if too_long or len(theory.clauses) > settings.max_clauses:
        return None
    return renamed(theory, [*used, *more], free_names(database, "inv"))
