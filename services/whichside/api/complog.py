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


class ComplogDescribe(ComplogSetting):
    observed: Goal
    """An event, such as `#pigeon`."""


class ComplogDisjoin(ComplogSetting):
    alternatives: list[Situation] = Field([], max_length=limits.MAX_DISJUNCTS)
    """Lists of goals. If none are given, one for each `query(…)`."""


class ComplogNegate(ComplogSetting):
    target: Goal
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


class WitnessStep(Model):
    rule: str
    cost: float


class Witness(Model):
    status: Literal["exact", "unreachable", "bounded"]
    lower_bound: float | None = None
    upper_bound: float | None = None
    steps: list[WitnessStep]
    """The derivation or the firing sequence that achieves the upper bound."""
    methods: list[str]
    missing: list[str]
    """If unreachable: what nothing gives, or what runs short."""
    reason: str
    picture: str | None = None
    """SVG."""


class SituationScore(Model):
    """Values are in bits. Null means unreachable or, if `exact` is false, not known."""

    goals: list[str]
    exact: bool
    world_complexity: float | None = None
    description_complexity: float | None = None
    difference: float | None = None
    """C_W − C_D."""
    unexpectedness: float | None = None
    """The difference, clipped at zero."""
    ex_ante: float | None = None


class ComplogAnswer(SituationScore):
    evidence: list[str]
    world: Witness
    mind: Witness


class ComplogRanking(Model):
    ranking: list[SituationScore]


class CausalExplanation(Model):
    causes: list[str]
    prior: float
    likelihood: float
    world_complexity: float
    """Prior + likelihood − C_W(evidence)."""
    difference: float | None = None
    steps: list[WitnessStep]


class ComplogAbduction(Model):
    explanations: list[CausalExplanation]
    description_complexity: float | None = None
    complete: bool
    """False if time ran out. Those listed are still exact, and the cheapest."""


class TermScore(Model):
    term: str
    description_complexity: float | None = None
    difference: float | None = None


class ComplogDescription(Model):
    best: str | None = None
    """Null if every difference is negative."""
    world_complexity: float | None = None
    candidates: list[TermScore]


class ComplogDisjunction(Model):
    alternatives: list[SituationScore]
    world_complexity: float | None = None
    """That of the cheapest alternative."""
    aggregate: float | None = None
    """−log2 Σ 2^−C_W."""
    exclusive: bool
    """No two alternatives can both happen."""


class RivalEvent(Model):
    goal: str
    world_complexity: float
    aggregate: float


class ComplogNegation(Model):
    target_complexity: float | None = None
    world_complexity: float | None = None
    alternatives: list[RivalEvent]
    stop_reason: Literal["costly_alternative", "cheap_aggregate", "no_more_alternatives"]


class ComplogText(Model):
    program: str
