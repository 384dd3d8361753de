"""The error that bad input raises."""


class InputError(ValueError):
    """The data or a parameter can't be used. The message names the cause and what to do about it."""
