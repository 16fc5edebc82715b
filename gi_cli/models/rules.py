"""What a grammar's rules are made of, and how a model file writes them."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import merge
from random import Random
from typing import NamedTuple

from gi_cli.tokens import EMPTY, quoted

Range = tuple[int, int]
CHARACTERS: tuple[Range, ...] = ((0, 0xD7FF), (0xE000, 0x10FFFF))  # surrogates are not text
FEW = 256  # a set with more members than this is not spelled out in a model's alphabet


class Nonterminal(NamedTuple):
    name: str


@dataclass(frozen=True, order=True)
class SymbolSet:
    """A terminal that matches any of several symbols. Build it with `of`, so that equal sets compare equal.

    `ranges` are the code points of its one-character symbols, from low to high inclusive. `longer` are the others.
    """

    ranges: tuple[Range, ...]
    longer: tuple[str, ...]

    @classmethod
    def of(cls, symbols: Iterable[str] = (), ranges: Iterable[Range] = ()) -> "SymbolSet":
        distinct = set(symbols)
        joined: list[Range] = []
        for low, high in sorted([*ranges, *((ord(symbol),) * 2 for symbol in distinct if len(symbol) == 1)]):
            if joined and low <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(high, joined[-1][1])
            else:
                joined.append((low, high))
        clipped = [(max(low, first), min(high, last)) for low, high in joined for first, last in CHARACTERS]
        longer = sorted(symbol for symbol in distinct if len(symbol) > 1)
        return cls(tuple((low, high) for low, high in clipped if low <= high), tuple(longer))

    def complement(self) -> "SymbolSet":
        """Every single character that is not in this set."""
        lows = [0, *(high + 1 for _, high in self.ranges)]
        highs = [*(low - 1 for low, _ in self.ranges), CHARACTERS[-1][1]]
        return SymbolSet.of(ranges=[(low, high) for low, high in zip(lows, highs, strict=True) if low <= high])

    @property
    def size(self) -> int:
        return sum(high - low + 1 for low, high in self.ranges) + len(self.longer)

    def __contains__(self, symbol: object) -> bool:
        if not isinstance(symbol, str):
            return False
        if len(symbol) != 1:
            place = bisect_right(self.longer, symbol)
            return place > 0 and self.longer[place - 1] == symbol
        place = bisect_right(self.ranges, (ord(symbol) + 1, -1))
        return place > 0 and ord(symbol) <= self.ranges[place - 1][1]

    def members(self) -> Iterator[str]:
        """In symbol order."""
        return merge((chr(point) for low, high in self.ranges for point in range(low, high + 1)), self.longer)

    def typical(self) -> list[str]:
        """Every member of a small set. Of a large one: its longer symbols, its ASCII, and a letter from each range."""
        if self.size <= FEW:
            return list(self.members())
        ascii_part = [chr(point) for low, high in self.ranges for point in range(low, min(high, 0x7F) + 1)]
        beyond = [map(chr, range(max(low, 0xE9), high + 1)) for low, high in self.ranges if high >= 0xE9]
        letters = [next(filter(str.isalpha, characters), None) for characters in beyond]
        return sorted({*self.longer, *ascii_part, *filter(None, letters)}) or [next(self.members())]

    def draw(self, rng: Random) -> str:
        """A member, each as likely as any other."""
        number = rng.randrange(self.size)
        for low, high in self.ranges:
            if number <= high - low:
                return chr(low + number)
            number -= high - low + 1
        return self.longer[number]


Terminal = str | SymbolSet
Item = Nonterminal | Terminal
Body = tuple[Item, ...]

STRING = r'"(?:[^"\\]|\\.)*"'
_NAME = r"""[^\s"'{<|#]\S*"""
_TOKEN = re.compile(rf'{STRING}|<{STRING}>|\{{(?:{STRING}|[^"}}])*\}}|#.*|\S+')
_MEMBER = re.compile(rf"\s*({STRING})(?:\.\.({STRING}))?\s*")
ARROW = "->"


def notation(item: Item) -> str:
    """`S`, `"a"`, `{"a".."z" "_"}` or `{not "a"}`. A name that could be misread is written `<"a name">`."""
    if isinstance(item, str):
        return quoted(item)
    if isinstance(item, Nonterminal):
        plain = item.name.isprintable() and re.fullmatch(_NAME, item.name) and item.name not in (ARROW, EMPTY)
        return item.name if plain else f"<{quoted(item.name)}>"
    negated = not item.longer and 2 * item.size > CHARACTERS[-1][1]
    parts = ["not"] if negated else []
    for low, high in (item.complement() if negated else item).ranges:
        if high - low < 3:
            parts += [quoted(chr(point)) for point in range(low, high + 1)]
        else:
            parts.append(f"{quoted(chr(low))}..{quoted(chr(high))}")
    return "{" + " ".join([*parts, *map(quoted, item.longer)]) + "}"


def split_notation(line: str) -> list[str]:
    """A line's items and marks, without its comment."""
    return [token for token in _TOKEN.findall(line) if token[0] != "#"]


def read_item(token: str) -> Item:
    """The reverse of `notation`. Raises `ValueError` with the cause."""
    if token[0] == '"':
        return read_symbol(token)
    if token.startswith('<"') and token.endswith('">'):
        return Nonterminal(read_symbol(token[1:-1]))
    if token[0] == "{" and token[-1] == "}":
        return _set(token[1:-1].strip())
    if not re.fullmatch(_NAME, token) or token in (ARROW, EMPTY):
        raise ValueError(f'cannot read {quoted(token[:40])}; a rule looks like S -> "a" S {{"b" "c"}}')
    return Nonterminal(token)


def read_symbol(literal: str) -> str:
    try:
        text: str = json.loads(literal, strict=False)
        text.encode()
    except ValueError:
        raise ValueError(f"cannot read {quoted(literal[:40])}; write a symbol as a JSON string") from None
    if not text:
        raise ValueError(f'"" is not a symbol; write {EMPTY} for an empty right side')
    return text


def _set(inside: str) -> SymbolSet:
    listed = inside.removeprefix("not")
    pairs = [(read_symbol(low), high and read_symbol(high)) for low, high in _MEMBER.findall(listed)]
    ranges = [(low, high) for low, high in pairs if high]
    if _MEMBER.sub("", listed) or any(len(low + high) != 2 or low > high for low, high in ranges):
        raise ValueError('a set looks like {"_" "a".."z"} or {not "a"}, and a range runs between two characters')
    members = SymbolSet.of([low for low, high in pairs if not high], [(ord(low), ord(high)) for low, high in ranges])
    if listed != inside and members.longer:
        raise ValueError("`not` gives every other character, so it can list only single characters")
    members = members if listed == inside else members.complement()
    if not members.size:
        raise ValueError("a set must hold a symbol")
    return members
