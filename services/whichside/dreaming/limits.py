"""The sizes past which the service refuses."""

from whichside.common.errors import LimitExceededError

MAX_DREAMS = 20_000
MAX_PIXELS = 32_000_000
MAX_STYLE = 2_000


def at_most(what: str, found: float, limit: int) -> None:
    if found > limit:
        raise LimitExceededError(f"{what}: {found:,.0f} is past the limit of {limit:,}")
