"""Hands a task's files to Prolog. It imports little, so Prolog can read while the search loads."""

import time
from contextlib import ExitStack
from dataclasses import replace

from whichside.common.call import Call
from whichside.common.ilp_files import TABLE_ENDINGS
from whichside.ilp.prolog.worker import Worker
from whichside.ilp.sources import arrange
from whichside.v1 import ilp_pb2 as pb

GRACE_SECONDS = 1.0
"""Past the time limit, for files that cannot even be loaded and counted within it."""


class Loading:
    def __init__(self, request: pb.LearnRequest, call: Call, workers: ExitStack) -> None:
        self.started, self._workers = time.monotonic(), workers
        last = min(call.deadline, self.started + request.timeout_s + GRACE_SECONDS)
        self.call = replace(call, deadline=last)
        files, tests = (dict(sorted(each.items())) for each in (request.files, request.test_files))
        self.background = ""
        """For tables: their rows as facts."""
        if request.target or (
            files and all(name.lower().endswith(TABLE_ENDINGS) for name in files)
        ):
            from whichside.ilp.spreadsheets.task import as_task

            files, tests, self.background = as_task(files, tests, request.target, request.keys)
        self.sources = arrange(files, tests)
        self.restart()

    def restart(self) -> None:
        """Ends any earlier worker."""
        self._workers.close()
        self._prolog = self._workers.enter_context(Worker(self.call))
        self._prolog.start_loading(self.sources.files, self.sources.roles)

    def finish(self) -> Worker:
        self._prolog.finish_loading()
        return self._prolog
