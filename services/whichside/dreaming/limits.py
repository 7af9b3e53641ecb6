"""The sizes past which the service refuses."""

from whichside.common.errors import InvalidInputError, LimitExceededError

MAX_DREAMS = 20_000
MAX_PIXELS = 40_000_000
MAX_STYLE = 2_000
MAX_STYLE_SEGMENTS = 3_000
MAX_STYLE_INK = 20_000
MAX_DREAMED_SEGMENTS = 1_000_000

MAX_CYCLES = 500
MIN_SPAN = 4
MAX_SPAN = 1_000
MAX_RUNS = 2_000
MAX_PLACES = 250_000
MAX_EXPERIMENT = 12_000_000

MAX_ACTIONS = 32
MAX_PAIRS = 100_000
MAX_AXES = 8
MAX_SENSORS = 128
MAX_STEPS = 100_000
MAX_NUMBERS = 400_000
MAX_MAGNITUDE = 1e12
MAX_FORMULA_CHARACTERS = 400
MAX_GYM_STEPS = 30_000
MAX_TEST_EPISODES = 200


def between(what: str, found: float, least: int, most: int) -> None:
    if not least <= found <= most:
        error = LimitExceededError if found > most else InvalidInputError
        raise error(f"{what}: must be from {least:,} to {most:,}")


def at_most(what: str, found: float, limit: int) -> None:
    if found > limit:
        raise LimitExceededError(f"{what}: {found:,.0f} is past the limit of {limit:,}")
