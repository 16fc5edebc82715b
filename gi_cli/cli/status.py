"""The line that shows, on a terminal, what long work is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gi_cli.progress import watched_by

DELAY = 1.0


class _Line(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.status = "working"
        self.done = threading.Event()

    def run(self) -> None:
        began = time.monotonic()
        if self.done.wait(DELAY):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots")
        console = Console(stderr=True)
        with Live(
            spinner, console=console, transient=True, auto_refresh=False, redirect_stdout=False, redirect_stderr=False
        ) as live:
            while not self.done.is_set():
                spinner.update(text=Text(f"{self.status} ({time.monotonic() - began:.0f} s)"))
                live.refresh()
                self.done.wait(0.2)


_shown: list[_Line] = []


@contextmanager
def status_line() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    line = _Line()
    _shown.append(line)
    line.start()
    try:
        with watched_by(lambda status: setattr(line, "status", status)):
            yield
    finally:
        clear_status()


def clear_status() -> None:
    """Take the line away for good, before anything else is written to the terminal."""
    while _shown:
        line = _shown.pop()
        line.done.set()
        line.join()
