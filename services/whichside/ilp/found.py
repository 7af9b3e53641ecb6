"""What a search for a theory has come to."""

from dataclasses import dataclass, field

from whichside.ilp.language import Theory
from whichside.ilp.search.validation import Validation


@dataclass(frozen=True)
class Found:
    theory: Theory = field(default_factory=Theory)
    mistakes: tuple[int, int] = (0, 0)
    """Uncovered positives and covered negatives, among the examples that the search saw."""
    tolerant: bool = False
    """Whether those are taken for noise."""
    validation: Validation | None = None
    exhausted: bool = True
    sampled: bool = False
    """Whether a theory with errors was chosen on only some of the examples."""
    rivals: tuple[Theory, ...] = ()

    @property
    def exact(self) -> bool:
        return not any(self.mistakes)
