"""The other rules that fit, without paraphrases of one another."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from whichside.scoring.evidence import Ranked
from whichside.scoring.gist import Gist
from whichside.scoring.side_effects import FOLLOWING, agreements, following

MOST_RIVALS = 5
LEAST_UNEXPECTEDNESS = -3.0
SAME_RULE = 0.75
"""Two rules whose verdicts on dreams go together more than this say the same thing."""
SAME_IDEA = 0.55
"""Above this, two on one topic are variants of an idea, as "is higher" and "reaches higher"."""


def rivals_of(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Of all but the first, those that fit as many examples as it does."""
    gists = gists_of(ranked)
    shown, rivals = [next(gists)], []
    for rival, gist in zip(ranked[1:], gists, strict=False):
        if _is_new(gist, shown, SAME_RULE):
            rivals.append(rival)
        if len(rivals) == MOST_RIVALS:
            break
    return rivals


def other_idea(gists: Iterator[Gist]) -> int | None:
    """The place of the first rival that is neither a variant of the best nor its side effect."""
    best = next(gists)
    shown = [best]
    for place, gist in enumerate(gists, 1):
        follows = following(best.flips[None], gist.flips[None]).item() > np.mean(FOLLOWING)
        if not (follows and gist.cost > best.cost) and _is_new(gist, shown, SAME_IDEA):
            return place
    return None


def gists_of(ranked: Sequence[Ranked]) -> Iterator[Gist]:
    likely = (each for each in ranked[1:] if each.unexpectedness >= LEAST_UNEXPECTEDNESS)
    return (each.evidence.gist for each in (ranked[0], *likely))


def _is_new(gist: Gist, shown: list[Gist], alike: float) -> bool:
    """If so, or if it is the other side's word for one of them, it is added to them."""
    is_contrary = bool(gist.contrast) and any(gist.contrast == each.contrast for each in shown)
    is_new = not is_contrary and gist.exceptions <= shown[0].exceptions
    is_new = is_new and not any(_paraphrases(gist, each, alike) for each in shown)
    shown += [gist] * (is_contrary or is_new)
    return is_new


def _paraphrases(one: Gist, other: Gist, alike: float) -> bool:
    one_topic = not one.topics.isdisjoint(other.topics)
    agreement = agreements(one.on_dreams[None], other.on_dreams[None]).item()
    is_nested = one.topics <= other.topics or other.topics <= one.topics
    if math.isnan(agreement) or (is_nested and one.tests > 1):
        return one_topic
    return bool(agreement > (alike if one_topic else SAME_RULE))
