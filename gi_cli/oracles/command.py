"""A program as an oracle: one process a query, and exit status 0 for yes."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import IO

from gi_cli.errors import GiError
from gi_cli.oracles.sources import Answer, Failure, Respondent, clipped, encoded, hang
from gi_cli.tokens import one_line, quoted

# A shell script reports the death of its child by a signal as 128 plus the signal's number.
_RELAYED = {128 + number for number in (signal.SIGILL, signal.SIGABRT, signal.SIGFPE, signal.SIGSEGV)}
_SHELL_SYNTAX = {"|", "||", "&&", "<", ">", ">>", "2>", "2>&1", ">/dev/null", "2>/dev/null"}


class CommandRespondent(Respondent):
    """When `stack` closes, its temporary files go, and so does any process that still runs."""

    def __init__(self, line: str, suffix: str, timeout: float, jobs: int, stack: ExitStack) -> None:
        self._arguments = _arguments(line)
        self.name = shlex.join(self._arguments)
        self.files = [shutil.which(self._arguments[0]) or "", *filter(os.path.isfile, self._arguments[1:])]
        self._takes_file = any("{}" in argument for argument in self._arguments)
        self._suffix = suffix
        self._timeout = timeout
        self._jobs = jobs
        self.parallel = jobs > 1
        self._running: set[subprocess.Popen[bytes]] = set()
        self._closed = False
        self._folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="gi-", ignore_cleanup_errors=True))
        self._pool = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(self._close)

    def _close(self) -> None:
        self._closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        for process in list(self._running):
            _kill(process)

    def ask(self, text: str) -> Answer:
        return _verdict(self._status(text, subprocess.DEVNULL), self._timeout)

    def ask_all(self, texts: Iterable[str]) -> Iterator[Answer]:
        ahead: deque[Future[Answer]] = deque()  # a short queue, so that a stopped run leaves little work behind
        for text in texts:
            ahead.append(self._pool.submit(self.ask, text))
            if len(ahead) >= 4 * self._jobs:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()

    def complaint(self, text: str) -> str:
        with tempfile.TemporaryFile() as output:
            status = self._status(text, output)
            output.seek(max(0, output.tell() - 4096))
            lines = output.read().decode(errors="replace").strip().splitlines()
        return f"status {status}" + (f": {one_line(clipped(lines[-1].strip()))}" if lines else "")

    def _status(self, text: str, output: int | IO[bytes]) -> int | None:
        """Run the program once. None means that it ran out of time."""
        path = os.path.join(self._folder, f"query{threading.get_native_id()}{self._suffix}")
        with open(path, "wb") as file:
            file.write(encoded(text))
        arguments = [argument.replace("{}", path) for argument in self._arguments]
        with open(os.devnull if self._takes_file else path, "rb") as given:
            try:
                process = subprocess.Popen(arguments, stdin=given, stdout=output, stderr=output, start_new_session=True)
            except OSError as error:
                raise GiError(
                    f"--oracle-cmd: {quoted(arguments[0])} cannot be run: {error.strerror}; a script needs a valid #! "
                    "line, or its interpreter named before it"
                ) from None
        # A timer, because `wait` with a timeout polls, which doubles the time of a quick program.
        late = threading.Event()

        def stop() -> None:
            late.set()
            _kill(process)

        timer = threading.Timer(min(self._timeout, threading.TIMEOUT_MAX), stop)
        self._running.add(process)
        try:
            timer.start()
            if not self._closed:
                process.wait()
        finally:
            timer.cancel()
            _kill(process)
            process.wait()
            self._running.discard(process)
        return None if late.is_set() else process.returncode


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End a process that still runs, and whatever it started."""
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()


def _verdict(status: int | None, timeout: float) -> Answer:
    if status is None:
        return hang(timeout)
    if status < 0 or status in _RELAYED:
        number = -status if status < 0 else status - 128
        return Failure(f"died of signal {number} ({signal.strsignal(number)})")
    return status == 0


def _arguments(line: str) -> list[str]:
    try:
        arguments = shlex.split(line)
        unquoted = shlex.split(line, posix=False) if _SHELL_SYNTAX.intersection(arguments) else []
    except ValueError as error:
        raise GiError(f"--oracle-cmd {quoted(line)}: {str(error).lower()}") from None
    if not arguments:
        raise GiError("--oracle-cmd is empty; give a program and its arguments, such as 'prog {}'")
    for word in unquoted:
        if word in _SHELL_SYNTAX:
            raise GiError(f"--oracle-cmd runs no shell, so {word} would be a plain argument; use sh -c '...' for that")
    program = arguments[0]
    if shutil.which(program) is None:
        if not os.path.isfile(program):
            raise GiError(f"--oracle-cmd: the program {quoted(program)} was not found")
        cure = f"write ./{program}" if os.access(program, os.X_OK) else "use chmod +x, or name its interpreter first"
        raise GiError(f"--oracle-cmd: {quoted(program)} cannot be run as it is; {cure}")
    return arguments
