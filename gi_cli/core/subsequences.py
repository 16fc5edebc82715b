"""The subsequences of at most n symbols in strings."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from gi_cli.core.arrays import PairMap, filled
from gi_cli.core.strings import Strings, in_symbol_order
from gi_cli.errors import LimitError
from gi_cli.progress import beat

MAX_SUBSEQUENCES: Final = 20_000_000


@final
class Subsequences:
    """A trie of subsequences; node 0 is the empty one. A string costs one probe for each distinct subsequence in it."""

    def __init__(self, n: i64, symbols: i64) -> None:
        self.n = n
        self.children = PairMap()
        self.parent = vec[i32]([-1])
        self.symbol = vec[i32]([-1])
        self.depth = vec[i32]([0])
        self.extended = filled(symbols, 0)  # for each symbol, how many of `open` it has followed in this string
        self.open = vec[i32]([0])  # this string's subsequences that are shorter than n
        self.probes: i64 = 0

    def child(self, node: i32, symbol: i32) -> i32:
        return self.children.get(node, symbol)

    def _grow(self, node: i32, symbol: i32) -> i32:
        child = self.children.setdefault(node, symbol, i32(len(self.parent)))
        if i64(child) == len(self.parent):
            if child > MAX_SUBSEQUENCES:
                raise LimitError(f"there are over {MAX_SUBSEQUENCES:,} distinct subsequences; use a smaller -n")
            self.parent = append(self.parent, node)
            self.symbol = append(self.symbol, symbol)
            self.depth = append(self.depth, self.depth[i64(node)] + 1)
        return child

    def read(self, strings: Strings, row: i64, codes: vec[i32], learn: bool) -> tuple[i64, i32]:
        """Store a string's subsequences, or check them.

        Gives the place of the first symbol that completes a missing one, and the node that it extends; or -1 and -1.
        """
        begin = i64(strings.starts[row])
        end = i64(strings.starts[row + 1])
        for at in range(begin, end):
            symbol = codes[i64(strings.data[at])]
            if symbol >= 0:
                self.extended[i64(symbol)] = 0
        opened: i64 = 1
        for at in range(begin, end):
            symbol = codes[i64(strings.data[at])]
            if symbol < 0:
                return at - begin, 0
            known = opened
            for i in range(i64(self.extended[i64(symbol)]), known):
                self.probes += 1
                if self.probes & 0xFFFFF == 0:
                    beat()
                node = self.open[i]
                child = self._grow(node, symbol) if learn else self.child(node, symbol)
                if child < 0:
                    return at - begin, node
                if i64(self.depth[i64(node)]) + 1 < self.n:
                    if opened == len(self.open):
                        self.open = append(self.open, 0)
                    self.open[opened] = child
                    opened += 1
            self.extended[i64(symbol)] = i32(known)
        return -1, -1

    def learn(self, strings: Strings, codes: vec[i32]) -> None:
        for row in range(strings.size):
            self.read(strings, row, codes, True)

    def verdicts(self, strings: Strings, codes: vec[i32]) -> bytes:
        verdicts = vec[u8]([0] * strings.size)
        for row in range(strings.size):
            if self.read(strings, row, codes, False)[0] < 0:
                verdicts[row] = 1
        return bytes(verdicts)

    def add_factors(self, factors: Strings, codes: vec[i32]) -> None:
        """Store subsequences that are spelt out, shortest first. One whose prefix is missing can never be met."""
        for row in range(factors.size):
            node: i32 = 0
            last = i64(factors.starts[row + 1]) - 1
            for at in range(i64(factors.starts[row]), last + 1):
                if node >= 0:
                    symbol = codes[i64(factors.data[at])]
                    node = self._grow(node, symbol) if at == last else self.child(node, symbol)

    def spell(self, node: i32) -> vec[i32]:
        codes = filled(i64(self.depth[i64(node)]), 0)
        while node > 0:
            codes[i64(self.depth[i64(node)]) - 1] = self.symbol[i64(node)]
            node = self.parent[i64(node)]
        return codes

    def factors(self, symbols: tuple[str, ...]) -> Strings:
        data = vec[i32]()
        starts = vec[i32]([0])
        for node in range(1, len(self.parent)):
            for code in self.spell(i32(node)):
                data = append(data, code)
            starts = append(starts, i32(len(data)))
        return in_symbol_order(list(symbols), data, starts)
