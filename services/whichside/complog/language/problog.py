"""Translates ProbLog, at a cost of −log2 p. C_W is then that of the most probable proof."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from whichside.common.call import Call
from whichside.complog.language import terms
from whichside.complog.language.augmentation import as_active
from whichside.complog.language.grounding import instances
from whichside.complog.language.negation import (
    Complements,
    GroundClause,
    Rewritten,
    UnstratifiedError,
    is_negative,
    opposite,
)
from whichside.complog.language.parser import assemble
from whichside.complog.language.problog_syntax import Clause, Placed, defined_names, read_problog
from whichside.complog.language.syntax import Source
from whichside.complog.model import MindRule, Program, WorldRule


def from_problog(text: str, call: Call) -> Program:
    source = Source(text, "problog")
    clauses, questions = read_problog(source, call)
    defined = defined_names(clauses)
    for clause, offset in clauses:
        for rule in clause.rules():
            source.check_variables(_as_matched(rule), offset)
    program = assemble(source, questions)
    asked = [*program.evidence, *(goal for query in program.queries for goal in query)]
    conditions = (each for clause, _ in clauses for each in clause.conditions)
    suffix = ""
    while defined & {name + suffix for name in ("choice", "fails", "unproved")}:
        suffix += "_"
    if any(map(is_negative, (*asked, *conditions))):
        ground = _ground(clauses, call)
        try:
            rules = Complements(ground, suffix, call).rewritten(_spelt_out(asked, ground, defined))
        except UnstratifiedError as error:
            problem = f"{error.atom} depends on its own negation, so the program is not stratified"
            raise source.error(error.offset, problem) from None
        mind = [*rules.certain, *(rule for race in rules.races for rule in race)]
    else:
        mind = [rule for clause, _ in clauses for rule in clause.rules()]
        rules = _without_negation(clauses, call)
    # What can never hold is still mentioned, so that asking about it is no slip.
    mind += (MindRule(0, (head,), (head,)) for head in _never_given(clauses, mind))
    # A proof uses nothing up, so its rules are catalysed.
    world = [as_active(rule, "catalyst") for rule in rules.certain]
    world += _races(rules.races, f"choice{suffix}")
    return replace(
        program, mind=mind, world=world, needs_grounding=any(map(terms.is_pattern, mind))
    )


def _as_matched(rule: MindRule) -> MindRule:
    """Only the positive conditions give variables their values."""
    return rule._replace(conditions=tuple(c for c in rule.conditions if not is_negative(c)))


def _never_given(clauses: list[Placed], rules: list[MindRule]) -> list[str]:
    given = {terms.indicator(each) for rule in rules for each in rule.conclusions}
    ground = {each for rule in rules for each in rule.conclusions}
    heads = dict.fromkeys(head for clause, _ in clauses for head in clause.heads)
    return [
        terms.filled(head, {"_": "Any"})
        for head in heads
        if head not in ground and not (terms.variables([head]) and terms.indicator(head) in given)
    ]


def _without_negation(clauses: list[Placed], call: Call) -> Rewritten:
    """Only annotated disjunctions need grounding, as each instance picks one head at most."""
    certain = [rule for clause, _ in clauses if len(clause.heads) == 1 for rule in clause.rules()]
    disjunctions = {offset for clause, offset in clauses if len(clause.heads) > 1}
    races = [
        Clause(each.probabilities, each.heads, each.conditions, ()).rules()
        for each in (_ground(clauses, call) if disjunctions else ())
        if each.offset in disjunctions
    ]
    return Rewritten(certain, races)


def _ground(clauses: list[Placed], call: Call) -> list[GroundClause]:
    """The instances that could apply. A variable that is only negated means "for none"."""
    possible = [(clause, offset) for clause, offset in clauses if any(clause.probabilities)]
    rules = []
    for clause, _ in possible:
        heads = tuple(rule.conclusions[0] for rule in clause.rules())
        rules.append(_as_matched(MindRule(0, clause.conditions, heads, clause.comparisons)))
    groups = instances(rules, call)
    atoms = _by_predicate(head for group in groups for each in group for head in each.conclusions)
    ground = []
    for (clause, offset), rule, group in zip(possible, rules, groups, strict=True):
        probabilities = tuple(filter(None, clause.probabilities))
        denied = [opposite(each) for each in clause.conditions if is_negative(each)]
        for instance in group:
            call.check()
            bindings: dict[str, str] = {}
            for pair in zip(rule.conditions, instance.conditions, strict=True) if denied else ():
                terms.match(*pair, bindings)
            # What nothing could give is false already.
            negatives = [opposite(a) for each in denied for a in _matching(each, atoms, bindings)]
            conditions = (*instance.conditions, *negatives)
            ground.append(GroundClause(probabilities, instance.conclusions, conditions, offset))
    return ground


def _by_predicate(atoms: Iterable[str]) -> dict[str, dict[str, None]]:
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for atom in atoms:
        found[terms.indicator(atom)][atom] = None
    return found


def _matching(
    pattern: str, atoms: dict[str, dict[str, None]], bindings: dict[str, str]
) -> list[str]:
    pattern = terms.filled(pattern, bindings)
    alike = atoms[terms.indicator(pattern)]
    if not terms.variables([pattern]):
        return [pattern] if pattern in alike else []
    return [atom for atom in alike if terms.match(pattern, atom, {})]


def _spelt_out(asked: list[str], ground: list[GroundClause], defined: set[str]) -> list[str]:
    """The negative goals, without variables. An unknown predicate is left unmentioned."""
    atoms = _by_predicate(head for clause in ground for head in clause.heads)
    denied = [opposite(goal) for goal in asked if is_negative(goal)]
    return [
        opposite(atom)
        for each in denied
        if terms.symbols(each)[0] in defined
        for atom in (_matching(each, atoms, {}) if terms.variables([each]) else [each])
    ]


def _races(races: list[list[MindRule]], name: str) -> list[WorldRule]:
    """Outcomes exclude each other by racing for one token, which the start hands to each choice."""
    if len(races) == 1 and not any(rule.conditions for rule in races[0]):
        return [as_active(rule, "catalyst")._replace(is_start=True) for rule in races[0]]
    tokens = tuple(f"#{name}({number})" for number in range(1, len(races) + 1))
    racing = [
        as_active(rule, "catalyst")._replace(triggers=(token,))
        for token, race in zip(tokens, races, strict=True)
        for rule in race
    ]
    return [WorldRule(0, (), (), tokens, is_start=True), *racing] if racing else []
