"""A YAML document in which every scalar is text, and every value knows its line.

YAML's own typing would turn the symbols `no`, `007` and `1:30` into other things, let duplicate keys pass, and expand
aliases without bound.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

MAX_DEPTH: Final = 32


class Malformed(Exception):
    """A fault in a document: the arguments are the line and the cause."""


@final
@mypyc_attr(acyclic=True)
class Value:
    """Text, a list of values, or a map from text to values. Each accessor checks the shape, and names the line."""

    def __init__(self, line: i64, text: str | None, bare: bool = False) -> None:
        self.line = line
        self.scalar = text
        self.bare = bare  # written with no quotes
        self.list: list[Value] | None = None
        self.map: dict[str, Value] | None = None

    def error(self, cause: str) -> Malformed:
        return Malformed(self.line, cause)

    def _expected(self, wanted: str) -> Malformed:
        if self.scalar is None:
            return self.error(f"expected {wanted}, not {'a map' if self.list is None else 'a list'}")
        return self.error(f"expected {wanted}, not {self.scalar[:40]!r}" if self.scalar else f"expected {wanted}")

    def _blank(self) -> bool:
        return self.bare and self.scalar == ""

    def text(self) -> str:
        if self.scalar is None:
            raise self._expected("text")
        return self.scalar

    def symbol(self) -> str:
        if not self.scalar:
            raise self._expected("a symbol")
        return self.scalar

    def symbols(self) -> tuple[str, ...]:
        return tuple([item.symbol() for item in self.items()])

    def choice(self, choices: tuple[str, ...]) -> str:
        if self.scalar is None or self.scalar not in choices:
            raise self._expected("one of " + ", ".join(choices))
        return self.scalar

    def flag(self) -> bool:
        return self.choice(("true", "false")) == "true"

    def integer(self, low: int = 0, high: int = 2**31 - 1) -> int:
        try:
            number = int(self.text())
        except ValueError:
            number = low - 1
        if not low <= number <= high:
            raise self._expected(f"a whole number from {low:,} to {high:,}")
        return number

    def number(self, low: float = 0.0, high: float = 1.0) -> float:
        try:
            number = float(self.text())
        except ValueError:
            raise self._expected("a number") from None
        if not low <= number <= high:
            raise self._expected(f"a number from {low:g} to {high:g}")
        return number

    def items(self) -> "Values":
        if self.list is not None:
            return self.list
        if self._blank():
            return []
        raise self._expected("a list, such as [a, b]")

    def entries(self) -> dict[str, "Value"]:
        if self.map is not None:
            return self.map
        if self._blank():
            return {}
        raise self._expected("a map, such as {a: 1}")

    def get(self, key: str) -> "Value | None":
        return self.entries().get(key)

    def need(self, key: str) -> "Value":
        value = self.get(key)
        if value is None:
            raise self.error(f"`{key}` is missing")
        return value

    def only(self, keys: tuple[str, ...]) -> None:
        """Refuse a key that is not one of `keys`, since it is probably a slip."""
        for key, value in self.entries().items():
            if key not in keys:
                raise value.error(f"unknown key {key[:40]!r}; the keys here are {', '.join(keys)}")


Values = list[Value]
