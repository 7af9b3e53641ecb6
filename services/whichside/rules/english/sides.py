"""What the panels of each side show, and what a test finds in one panel."""

import numpy as np

from whichside.common.arrays import Bools
from whichside.rules.checking import predicate_of
from whichside.rules.english.phrases import Speaker
from whichside.rules.evaluation import Evaluator
from whichside.rules.margins import compared, margins
from whichside.rules.modes import classes_of
from whichside.rules.operators import COMPARISONS
from whichside.rules.quantifiers import opposite, quantified
from whichside.rules.roles import roles_in
from whichside.rules.terms import TRUE, Compound, Term, conjunction, conjuncts, head_of, negation


def describe(rule: Term, examples: Evaluator, is_left: Bools) -> tuple[str, str]:
    """What the left panels show, and what the right ones do."""
    fitting = examples.holds(rule) == is_left
    return _say(rule, True, fitting & is_left, examples), _say(
        rule, False, fitting & ~is_left, examples
    )


def _say(term: Term, holds: bool, panels: Bools, examples: Evaluator) -> str:
    """The term comes to `holds` on all of the panels."""
    assert isinstance(term, tuple)
    name, *parts = term
    if name == "not":
        return _say(parts[0], not holds, panels, examples)
    if name in ("and", "or"):
        each = (_say(p, holds, panels & (examples.holds(p) == holds), examples) for p in parts)
        return (", and " if holds == (name == "and") else ", or ").join(each)
    if name == "iff":
        first, second = (_say(part, True, examples.holds(part), examples) for part in parts)
        return (
            f"{first} if and only if {second}"
            if holds
            else f"either {first} or {second}, but not both"
        )
    unmeasured = panels & np.isnan(margins(term, examples))
    if not unmeasured.any():
        return _claim(term, holds, panels, examples)
    if (unmeasured == panels).all():
        return _absence(term, unmeasured, examples)
    claim = _claim(term, holds, panels & ~unmeasured, examples)
    return f"{claim}, or {_absence(term, unmeasured, examples)}"


def _claim(test: Compound, holds: bool, panels: Bools, examples: Evaluator) -> str:
    """In the plainest form that is true of them all."""
    seen: tuple[float, ...] = ()
    if test[0] in COMPARISONS:
        seen = tuple(examples.number(compared(test)[0])[panels].tolist())
    speaker, said = Speaker(examples, seen), test if holds else opposite(test)
    if phrase := _of_the_only(said, panels, speaker):
        return phrase
    plain = quantified(said)
    if examples.holds(plain)[panels].all():
        return speaker.clause(plain)
    # "Every" is not true where some things cannot be measured, but "no" is.
    denial = negation(quantified(opposite(said)))
    if head_of(denial) == "no" and examples.holds(denial)[panels].all():
        return Speaker(examples).clause(denial)
    return f"{speaker.clause(plain)}, wherever that can be measured"


def _of_the_only(test: Term, panels: Bools, speaker: Speaker) -> str | None:
    """ "The solid figure is a triangle", where each panel has just one solid figure."""
    examples = speaker.examples
    if not (isinstance(test, tuple) and test[0] in ("some", "no") and test[4] == TRUE):
        return None
    name, variable, (kind, *_), condition, _ = test
    conditions = conjuncts(condition)
    if kind not in examples.facts.tables or not conditions:
        return None
    for picking in ((), *((each,) for each in conditions if len(conditions) > 1)):
        known = ("some", variable, (kind,), conjunction(*picking))
        said = conjunction(*(each for each in conditions if each not in picking))
        if (examples.number(("count", *known[1:])) == 1).all():
            said = (
                said
                if name == "some"
                else _instead(known, said, panels, examples) or opposite(said)
            )
            return speaker.clause(("all", *known[1:], said))
    if name == "no" and head_of(conditions[-1]) in ("not", "no"):
        return speaker.clause(
            ("all", variable, (kind,), conjunction(*conditions[:-1]), opposite(conditions[-1]))
        )
    return None


def _instead(known: Compound, lacked: Term, panels: Bools, examples: Evaluator) -> Term | None:
    """The plainest property of the same part of speech, that it has in these panels alone."""
    _, variable, (kind,), _ = known

    def wording(call: Term) -> tuple[bool, bool]:
        predicate = (
            predicate_of(call, {variable: kind}, examples.facts)
            if isinstance(call, tuple)
            else None
        )
        return (
            (bool(predicate.wording.noun), bool(predicate.wording.adjective))
            if predicate
            else (False, False)
        )

    others = examples.holds((*known, lacked))
    for each in classes_of(kind, examples.facts)[1:]:
        call = (head_of(each), variable)
        if wording(call) == wording(lacked) != (False, False):
            has = examples.holds((*known, call))
            if has[panels].all() and not has[others].any():
                return call
    return None


def _absence(test: Compound, panels: Bools, examples: Evaluator) -> str:
    """Why these panels have nothing to measure."""
    for _, role in roles_in(test, examples.facts):
        counts, noun = examples.number(role.tally)[panels], Speaker(examples).noun(role.tally)
        if not counts.any():
            return f"there is no {noun.words()}"
        if (counts < 2).all() and (examples.number(role.tally)[~panels] > 1).all():
            return f"there are fewer than two {noun.words(many=True)}"
    return "that cannot be measured"


def readings(test: Compound, examples: Evaluator) -> list[str]:
    """What the test finds in each panel."""
    speaker = Speaker(examples)
    if test[0] in ("some", "no", "all"):
        body = opposite(test[4]) if test[0] == "all" else test[4]
        test = ("=", ("count", *test[1:3], conjunction(test[3], body)), 0.0)
    columns = []
    for quantity in (part for part in test[1:] if isinstance(part, tuple)):
        values = examples.value(quantity)
        if getattr(values, "dtype", None) != np.float64:
            return ["yes" if holds else "no" for holds in examples.holds(test)]
        if quantity[0] == "count":
            columns.append(list(map(speaker.noun(quantity).counted, values.tolist())))
        else:
            words = speaker.words(quantity).removeprefix("the ")
            columns.append([f"{words}: {'none' if np.isnan(v) else f'{v:.3g}'}" for v in values])
    return ["; ".join(each) for each in zip(*columns, strict=True)] or [""] * len(examples.facts)
