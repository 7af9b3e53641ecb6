"""Terms as Prolog clauses, which run on the text of the facts."""

import itertools
import re
from collections.abc import Iterator, Mapping

from whichside.rules.binders import BINDERS
from whichside.rules.facts import Facts
from whichside.rules.library import Definition, library
from whichside.rules.operators import OPERATORS
from whichside.rules.prolog_facts import facts_text
from whichside.rules.syntax import number_text
from whichside.rules.terms import TRUE, Compound, Term, conjuncts

Goals = list[str]
Scope = Mapping[str, str]
"""The Prolog variable for each of the term's."""

_VARIABLE = re.compile(r"\b[A-Z]\w*")
_CALLED = re.compile(r"\b([a-z]\w*)\(")
_HELPERS = {
    text.partition("(")[0]: text + "\n"
    for text in (
        "belongs(X, Y) :- has(X, Y) ; has(Y, X).",
        "peer(X, Y) :- thing(X, Kind, Panel), thing(Y, Kind, Panel).",
        *(each.helper for each in OPERATORS.values()),
        *(each.helper for each in BINDERS.values()),
    )
    if text
}


def rule_text(rule: Term, facts: Facts) -> str:
    """Clauses that define left(Panel)."""
    ways = rule[1:] if isinstance(rule, tuple) and rule[0] == "or" else (rule,)
    bodies = (_Writer(facts).conditions(way, {}) for way in ways)
    return "".join(_clause("left(Panel)", ["panel(Panel)", *body]) for body in bodies)


def program_for(rule: Term, facts: Facts) -> str:
    """Its clauses, with just the definitions and the facts that they call."""
    texts, called = [rule_text(rule, facts)], set()
    waiting = _CALLED.findall(texts[0])
    while waiting:
        if (name := waiting.pop()) not in called:
            called.add(name)
            texts.append(_definition(name, facts))
            waiting += _CALLED.findall(texts[-1]) if name != "thing" else ()
    kinds = {name for name, table in facts.tables.items() if table.kind.predicate in called}
    return facts_text(facts, called, kinds) + "".join(texts)


def all_definitions(facts: Facts) -> str:
    return "".join(_definition(name, facts) for name in ("thing", *_HELPERS, *library()))


def _definition(name: str, facts: Facts) -> str:
    if name == "thing":
        kinds = (table.kind.predicate for table in facts.tables.values())
        return "".join(f"thing(X, {kind}, Panel) :- {kind}(Panel, X).\n" for kind in kinds)
    return _library_clause(library()[name], facts) if name in library() else _HELPERS.get(name, "")


def _library_clause(definition: Definition, facts: Facts) -> str:
    writer = _Writer(facts)
    scope = {parameter: writer.fresh(parameter) for parameter in definition.parameters}
    arguments = list(scope.values())
    if definition.template.step:
        goals, value = writer.value(definition.body, scope)
        body, arguments = [*goals, f"Value is {value}"], [*arguments, "Value"]
    else:
        body = writer.conditions(definition.body, scope)
    # Finding each thing first lets a caller leave it unbound.
    things = [f"thing({scope[p]}, _, Panel)" for p in definition.parameters if p in "xyz"]
    return _clause(f"{definition.name}({', '.join(arguments)})", [*things, *body])


def _clause(head: str, body: Goals) -> str:
    text = f"{head} :-\n    " + ",\n    ".join(body) + ".\n"
    names = _VARIABLE.findall(text)
    # Prolog warns of a named variable that is used once.
    return _VARIABLE.sub(lambda found: found[0] if names.count(found[0]) > 1 else "_", text)


def _joined(goals: Goals) -> str:
    return goals[0] if len(goals) == 1 else f"({', '.join(goals) or 'true'})"


