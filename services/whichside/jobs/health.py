"""Whether a Redis is fit to keep jobs, and what to say when it fails."""

import logging
import shutil
import time
from collections.abc import Mapping
from typing import Any

from redis import Redis, exceptions

from whichside.common.errors import InvalidInputError, UnavailableError
from whichside.common.settings import Settings
from whichside.jobs import records

OLDEST_REDIS = 7
PROMPT_S = 2
REPEAT_WARNING_S = 60
MB = 2**20

log = logging.getLogger(__name__)
_warned_at: dict[str, float] = {}


def connect(settings: Settings) -> Any:
    """A client for questions that must not keep anyone waiting."""
    options = records.connection_options(settings)
    options["socket_timeout"] = PROMPT_S
    try:
        return Redis.from_url(**options, retry=None)
    except ValueError as error:
        raise InvalidInputError(f"WHICHSIDE_REDIS_URL: {error}") from error


def check_at_start(settings: Settings) -> bool:
    """Refuses a Redis that waiting will not mend. False if it cannot be reached yet."""
    try:
        with connect(settings) as redis:
            check_fitness(redis.info())
    except (exceptions.AuthenticationError, exceptions.ResponseError) as error:
        raise explain(error, settings) from error
    except exceptions.RedisError as error:
        warn(error, settings)
        return False
    return True


def check_fitness(info: Mapping[str, Any]) -> None:
    """Takes the reply to INFO, since a managed Redis seldom allows CONFIG."""
    version = str(info.get("redis_version", OLDEST_REDIS))
    policy = info.get("maxmemory_policy", "noeviction")
    faults = {
        f"it is version {version}, and {OLDEST_REDIS} or later is needed": (
            int(version.partition(".")[0]) < OLDEST_REDIS
        ),
        f"its maxmemory-policy is {policy}, which drops jobs: set it to noeviction": (
            policy != "noeviction"
        ),
        "its appendonly is no, so a restart loses jobs: set it to yes": not info.get("aof_enabled"),
        "it is a cluster, and a single server is needed": info.get("cluster_enabled"),
        "it is a replica, and the primary is needed": info.get("role") == "slave",
    }
    if found := [fault for fault, holds in faults.items() if holds]:
        raise UnavailableError(f"this Redis cannot keep jobs: {'; '.join(found)}")


def check_room(settings: Settings, size: int = 0) -> None:
    """Our Redis exits at a write that fails, without a word to its clients, so this looks first."""
    if _has_less_room(settings, MB + 2 * size):
        raise UnavailableError("the disk that holds the jobs is full")


def explain(error: exceptions.RedisError, settings: Settings) -> UnavailableError:
    """In words that any client may see: they hold no address."""
    if isinstance(error, exceptions.AuthenticationError):
        return UnavailableError("Redis refused the password: check WHICHSIDE_REDIS_PASSWORD")
    if str(error).startswith("MISCONF"):
        return UnavailableError(f"Redis cannot write to its disk, which may be full ({error})")
    if isinstance(error, exceptions.ResponseError):
        return UnavailableError(f"Redis refused a command ({error})")
    if _has_less_room(settings, settings.max_body_mb * MB):
        return UnavailableError("Redis is down, and the disk that holds the jobs is full")
    return UnavailableError(f"Redis is unavailable ({type(error).__name__}): its log may say why")


def warn(error: exceptions.RedisError, settings: Settings) -> None:
    """Logs each kind of failure once a minute, however many threads meet it."""
    kind, now = type(error).__name__, time.monotonic()
    if now >= _warned_at.get(kind, -REPEAT_WARNING_S) + REPEAT_WARNING_S:
        _warned_at[kind] = now
        log.warning(explain(error, settings), extra={"reason": str(error)})


def _has_less_room(settings: Settings, size: int) -> bool:
    return bool(settings.redis_folder and shutil.disk_usage(settings.redis_folder).free < size)
