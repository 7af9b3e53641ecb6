"""Has Redis rewrite its append-only file, which otherwise keeps all that was ever deleted."""

import logging
import threading
import time
from typing import Any

from redis.exceptions import OutOfMemoryError, RedisError, ResponseError

from whichside.common.settings import Settings
from whichside.jobs import health
from whichside.jobs.records import ERASED_KEY

log = logging.getLogger(__name__)


def keep_erasing(settings: Settings) -> None:
    """Every gateway and worker does this, at the same moments, so that one rewrite serves all."""
    redis = health.connect(settings)

    def loop() -> None:
        while True:
            time.sleep(settings.erase_s - time.time() % settings.erase_s)
            try:
                erase(redis)
            except ResponseError as error:
                log.warning("Redis's file keeps deleted requests", extra={"reason": str(error)})
            except RedisError as error:
                health.warn(error, settings)

    threading.Thread(target=loop, daemon=True).start()


def erase(redis: Any) -> None:
    """Starts a rewrite, unless nothing has changed since the last one."""
    file = redis.info("persistence")
    if file.get("aof_rewrite_in_progress"):
        return
    # Growth shows expiries. The key shows deletions, which growth misses during a rewrite.
    has_grown = file.get("aof_current_size") != file.get("aof_base_size")
    has_failed = file.get("aof_last_bgrewrite_status") == "err"
    if has_failed:
        log.warning("Redis could not rewrite its file, which keeps deleted requests")
    if _has_deletions(redis) or has_grown or has_failed:
        try:
            redis.bgrewriteaof()
        except ResponseError as error:
            redis.unlink(ERASED_KEY)
            if "in progress" not in str(error):
                raise


def _has_deletions(redis: Any) -> bool:
    try:
        return bool(redis.set(ERASED_KEY, "", nx=True))
    except OutOfMemoryError:
        return True
