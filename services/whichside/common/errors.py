"""The errors that reach a user. Each message names the field, file or panel at fault."""


class WhichsideError(Exception):
    """The root of every expected failure. `code` names its kind between processes."""

    code = "internal"


class InvalidInputError(WhichsideError):
    """The request cannot be understood, and would fail again."""

    code = "invalid_input"


class LimitExceededError(InvalidInputError):
    """The request is past a stated limit."""

    code = "limit_exceeded"


class UnavailableError(WhichsideError):
    """A service or a program that the work needs is down or missing."""

    code = "unavailable"


class ServiceDownError(UnavailableError):
    """No replica could be reached, or the one that had the call died."""

    def __init__(self, service: str, had_call: bool = False) -> None:
        super().__init__(f"the {service} service is down")
        self.service = service
        self.had_call = had_call


class QueueFullError(UnavailableError):
    """The server has all the work that it can hold for now."""

    code = "queue_full"


class DeadlineError(WhichsideError):
    """The work ran out of time."""

    code = "deadline"


class CancelledError(WhichsideError):
    """The caller no longer wants the result."""

    code = "cancelled"


class Interruption(KeyboardInterrupt):
    """Ctrl-C, during work that had a reply to show for itself."""

    def __init__(self, best_so_far: str) -> None:
        super().__init__()
        self.best_so_far = best_so_far
        """The reply, in JSON."""


def error_for(code: str, detail: str) -> WhichsideError:
    """The error that another process reported."""
    kinds = (
        InvalidInputError,
        LimitExceededError,
        UnavailableError,
        QueueFullError,
        DeadlineError,
        CancelledError,
    )
    return next((kind for kind in kinds if kind.code == code), WhichsideError)(detail)
