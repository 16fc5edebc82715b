"""A pattern as a nondeterministic automaton over code points (Thompson 1968).

`re` itself parses the pattern and decides what each character class matches, so the syntax is exactly Python's.
"""

import re
import warnings
from collections.abc import Iterable
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from gi_cli.errors import GiError, LimitError
from gi_cli.progress import beat

MAX_NODES = 500_000
MAX_CHARACTERS = 100_000

_UNSUPPORTED = {
    "GROUPREF": "a back-reference",
    "GROUPREF_EXISTS": "a conditional group",
    "ASSERT": "look-ahead or look-behind",
    "ASSERT_NOT": "look-ahead or look-behind",
    "ATOMIC_GROUP": "an atomic group",
    "POSSESSIVE_REPEAT": "a possessive quantifier",
    "AT_BOUNDARY": r"\b",
    "AT_NON_BOUNDARY": r"\B",
}

# What the anchors passed so far let the rest of the text be. `$` also matches before a final line feed.
ANYTHING, LINE_FEED, NOTHING = range(3)
Items = frozenset[tuple[int, int]]  # pairs of a node and one of the above


class Nfa:
    """Node 0 accepts. A node reads one character of a class, or else passes on to others, perhaps through an anchor.

    `named` holds the characters that the pattern spells out, and `phrases` its runs of literal characters.
    """

    def __init__(self, pattern: str) -> None:
        self.named: set[str] = set()
        self.phrases: list[str] = []
        self.classes: list[re.Pattern[str]] = []
        self._class_numbers: dict[tuple[str, int], int] = {}
        self._reads: dict[int, int] = {}
        self._anchors: dict[int, str] = {}
        self._next: list[list[int]] = [[]]
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = _parser.parse(pattern)
            self._entry = self._sequence(parsed, parsed.state.flags, 0)
        except (re.error, OverflowError, ValueError) as error:
            raise GiError(f"the pattern is not a regular expression: {error}") from None
        except RecursionError:
            raise LimitError("the pattern's groups nest too deeply") from None

    def start(self) -> Items:
        return self._closure([(self._entry, ANYTHING)], at_start=True)

    @staticmethod
    def is_final(items: Items) -> bool:
        return (0, ANYTHING) in items or (0, NOTHING) in items

    def kind(self, character: str) -> tuple[frozenset[int], bool]:
        """All that `step` needs to know of a character: the classes that hold it, and whether it is a line feed."""
        return frozenset(i for i, test in enumerate(self.classes) if test.match(character)), character == "\n"

    def step(self, items: Items, kind: tuple[frozenset[int], bool]) -> Items:
        classes, is_line_feed = kind
        return self._closure(
            (self._next[node][0], ANYTHING if rest == ANYTHING else NOTHING)
            for node, rest in items
            if self._reads.get(node) in classes and (rest == ANYTHING or (rest == LINE_FEED and is_line_feed))
        )

    def _closure(self, items: Iterable[tuple[int, int]], at_start: bool = False) -> Items:
        pending = list(items)
        seen = set()
        while pending:
            node, rest = item = pending.pop()
            if item in seen:
                continue
            seen.add(item)
            anchor = self._anchors.get(node)
            if node in self._reads or (anchor in ("AT_BEGINNING", "AT_BEGINNING_STRING") and not at_start):
                continue
            if anchor in ("AT_END", "AT_END_STRING"):
                allowed = (NOTHING, LINE_FEED) if anchor == "AT_END" else (NOTHING,)
                pending += [(self._next[node][0], after) for after in allowed if rest in (ANYTHING, after)]
            else:
                pending += [(following, rest) for following in self._next[node]]
        return frozenset(item for item in seen if item[0] == 0 or item[0] in self._reads)

    # Each of these builds the nodes for a part of the pattern that is followed by node `then`, and gives the first.

    def _node(self, *then: int) -> int:
        if len(self._next) >= MAX_NODES:
            raise LimitError(f"the pattern unrolls to more than {MAX_NODES:,} nodes; lower its repeat counts")
        beat()
        self._next.append(list(then))
        return len(self._next) - 1

    def _sequence(self, parts: Any, flags: int, then: int) -> int:
        self.phrases += "".join(chr(value) if op.name == "LITERAL" else " " for op, value in parts).split()
        for op, value in reversed(parts.data):
            then = self._part(op, value, flags, then)
        return then

    def _part(self, op: Any, value: Any, flags: int, then: int) -> int:
        name = value.name if op.name == "AT" else op.name
        if name == "FAILURE" or (name == "ASSERT_NOT" and not value[1]):
            return self._node()
        if name in _UNSUPPORTED or (name in ("AT_BEGINNING", "AT_END") and flags & re.MULTILINE):
            raise GiError(f"the pattern uses {_UNSUPPORTED.get(name, '^ or $ under (?m)')}, which gi cannot import")
        if name == "BRANCH":
            return self._node(*(self._sequence(branch, flags, then) for branch in value[1]))
        if name == "SUBPATTERN":
            _, added, removed, parts = value
            return self._sequence(parts, _compiler._combine_flags(flags, added, removed), then)
        if name in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._repeat(*value, flags=flags, then=then)
        node = self._node(then)
        if op.name == "AT":
            self._anchors[node] = name
        else:
            self._reads[node] = self._class(op, value, flags)
        return node

    def _repeat(self, least: int, most: int, parts: Any, *, flags: int, then: int) -> int:
        first = then
        if most == _parser.MAXREPEAT:
            loop = self._node(then)
            body = self._sequence(parts, flags, loop)
            self._next[loop].append(body)
            first, least = (body, least - 1) if least else (loop, 0)
        else:
            for _ in range(most - least):
                first = self._node(then, self._sequence(parts, flags, first))
        for _ in range(least):
            first = self._node(self._sequence(parts, flags, first))
        return first

    def _class(self, op: Any, value: Any, flags: int) -> int:
        number = self._class_numbers.setdefault((repr((op, value)), flags), len(self.classes))
        if number == len(self.classes):
            self.classes.append(_compiler.compile(_parser.SubPattern(_parser.State(), [(op, value)]), flags))
            for kind, member in value if op.name == "IN" else [(op, value)]:
                if kind.name in ("LITERAL", "NOT_LITERAL", "RANGE"):
                    low, high = member if kind.name == "RANGE" else (member, member)
                    self.named.update(map(chr, range(low, min(high, low + MAX_CHARACTERS) + 1)))
            if len(self.named) > MAX_CHARACTERS:
                raise LimitError(f"the pattern names more than {MAX_CHARACTERS:,} characters; narrow its ranges")
        return number
