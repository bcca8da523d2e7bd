"""The errors that the library raises on purpose."""


class RecsysError(Exception):
    """A failure whose message tells the user the cause. The command line exits with 1."""


class UsageError(RecsysError):
    """Arguments that are wrong whatever the database holds. The command line exits with 2."""
