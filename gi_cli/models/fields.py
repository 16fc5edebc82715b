"""The values that `Model.fields` may hold, beside numbers, text, lists and dicts."""

from collections.abc import Iterable
from typing import NamedTuple

from gi_cli.tokens import quoted


class Name(str):
    """Text that is written without quotes where YAML allows: a keyword or a state's name, never a symbol."""


class Verbatim(NamedTuple):
    """A large field, as YAML text made in bulk. It follows `key:` directly, and ends with a line break."""

    chunks: Iterable[str]


def as_key(text: str) -> str:
    """Text as the key of a map in braces. YAML wants a key of over 1,024 characters announced."""
    literal = quoted(text)
    return literal if len(literal) < 250 else f"? {literal}"
