"""Brings a request's `define`, `without` and `about` to the search and the ranking.

All three travel with the facts: a definition as one more primitive, and the others as prices.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from whichside.api import Knowledge, Rule
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.pipeline.asking.restating import with_term
from whichside.pipeline.familiarity import familiar_in
from whichside.pipeline.solving import perceiving
from whichside.pipeline.solving.dreams import ProblemDreams
from whichside.pipeline.solving.perceiving import Fields, Library, Percept
from whichside.rules.checking import BUILT_IN, names_in, objection_to, unknown_name
from whichside.rules.definitions import Definition, expanded, read_definitions, read_rule
from whichside.rules.evaluation import MOST_CASES, Evaluator
from whichside.rules.facts import Facts, Relation, Rivals, to_message
from whichside.rules.library import library, names_within
from whichside.rules.pairing import MOST_PAIRS, partial_relations, too_crowded, workable
from whichside.rules.scales import PLAIN, scale_of_term
from whichside.rules.syntax import parse, text_of
from whichside.rules.terms import TRUE, Term, head_of, subterms
from whichside.rules.types import NUMBER, TRUTH
from whichside.v1.common_pb2 import LibraryFunction
from whichside.v1.facts_pb2 import Predicate, Wording
from whichside.v1.synthesis_pb2 import SynthesizeResponse

DEFINED_BITS = 1.0
"""Whoever defines a name has it in mind."""
RULED_OUT_BITS = 100.0


class Advice:
    def __init__(
        self,
        knowledge: Knowledge,
        functions: Sequence[LibraryFunction],
        context: Context,
        rule: str | None = None,
        looks_twice: bool = True,
    ) -> None:
        """Checks every name, and the user's own `rule`, against the vocabulary of `functions`."""
        self._functions, self._context = list(functions), context
        self._definitions: dict[str, Definition] = {}
        self._price_changes: dict[str, float] = {}
        self.rule: Term = TRUE
        """With its definitions spelt out."""
        texts = [knowledge.define] if isinstance(knowledge.define, str) else knowledge.define
        # A user's names may be those of a reading.
        self._looks_twice = looks_twice or bool(texts or knowledge.about)
        if not (texts or knowledge.without or knowledge.about or rule):
            return
        vocabulary = perceiving.facts_of([""], functions, context, [rule] if rule else [])
        for index, text in enumerate(texts):
            with _blaming("define" if text is knowledge.define else f"define[{index}]"):
                self._definitions = read_definitions(text, self._definitions, vocabulary)
        if rule:
            with _blaming("rule"):
                self.rule = read_rule(rule, self._definitions, vocabulary)
        if rule and not self._looks_twice:
            glance = perceiving.facts_of([""], functions, context, [rule], at_a_glance=True)
            self._looks_twice = not names_within(self.rule).isdisjoint(
                names_in(vocabulary) - names_in(glance)
            )
        names = names_in(vocabulary) | self._definitions.keys()
        favoured = _checked(knowledge.about, names, "about")
        ruled_out = _with_dependants(_checked(knowledge.without, names, "without"))
        if both := sorted(favoured & ruled_out):
            raise InvalidInputError(f'about: "{both[0]}" is ruled out by without')
        self._price_changes = dict.fromkeys(sorted(favoured), -RULED_OUT_BITS)
        self._price_changes |= dict.fromkeys(sorted(ruled_out), RULED_OUT_BITS)

    def describe(self, fields: Fields, drawn: SynthesizeResponse) -> Percept:
        return self._described(fields, drawn, self._needs())

    def perceive(self, fields: Fields, library: Library) -> Percept:
        """New panels."""
        seen = perceiving.perceive(
            fields, library, self._context, self._functions, self._needs(), self._looks_twice
        )
        return self._advised(seen)

    def completed(self, seen: Percept, rules: Iterable[Term]) -> Percept:
        """New panels may lack a hull that every example had, or be too crowded for their pairs."""
        rules = list(rules)
        hulled = [rule for rule in rules if "hull" in map(head_of, subterms(rule))]
        for rule in hulled:
            seen.evaluator.value(rule)
        lacking = [rule for rule in rules if partial_relations(rule, seen.facts)]
        lacking += hulled * bool(seen.evaluator.missing_hulls)
        if not lacking:
            return seen
        needs = [*self._needs(), *(text_of(self.expanded(rule)) for rule in hulled + lacking)]
        return self._described(seen.fields, seen.drawn, needs)

    def facts_of(self, sources: Sequence[str]) -> Facts:
        facts = perceiving.facts_of(sources, self._functions, self._context, self._needs())
        return self.added_to(facts)

    def dreams_of(self, examples: Percept) -> ProblemDreams:
        sources = perceiving.sources_of(examples.drawn) if self._looks_twice else []
        library = examples.drawn.library
        return ProblemDreams(
            sources, library, examples.facts, self._context, self.added_to, self._needs()
        )

    def added_to(self, facts: Facts) -> Facts:
        if not self._definitions and not self._price_changes:
            return facts
        tables, relations = dict(facts.tables), list(facts.relations)
        panels = Evaluator(facts, self._context.call)
        for definition in filter(_is_searched, self._definitions.values()):
            if objection_to(_closed(definition), facts):
                continue  # It names an invented figure, which these panels were not compared with.
            predicate = _predicate(definition, facts)
            if len(definition.kinds) == 2:
                relations.append(_relation(definition, predicate, panels))
                continue
            kind, variable = (*definition.kinds, "drawing")[0], (*definition.parameters, "x")[0]
            values = panels.value(definition.body, panels.every(kind, variable))
            table = tables[kind]
            tables[kind] = replace(
                table,
                predicates=[*table.predicates, predicate],
                values=np.vstack((table.values, values)),
            )
        for name in tables.keys() & self._price_changes.keys():
            changed = type(tables[name].kind)()
            changed.CopyFrom(tables[name].kind)
            changed.cost = max(changed.cost + self._price_changes[name], 0)
            tables[name] = replace(tables[name], kind=changed)
        rivals = facts.rivals and Rivals(facts.rivals.panels, self.added_to(facts.rivals.facts))
        return Facts(tables, relations, rivals, self._price_changes)

    def allows(self, term: Term) -> bool:
        changes = self._price_changes
        return not changes or all(changes.get(head_of(part), 0) <= 0 for part in subterms(term))

    def allowed(self, terms: Iterable[Term], examples: Evaluator) -> list[Term]:
        """Without any that cannot be worked out on every example."""
        return workable(filter(self.allows, terms), examples)

    def expanded(self, term: Term) -> Term:
        return expanded(term, self._definitions)

    def spelt_out(self, rule: Rule, facts: Facts) -> Rule:
        """Its term, Prolog and saved form then run without the definitions or the examples."""
        named = parse(rule.term)
        if (term := self.expanded(named)) != named:
            rule = with_term(rule, term, facts).model_copy(update={"term_as_defined": rule.term})
        familiar = list(map(text_of, familiar_in(Evaluator(facts), term)))
        return rule.model_copy(
            update={"saved": rule.saved.model_copy(update={"familiar": familiar})}
        )

    def _described(self, fields: Fields, drawn: SynthesizeResponse, needs: list[str]) -> Percept:
        seen = perceiving.describe(fields, drawn, self._context, needs, self._looks_twice)
        return self._advised(seen)

    def _advised(self, percept: Percept) -> Percept:
        self._refuse_crowds(percept)
        facts = self.added_to(percept.facts)
        return percept if facts is percept.facts else replace(percept, message=to_message(facts))

    def _refuse_crowds(self, percept: Percept) -> None:
        panels = Evaluator(percept.facts, self._context.call)
        searched = filter(_is_searched, self._definitions.values())
        terms = {"the rule": self.rule} | {f'"{each.name}"': _closed(each) for each in searched}
        for name, term in terms.items():
            if not objection_to(term, percept.facts) and too_crowded(term, panels).any():
                place = too_crowded(term, panels).argmax()
                cause = f'has over {MOST_CASES:,} cases there. Narrow its outer variables with "if"'
                if not panels.too_crowded(term)[place]:
                    cause = f"relates over {MOST_PAIRS:,} pairs of things there"
                panel = perceiving.names_of(percept.fields)[place]
                raise LimitExceededError(f"{panel} is too crowded for {name}, which {cause}")

    def _needs(self) -> list[str]:
        """Terms that make the transducer state all that may be asked about, such as hulls."""
        searched = list(filter(_is_searched, self._definitions.values()))
        favoured = {name for name, change in self._price_changes.items() if change < 0}
        classes = sorted(favoured - self._definitions.keys())
        classes += [each.name for each in searched if each.kinds == ("figures",)]
        hulls = (("some", "h", ("hull", "x", ("figures",), (c, "x")), TRUE, TRUE) for c in classes)
        terms: list[Term] = [("some", "x", ("drawing",), TRUE, TRUE)] * bool(searched)
        terms += [*map(_closed, searched), *(expanded(hull, self._definitions) for hull in hulls)]
        return list(map(text_of, terms + [self.rule] * (self.rule != TRUE)))


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        kind = type(error) if error.code != InvalidInputError.code else InvalidInputError
        raise kind(f"{field}: {error}") from error


