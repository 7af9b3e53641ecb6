"""A skeleton is the literals of a body that bring in new variables, before any condition."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from whichside.ilp.database import Meter
from whichside.ilp.language import ANY, OPEN, Body, Language, Literal, Mode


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

    def extensions(self, language: Language, meter: Meter) -> Iterator["Skeleton"]:
        room = language.settings.max_vars - len(self.types)
        for mode in (mode for mode in language.modes if not mode.negated):
            for arguments in language.fillings(mode, self.types, room):
                meter.spend(10)
                # Without directions, the literal can always wait until one variable is bound.
                if ANY in arguments and (min(arguments) < ANY or "?" not in mode.roles):
                    child = self._extended(mode, arguments)
                    if child._keeps_to(language):
                        yield child

    def variables_of(self, kind: str) -> list[int]:
        return [variable for variable, each in enumerate(self.types) if each == kind]

    def _extended(self, mode: Mode, arguments: tuple[int, ...]) -> "Skeleton":
        """With one more literal, in which each ANY becomes a new variable."""
        old = [each for each in arguments if each < ANY]
        types = tuple(kind for kind, each in zip(mode.types, arguments, strict=True) if each == ANY)
        names = count(len(self.types))
        literal = Literal(mode, tuple(next(names) if each == ANY else each for each in arguments))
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

    def _keeps_to(self, language: Language) -> bool:
        settings, last = language.settings, self.literals[-1]
        uses = last.mode.recall and sum(
            each.mode is last.mode and each.variables("+") == last.variables("+")
            for each in self.literals
        )
        return self.depths[-1] <= settings.i and uses <= last.mode.recall


def joined(pieces: tuple[int, ...], variables: int) -> tuple[int, ...]:
    """`pieces` after a literal that mentions `variables`."""
    merged = sum(piece for piece in pieces if piece & variables)
    apart = tuple(piece for piece in pieces if not piece & variables)
    return (*apart, merged) if merged else apart
