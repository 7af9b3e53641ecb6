"""Each name of the language means one thing, to us and to SWI-Prolog."""

import itertools
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from random_terms import one, type_of_call

from whichside.rules.binders import BINDERS
from whichside.rules.library import library
from whichside.rules.operators import FORMS, OPERATORS
from whichside.rules.prolog import all_definitions
from whichside.rules.prolog_facts import facts_text
from whichside.rules.terms import head_of, subterms
from whichside.rules.types import NUMBER, TRUTH
from whichside.transducer.trace import trace_facts


def test_no_name_has_two_meanings(facts):
    primitives = {name for name, _ in facts.primitives}
    names = Counter([*primitives, *library(), *facts.tables, *BINDERS, *OPERATORS, *FORMS])
    assert [name for name, count in names.items() if count > 1] == []


def test_the_manual_has_every_binder_and_operator():
    manual = (Path(__file__).parents[2] / "docs/language.md").read_text(encoding="utf-8")
    names = (*BINDERS, *OPERATORS, *FORMS)
    assert [name for name in names if not re.search(f"`{re.escape(name)}[(`]", manual)] == []


def test_no_predicate_is_defined_twice_or_built_into_prolog(facts, tmp_path):
    texts = {"trace": trace_facts([]), "facts": facts_text(facts), "terms": all_definitions(facts)}
    defined = []
    for name, text in texts.items():
        (tmp_path / f"{name}.pl").write_text(text)
        goal = (
            f"m:consult({name}), forall((current_predicate(m:N/A), functor(G, N, A), "
            "\\+ predicate_property(m:G, imported_from(_))), (writeq(N/A), "
            "(predicate_property(system:G, defined) -> write(' is built in') ; true), nl))"
        )
        command = ["swipl", "-q", "-g", f"set_prolog_flag(autoload, false), {goal}", "-t", "halt"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ran.stderr == ""
        defined += ran.stdout.splitlines()
    assert {"trace/2", "solid/1", "near/2"} <= set(defined)
    assert [each for each, count in Counter(defined).items() if count > 1 or " " in each] == []


def test_a_kinds_predicate_is_no_other_predicate_of_two_arguments(facts):
    declared = re.findall(r"^:- dynamic (\w+)/2", facts_text(facts), re.M)
    kinds = {table.kind.predicate for table in facts.tables.values()}
    binary = {n for (n, on), (p, _) in facts.primitives.items() if len(on) + bool(p.step) == 2}
    assert set(declared) == kinds | binary
    assert not kinds & binary


@pytest.mark.parametrize("name", library())
def test_a_library_term_is_well_typed_wherever_it_has_a_price(facts, name):
    definition = library()[name]
    for kinds in definition.prices or [("figures",)]:
        things = map(one, itertools.cycle(kinds))
        takes = [next(things) if each in "xyz" else NUMBER for each in definition.parameters]
        gives = NUMBER if definition.template.step else TRUTH
        assert type_of_call(name, takes, facts) == gives, kinds
    assert name not in map(head_of, subterms(definition.body))
