"""Errors that users can act on. The command line prints them as one line."""


class SplicewiseError(Exception):
    """An expected failure, with a message meant for the user."""

    exit_status = 1


class DataError(SplicewiseError, ValueError):
    """An input cannot be used as it is."""


class UsageError(SplicewiseError, ValueError):
    """The options do not make sense, whatever the input."""

    exit_status = 2
