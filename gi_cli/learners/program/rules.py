"""A grammar of templates, written out as context-free rules over characters.

Two things need more than a transcription. A gap may not be empty between two word characters, so the phrases beside
it get variants that do not begin, or do not end, with one. And a word that excludes keywords is spelt out as a trie.
"""

import sys
from collections.abc import Callable, Hashable, Iterable
from functools import partial

from gi_cli.learners.program.grammar import FOREIGN, ROOT, Grammar, Kind, Slot
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer

PART = "part"  # begins the name of a nonterminal that stands for a mere piece of a template
EXACT = Tokenizer("exact")

Symbol = str | SymbolSet | Nonterminal
Rule = tuple[Symbol, ...]
Rules = dict[str, list[Rule]]
Row = tuple[str | Slot, ...]  # a template's body, with equal slots made the same


def to_cfg(grammar: Grammar) -> Cfg:
    """The same language, with no thought for the reader."""
    writer = Writer(grammar)
    return Cfg(writer.rules, writer.start, EXACT)


def terminal(chars: Iterable[str]) -> str | SymbolSet:
    members = list(chars)
    beyond = [(0x80, sys.maxunicode)] if all(char in members for char in FOREIGN) else []
    return members[0] if len(members) == 1 else SymbolSet.of(members, beyond)


def renamed(body: Rule, names: dict[str, str]) -> Rule:
    return tuple(Nonterminal(names[item.name]) if isinstance(item, Nonterminal) else item for item in body)