class _Writer:
    """The goals of a truth succeed at most once, and so do those of a number or a thing."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._numbers: Iterator[int] = itertools.count(1)

    def fresh(self, stem: str) -> str:
        return f"{stem[0].upper()}{next(self._numbers)}"

    def conditions(self, term: Term, scope: Scope) -> Goals:
        return [goal for part in conjuncts(term) for goal in self._condition(part, scope)]

    def _condition(self, term: Compound, scope: Scope) -> Goals:
        name, *parts = term
        if name in BINDERS:
            return self._bind(term, scope, "")
        if name in ("or", "not", "iff"):
            each = [_joined(self.conditions(part, scope)) for part in parts]
            if name == "or":
                return [f"once(({' ; '.join(each)}))"]
            if name == "iff":
                return [f"({OPERATORS[name].prolog.format(*each, truth=self.fresh('truth'))})"]
            return [OPERATORS[name].prolog.format(*each)]
        goals, values = self._values(parts, scope)
        if name == "same":
            return [*goals, " == ".join(values)]
        if name in OPERATORS:
            return [*goals, OPERATORS[name].prolog.format(*values)]
        return [*goals, f"{name}({', '.join(values)})"]

    def _values(self, terms: list[Term], scope: Scope) -> tuple[Goals, list[str]]:
        each = [self.value(term, scope) for term in terms]
        return [goal for goals, _ in each for goal in goals], [value for _, value in each]

    def value(self, term: Term, scope: Scope, result: str = "") -> tuple[Goals, str]:
        """Goals, and then the expression of a number, or the variable of each thing in turn."""
        if not isinstance(term, tuple):
            text = scope[term] if isinstance(term, str) else number_text(term)
            return [], f"({text})" if text.startswith("-") else text
        name, *parts = term
        if name in OPERATORS:
            operator, (goals, values) = OPERATORS[name], self._values(parts, scope)
            for place, value in enumerate(values):
                # Written out twice, an expression would double in length at each level.
                if (operator.guard + operator.prolog).count(f"{{{place}}}") > 1 and "(" in value:
                    values[place] = self.fresh("value")
                    goals.append(f"{values[place]} is {value}")
            guard = [operator.guard.format(*values)] if operator.guard else []
            return [*goals, *guard], operator.prolog.format(*values)
        if name == "when":
            goals, value = self.value(parts[1], scope)
            return [*self.conditions(parts[0], scope), *goals], value
        result = result or self.fresh("value" if name not in self._facts.tables else name)
        if name in BINDERS:
            return self._bind(term, scope, result), result
        if name in ("either", "union"):
            each = (self.value(part, scope) for part in parts)
            verb = "is" if name == "either" else "="
            first, second = (", ".join([*goals, f"{result} {verb} {v}"]) for goals, v in each)
            if name == "either":
                return [f"once(({first} ; {second}))"], result
            found, distinct = self.fresh("list"), self.fresh("list")
            both = f"findall({result}, ({first} ; {second}), {found})"
            return [both, f"sort({found}, {distinct})", f"member({result}, {distinct})"], result
        goals, values = self._values(parts, scope)
        if name == "others":
            unlike = (f"{result} \\== {value}" for value in values)
            return [*goals, f"peer({values[0]}, {result})", *unlike], result
        if name in self._facts.tables:
            of_kind = f"{self._facts.tables[name].kind.predicate}(Panel, {result})"
            return [*goals, *(f"belongs({value}, {result})" for value in values), of_kind], result
        return [*goals, f"{name}({', '.join([*values, result])})"], result

    def _bind(self, term: Compound, scope: Scope, result: str) -> Goals:
        name, variable, source, condition, *bodies = term
        binder, thing = BINDERS[name], self.fresh(variable)
        found, value = self.value(source, scope, thing)
        found += [f"{thing} = {value}"] * (value != thing)
        scope = {**scope, variable: thing}
        found += self.conditions(condition, scope)
        steps: Goals = []
        if binder.gives == "truth":
            values = [_joined(self.conditions(bodies[0], scope))]
        else:
            steps, values = self._values(bodies, scope)
            found += steps if name != "reach" else []
        is_bare = name in ("some", "no") and bodies == [TRUE]
        text = (binder.prolog.replace(", {0}", "") if is_bare else binder.prolog).format(
            *values,
            x=thing,
            range=", ".join(found),
            steps=", ".join(steps) or "true",
            result=result,
            value=self.fresh("value"),
            list=self.fresh("list"),
        )
        return [text]
