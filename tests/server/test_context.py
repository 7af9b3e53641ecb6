"""Work that an operation starts beside its own."""

import threading

import pytest

from whichside.common.context import Context
from whichside.common.errors import CancelledError, InvalidInputError


def test_two_pieces_of_work_run_at_once():
    meeting = threading.Barrier(2, timeout=30)
    with Context().in_parallel() as context:
        other = context.soon(meeting.wait)
        assert {meeting.wait(), other()} == {0, 1}


def test_a_failure_cancels_the_work_beside_it():
    def endless():
        while True:
            context.call.check()

    with pytest.raises(InvalidInputError), Context().in_parallel() as context:
        result = context.soon(endless)
        raise InvalidInputError("bad")
    with pytest.raises(CancelledError):
        result()


def test_without_threads_work_is_done_once_and_only_if_wanted():
    done = []
    result = Context().soon(lambda: done.append(1) or len(done))
    assert (list(done), result(), result()) == ([], 1, 1)
