"""The failures that a user can mend. Each message names the cause and the remedy."""

from collections.abc import Callable

Warn = Callable[[str], None]  # Takes a message about something that does not stop the job.


class PulibError(Exception):
    """Shown as one plain message, with no stack trace."""

    exit_status = 1


class InputError(PulibError, ValueError):
    """The input, a setting or the environment is wrong."""

    exit_status = 2


class QualityGateError(PulibError):
    """The job ran, but its result is not fit to publish."""

    exit_status = 3
