"""A term's shape: its productions, without its variables, its numbers or which side it holds on."""

from typing import NamedTuple

from whichside.rules.binders import EXTREMES, QUANTIFIERS
from whichside.rules.terms import TRUE, Compound, parts_of

HOLE = "any"
"""In a concept's term, it stands for any part."""

_ALIKE = {"<": ">", "<=": ">", ">=": ">", "!=": "=", "or": "and", "odd": "even"}


class Shape(NamedTuple):
    production: str
    parts: tuple["Shape", ...] = ()


def production_of(term: Compound) -> str:
    if term[0] in QUANTIFIERS + EXTREMES:
        return "exists" if term[4] == TRUE else "some"
    return _ALIKE.get(term[0], str(term[0]))


def compound_parts(term: Compound) -> list[Compound]:
    return [part for part in parts_of(term) if isinstance(part, tuple)]


def shape_of(term: Compound) -> Shape:
    return Shape(production_of(term), tuple(map(shape_of, compound_parts(term))))


def fits(pattern: Shape, shape: Shape) -> bool:
    if pattern.production == HOLE:
        return True
    is_alike = pattern.production == shape.production and len(pattern.parts) == len(shape.parts)
    return is_alike and all(map(fits, pattern.parts, shape.parts))


def with_holes(term: Compound, pattern: Shape) -> Compound:
    """The term, which must fit the pattern, with a hole wherever that has one."""
    if pattern.production == HOLE:
        return (HOLE,)
    patterns = iter(pattern.parts)
    return tuple(with_holes(p, next(patterns)) if isinstance(p, tuple) else p for p in term)
