"""Derives the model that a program lacks from the one that it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from whichside.complog.model import Augmentation, MindRule, Program, WorldRule, concept_of


def augment(program: Program, mode: Augmentation) -> Program:
    if not program.world:
        return replace(program, world=ActiveRules(program.mind, mode))
    if not program.mind:
        rules = map(as_declarative, program.world)
        return replace(program, mind=[rule for rule in rules if rule.conclusions])
    return program


@dataclass(frozen=True)
class ActiveRules(Sequence[WorldRule]):
    """A derived world. Each rule is made when it is looked at, as a search looks at few."""

    mind: Sequence[MindRule]
    mode: Augmentation

    def __len__(self) -> int:
        return len(self.mind)

    def __getitem__(self, index: Any) -> Any:
        return as_active(self.mind[index], self.mode)


def as_active(rule: MindRule, mode: Augmentation) -> WorldRule:
    effects = _settings(rule.conclusions)
    if mode == "catalyst":
        return WorldRule(rule.cost, (), rule.conditions, effects, rule.comparisons)
    triggers = _settings(rule.conditions)
    return WorldRule(rule.cost, triggers, (), effects, rule.comparisons)


def _settings(concepts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("+" + concept for concept in concepts)


def as_declarative(rule: WorldRule) -> MindRule:
    conditions = tuple(map(concept_of, rule.premises))
    conclusions = dict.fromkeys(concept_of(effect) for effect in rule.effects if effect[0] != "-")
    return MindRule(rule.cost, conditions, tuple(conclusions), rule.comparisons)
