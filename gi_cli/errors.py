"""The errors that gi raises on purpose. Each message is one or two lines: place, cause, cure."""


class GiError(Exception):
    """Bad input, or a request that gi cannot meet. The command line prints it and exits with status 2."""


class Unsuited(GiError):
    """The data does not meet a learner's precondition. The message names learners that suit it."""


class LimitError(GiError):
    """The work would pass a stated limit. The message names the limit and the option that helps."""


class TimeLimitError(LimitError):
    """The time limit passed, and the work has no partial answer."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 state`, `2,000 states`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
