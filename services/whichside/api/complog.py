"""CompLog: how unexpected a situation is, and the questions built on that."""

from typing import Annotated, Literal

from pydantic import Field

from whichside.api.model import Model
from whichside.common import complog_limits as limits

Text = Annotated[str, Field(max_length=limits.MAX_PROGRAM_CHARACTERS)]
Goal = Annotated[str, Field(max_length=10_000)]
Goals = Annotated[list[Goal], Field(max_length=limits.MAX_GOALS)]
Situation = Annotated[Goals, Field(min_length=1)]
Margin = Annotated[float, Field(ge=0, le=limits.MAX_COST)]


class ComplogProgram(Model):
    program: Text = Field(examples=["4 :: eagle. 12 :: #eagle. query(eagle)."])
    """CompLog text: facts and rules, each with its cost in bits."""
    augmentation: Literal["race", "catalyst"] = "race"
    """How a world is derived, if the program has only a mind model."""


class ComplogSetting(ComplogProgram):
    evidence: Goals = Field(default_factory=list)
    """What has been observed, besides the program's `evidence(…)`."""
    timeout_s: float = Field(limits.DEFAULT_TIMEOUT_S, gt=0, le=limits.MAX_TIMEOUT_S)
    """Time for searching, once the program has been read."""


class ComplogQuery(ComplogSetting):
    goals: Goals = Field(default_factory=list)
    """All must be met. If none are given, those of the program's `query(…)` statements."""
    pictures: bool = False
    """Whether to draw each witness as SVG."""


class ComplogRank(ComplogSetting):
    situations: list[Situation] = Field([], max_length=limits.MAX_SITUATIONS)
    """Lists of goals. If none are given, one for each `query(…)`."""


class ComplogAbduce(ComplogSetting):
    goals: Goals = Field(default_factory=list)
    """The situation to explain. If none are given, those of the program's queries."""
    most: int = Field(limits.DEFAULT_EXPLANATIONS, ge=1, le=limits.MAX_EXPLANATIONS)
    """How many explanations to return."""


class ComplogDescribe(ComplogSetting):
    observed: Goal
    """An event, such as `#pigeon`."""


class ComplogDisjoin(ComplogSetting):
    alternatives: list[Situation] = Field([], max_length=limits.MAX_DISJUNCTS)
    """Lists of goals. If none are given, one for each `query(…)`."""


class ComplogNegate(ComplogSetting):
    target: Goal
    """The event that does not happen."""
    among: Goals = Field(default_factory=list)
    """What could happen instead. If none are given, the events that race with the target."""
    costlier_by: Margin = limits.DEFAULT_MARGIN
    """Stop at an alternative that costs this many bits more than the target."""
    cheaper_by: Margin = limits.DEFAULT_MARGIN
    """Stop once the aggregate costs this many bits less than the target."""


class ComplogAugment(ComplogProgram):
    pass


class ComplogImport(Model):
    problog: Text
    """A ProbLog program."""


class WitnessStep(Model):
    rule: str
    """The fact or rule used, as CompLog text."""
    cost: float
    """In bits."""


class Witness(Model):
    status: Literal["exact", "unreachable", "bounded"]
    """`bounded`: time or memory ran out, and only bounds are known."""
    lower_bound: float | None = None
    """The complexity is at least this many bits. Null if unreachable."""
    upper_bound: float | None = None
    """The complexity is at most this many bits. Null if no way was found."""
    steps: list[WitnessStep]
    """The derivation or the firing sequence that achieves the upper bound."""
    methods: list[str]
    """The algorithms that were used."""
    missing: list[str]
    """If unreachable: what nothing gives, or what runs short."""
    reason: str
    """If unreachable: why, as a sentence."""
    picture: str | None = None
    """SVG."""


class SituationScore(Model):
    """Values are in bits. Null means unreachable or, if `exact` is false, not known."""

    goals: list[str]
    """The situation, with any variables filled in."""
    exact: bool
    """False if time or memory ran out."""
    world_complexity: float | None = None
    """C_W: the cost of the cheapest way to bring it about."""
    description_complexity: float | None = None
    """C_D: the cost of its shortest description."""
    difference: float | None = None
    """C_W − C_D."""
    unexpectedness: float | None = None
    """The difference, clipped at zero."""
    ex_ante: float | None = None
    """Unexpectedness plus C_D."""


class ComplogAnswer(SituationScore):
    evidence: list[str]
    """What was taken as observed. Its cost is not in the complexities."""
    world: Witness
    """The cheapest way for the goals and the evidence to happen."""
    mind: Witness
    """Their shortest description."""


class ComplogRanking(Model):
    ranking: list[SituationScore]
    """Most unexpected first."""


class CausalExplanation(Model):
    causes: list[str]
    """Spontaneous events: those of facts and of bare rules."""
    prior: float
    """The bits for the causes to happen."""
    likelihood: float
    """The bits from the causes to the goals and the evidence."""
    world_complexity: float
    """Prior + likelihood − C_W(evidence)."""
    difference: float | None = None
    """C_W − C_D. Null if the goals have no description."""
    steps: list[WitnessStep]
    """The firing sequence."""


class ComplogAbduction(Model):
    explanations: list[CausalExplanation]
    """Cheapest first."""
    description_complexity: float | None = None
    """C_D of the goals, in bits. Null if they have no description."""
    complete: bool
    """False if time ran out. Those listed are still exact, and the cheapest."""


class TermScore(Model):
    term: str
    """The observed term, or one of its ancestors."""
    description_complexity: float | None = None
    """C_D of the term, in bits. Null if it has no description."""
    difference: float | None = None
    """C_W of the event, less C_D of the term."""


class ComplogDescription(Model):
    best: str | None = None
    """Null if every difference is negative."""
    world_complexity: float | None = None
    """C_W of the event, in bits. Null if it is unreachable."""
    candidates: list[TermScore]
    """Every description that was weighed."""


class ComplogDisjunction(Model):
    alternatives: list[SituationScore]
    """Each situation by itself."""
    world_complexity: float | None = None
    """That of the cheapest alternative."""
    aggregate: float | None = None
    """−log2 Σ 2^−C_W."""
    exclusive: bool
    """No two alternatives can both happen."""


class RivalEvent(Model):
    goal: str
    """What could happen instead."""
    world_complexity: float
    """Its C_W, in bits."""
    aggregate: float
    """−log2 Σ 2^−C_W, over this event and those before it."""


class ComplogNegation(Model):
    target_complexity: float | None = None
    """C_W of the target, in bits. Null if it is unreachable."""
    world_complexity: float | None = None
    """The aggregate of the alternatives. Null if there are none."""
    alternatives: list[RivalEvent]
    """Cheapest first."""
    stop_reason: Literal["costly_alternative", "cheap_aggregate", "no_more_alternatives"]
    """Why no more alternatives were added."""


class ComplogText(Model):
    program: str
    """CompLog text."""
