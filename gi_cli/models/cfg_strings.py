"""The strings of a context-free grammar: all of them in order, or some at random."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import groupby, product
from random import Random

from gi_cli.core.expansion import Expander
from gi_cli.core.grammar import BinaryForm
from gi_cli.core.lengths import Lengths
from gi_cli.errors import LimitError
from gi_cli.models.rules import FEW, SymbolSet, Terminal
from gi_cli.progress import beat
from gi_cli.tokens import Word

MAX_LENGTH = 10_000_000  # symbols in one generated string
MAX_LISTED = 10_000_000  # strings that listing may hold, for all nonterminals together; a long one counts as several
TYPICAL_GROWTH = 10  # the mean number of symbols by which a random member is aimed beyond the shortest


class Generator:
    """Random sentences of a trimmed grammar that has a rule."""

    def __init__(self, lengths: Lengths, terminals: Sequence[Terminal], rng: Random) -> None:
        self.lengths = lengths
        self.terminals = terminals
        self.rng = rng
        self.expander = Expander(lengths, rng.random, self._is_blank)
        self._printable: dict[int, list[str]] = {}

    def _is_blank(self, number: int) -> bool:
        terminal = self.terminals[number]
        return terminal.isspace() if isinstance(terminal, str) else terminal.size < 30 and " " in terminal

    def word(self, length: int, rule: int = -1) -> Word:
        if (self.lengths.through(rule) if rule >= 0 else self.lengths.shortest[0]) > MAX_LENGTH:
            raise LimitError(
                f"a generated string may have {MAX_LENGTH:,} symbols, and this grammar's shortest has more"
            )
        return self.spelled(self.expander.sentence(min(length, MAX_LENGTH), rule))

    def spelled(self, terminals: Iterable[int]) -> Word:
        return tuple(map(self._symbol, terminals))

    def _symbol(self, number: int) -> str:
        """Of a very large set, mostly a printable and typical member, since people read the result."""
        terminal = self.terminals[number]
        if isinstance(terminal, str):
            return terminal
        if terminal.size <= FEW or self.rng.random() < 0.02:
            return terminal.draw(self.rng)
        if number not in self._printable:
            self._printable[number] = [symbol for symbol in terminal.typical() if symbol.isprintable()]
        return self.rng.choice(self._printable[number] or [terminal.draw(self.rng)])

    def unused_rules(self, max_length: int) -> Iterator[int]:
        """In random order, each rule that fits in `max_length` and that no sentence has used by the time it is due."""
        order = list(range(self.lengths.grammar.rules))
        while order:
            place = self.rng.randrange(len(order))
            order[place], order[-1] = order[-1], order[place]
            rule = order.pop()
            if not self.expander.used[rule] and self.lengths.through(rule) <= max_length:
                yield rule

    def endless(self, max_length: int | None) -> Iterator[Word]:
        """Every other sentence is sent through a rule that none has used, for as long as there is one."""
        shortest = self.lengths.shortest[0]
        limit = MAX_LENGTH if max_length is None else min(max_length, MAX_LENGTH)
        if max_length is not None and shortest > max_length:
            return
        span = max(min(limit, self.lengths.longest[0]) - shortest, 0)
        unused = self.unused_rules(limit)
        while True:
            for rule in (-1, next(unused, -1)):
                if max_length is None:
                    growth = int(self.rng.expovariate(1 / max(TYPICAL_GROWTH, shortest))) % (span + 1)
                else:
                    growth = self.rng.randint(0, span)
                yield self.word(shortest + growth, rule)


def members(form: BinaryForm, terminals: Sequence[Terminal], max_length: int | None) -> Iterator[Word]:
    """The non-empty sentences, shortest first and then in symbol order. Single symbols must be numbered in order."""
    grammar, _ = form.grammar.trimmed()
    if not grammar.rules:
        return
    lengths = Lengths(grammar)
    last = lengths.longest[0] if max_length is None else min(max_length, lengths.longest[0])
    yields = _Yields(lengths)
    has_sets = any(isinstance(terminal, SymbolSet) for terminal in terminals)
    choices = [(terminal,) if isinstance(terminal, str) else tuple(terminal.members()) for terminal in terminals]
    for length in range(lengths.shortest[0], last + 1):
        found = sorted(yields.sentences(length))
        if has_sets:
            spelled = merge(*(product(*(choices[ord(code)] for code in codes)) for codes in found))
            yield from (word for word, _ in groupby(spelled))
        else:
            yield from (tuple([choices[ord(code)][0] for code in codes]) for codes in found)


def due(lengths: Lengths, total: int) -> list[tuple[int, list[int]]]:
    """The lengths of yield that sentences of `total` symbols are the first to need, rising, with their nonterminals."""
    heads: dict[int, list[int]] = {}
    for head, around in enumerate(lengths.around):
        if lengths.shortest[head] <= total - around <= lengths.longest[head]:
            heads.setdefault(total - around, []).append(head)
    return sorted(heads.items())


class _Yields:
    """Each nonterminal's strings by length, as far as sentences of the lengths asked for so far can use them.

    A string is text with a character for each terminal. The grammar's bodies have one or two items.
    """

    def __init__(self, lengths: Lengths) -> None:
        self.lengths = lengths
        self.known: dict[int, dict[int, set[str]]] = {}
        self.held = 0
        self.units: dict[int, list[int]] = {}
        grammar = lengths.grammar
        for rule in range(grammar.rules):
            if grammar.length(rule) == 1 and grammar.items(rule)[0] >= 0:
                self.units.setdefault(grammar.items(rule)[0], []).append(grammar.head[rule])

    def _strings(self, item: int) -> dict[int, set[str]]:
        return {1: {chr(~item)}} if item < 0 else self.known.get(item, {})

    def sentences(self, total: int) -> set[str]:
        """Ask for each length in turn, from the shortest sentence's."""
        lengths = self.lengths
        for length, heads in due(lengths, total):
            pending = [(head, self._joined(head, length, total)) for head in heads]
            while pending:
                head, strings = pending.pop()
                if strings := strings - self._strings(head).get(length, set()):
                    self.known.setdefault(head, {}).setdefault(length, set()).update(strings)
                    self.held += len(strings) * (1 + length // 50)
                    above = self.units.get(head, ())
                    pending += [(unit, strings) for unit in above if lengths.around[unit] == total - length]
        return self._strings(0).get(total, set())

    def _joined(self, head: int, length: int, total: int) -> set[str]:
        grammar = self.lengths.grammar
        strings: set[str] = set()
        for rule in grammar.rules_of(head):
            beat()
            if self.lengths.least[rule] > length:
                continue
            lefts, *rights = map(self._strings, grammar.items(rule))
            if not rights:
                strings.update(lefts.get(length, ()))
                continue
            for split in lefts if len(lefts) < len(rights[0]) else [length - rest for rest in rights[0]]:
                left, right = lefts.get(split, ()), rights[0].get(length - split, ())
                if self.held + (len(strings) + len(left) * len(right)) * (1 + length // 50) > MAX_LISTED:
                    raise LimitError(
                        f"listing members holds at most {MAX_LISTED:,} strings; use --max-length {total - 1}"
                    )
                strings.update([one + other for one in left for other in right])
        return strings
