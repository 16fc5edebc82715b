"""The plain part of YAML that gi itself writes, read about ten times as fast as PyYAML's parser makes events.

A line is `key:`, `key: value` or `- value`. A value is a bare word, a JSON string, or a list or map of values on that
line. Anything else, and every fault, is left to PyYAML.
"""

import json
from typing import Final, final

from mypy_extensions import i32, i64

from gi_cli.core.document import Value
from gi_cli.progress import beat

_MAX_DEPTH: Final = 8  # of blocks, and of brackets
_END: Final = 10
_SPACE: Final = 32
_QUOTE: Final = 34
_COMMA: Final = 44
_DASH: Final = 45
_COLON: Final = 58
_LIST: Final = 91
_BACKSLASH: Final = 92
_MAP: Final = 123


class _NotPlain(Exception):
    pass


@final
class _Reader:
    """The text ends in a line feed, which no scan passes within a line."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at: i64 = 0
        self.line: i64 = 1

    def peek(self, ahead: i64 = 0) -> i32:
        return i32(ord(self.text[self.at + ahead]))

    def take(self, point: i32) -> bool:
        found = self.peek() == point
        if found:
            self.at += 1
        return found

    def expect(self, point: i32) -> None:
        if not self.take(point):
            raise _NotPlain

    def indent(self) -> i64:
        """That of the line ahead, or -1 at the end of the text."""
        if self.at == len(self.text):
            return -1
        width: i64 = 0
        while self.peek(width) == _SPACE:
            width += 1
        return width

    def block(self, indent: i64, depth: i64) -> Value:
        block = Value(self.line, None)
        if self.peek(indent) == _DASH:
            block.list = []
        else:
            block.map = {}
        while self.indent() == indent and depth < _MAX_DEPTH:
            self.at += indent
            line = self.line
            if line & 0x3FFF == 0:
                beat()
            if block.list is not None:
                self.expect(_DASH)
                block.list.append(self.rest_of_line())
                continue
            key = self.key(block)
            if self.take(_END):
                self.line += 1
                if self.indent() <= indent:
                    raise _NotPlain
                value = self.block(self.indent(), depth + 1)
                value.line = line
            else:
                value = self.rest_of_line()
            block.entries()[key] = value
        if self.indent() >= indent:
            raise _NotPlain
        return block

    def rest_of_line(self) -> Value:
        self.expect(_SPACE)
        value = self.value(0)
        self.expect(_END)
        self.line += 1
        return value

    def key(self, owner: Value) -> str:
        key = self.scalar()
        self.expect(_COLON)
        if key in owner.entries():
            raise _NotPlain
        return key

    def value(self, depth: i64) -> Value:
        opening = self.peek()
        if opening != _LIST and opening != _MAP:
            return Value(self.line, self.scalar(), opening != _QUOTE)
        if depth == _MAX_DEPTH:
            raise _NotPlain
        self.at += 1
        value = Value(self.line, None)
        if opening == _LIST:
            value.list = []
        else:
            value.map = {}
        more = not self.take(opening + 2)  # the closing bracket
        while more:
            if value.list is not None:
                value.list.append(self.value(depth + 1))
            else:
                key = self.key(value)
                self.expect(_SPACE)
                value.entries()[key] = self.value(depth + 1)
            more = not self.take(opening + 2)
            if more:
                self.expect(_COMMA)
                self.expect(_SPACE)
        return value

    def scalar(self) -> str:
        begin = self.at
        if self.take(_QUOTE):
            return self.string(begin)
        if self.peek() == _DASH and 48 <= self.peek(1) <= 57:
            self.at += 1
        if not _is_alphanumeric(self.peek()):
            raise _NotPlain
        while _is_alphanumeric(self.peek()) or _DASH <= self.peek() <= 46 or self.peek() == 43:  # - . +
            self.at += 1
        return self.text[begin : self.at]

    def string(self, begin: i64) -> str:
        escaped = False
        while not self.take(_QUOTE):
            escaped = self.take(_BACKSLASH) or escaped
            if not _is_ordinary(self.peek()):
                raise _NotPlain
            self.at += 1
        if not escaped:
            return self.text[begin + 1 : self.at - 1]
        literal = self.text[begin : self.at]
        if "\\ud" in literal.lower():  # YAML has no surrogates
            raise _NotPlain
        text: str = json.loads(literal)
        return text


def _is_alphanumeric(point: i32) -> bool:
    return 48 <= point <= 57 or 97 <= point <= 122 or 65 <= point <= 90 or point == 95


def _is_ordinary(point: i32) -> bool:
    """Not a character that YAML forbids, or takes for a line break."""
    if point < 0x2028:
        return 32 <= point < 127 or point >= 160
    return 0x2029 < point < 0xD800 or (0xE000 <= point < 0xFFFE and point != 0xFEFF) or point > 0xFFFF


def read_plain(text: str) -> Value | None:
    """The document, or None if it is not plain."""
    try:
        return _Reader(text).block(0, 0) if text.endswith("\n") else None
    except (_NotPlain, json.JSONDecodeError):
        return None
