"""The errors that reach a user. Each message names the field, file or panel at fault."""


class WhichsideError(Exception):
    """The root of every expected failure."""


class InvalidInputError(WhichsideError):
    """The request cannot be understood, and would fail again."""


class LimitExceededError(InvalidInputError):
    """The request is past a stated limit."""


class UnavailableError(WhichsideError):
    """A service or a program that the work needs is down or missing."""


class DeadlineError(WhichsideError):
    """The work ran out of time."""


class CancelledError(WhichsideError):
    """The caller no longer wants the result."""
