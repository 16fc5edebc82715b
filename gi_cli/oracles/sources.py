"""How a user names an oracle, and what each kind of oracle must be able to do."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

HANG_CURE = "raise --oracle-timeout if it needs longer"


class PythonFunction(NamedTuple):
    """`FILE.py:function` or `module:function`."""

    spec: str


class Command(NamedTuple):
    """A command line, split as a shell would split it. `{}` is a file that holds the query; else it is on stdin."""

    line: str


class Failure(NamedTuple):
    """A crash or a hang, in place of a verdict. `cause` follows the words "the oracle"."""

    cause: str
    cure: str = ""


def hang(timeout: float) -> Failure:
    return Failure(f"ran for more than {timeout:g} s", HANG_CURE)


Answer = bool | Failure


class Respondent(ABC):
    """Answers questions, with no memory. `name` says which oracle it is, and `files` hold its code."""

    name: str
    files: Sequence[str] = ()
    parallel = False  # whether `ask_all` is quicker than asking in turn

    @abstractmethod
    def ask(self, text: str) -> Answer: ...

    def ask_all(self, texts: Iterable[str]) -> Iterator[Answer]:
        """The answers, in order."""
        return map(self.ask, texts)

    def complaint(self, text: str) -> str:
        """What the oracle has to say against a string that it rejects, if anything."""
        return ""

    def fingerprint(self) -> int:
        """A checksum that changes when the oracle's code does."""
        checksum = 0
        for path in self.files:
            with suppress(OSError), open(path, "rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
        return checksum


def clipped(text: str, width: int = 120) -> str:
    """The start of a text, to quote in a message."""
    return text if len(text) <= width else text[: width - 1] + "…"


def encoded(text: str) -> bytes:
    """A query as the bytes of a file."""
    return text.encode(errors="surrogatepass")
