"""A twin process that takes half of a service's request, as threads would share one interpreter.

Until `start` is called, and while the twin has other work, everything is done in the caller.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CANCEL_CHECK_S = 0.1

_twins: list[ProcessPoolExecutor] = []
_busy = threading.Lock()
_unwanted: Any = None


def start(prepare: Callable[[], None]) -> None:
    """Call it once warm, so that the twin shares the kernels, and before gRPC starts threads."""
    global _unwanted
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:  # Elsewhere, fork is unsafe.
        return
    forking = multiprocessing.get_context("fork")
    _unwanted = forking.RawValue("b")
    _twins.append(ProcessPoolExecutor(1, forking, _live_with_parent, (prepare,)))
    _twins[0].submit(int).result()


def _live_with_parent(prepare: Callable[[], None]) -> None:
    """The parent may still need it while stopping."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()
    prepare()


def _exit_after_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def is_free() -> bool:
    return bool(_twins) and not _busy.locked()


def both(
    first: Callable[[Call], Result], second: Callable[[Call], Result], call: Call
) -> tuple[Result, Result]:
    """`second` and its result must be picklable. An error of `first` comes before its own."""
    if not (theirs := _hand_over(second, call)):
        return first(call), second(call)
    try:
        ours = first(call)
        while not wait([theirs], CANCEL_CHECK_S).done:
            call.check()
    finally:
        _unwanted.value = True
        theirs.add_done_callback(lambda _: _busy.release())
    with suppress(BrokenExecutor):
        return ours, theirs.result()
    return ours, second(call)


def each(work: Callable[[Item], Result], items: Sequence[Item], call: Call) -> list[Result]:
    """In order. Alternate items go to the twin, since neighbours tend to be as hard."""
    if len(items) < 2 or not is_free():
        return _in_turn(work, items, call)
    evens, odds = (partial(_in_turn, work, items[start::2]) for start in range(2))
    results: list[Any] = list(items)
    try:
        results[::2], results[1::2] = both(evens, odds, call)
    except InvalidInputError:
        return _in_turn(work, items, call)  # Which names the earliest fault.
    return results


def _in_turn(work: Callable[[Item], Result], items: Sequence[Item], call: Call) -> list[Result]:
    results = []
    for item in items:
        call.check()
        results.append(work(item))
    return results


def _hand_over(work: Callable[[Call], Result], call: Call) -> Future[Result] | None:
    if not _twins or not _busy.acquire(blocking=False):
        return None
    _unwanted.value = False
    try:
        return _twins[0].submit(work, Call(call.deadline, _is_unwanted))
    except BrokenExecutor:  # It was killed, and stays busy for good.
        return None


def _is_unwanted() -> bool:
    return bool(_unwanted.value)
