"""Random well-typed terms, which take every name of the language in turn."""

import itertools
import random
from collections import Counter, defaultdict

from whichside.common.errors import InvalidInputError
from whichside.rules.binders import BINDERS
from whichside.rules.checking import type_of
from whichside.rules.facts import HAS, HULLS
from whichside.rules.library import library
from whichside.rules.operators import OPERATORS
from whichside.rules.terms import TRUE, head_of, subterms
from whichside.rules.types import NUMBER, TRUTH, Type

CONSTANTS = (0.0, 1.0, 2.0, 3.0, -1.0, 0.5, -7.25, 20.0, 90.0)
COMMON_KINDS = ("figures", "figures", "figures", "parts", "corners", "strokes")


def one(kind):
    return Type("thing", kind)


def many(kind):
    return Type("things", kind)


def type_of_call(name, takes, facts):
    """None if it cannot be said of such arguments."""
    scope = dict(zip("abc", takes, strict=False))
    try:
        return type_of((name, *scope), scope, facts)
    except InvalidInputError:
        return None


def _signatures(facts):
    """Each name but the binders, with arguments that it may take."""
    for name, operator in OPERATORS.items():
        yield name, tuple(map(Type, operator.takes))
    yield from (("when", (TRUTH, NUMBER)), ("either", (NUMBER, NUMBER)))
    yield from itertools.product(("and", "or"), ((TRUTH,) * 2, (TRUTH,) * 3))
    for kind in facts.tables:
        yield from ((kind, ()), ("same", (one(kind),) * 2), ("union", (many(kind),) * 2))
        yield from (("others", (one(kind),) * count) for count in (1, 2))
        yield from ((other, (one(kind),)) for other in facts.tables)
    for name, kinds in facts.primitives:
        yield name, tuple(map(one, kinds))
    for name, definition in library().items():
        for kinds in [*definition.prices, *((kind, kind) for kind in ("figures", "parts", HULLS))]:
            things = map(one, itertools.cycle(kinds or ["figures"]))
            yield name, tuple(next(things) if p in "xyz" else NUMBER for p in definition.parameters)


class RandomTerms:
    def __init__(self, facts, seed, most_variables):
        self._rng, self._most_variables = random.Random(seed), most_variables
        self._hulled = [k for k in facts.tables if (HAS, (HULLS, k)) in facts.primitives]
        self._kinds = [*COMMON_KINDS * 4, *facts.tables]
        self._ways = defaultdict(lambda: defaultdict(list))
        for name, takes in _signatures(facts):
            if gives := type_of_call(name, takes, facts):
                self._ways[gives][name].append(takes)
        for name, binder in BINDERS.items():
            kinds = [HULLS] if name == "hull" else facts.tables
            for kind in kinds if binder.gives in ("thing", "things") else [""]:
                self._ways[Type(binder.gives, kind)][name] = []
        self._uses = Counter()

    def names(self, gives):
        return list(self._ways[gives])

    def make(self, gives, scope=(), depth=2, name=None):
        """`scope` pairs each variable with its kind, innermost last."""
        known = [variable for variable, kind in dict(scope).items() if one(kind) == gives]
        if known and self._rng.random() < 0.85:
            return self._rng.choice([known[-1], *known])
        if name is None and (depth <= 0 or len(scope) > self._most_variables):
            return self._leaf(gives, scope, known)
        name = name or self._least_used(gives)
        self._uses[name] += 1
        if name in BINDERS:
            return self._binder(name, gives.kind or self._rng.choice(self._kinds), scope, depth)
        ways, kinds = self._ways[gives][name], {one(kind) for _, kind in scope}
        takes = self._rng.choice([way for way in ways if kinds & set(way)] or ways)
        return self._call(name, takes, gives, scope, depth)

    def _least_used(self, gives):
        names = self.names(gives)
        if self._rng.random() < 0.6:
            names = [name for name in names if name in BINDERS or name in OPERATORS] or names
        return min(self._rng.sample(names, min(len(names), 4)), key=lambda name: self._uses[name])

    def _call(self, name, takes, gives, scope, depth):
        """Inside binders for the things that it needs, so that it is mostly defined."""
        needed = Counter(each.kind for each in takes if each.sort == "thing")
        lacking = list(needed - Counter(dict(scope).values()))
        if lacking and not gives.kind and len(scope) < self._most_variables:
            variable, source = self._variable(scope), self.make(many(lacking[0]), scope, 0)
            body = self._call(name, takes, gives, (*scope, (variable, lacking[0])), depth)
            binder = self._rng.choice(("some", "all", "no") if gives == TRUTH else ("sum", "most"))
            return (binder, variable, source, TRUE, body)
        return (name, *(self.make(each, scope, depth - 1) for each in takes))

    def _binder(self, name, kind, scope, depth):
        kind = self._rng.choice(self._hulled) if name == "hull" else kind
        variable, source = self._variable(scope), self.make(many(kind), scope, depth - 1)
        inner = (*scope, (variable, kind))
        condition = self.make(TRUTH, inner, depth - 1) if self._rng.random() < 0.4 else TRUE
        sorts = (many(kind) if sort == "things" else Type(sort) for sort in BINDERS[name].bodies)
        bodies = [self.make(sort, inner, depth - 1) for sort in sorts]
        if name == "reach" and "reach" in map(head_of, subterms(bodies[0])):
            bodies[0] = variable
        if name == "nth" and self._rng.random() < 0.8:
            bodies[1] = self._rng.choice((1.0, 2.0))
        return (name, variable, source, condition, *bodies)

    def _variable(self, scope):
        """Now and then one that hides another."""
        return "x" if self._rng.random() < 0.1 else "xyzwvutsrqponm"[len(scope)]

    def _leaf(self, gives, scope, known):
        if gives == TRUTH:
            if self._rng.random() < 0.1:
                return TRUE
            comparison = self._rng.choice(("<", ">", ">=", "="))
            return (comparison, self._leaf(NUMBER, scope, []), self._rng.choice(CONSTANTS))
        if gives == NUMBER:
            if self._rng.random() < 0.25:
                return self._rng.choice(CONSTANTS)
            return self._measure(scope) or ("count", "x", (self._rng.choice(COMMON_KINDS),), TRUE)
        if gives.kind == HULLS:
            return ("hull", "x", (self._rng.choice(COMMON_KINDS),), TRUE)
        if gives.sort == "things" or gives.kind in self._ways[gives]:
            return (gives.kind,)
        if known:
            return known[-1]
        return ("first", "x", (gives.kind,), TRUE, self._measure([("x", gives.kind)]) or 1.0)

    def _measure(self, scope):
        """A plain measure of the innermost variable, if it has one."""
        for variable, kind in scope[-1:]:
            plain = ("across", "altitude", "size", "argument_1", "round_count", "lightness")
            if names := [name for name in plain if (one(kind),) in self._ways[NUMBER][name]]:
                return (self._rng.choice(names), variable)
        return None
