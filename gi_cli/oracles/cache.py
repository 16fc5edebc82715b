"""The file of `--oracle-cache`: a JSON line that names the oracle, then a line `[string, answer]` for each query.

An answer is true, false, or the cause of a crash. The file only grows, so a run that is killed loses at most the end of
its last line.
"""

import json
import os
from contextlib import ExitStack
from os import PathLike

from gi_cli.errors import GiError
from gi_cli.oracles.sources import Answer, Failure, Respondent, clipped
from gi_cli.tokens import quoted

MARK = "gi-oracle-cache"
RECHECKED = 3  # answers of each verdict that are asked again on reopening
RECHECKED_AFTER_EDIT = 100  # the same, when the oracle's code has changed


class CacheFile:
    """`answers` are those of earlier runs. `edited` says that the oracle's code has changed since the first of them."""

    def __init__(self, path: str | PathLike[str], respondent: Respondent, stack: ExitStack) -> None:
        self.path = os.fspath(path)
        self.answers: dict[str, Answer] = {}
        self.edited = False
        try:
            self._file = stack.enter_context(open(path, "a+b"))  # noqa: SIM115
            self._file.seek(0)
        except OSError as error:
            raise GiError(f"{self.path}: cannot be used as --oracle-cache: {error.strerror or error}") from None
        header = {MARK: 1, "oracle": respondent.name, "code": respondent.fingerprint()}
        if first := self._file.readline(1 << 20):
            self._check_header(first, header)
            self._read(len(first))
            self._recheck(respondent)
        else:
            self._write(header)
            self.flush()

    def add(self, text: str, answer: Answer) -> None:
        self._write([text, answer.cause if isinstance(answer, Failure) else answer])

    def flush(self) -> None:
        self._file.flush()

    def _write(self, value: object) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")

    def _check_header(self, line: bytes, expected: dict[str, object]) -> None:
        match _parsed(line):
            case {"gi-oracle-cache": 1, "oracle": str(name), "code": code} if line.endswith(b"\n"):
                if name != expected["oracle"]:
                    raise GiError(
                        f"{self.path} holds the answers of another oracle, {quoted(clipped(name))}; "
                        "give this one its own --oracle-cache"
                    )
                self.edited = code != expected["code"]
            case _:
                raise GiError(f"{self.path}:1: this is not an oracle cache; give --oracle-cache a new file")

    def _read(self, offset: int) -> None:
        for number, line in enumerate(self._file, 2):
            match _parsed(line):
                case _ if not line.strip():
                    pass
                case [str(text), bool(verdict)]:
                    self.answers[text] = verdict
                case [str(text), str(cause)]:
                    self.answers[text] = Failure(cause)
                case _ if not line.endswith(b"\n"):
                    self._file.truncate(offset)
                    return
                case _:
                    raise GiError(f'{self.path}:{number}: expected ["string", true or false]; delete this line')
            offset += len(line)
            if not line.endswith(b"\n"):
                self._file.write(b"\n")

    def _recheck(self, respondent: Respondent) -> None:
        count = RECHECKED_AFTER_EDIT if self.edited else RECHECKED
        for verdict in (True, False):
            texts = [text for text, answer in self.answers.items() if answer is verdict]
            texts = texts[:: -max(1, len(texts) // count)][:count]
            for text, answer in zip(texts, respondent.ask_all(texts), strict=True):
                if answer is not verdict:
                    raise GiError(
                        f"{self.path} is out of date: the oracle no longer {'accepts' if verdict else 'rejects'} "
                        f"{quoted(clipped(text))}; delete the file, or restore the oracle"
                    )


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
