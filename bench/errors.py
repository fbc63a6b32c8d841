"""How a row fails."""


class RunFailed(Exception):
    """A program failed or its output is wrong, so its time does not count."""
