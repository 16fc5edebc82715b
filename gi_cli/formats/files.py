"""Reading text from files, and replacing files safely."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from gi_cli.errors import GiError, LimitError

StrPath = str | os.PathLike[str]
STDIN = "-"
CHUNK_BYTES = 50_000_000
MAX_BYTES = 2_000_000_000  # places in a text are 32-bit


def name_of(path: StrPath) -> str:
    return "standard input" if path == STDIN else os.fspath(path)


def suffix_of(path: StrPath) -> str:
    """The suffix that tells the format: in lower case, and before any `.gz`."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def read_text(path: StrPath, encoding: str | None = None, *, untouched: bool = False) -> str:
    """A file, or `-`, gzipped or not. Unless `untouched`, each line ends in a line feed and binary data is refused."""
    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as file:
            data = _bounded(file, name)
    except OSError as error:
        raise GiError(f"{name}: cannot read it: {error.strerror}") from None
    if data.startswith(b"\x1f\x8b"):
        data = _gunzipped(data, name)
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise GiError(f"there is no text encoding {encoding!r}; common ones are latin-1, cp1252 and utf-16") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GiError(
            f"{name}:{line}: not {encoding or 'UTF-8'} text; if it is text, name its encoding with --encoding "
            "(such as cp1252 or utf-16)"
        ) from None
    if untouched:
        return text
    if "\0" in text:
        raise GiError(f"{name}: holds NUL bytes, so it is binary; if it is UTF-16 text, add --encoding utf-16")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _bounded(file: BinaryIO | io.BufferedIOBase, name: str) -> bytes:
    chunks: list[bytes] = []
    while chunk := file.read(CHUNK_BYTES):
        chunks.append(chunk)
        if len(chunks) * CHUNK_BYTES > MAX_BYTES:
            raise LimitError(f"{name}: is over the limit of {MAX_BYTES:,} bytes; learn from a part of it")
    return b"".join(chunks)


def _gunzipped(data: bytes, name: str) -> bytes:
    import gzip
    import zlib

    try:
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
    except (OSError, EOFError, zlib.error) as error:
        raise GiError(f"{name}: a damaged gzip file: {error}") from None


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    target = Path(path).resolve()
    if target.is_dir():
        raise GiError(f"{path}: is a folder; name a file to write")
    if not target.exists():
        if any(source and Path(source).resolve() == target for source in inputs):  # such as a new oracle cache
            raise GiError(f"{path}: is also an input; name another file to write")
        if not target.parent.is_dir() and not os.path.exists(path):
            raise GiError(f"{path}: cannot write it: there is no folder {Path(path).parent}")
        return
    for source in inputs:
        if source == STDIN and _is_stdin(target):
            raise GiError(f"{path}: is also the input; name another file to write")
        if not source or not os.path.exists(source) or not target.is_file():
            continue
        if target.samefile(source) or Path(source).resolve() in target.parents:
            raise GiError(f"{path}: is also an input; name another file to write")


def _is_stdin(path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except OSError:
        return False


def write_file(path: StrPath, chunks: Iterable[str | bytes]) -> None:
    """Replace a file atomically: if anything fails, the earlier file stays as it was. `.gz` is compressed."""
    encoded = (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
    if os.fspath(path).lower().endswith(".gz"):
        import gzip

        encoded = (gzip.compress(chunk, mtime=0) for chunk in [b"".join(encoded)])
    target = Path(path).resolve()
    draft = target.with_name(f".gi-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe has nothing to replace
            with open(path, "wb") as file:
                file.writelines(encoded)
            return
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.writelines(encoded)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GiError(f"{path}: cannot write it: {error.strerror}") from None
