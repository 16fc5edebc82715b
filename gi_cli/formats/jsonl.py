"""JSON Lines: a string, or an array of symbols, a line."""

import json
from typing import Any

from gi_cli.errors import GiError
from gi_cli.formats.files import StrPath, name_of, read_text
from gi_cli.formats.rows import Reading, Rows, filled_lines
from gi_cli.tokens import Text, checked_list


def fits(head: list[str]) -> bool:
    """Only arrays are guessed at, since a line in quotes could be plain text."""
    try:
        return any([checked_list(json.loads(line)) for line in head])  # noqa: C419 - every line must be checked
    except (ValueError, RecursionError):
        return False


def _as_text(value: Any) -> Text:
    text = value if isinstance(value, str) else checked_list(value)
    "".join(text).encode()  # JSON can spell half a surrogate pair, which is not text
    return text


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = filled_lines(text, True)
    texts = []
    for line, number in zip(lines, numbers, strict=True):
        try:
            texts.append(_as_text(json.loads(line)))
        except (ValueError, RecursionError):
            raise GiError(f'{name}:{number}: expected a JSON string or array of symbols: "abc" or ["a", "b"]') from None
    return Rows(texts, numbers, "exact" if all(isinstance(text, str) for text in texts) else "lists")


def read_contexts(path: StrPath, encoding: str | None) -> list[tuple[Text, Text]]:
    """One JSON pair of strings a line."""
    pairs = []
    for line, number in zip(*filled_lines(read_text(path, encoding), True), strict=True):
        try:
            match json.loads(line):
                case [left, right]:
                    pairs.append((_as_text(left), _as_text(right)))
                case _:
                    raise ValueError(line)
        except (ValueError, RecursionError):
            raise GiError(f'{name_of(path)}:{number}: expected a JSON pair of strings, such as ["a", ""]') from None
    return pairs
