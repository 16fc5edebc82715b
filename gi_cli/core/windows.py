"""The windows of n symbols in padded strings, as an automaton that grows while it reads."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled, picked, sort_range
from gi_cli.core.automaton import Automaton, from_arcs
from gi_cli.core.strings import Strings, in_symbol_order
from gi_cli.errors import LimitError
from gi_cli.progress import beat

MARK: Final = -1  # the boundary, on either side
TABLE_CELLS: Final = 1 << 20
MAX_CELLS: Final = 200_000_000


@final
class Windows:
    """Numbers each distinct window. A window is a context of n - 1 symbols and one more, so a symbol costs one look-up.

    Window w reads `last[w]` in context `before[w]`, and leads to context `after[w]`. Context 0 is all marks.
    """

    def __init__(self, n: i64) -> None:
        self.n = n
        self.before = vec[i32]()
        self.last = vec[i32]()
        self.after = vec[i32]()
        self.numbers = PairMap()
        self.contexts: i64 = 0
        self.spelling = vec[i32]()  # n - 1 symbols for each context
        self.paths = PairMap()  # a trie of the contexts
        self.context_at = vec[i32]([-1])  # by node of that trie
        self._context(filled(n, MARK), 0)

    def _context(self, codes: vec[i32], begin: i64) -> i32:
        node: i32 = 0
        for at in range(begin, begin + self.n - 1):
            node = self.paths.setdefault(node, codes[at], i32(len(self.context_at)))
            if i64(node) == len(self.context_at):
                self.context_at = append(self.context_at, -1)
        if self.context_at[i64(node)] < 0:
            self.context_at[i64(node)] = i32(self.contexts)
            self.contexts += 1
            for at in range(begin, begin + self.n - 1):
                self.spelling = append(self.spelling, codes[at])
        return self.context_at[i64(node)]

    def _window(self, context: i32, symbol: i32) -> i32:
        window = self.numbers.setdefault(context, symbol, i32(len(self.last)))
        if i64(window) == len(self.last):
            self._add(context, symbol)
        return window

    def _add(self, context: i32, symbol: i32) -> None:
        if len(self.last) * self.n > MAX_CELLS:
            raise LimitError(f"the distinct windows hold over {MAX_CELLS:,} symbols; use a smaller -n or -k")
        self.before = append(self.before, context)
        self.last = append(self.last, symbol)
        self.after = append(self.after, self._context(self.spell(len(self.last) - 1), 1))

    def spell(self, window: i64) -> vec[i32]:
        begin = i64(self.before[window]) * (self.n - 1)
        return append(self.spelling[begin : begin + self.n - 1], self.last[window])

    def scan(self, strings: Strings, closing: i64, keep: bool) -> tuple[vec[i32], vec[i32]]:
        """Read each string, then `closing` marks. With `keep`, gives the windows met, and where each string's start."""
        data = strings.data
        met = filled(len(data) + closing * strings.size if keep else 0, 0)
        starts = filled(strings.size + 1 if keep else 1, 0)
        width = len(strings.symbols) + 1
        table = filled(min(len(data), i64(TABLE_CELLS)), -1)  # the windows of the first contexts, to spare the hashing
        size: i64 = 0
        for i in range(strings.size):
            if i & 0xFFF == 0:
                beat()
            context: i32 = 0
            end = i64(strings.starts[i + 1])
            for at in range(i64(strings.starts[i]), end + closing):
                symbol = data[at] if at < end else i32(MARK)
                cell = i64(context) * width + i64(symbol) + 1
                window = table[cell] if cell < len(table) else i32(-1)
                if window < 0:
                    window = self._window(context, symbol)
                    if cell < len(table):
                        table[cell] = window
                context = self.after[i64(window)]
                if keep:
                    met[size] = window
                    size += 1
            if keep:
                starts[i + 1] = i32(size)
        return met, starts

    def add_factors(self, factors: Strings, codes: vec[i32]) -> None:
        """Store windows that are spelt out. `codes` maps their symbols to this object's, and the boundary to MARK."""
        data = picked(codes, factors.data)
        for i in range(factors.size):
            if i & 0xFFFF == 0:
                beat()
            self._window(self._context(data, i * self.n), data[(i + 1) * self.n - 1])

    def factors(self, symbols: tuple[str, ...]) -> Strings:
        """The windows spelt out, in their order, with the empty text for the boundary."""
        data = vec[i32](capacity=len(self.last) * self.n)
        starts = vec[i32]([0])
        for window in range(len(self.last)):
            for code in self.spell(window):
                data = append(data, code + 1)
            starts = append(starts, i32(len(data)))
        return in_symbol_order(["", *symbols], data, starts)

    def automaton(self) -> Automaton:
        """Accepts the strings whose padded windows are all stored. Its states are the contexts."""
        final = filled(self.contexts, 1)
        for state in range(self.contexts):
            context = i32(state)
            for _ in range(self.n - 1):
                window = self.numbers.get(context, MARK)
                if window < 0:
                    final[state] = 0
                    break
                context = self.after[i64(window)]
        arcs = vec[i32]()
        for arc in range(len(self.last)):
            if self.last[arc] != MARK:
                arcs = append(arcs, i32(arc))
        return from_arcs(picked(self.before, arcs), picked(self.last, arcs), picked(self.after, arcs), final)


def as_sets(items: vec[i32], starts: vec[i32], codes: vec[i32]) -> Strings:
    """Each run of `items`, mapped through `codes`, as a sorted set. The result has numbers only, and no symbols."""
    mapped = picked(codes, items)
    seen_in = filled(len(codes), -1)
    data = vec[i32]()
    set_starts = vec[i32]([0])
    for i in range(len(starts) - 1):
        if i & 0xFFF == 0:
            beat()
        begin = len(data)
        for at in range(i64(starts[i]), i64(starts[i + 1])):
            if seen_in[i64(items[at])] != i32(i):
                seen_in[i64(items[at])] = i32(i)
                data = append(data, mapped[at])
        sort_range(data, begin, len(data))
        set_starts = append(set_starts, i32(len(data)))
    return Strings((), data, set_starts)
