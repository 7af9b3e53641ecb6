"""Derives the model that a program lacks from the one that it has."""

from dataclasses import replace

from whichside.complog.model import Augmentation, MindRule, Program, WorldRule, concept_of


def augment(program: Program, mode: Augmentation) -> Program:
    if not program.world:
        return replace(program, world=[as_active(rule, mode) for rule in program.mind])
    if not program.mind:
        rules = map(as_declarative, program.world)
        return replace(program, mind=[rule for rule in rules if rule.conclusions])
    return program


def as_active(rule: MindRule, mode: Augmentation) -> WorldRule:
    effects = _settings(rule.conclusions)
    if mode == "catalyst":
        return WorldRule(rule.cost, (), rule.conditions, effects, rule.comparisons)
    triggers = _settings(rule.conditions)
    return WorldRule(rule.cost, triggers, (), effects, rule.comparisons)


def _settings(concepts: tuple[str, ...]) -> tuple[str, ...]:
    """The events that set them. A large program is mostly rules of one concept a side."""
    return ("+" + concepts[0],) if len(concepts) == 1 else tuple("+" + each for each in concepts)


def as_declarative(rule: WorldRule) -> MindRule:
    conditions = tuple(map(concept_of, rule.premises))
    conclusions = dict.fromkeys(concept_of(effect) for effect in rule.effects if effect[0] != "-")
    return MindRule(rule.cost, conditions, tuple(conclusions), rule.comparisons)
