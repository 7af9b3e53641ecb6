"""The bare recursive clauses: how a call's inputs lead to the next call, and its outputs back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product

from whichside.ilp.database import Meter
from whichside.ilp.language import Body, Language, Literal
from whichside.ilp.search.skeletons import Skeleton


@dataclass(frozen=True)
class Step:
    forwards: Body
    """Make the inputs of the recursive call."""
    call: Literal
    backwards: Body
    """Make the head's outputs from the call's. The last to run is first."""

    @property
    def size(self) -> int:
        return 2 + len(self.forwards) + len(self.backwards)

    @property
    def is_finite(self) -> bool:
        """Facts mention only so many terms, so a table makes such a step terminate."""
        return all(each.mode.definition == "facts" for each in self.forwards + self.backwards)

    def write(self) -> str:
        """As `descend/5` in descent.pl takes it. On a ground example all of it can run first."""
        names = [f"V{place}" for place in range(len(self.call.arguments))]
        goals = [f"forwards({literal.write({})})" for literal in self.forwards]
        goals += [f"backwards({literal.write({})})" for literal in self.backwards]
        following = ",".join(f"V{each}" for each in self.call.arguments)
        head = self.call.mode.write(names)
        return f"step({head} - [{','.join(names)}],[{','.join(goals)}],[{following}])"


def steps(language: Language, literals: int, meter: Meter) -> Iterator[Step]:
    """Those with this many literals beside the head and the call, none of them idle."""
    head = language.head
    modes = tuple(mode for mode in language.modes if "#" not in mode.roles and not mode.negated)
    language = replace(language, modes=modes)
    outputs = tuple(
        (place, head.types[place]) for place, role in enumerate(head.roles) if role == "-"
    )
    inputs = tuple(
        "" if role == "-" else kind for role, kind in zip(head.roles, head.types, strict=True)
    )
    level = [replace(Skeleton.of_head(head), types=inputs)]
    for remaining in range(literals, -1, -1):
        for skeleton in level:
            fresh = len(skeleton.types)
            for backwards, pending in _unwound(language, skeleton, outputs, remaining, fresh):
                meter.spend(20)
                yield from _with_calls(language, skeleton, backwards, pending, meter)
        if remaining:
            children = (
                child for skeleton in level for child in skeleton.extensions(language, meter)
            )
            slots = language.arity + 2 * (remaining - 1)
            level = list(
                {c.fingerprint: c for c in children if len(c.loose_ends) <= slots}.values()
            )


Pending = tuple[tuple[int, str], ...]


def _unwound(
    language: Language, skeleton: Skeleton, pending: Pending, length: int, fresh: int
) -> Iterator[tuple[Body, Pending]]:
    """Chains of literals that each make a `pending` output from one that is then pending."""
    if not length:
        yield (), pending
        return
    for (output, kind), mode in product(pending, language.modes):
        if mode.roles.count("-") != 1 or mode.types[mode.roles.index("-")] != kind:
            continue
        options = [
            [output] if role == "-" else [*skeleton.variables_of(each), fresh]
            for role, each in zip(mode.roles, mode.types, strict=True)
        ]
        for arguments in product(*options):
            if arguments.count(fresh) == 1:
                others = tuple(each for each in pending if each[0] != output)
                now = (*others, (fresh, mode.types[arguments.index(fresh)]))
                for rest, left in _unwound(language, skeleton, now, length - 1, fresh + 1):
                    yield (Literal(mode, arguments), *rest), left


def _with_calls(
    language: Language, skeleton: Skeleton, backwards: Body, pending: Pending, meter: Meter
) -> Iterator[Step]:
    head = language.head
    for order in permutations(pending):
        outputs = iter(order)
        options = [
            [variable for variable, each in [next(outputs)] if each == kind]
            if role == "-"
            else skeleton.variables_of(kind)
            for role, kind in zip(head.roles, head.types, strict=True)
        ]
        for arguments in product(*options):
            meter.spend(5)
            used = {*arguments, *(each for literal in backwards for each in literal.arguments)}
            mask = sum(1 << each for each in used)
            distinct = len(set(arguments)) == len(arguments)
            moves = distinct and arguments != tuple(range(language.arity))
            mentioned = used.union(*(literal.arguments for literal in skeleton.literals))
            if (
                moves
                and mentioned >= set(range(language.arity))
                and all(end & mask for end in skeleton.loose_ends)
            ):
                yield Step(skeleton.literals, Literal(head, arguments), backwards)
