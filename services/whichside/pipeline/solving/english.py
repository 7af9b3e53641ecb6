"""A theory in English, for both sides, worded to suit what the examples show."""

import math
from dataclasses import replace

import numpy as np

from whichside.common.arrays import Bools, Floats
from whichside.logic.evaluation import Evaluator
from whichside.logic.theory import Quantity, Selection, Test, Theory
from whichside.pipeline.solving.nouns import counted, noun_for, plural, predicated, with_article
from whichside.v1.facts_pb2 import Wording


def describe(theory: Theory, examples: Evaluator, is_left: Bools) -> tuple[str, str]:
    """What the left panels show, and what the right ones do."""
    fitting = examples.says_left(theory) == is_left
    described = is_left != theory.describes_right
    every = (_Speaker(examples, t, fitting & described).say(True) for t in theory.tests)
    some = (
        _Speaker(examples, t, fitting & ~described & ~examples.passes(t)).say(False)
        for t in theory.tests
    )
    texts = ", and ".join(every), ", or ".join(some)
    return (texts[1], texts[0]) if theory.describes_right else texts


def reading(test: Test, examples: Evaluator, panel: int) -> str:
    """The numbers that a test compares on one panel."""

    def one(quantity: Quantity) -> str:
        noun = noun_for(quantity.of, examples.facts)
        if quantity.counts:
            return counted(examples.quantity(Quantity("count", quantity.of))[panel], noun)
        value = examples.quantity(quantity)[panel]
        name = quantity.measure.replace("_", " ")
        subject = f"{noun} to {noun_for(quantity.to, examples.facts)}" if quantity.to else noun
        shown = "none" if math.isnan(value) else f"{value:.3g}"
        return f"{quantity.summary} {name} ({subject}): {shown}"

    return "; ".join(map(one, test.quantities))


