"""Nouns, verb phrases and clauses for any well-typed term."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from whichside.rules.binders import BINDERS
from whichside.rules.checking import Kinds, kind_of, predicate_of, within
from whichside.rules.english import grammar
from whichside.rules.english.amounts import Amount, comparatives, measured
from whichside.rules.english.grammar import Noun, negated, with_article, with_object
from whichside.rules.evaluation import Evaluator
from whichside.rules.operators import COMPARISONS, OPERATORS
from whichside.rules.quantifiers import CONVERSES, opposite
from whichside.rules.roles import Role, role_of
from whichside.rules.syntax import number_text
from whichside.rules.terms import TRUE, Compound, Term, conjunction, conjuncts, head_of, parts_of
from whichside.v1.facts_pb2 import Wording

QUANTIFIERS = ("some", "no", "all")


def mentions(term: Term) -> Iterator[str]:
    """Its free variables, each time, but not where they are only left out of `others`."""
    if isinstance(term, str):
        yield term
    elif isinstance(term, tuple) and term[0] != "others":
        bound = term[1] if term[0] in BINDERS else None
        yield from (each for part in parts_of(term) for each in mentions(part) if each != bound)


def predicated(wording: Wording) -> str:
    """A truth as a verb phrase."""
    if wording.verb:
        return wording.verb
    if wording.noun:
        return f"is {with_article(wording.noun)}"
    the = "the " * grammar.is_superlative(wording.adjective)
    return f"is {the}{wording.adjective}".replace("is outline", "is an outline")


@dataclass(frozen=True)
class Speaker:
    examples: Evaluator
    seen: tuple[float, ...] = ()
    """The values of the test's quantity, on the panels that are spoken of."""
    kinds: Kinds = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """What to call each variable."""
    roles: Mapping[str, Role] = field(default_factory=dict)

    def clause(self, term: Term) -> str:
        assert isinstance(term, tuple)
        name, *parts = term
        if name in ("and", "or"):
            return f" {name} ".join(map(self._unsure.clause, parts))
        if name in QUANTIFIERS:
            return self._quantified(term)
        subjects = dict.fromkeys(mentions(term))
        for subject in (*subjects, *(p for p in self._things_in(term) if p not in subjects)):
            if phrase := self.verb_phrase(term, subject):
                return f"{self.words(subject)} {phrase}"
        if name in COMPARISONS:
            return self._comparison(name, *parts)
        if name == "not" and head_of(parts[0]) in QUANTIFIERS:
            return self.clause(opposite(parts[0]))
        if phrase := self._of_number(term):
            return phrase
        each = self._unsure.clause if name in ("not", "iff") else self.words
        return OPERATORS[name].english.format(*map(each, parts))

    def words(self, term: Term) -> str:
        """For a number, a thing or things."""
        if not isinstance(term, tuple):
            return self.names[term] if isinstance(term, str) else number_text(term)
        name, *parts = term
        speaker, facts = self._unsure, self.examples.facts
        if name in OPERATORS:
            return OPERATORS[name].english.format(*map(speaker._operand, parts))
        if name in BINDERS:
            return speaker._bound(term)
        if name in facts.tables or name == "others":
            kind = facts.tables[kind_of(term, self.kinds, facts)].kind
            noun = kind.noun if kind.is_single else grammar.plural(kind.noun)
            if name == "others":
                return f"the other {noun}"
            return f"the {noun}" + "".join(f" of {self.words(part)}" for part in parts)
        if name == "when":
            return f"{speaker.words(parts[1])} where {speaker.clause(parts[0])}"
        if name in ("either", "union"):
            return (" or else " if name == "either" else " and ").join(map(speaker.words, parts))
        link = "between" if len(parts) == 2 else "of"
        return f"the {self._wording(term).noun} {link} {' and '.join(map(speaker.words, parts))}"

    def noun(self, binder: Compound, conditions: Compound | None = None) -> Noun:
        """For the things that it ranges over."""
        variable, source, facts = binder[1], binder[2], self.examples.facts
        inner, kind = self._naming(binder, "it")._unsure, kind_of(source, self.kinds, facts)
        heads: list[str] = []
        adjectives, clauses = [], []
        conditions = conjuncts(binder[3]) if conditions is None else conditions
        for condition in conditions:
            wording = inner._wording(condition) if condition[1:] == (variable,) else Wording()
            # "The largest solid figure" would mean the largest of the solid ones.
            is_rank = grammar.is_superlative(wording.adjective) and len(conditions) > 1
            if wording.adjective and not is_rank:
                adjectives.append(wording.adjective)
            elif wording.noun and not heads:
                heads.append(wording.noun)
            elif phrase := inner.verb_phrase(condition, variable):
                clauses.append(phrase + f" {facts.tables[kind].kind.noun}" * is_rank)
            else:
                clauses.append(f"such that {inner.clause(condition)}")
        head = heads[0] if heads else facts.tables[kind].kind.noun
        # A part or a line may have the shape of a figure without being one.
        if head in ("triangle", "circle", "square", "rectangle", "ellipse") and kind != "figures":
            head = f"{head}-shaped {facts.tables[kind].kind.noun}"
        if head_of(source) not in (kind, "others"):
            clauses.insert(0, f"is among {self._unsure.words(source)}")
        return Noun(head, tuple(adjectives), tuple(clauses))

    def verb_phrase(self, term: Term, subject: Term) -> str | None:
        """What the term says of the subject, if it can be put so."""
        assert isinstance(term, tuple)
        name, *parts = term
        if name in ("and", "or"):
            return self._joined(name, parts, subject)
        if name == "not":
            if head_of(parts[0]) in QUANTIFIERS:
                return self.verb_phrase(opposite(parts[0]), subject)
            is_simple = head_of(parts[0]) not in ("and", "or")
            phrase = self._unsure.verb_phrase(parts[0], subject) if is_simple else None
            return phrase and negated(phrase)
        if name in QUANTIFIERS:
            return self._with_quantified_object(term, subject)
        if name in COMPARISONS:
            return self._compared(name, parts[0], parts[1], subject)
        if name in OPERATORS or parts[0] != subject:
            return None
        phrase = "is" if name == "same" else predicated(self._wording(term))
        if len(parts) == 1:
            return phrase
        other = parts[1]
        return with_object(
            phrase, grammar.number_word(other) if isinstance(other, float) else self.words(other)
        )

    @property
    def _unsure(self) -> "Speaker":
        """For a part of the test, whose values are not those seen."""
        return replace(self, seen=())

    def _wording(self, call: Compound) -> Wording:
        predicate = predicate_of(call, self.kinds, self.examples.facts)
        return predicate.wording if predicate else Wording()

    def _naming(self, binder: Compound, name: str) -> "Speaker":
        facts, variable = self.examples.facts, binder[1]
        return replace(
            self,
            kinds=within(binder, self.kinds, facts),
            names={**self.names, variable: name},
            roles={**self.roles, variable: role_of(binder, self.kinds, facts)},
        )

    def _things_in(self, term: Compound) -> Iterator[Term]:
        """The things that its own calls are about."""
        for part in term[1:]:
            if kind_of(part, self.kinds, self.examples.facts):
                yield part
            elif isinstance(part, tuple) and part[0] not in BINDERS:
                yield from self._things_in(part)

    def _most_at_once(self, binder: Compound) -> float:
        role = role_of(binder, self.kinds, self.examples.facts)
        most = float(self.examples.number(role.tally).max())
        return most - self._is_one_more(binder)

    def _is_one_more(self, binder: Compound) -> bool:
        """Whether it ranges over things like one that is already spoken of."""
        role = role_of(binder, self.kinds, self.examples.facts)
        return head_of(binder[2]) == "others" and any(
            self.roles.get(v) == role for v in binder[2][1:]
        )

    def _determined(self, binder: Compound, noun: Noun, is_object: bool) -> str:
        """Such as "every circle", "another circle" or, where there is only one, "the circle"."""
        name, is_other = binder[0], head_of(binder[2]) == "others"
        is_other &= self._is_one_more(binder) or noun == self.noun(binder, ())
        words = "other " * is_other + noun.words()
        counts = self.examples.number(role_of(binder, self.kinds, self.examples.facts).tally)
        if (
            name != "no"
            and self._most_at_once(binder) == 1
            and (name == "all" or np.mean(counts > 0) > 0.8)
        ):
            return "the other" if self._is_one_more(binder) else f"the {words}"
        if name == "some" and is_object:
            return f"another {noun.words()}" if is_other else with_article(words)
        return f"{BINDERS[name].english} {words}"

    def _split(self, binder: Compound) -> tuple[Noun, Term]:
        """What picks its things out, and what is then said of them and of other things."""
        name, variable, _, condition, body = binder if len(binder) > 4 else (*binder, TRUE)
        if name == "all":
            return self.noun(binder), body
        said = conjuncts(conjunction(condition, body))
        own = [each for each in said if set(mentions(each)) <= {variable}]
        if len(own) == len(said):
            own = list(conjuncts(condition))
        return self.noun(binder, tuple(own)), conjunction(
            *(each for each in said if each not in own)
        )

    def _quantified(self, binder: Compound) -> str:
        name, variable, (noun, body) = binder[0], binder[1], self._split(binder)
        owner = f" of {self.words(binder[2][1])}" if self._is_belonging(binder[2]) else ""
        if body == TRUE:
            things = f"no {noun.words()}" if name == "no" else with_article(noun.words())
            return f"there is {things}{owner}"
        subject = self._determined(binder, noun, is_object=False) + owner
        is_pair = (
            isinstance(body, tuple) and body[0] in QUANTIFIERS and self._most_at_once(binder) == 2
        )
        if is_pair and name != "no" and self._naming(binder, "")._is_one_more(body):  # type: ignore[arg-type]
            subject = f"{'one' if name == 'some' else 'each'} {noun.words()}"
        if phrase := self._naming(binder, "itself").verb_phrase(body, variable):
            if subject.startswith("every ") and phrase.startswith(("is not ", "does not ")):
                return f"no {subject.removeprefix('every ')} {negated(phrase)}"
            return f"{subject} {phrase}"
        # With "the", the order in which things are mentioned does not change the meaning.
        if subject.startswith("the "):
            return self._naming(binder, subject).clause(body)
        letter = chr(ord("A") + len(self.names) % 26)
        rest = self._naming(binder, letter).clause(body)
        if name == "all":
            return f"for {subject} {letter}, {rest}"
        named = noun._replace(head=f"{noun.head} {letter}").words()
        article = (
            "no " + named
            if name == "no"
            else "another " + named
            if head_of(binder[2]) == "others"
            else with_article(named)
        )
        return f"there is {article}{owner} such that {rest}"

    def _is_belonging(self, source: Term) -> bool:
        return (
            isinstance(source, tuple)
            and source[0] in self.examples.facts.tables
            and len(source) > 1
        )

    def _with_quantified_object(self, binder: Compound, subject: Term) -> str | None:
        name, variable, source, condition, body = binder
        if name == "all" and head_of(body) == "not":
            return self._with_quantified_object(
                ("no", variable, source, condition, body[1]), subject
            )
        if self._is_belonging(source) and source[1] == subject:
            lacked = opposite(body) if name == "all" else body
            had = self.noun(binder, conjuncts(conjunction(condition, lacked))).words()
            return f"has {with_article(had)}" if name == "some" else f"has no {had}"
        noun, said = self._split(binder)
        if said == TRUE or self._is_belonging(source):
            return None
        return self._naming(binder, self._determined(binder, noun, is_object=True)).verb_phrase(
            said, subject
        )

    def _joined(self, name: str, parts: list[Term], subject: Term) -> str | None:
        speaker, phrases = self._unsure, []
        for part in parts:
            if not (phrase := speaker.verb_phrase(part, subject)):
                return None
            phrases.append(phrase)
            again = {v: "it" for v in mentions(part) if v != subject and len(speaker.names[v]) > 1}
            speaker = replace(speaker, names={**speaker.names, **again})
        return f" {name} ".join(phrases)

    def _compared(self, name: str, first: Term, second: Term, subject: Term) -> str | None:
        if not isinstance(first, tuple):
            return (
                None
                if isinstance(second, float)
                else self._compared(CONVERSES[name], second, first, subject)
            )
        if isinstance(second, float):
            return self._amount_of(first, Amount(name, second, self.seen), subject)
        if head_of(second) != first[0] or len(first) != 2 or not self._wording(first).noun:
            return None
        assert isinstance(second, tuple)
        if subject != first[1]:
            return (
                self._compared(CONVERSES[name], second, first, subject)
                if subject == second[1]
                else None
            )
        other, wording = self.words(second[1]), self._wording(first)
        noun, (more, less) = wording.noun, comparatives(wording)
        if name in (">=", "<=") and self.seen and 0 not in self.seen:
            name = name[0]
        phrases = {">": more, "<": less, "<=": negated(more), ">=": negated(less)}
        phrases |= {"=": f"has the same {noun} as", "!=": f"differs in {noun} from"}
        return f"{phrases[name]} {other}"

    def _amount_of(self, quantity: Compound, amount: Amount, subject: Term) -> str | None:
        facts = self.examples.facts
        if (predicate := predicate_of(quantity, self.kinds, facts)) and quantity[1] == subject:
            phrase = measured(predicate, amount, len(quantity) > 2)
            return phrase.replace("{}", self.words(quantity[2])) if len(quantity) > 2 else phrase
        match quantity:
            case ("count", _, source, _) if self._is_belonging(source) and source[1] == subject:
                return f"has {amount.of(self._unsure.noun(quantity))}"
            case ("count", *_):
                noun, said = self._unsure._split(quantity)
                speaker = self._naming(quantity, amount.of(noun))._unsure
                related = speaker.verb_phrase(said, subject) if said != TRUE else None
                return related and re.sub(r" it\b", " them", related)
            case ("abs", ("-", (name, one), (same, other))) if (name, one) == (same, subject):
                measure = self._wording((name, one)).noun
                return f"differs in {measure} from {self.words(other)} by {amount.in_figures()}"
        return None

    def _comparison(self, name: str, first: Term, second: Term) -> str:
        amount = Amount(name, second, self.seen) if isinstance(second, float) else None
        if head_of(first) == "count" and amount:
            things = amount.of(self._unsure.noun(first))  # type: ignore[arg-type]
            return f"there {'is' if 'one' in things.split()[:3] else 'are'} {things}"
        if head_of(first) == head_of(second) == "count":
            one, other = (self._unsure.noun(each).words(many=True) for each in (first, second))  # type: ignore[arg-type]
            if name[0] == "<":
                one, other = other, one
            if name == "!=":
                return f"there are not as many {one} as {other}"
            if name == "=" or set(self.seen) == {0}:
                return f"there are as many {one} as {other}"
            is_strict = len(name) == 1 or (self.seen and 0 not in self.seen)
            return (
                f"there are more {one} than {other}"
                if is_strict
                else f"there are at least as many {one} as {other}"
            )
        if amount and (phrase := self._of_all(first, amount)):  # type: ignore[arg-type]
            return phrase
        if amount and len(set(self.seen)) == 1:
            return f"{self.words(first)} is {self.seen[0]:g}"
        if amount:
            return f"{self.words(first)} is {amount.in_figures()}"
        return OPERATORS[name].english.format(self.words(first), self.words(second))

    def _of_all(self, summary: Compound, amount: Amount) -> str | None:
        """That things are alike in a measure, or that one measure rises with another."""
        if head_of(summary) not in ("spread", "trend") or amount.comparison in ("=", "!="):
            return None
        things = self._unsure.noun(summary).words(many=True)
        measures = [self._measure(summary, body) for body in summary[4:]]
        if summary[0] == "spread":
            if not amount.is_above and amount.nearest == 0:
                return f"the {things} all have the same {measures[0]}"
            return f"the {things} differ in {measures[0]} by {amount.in_figures()}"
        if amount.nearest * (1 if amount.is_above else -1) <= 0:
            return None
        way = "rise" if amount.is_above else "fall"
        return f"among the {things}, {measures[1]} tends to {way} with {measures[0]}"

    def _measure(self, binder: Compound, body: Term) -> str:
        """What is measured of each thing, with no article."""
        inner, variable = self._naming(binder, "each")._unsure, binder[1]
        if isinstance(body, tuple) and (noun := inner._wording(body).noun) and variable in body[1:]:
            return noun + "".join(
                f" from {inner.words(part)}" for part in body[1:] if part != variable
            )
        return inner.words(body).removeprefix("the ")

    def _bound(self, binder: Compound) -> str:
        noun = self.noun(binder)
        if head_of(binder[2]) == "others" and noun == self.noun(binder, ()):
            noun = noun._replace(adjectives=("other",))
        owner = f" of {self.words(binder[2][1])}" if self._is_belonging(binder[2]) else ""
        if binder[0] in ("least", "most") and not owner and self._most_at_once(binder) == 1:
            return self._naming(binder, f"the {noun.words()}").words(binder[4])
        bodies = (self._measure(binder, body) for body in binder[4:])
        things, thing = noun.words(many=True) + owner, noun.words() + owner
        return BINDERS[binder[0]].english.format(*bodies, things=things, thing=thing)

    def _operand(self, term: Term) -> str:
        is_infix = head_of(term) in ("+", "-", "*", "/")
        return f"({self.words(term)})" if is_infix else self.words(term)

    def _of_number(self, term: Compound) -> str | None:
        """A named truth about numbers, or its negation."""
        is_negated = term[0] == "not"
        call = term[1] if is_negated else term
        wording = Wording(adjective="prime") if call[0] == "prime" else self._wording(call)
        if not (wording.adjective or wording.verb):
            return None
        phrase = negated(predicated(wording)) if is_negated else predicated(wording)
        first, *others = map(self.words, call[1:])
        return " ".join((first, phrase, *others))
