"""The values that `Model.fields` may hold, beside numbers, text, lists and dicts."""

from collections.abc import Iterable
from typing import NamedTuple


class Name(str):
    """Text that is written without quotes where YAML allows: a keyword or a state's name, never a symbol."""


class Verbatim(NamedTuple):
    """A large field, as YAML text made in bulk. It follows `key:` directly, and ends with a line break."""

    chunks: Iterable[str]
