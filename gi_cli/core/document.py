"""A YAML document built from the parser's events: every scalar is text, and every value knows its line.

YAML's own typing would turn the symbols `no`, `007` and `1:30` into other things, let duplicate keys pass, and expand
aliases without bound.
"""

from collections.abc import Callable
from typing import Any, Final, final

import yaml
from mypy_extensions import i64

from gi_cli.progress import beat

MAX_DEPTH: Final = 32


class Malformed(Exception):
    """A fault in a document: the arguments are the line and the cause."""


@final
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


def read_document(next_event: Callable[[], Any]) -> Value:
    """The one document in a stream of PyYAML's events."""
    scalar_event: object = yaml.ScalarEvent
    starts: tuple[object, object] = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
    ends: tuple[object, object] = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
    documents: list[Value] = []
    top = Value(1, None)
    top.list = documents
    stack: list[Value] = []
    key: Value | None = None
    events: i64 = 0
    while True:
        event = next_event()
        if event is None:
            break
        events += 1
        if events & 0x3FFF == 0:
            beat()
        kind: object = type(event)
        if kind is scalar_event:
            value = Value(event.start_mark.line + 1, event.value, not event.style)
        elif kind is starts[0] or kind is starts[1]:
            value = Value(event.start_mark.line + 1, None)
        elif kind is ends[0] or kind is ends[1]:
            top = stack.pop()
            continue
        elif isinstance(event, yaml.AliasEvent):
            raise Malformed(_line(event), "aliases are not allowed; put a symbol that starts with * in quotes")
        else:
            continue
        if value.scalar == "" and (event.tag or event.anchor):
            raise value.error("put a symbol that starts with ! or & in quotes")
        if top.list is not None:
            top.list.append(value)
        elif key is None:
            if value.text() in top.entries():
                raise value.error(f"the key {value.text()[:40]!r} appears twice")
            key = value
        else:
            value.line = key.line
            top.entries()[key.text()] = value
            key = None
        if kind is not scalar_event:
            if kind is starts[0]:
                value.map = {}
            else:
                value.list = []
            stack.append(top)
            top = value
            if len(stack) > MAX_DEPTH:
                raise value.error("nested too deeply to be a model")
    if len(documents) != 1:
        raise Malformed(documents[1].line, "a model file holds one document") if documents else Malformed(1, "empty")
    return documents[0]


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
