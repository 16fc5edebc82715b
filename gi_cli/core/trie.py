"""The prefix tree of a set of strings."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped, identity, owners_of, sort_range
from gi_cli.core.strings import Strings
from gi_cli.progress import beat


@final
class PrefixTree:
    """Nodes are numbered breadth first in symbol order, so their order is that of their prefixes: length, then symbol.

    The root is 0. The children of q are `first[q]` up to `first[q + 1]`, and `symbol[c]` leads to child c.
    `visits[q]` strings pass through or end at q, and string i ends at `end[i]`. Linear in the strings' total length.
    """

    def __init__(self, strings: Strings) -> None:
        self.symbol = vec[i32]([-1])
        self.visits = vec[i32]([i32(strings.size)])
        self.first = vec[i32]()
        self.end = filled(strings.size, 0)
        self._grow(strings)
        self.size: i64 = len(self.symbol)

    def _grow(self, strings: Strings) -> None:
        """Level by level: `rows` lists the strings that reach each node of the level, node after node."""
        rows = identity(strings.size)
        below = filled(strings.size, 0)
        following = filled(strings.size, 0)  # the next symbol of each of `rows`, or -1
        tally = filled(len(strings.symbols), 0)
        node: i64 = 0
        depth: i32 = 0
        active = strings.size
        while node < len(self.symbol):
            for i in range(active):  # a loop of its own, so that the cache misses overlap
                row = i64(rows[i])
                at = strings.starts[row] + depth
                following[i] = strings.data[i64(at)] if at < strings.starts[row + 1] else i32(-1)
            level_end = len(self.symbol)
            low: i64 = 0
            active = 0
            while node < level_end:
                if node & 0xFFFF == 0:
                    beat()
                high = low + i64(self.visits[node])
                first = len(self.symbol)
                self.first = append(self.first, i32(first))
                for i in range(low, high):
                    symbol = following[i]
                    if symbol < 0:
                        self.end[i64(rows[i])] = i32(node)
                    else:
                        if tally[i64(symbol)] == 0:
                            self.symbol = append(self.symbol, symbol)
                        tally[i64(symbol)] += 1
                if len(self.symbol) > first + 1:
                    sort_range(self.symbol, first, len(self.symbol))
                for child in range(first, len(self.symbol)):  # each count becomes the child's place in `below`
                    code = i64(self.symbol[child])
                    self.visits = append(self.visits, tally[code])
                    tally[code] = i32(active)
                    active += i64(self.visits[child])
                for i in range(low, high):
                    code = i64(following[i])
                    if code >= 0:
                        below[i64(tally[code])] = rows[i]
                        tally[code] += 1
                for child in range(first, len(self.symbol)):
                    tally[i64(self.symbol[child])] = 0
                low = high
                node += 1
            rows, below = below, rows
            depth += 1
        self.first = append(self.first, i32(node))

    def parents(self) -> vec[i32]:
        """Each node's parent; -1 for the root."""
        return owners_of(self.first, self.size)

    def stops(self) -> vec[i32]:
        """How many strings end at each node."""
        count = filled(self.size, 0)
        for node in self.end:
            count[i64(node)] += 1
        return count


def shortlex_rows(strings: Strings) -> vec[i32]:
    """One row for each distinct string, shortest first and then in symbol order."""
    tree = PrefixTree(strings)
    first, order = grouped(tree.end, tree.size)
    rows = vec[i32]()
    for node in range(tree.size):
        if first[node] < first[node + 1]:
            rows = append(rows, order[i64(first[node])])
    return rows
