"""How long work stays answerable: to Ctrl-C, to a time limit, and to whoever is watching.

This module must stay interpreted. Python handles signals and switches threads only between bytecodes, so a compiled
loop calls `beat` every few milliseconds to let that happen.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gi_cli.errors import TimeLimitError

_limit: ContextVar[tuple[float, float] | None] = ContextVar("limit", default=None)  # deadline, seconds allowed
_watcher: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)


def beat() -> None:
    """Let a pending Ctrl-C through, and enforce the enclosing `time_limit`."""
    limit = _limit.get()
    if limit is not None and time.monotonic() > limit[0]:
        raise TimeLimitError(f"no result within the time limit of {limit[1]:g} s; raise --time-limit")


def report(status: str) -> None:
    """Say what is being done now. Only the latest status is shown, so calling this often is fine."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(status)
    beat()


@contextmanager
def time_limit(seconds: float | None, left: float = math.inf) -> Iterator[None]:
    """Make `beat` raise `TimeLimitError` after `seconds`, or what is `left` of them. None lifts an enclosing limit."""
    token = _limit.set(None if seconds is None else (time.monotonic() + min(seconds, left), seconds))
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def watched_by(watcher: Callable[[str], None]) -> Iterator[None]:
    """Send each `report` to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