class _Speaker:
    """Says what a test comes to on some panels, on all of which it comes to the same."""

    def __init__(self, examples: Evaluator, test: Test, panels: Bools) -> None:
        self.examples, self.test, self.panels = examples, test, panels
        self.quantity = test.quantity
        self.values: Floats = examples.values(test)[panels]

    def say(self, passed: bool) -> str:
        met = passed != self.test.negated
        above = (self.test.comparison == ">") == met
        if self.test.minus:
            return self._comparison(self.test.minus, met, above)
        if self.quantity.summary == "parity":
            things = plural(self._noun(self.quantity.of))
            return f"there is an {'odd' if above else 'even'} number of {things}"
        if self.quantity.summary == "count":
            return self._count(met, above)
        missing = np.isnan(self.values).any()
        claim = self._claim(above)
        awkward = claim.startswith("every ") and _is_negative(claim)
        if not met and (missing or awkward) and (denial := self._denial()):
            return denial
        return f"{claim}, or {self._absence()}" if missing else claim

    def _absence(self) -> str:
        """Why some of the panels have nothing to measure."""
        is_missing = np.isnan(self.values)
        for selection in self.quantity.selections:
            counts = self.examples.quantity(Quantity("count", selection))[self.panels][is_missing]
            if not counts.any():
                return f"there is no {self._noun(selection)}"
            needs_two = self.quantity.to == selection or self.quantity.summary == "spread"
            if needs_two and (counts < 2).all():
                return f"there are fewer than two {plural(self._noun(selection))}"
        return f"there is no {self._wording.noun} to measure"

    def _claim(self, above: bool) -> str:
        if self.quantity.summary == "spread":
            return self._spread(above)
        phrase = self._phrase(above)
        if self.quantity.summary == "mean":
            return f"on average, {self._measurement(True, phrase)}".replace("every ", "each ")
        return self._measurement((self.quantity.summary == "most") != above, phrase)

    @property
    def _wording(self) -> Wording:
        return self.examples.facts[self.quantity.of.kind].predicates[self.quantity.measure].wording

    def _noun(self, selection: Selection) -> str:
        return noun_for(selection, self.examples.facts)

    def _most_at_once(self, selection: Selection) -> float:
        return float(self.examples.quantity(Quantity("count", selection)).max())

    def _subject(self, selection: Selection, every: bool) -> str:
        word = "the" if self._most_at_once(selection) == 1 else "every" if every else "some"
        return f"{word} {self._noun(selection)}"

    def _amount(self, noun: str, above: bool) -> str:
        threshold = self.test.threshold
        seen = set(self.values[~np.isnan(self.values)].tolist())
        if len(seen) == 1 and self.quantity.summary != "mean":
            return counted(seen.pop(), noun)
        if self.test.comparison == "=":
            return f"more or fewer than {counted(threshold, noun)}"
        if self.quantity.summary == "mean":
            return f"{'over' if above else 'under'} {threshold:g} {plural(noun)}"
        if above:
            return f"at least {counted(math.ceil(threshold), noun)}"
        return f"at most {counted(math.floor(threshold), noun)}".replace("at most no", "no")

    def _count(self, met: bool, above: bool) -> str:
        selection = self.quantity.of
        noun = self._noun(selection)
        if self.test.threshold == 0.5:
            if selection.lacking:
                wording = (
                    self.examples.facts[selection.kind].predicates[selection.lacking[0]].wording
                )
                subject = self._subject(replace(selection, lacking=()), every=not above)
                return f"{subject} {predicated(wording, not above)}"
            if selection.having and self._most_at_once(Selection(selection.kind)) == 1:
                return self._only_thing(selection, above)
            for index, name in enumerate(selection.having if len(selection.having) == 2 else ()):
                alone = Selection(selection.kind, (name,))
                if (self.examples.quantity(Quantity("count", alone)) == 1).all():
                    other = self.examples.facts[selection.kind].predicates[
                        selection.having[1 - index]
                    ]
                    return f"the {self._noun(alone)} {predicated(other.wording, above)}"
            return f"there is {with_article(noun) if above else f'no {noun}'}"
        amount = self._amount(noun, above)
        exactly = "exactly " if self.test.comparison == "=" and met else ""
        return f"there {'is' if amount.endswith(noun) else 'are'} {exactly}{amount}"

    def _only_thing(self, selection: Selection, present: bool) -> str:
        table = self.examples.facts[selection.kind]
        wordings = [table.predicates[name].wording for name in selection.having]
        if present:
            verbs = " and ".join(predicated(wording, True) for wording in wordings)
        elif len(wordings) == 1 and (instead := self._opposite(selection.kind, wordings[0])):
            verbs = predicated(instead, True)
        else:
            verbs = " or ".join(predicated(wording, False) for wording in wordings)
        return f"the {table.kind.wording.noun} {verbs}"

    def _opposite(self, kind: str, wording: Wording) -> Wording | None:
        """The plainest property of the same part of speech that only these panels all have."""
        table, passed = self.examples.facts[kind], self.examples.passes(self.test)
        others = passed != passed[self.panels][:1].any()
        for each in table.properties:
            has = self.examples.quantity(Quantity("count", Selection(kind, (each.name,)))) > 0
            alike = (each.wording.noun and wording.noun) or (
                each.wording.adjective and wording.adjective
            )
            if alike and each.cost < 4 and has[self.panels].all() and not has[others].any():
                return each.wording
        return None

    def _phrase(self, above: bool) -> str:
        if self._wording.unit:
            return f"has {self._amount(self._wording.unit, above)}"
        return self._wording.high if above else self._wording.low

    def _measurement(self, every: bool, phrase: str) -> str:
        subject, to = self._subject(self.quantity.of, every), self.quantity.to
        if to is None:
            return f"{subject} {phrase}"
        if to != self.quantity.of:
            return f"{subject} {_with_object(phrase, self._subject(to, every))}"
        if self._most_at_once(to) == 2:
            return f"one {self._noun(to)} {_with_object(phrase, 'the other')}"
        return f"{subject} {_with_object(phrase, 'every other' if every else 'another')}"

    def _denial(self) -> str | None:
        """ "No figure is large", where the test asks whether some is."""
        exists = (self.quantity.summary, self.test.comparison) in (("most", ">"), ("least", "<"))
        if not exists or self._wording.unit:
            return None
        phrase = self._phrase(self.test.comparison == ">")
        return (
            None
            if _is_negative(phrase)
            else "no " + self._measurement(False, phrase).split(" ", 1)[1]
        )

    def _spread(self, above: bool) -> str:
        verb = "differ in" if above else "are all alike in"
        things = plural(self._noun(self.quantity.of))
        if self.quantity.to is None:
            return f"the {things} {verb} {self._wording.noun}"
        if self.quantity.to == self.quantity.of:
            return f"the pairs of {things} {verb} {self._wording.noun}"
        first, second = sorted(self.quantity.selections, key=self._most_at_once, reverse=True)
        other = self._subject(second, every=True)
        return f"the {plural(self._noun(first))} {verb} {self._wording.noun} from {other}"

    def _comparison(self, minus: Quantity, met: bool, above: bool) -> str:
        first, second = self.quantity.of, minus.of
        if self.quantity.summary == "count":
            return self._more_of(plural(self._noun(first)), plural(self._noun(second)), above)
        more, every = self._wording.more, True
        if self.test.comparison == "=":
            more = ("has the same {} as" if met else "has another {} than").format(
                self._wording.noun
            )
            return f"{self._subject(first, every)} {more} {self._subject(second, every)}"
        least, most = replace(minus, summary="least"), replace(self.quantity, summary="most")
        converse = (self.examples.quantity(least) > self.examples.quantity(most))[self.panels]
        if converse.all():
            return f"{self._subject(second, every)} {more} {self._subject(first, every)}"
        if (self.values < 0).all():
            return f"{self._subject(second, False)} {more} {self._subject(first, False)}"
        if above and self.test.threshold < 0:
            return f"no {self._noun(second)} {more} {self._subject(first, False)}"
        claim = f"{self._subject(first, every)} {more} {self._subject(second, every)}"
        return claim if above else f"it is not so that {claim}"

    def _more_of(self, firsts: str, seconds: str, above: bool) -> str:
        if abs(self.test.threshold) >= 1:
            excess = f"{self.values[0]:.0f}" if len(set(self.values)) == 1 else None
            bound = f"{'over' if above else 'under'} {self.test.threshold:g}"
            other = f"not {self.test.threshold:g}" if self.test.comparison == "=" else bound
            return f"the number of {firsts} minus the number of {seconds} is {excess or other}"
        if (self.values == 0).all():
            return f"there are as many {firsts} as {seconds}"
        if self.test.comparison == "=":
            return f"the numbers of {firsts} and {seconds} differ"
        if not above:
            firsts, seconds = seconds, firsts
        if (self.values != 0).all():
            return f"there are more {firsts} than {seconds}"
        return f"there are at least as many {firsts} as {seconds}"


def _with_object(phrase: str, thing: str) -> str:
    return phrase.replace("{}", thing) if "{}" in phrase else f"{phrase} {thing}"


def _is_negative(phrase: str) -> bool:
    return " not " in phrase or " no " in phrase