class Writer:
    """`head` asks for a variant that does not begin with a word character, and `tail` for one that does not end so."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        slots = {n: slot._replace(fillers=tuple(sorted(slot.fillers)), usual=()) for n, slot in grammar.slots.items()}
        self._rows: dict[int, list[Row]] = {
            template: [tuple(slots.get(item, item) for item in body) for body in grammar.bodies(template)]  # type: ignore[arg-type]
            for template in grammar.templates
        }
        self._wordy: tuple[set[int], set[int]] = (set(), set())  # templates that can begin, and end, with a word
        for side, wordy in enumerate(self._wordy):
            while found := [
                t for t, rows in self._rows.items() if t not in wordy and any(self._can(row, side) for row in rows)
            ]:
                wordy.update(found)
        self.rules: Rules = {}
        self._names: dict[Hashable, Nonterminal] = {}
        self._pending: list[tuple[str, Callable[[], list[Rule]]]] = []
        self.start = self._template(ROOT, False, False).name
        for name, write in self._pending:
            self.rules[name] = write()

    def _named(self, key: Hashable, write: Callable[[], list[Rule]], stem: str = "n") -> Nonterminal:
        if (known := self._names.get(key)) is None:
            known = self._names[key] = Nonterminal(f"{stem}{len(self._names)}")
            self._pending.append((known.name, write))
        return known

    def parting_gaps(self) -> list[int]:
        """The gaps that may be empty, except where they have a word on each side."""
        return [
            gap
            for template, rows in self._rows.items()
            for place, gap in enumerate(self._grammar.templates[template])
            if isinstance(gap, int) and self._parts_words(rows[0], place)
        ]

    def _parts_words(self, row: Row, place: int) -> bool:
        gap = row[place]
        optional = isinstance(gap, Slot) and gap.kind is Kind.GAP and gap.optional and bool(gap.chars)
        return optional and self._can(row[:place], 1) and self._can(row[place + 1 :], 0)

    def _can(self, row: Row, side: int) -> bool:
        """Whether the row can begin (side 0) or end (side 1) with a word character."""
        for item in reversed(row) if side else row:
            if isinstance(item, str):
                return self._grammar.sticks(item[-side])
            if not self._wordy[side].isdisjoint(item.fillers) or any(map(self._grammar.sticks, item.chars)):
                return True
            if not item.optional:
                break
        return False

    def _template(self, template: int, head: bool, tail: bool) -> Nonterminal:
        head, tail = head and template in self._wordy[0], tail and template in self._wordy[1]
        rows = self._rows[template]
        if self._grammar.reserved.get(template) and not head and not tail:
            return self._unreserved(template, "")
        return self._named(
            (template, head, tail), lambda: [rule for row in rows for rule in self._row(row, head, tail)]
        )

    def _unreserved(self, template: int, prefix: str) -> Nonterminal:
        """What may follow `prefix` in a word that is not a keyword."""

        def write() -> list[Rule]:
            first, rest = self._rows[template][0][0], self._rows[template][0][-1]
            assert isinstance(first, Slot)
            assert isinstance(rest, Slot)
            reserved = self._grammar.reserved[template]
            risky = sorted({word[len(prefix)] for word in reserved if word.startswith(prefix) and word != prefix})
            safe = [char for char in (rest if prefix else first).chars if char not in risky]
            rules: list[Rule] = [(char, self._unreserved(template, prefix + char)) for char in risky]
            rules += [(terminal(safe), self._slot(rest._replace(optional=True), False, False))] if safe else []
            return [*rules, ()] if prefix and prefix not in reserved else rules

        return self._named((template, prefix), write)

    def _row(self, row: Row, head: bool, tail: bool) -> list[Rule]:
        head, tail = head and self._can(row, 0), tail and self._can(row, 1)
        if head and isinstance(first := row[0], Slot) and first.optional:
            return self._row((_filled(first), *row[1:]), head, tail) + self._row(row[1:], head, tail)
        if tail and isinstance(last := row[-1], Slot) and last.optional:
            return self._row((*row[:-1], _filled(last)), head, tail) + self._row(row[:-1], head, tail)
        if (head and isinstance(row[0], str)) or (tail and isinstance(row[-1], str)):
            return []
        for place, gap in enumerate(row):
            if isinstance(gap, Slot) and self._parts_words(row, place):
                return self._apart(row[:place], gap, row[place + 1 :], head, tail)
        rule: list[Symbol] = []
        for place, item in enumerate(row):
            if isinstance(item, str):
                rule += item
            else:
                rule.append(self._slot(item, head and place == 0, tail and place == len(row) - 1))
        return [tuple(rule)]

    def _apart(self, left: Row, gap: Slot, right: Row, head: bool, tail: bool) -> list[Rule]:
        """Two rows that could run together: the gap is filled, or one of them has no word at the join."""
        before, after = self._part(left, head, False), self._part(right, False, tail)
        return [
            (before, self._slot(_filled(gap), False, False), after),
            (self._part(left, head, True), after),
            (before, self._part(right, True, tail)),
        ]

    def _part(self, row: Row, head: bool, tail: bool) -> Nonterminal:
        return self._named((row, head, tail), partial(self._row, row, head, tail), PART)

    def _slot(self, slot: Slot, head: bool, tail: bool) -> Nonterminal:
        head, tail = head and self._can((slot,), 0), tail and self._can((slot,), 1)
        return self._named((slot, head, tail, None), partial(self._fillings, slot, head, tail))

    def _fillings(self, slot: Slot, head: bool, tail: bool) -> list[Rule]:
        one = partial(self._slot, slot._replace(optional=False, many=False))
        if slot.many and (head or tail):
            middle = self._slot(slot._replace(optional=True), False, False)
            return [(one(head, tail),), (one(head, False), middle, one(False, tail))]
        if slot.many and slot.optional:
            return [(), (self._slot(slot, False, False), one(False, False))]
        if slot.many:
            return [(one(False, False), self._slot(slot._replace(optional=True), False, False))]
        if slot.optional:
            return [(), (one(head, tail),)]
        chars = [char for char in slot.chars if not self._grammar.sticks(char)] if head or tail else slot.chars
        rules: list[Rule] = [(self._template(filler, head, tail),) for filler in slot.fillers]
        return [(terminal(chars),), *rules] if chars else rules


def _filled(slot: Slot) -> Slot:
    return slot._replace(optional=False)
