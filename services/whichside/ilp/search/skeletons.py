"""A skeleton is the literals of a body that bring in new variables, before any condition."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

from whichside.ilp.language import OPEN, Body, Language, Literal, Mode


@dataclass(frozen=True, eq=False)
class Skeleton:
    parent: "Skeleton | None"
    literals: Body
    types: tuple[str, ...]
    depths: tuple[int, ...]
    pieces: tuple[int, ...]
    """The new variables as bit masks, one for each set that the literals connect."""
    loose_ends: tuple[int, ...]
    """The new variables of each literal that no later literal uses."""

    @classmethod
    def of_head(cls, head: Mode) -> "Skeleton":
        return cls(None, (), tuple(head.types), (0,) * len(head.types), (), ())

    @property
    def least_size(self) -> int:
        """A part must use every loose end, and join every piece."""
        return len(self.literals) + max(1, len(self.pieces) - 1, (len(self.loose_ends) + 1) // 2)

    @cached_property
    def fingerprint(self) -> int:
        """Equal for skeletons that differ only in order and names, by colour refinement."""
        colours = [0 if depth else 1 + variable for variable, depth in enumerate(self.depths)]
        shades = [0]
        for _ in range(len(self.literals) // 2 + 2):
            shades = [
                hash((mode.index, *(colours[each] for each in arguments if each != OPEN)))
                for mode, arguments in self.literals
            ]
            for shade, literal in zip(shades, self.literals, strict=True):
                for place, each in enumerate(literal.arguments):
                    if each != OPEN:
                        colours[each] += hash((shade, place))
        return hash(tuple(sorted(shades)))

    def extensions(self, language: Language) -> Iterator["Skeleton"]:
        for mode in language.modes:
            if mode.negated:
                continue
            options = [
                [OPEN]
                if role == "#"
                else self.variables_of(kind)
                + [-1] * (role != "+" and kind not in language.single_types)
                for role, kind in zip(mode.roles, mode.types, strict=True)
            ]
            for arguments in product(*options):
                old = [each for each in arguments if 0 <= each < OPEN]
                # Without directions, the literal can always wait until one variable is bound.
                if -1 in arguments and len(set(old)) == len(old) and (old or "?" not in mode.roles):
                    child = self.extended(mode, arguments)
                    if child.keeps_to(language):
                        yield child

    def variables_of(self, kind: str) -> list[int]:
        return [variable for variable, each in enumerate(self.types) if each == kind]

    def extended(self, mode: Mode, arguments: tuple[int, ...]) -> "Skeleton":
        """With one more literal, in which -1 stands for a new variable."""
        old = [each for each in arguments if 0 <= each < OPEN]
        types = tuple(kind for kind, each in zip(mode.types, arguments, strict=True) if each < 0)
        names = count(len(self.types))
        literal = Literal(mode, tuple(next(names) if each < 0 else each for each in arguments))
        used = sum(1 << each for each in old)
        new = ((1 << len(types)) - 1) << len(self.types)
        return Skeleton(
            self,
            (*self.literals, literal),
            self.types + types,
            self.depths + (1 + max((self.depths[each] for each in old), default=0),) * len(types),
            joined((*self.pieces, new), used | new),
            (*(end for end in self.loose_ends if not end & used), new),
        )

    def keeps_to(self, language: Language) -> bool:
        settings, last = language.settings, self.literals[-1]
        uses = last.mode.recall and sum(
            each.mode is last.mode and each.variables("+") == last.variables("+")
            for each in self.literals
        )
        return (
            len(self.types) <= settings.max_vars
            and self.depths[-1] <= settings.i
            and uses <= last.mode.recall
        )


def joined(pieces: tuple[int, ...], variables: int) -> tuple[int, ...]:
    """`pieces` after a literal that mentions `variables`."""
    merged = sum(piece for piece in pieces if piece & variables)
    apart = tuple(piece for piece in pieces if not piece & variables)
    return (*apart, merged) if merged else apart