def _checked(given: Iterable[str], names: set[str], field: str) -> set[str]:
    found = {name for text in given for name in text.replace(",", " ").split()}
    if unknown := sorted(found - names):
        if unknown[0] in BUILT_IN:
            raise InvalidInputError(
                f'{field}: "{unknown[0]}" is an operator. Give a kind, a primitive or a named term'
            )
        raise InvalidInputError(f"{field}: {unknown_name(unknown[0], names)}")
    return found


def _with_dependants(names: set[str]) -> set[str]:
    return names | {name for name, each in library().items() if names & names_within(each.body)}


def _is_searched(definition: Definition) -> bool:
    """The others serve to write definitions and rules."""
    kinds = definition.kinds
    return len(kinds) <= 2 and all(kinds) and definition.gives in (TRUTH, NUMBER)


def _closed(definition: Definition) -> Term:
    """A rule that evaluates it on all its things."""
    term = ("defined", definition.body) if definition.gives == NUMBER else definition.body
    for variable, kind in zip(definition.parameters, definition.kinds, strict=True):
        term = ("all", variable, (kind,), TRUE, term)
    return term


def _predicate(definition: Definition, facts: Facts) -> Predicate:
    words = definition.name.replace("_", " ")
    predicate = Predicate(name=definition.name, cost=DEFINED_BITS)
    if definition.gives == TRUTH:
        is_verb = words.split()[0] in ("is", "has")
        if len(definition.kinds) == 2 or is_verb:
            is_verb |= words.split()[0].endswith("s")
            predicate.wording.verb = words if is_verb else f"is {words}"
        else:
            predicate.wording.adjective = words
        return predicate
    kinds = dict(zip(definition.parameters, definition.kinds, strict=True))
    scale = scale_of_term(definition.body, kinds, facts) or PLAIN
    predicate.step, predicate.knee = scale.step, scale.knee
    if not np.isnan(scale.landmark):
        predicate.landmark = scale.landmark
    predicate.wording.CopyFrom(Wording(noun=words, more=f"has a greater {words} than"))
    return predicate


def _relation(definition: Definition, predicate: Predicate, panels: Evaluator) -> Relation:
    (x, y), (first, second) = definition.parameters, definition.kinds
    _, cases = panels.range_of(("each", y, (second,), TRUE), panels.every(first, x))
    values = np.asarray(panels.value(definition.body, cases), float)
    kept = ~np.isnan(values) if predicate.step else values == 1
    firsts, seconds = (cases.bound[variable][1][kept] for variable in (x, y))
    return Relation(predicate, (first, second), firsts, seconds, values[kept])
