"""A partial deterministic automaton in compressed rows. Its memory is linear in its transitions."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from gi_cli.core.arrays import filled, grouped, identity, owners_of, picked
from gi_cli.core.strings import Strings, packed, unpacked
from gi_cli.core.trie import PrefixTree
from gi_cli.progress import beat


@final
class Automaton:
    """State 0 starts. The arcs of q are `first[q]` up to `first[q + 1]`, in symbol order. `final[q]` is 0 or 1."""

    def __init__(self, first: vec[i32], symbol: vec[i32], target: vec[i32], final: vec[i32]) -> None:
        self.first = first
        self.symbol = symbol
        self.target = target
        self.final = final
        self.size: i64 = len(final)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _unpickled, (packed(self.first), packed(self.symbol), packed(self.target), packed(self.final))

    def arcs(self, state: int) -> range:
        return range(self.first[state], self.first[state + 1])

    def arc(self, state: i32, symbol: i32) -> i64:
        """The index of the arc that leaves `state` on `symbol`, or -1."""
        low = i64(self.first[i64(state)])
        high = i64(self.first[i64(state) + 1])
        while low < high:
            middle = (low + high) >> 1
            found = self.symbol[middle]
            if found == symbol:
                return middle
            if found < symbol:
                low = middle + 1
            else:
                high = middle
        return -1

    def step(self, state: i32, symbol: i32) -> i32:
        """The next state, or -1."""
        arc = self.arc(state, symbol)
        return i32(-1) if arc < 0 else self.target[arc]

    def accepts(self, word: tuple[str, ...], numbers: dict[str, int]) -> bool:
        state: i32 = 0
        for symbol in word:
            number = numbers.get(symbol)
            state = i32(-1) if number is None else self.step(state, i32(number))
            if state < 0:
                return False
        return self.final[i64(state)] != 0

    def verdicts(self, strings: Strings, codes: vec[i32]) -> bytes:
        """1 or 0 for each string. `codes` maps the strings' symbols to this automaton's, or to -1."""
        data = strings.data
        starts = strings.starts
        width = len(codes)
        dense = self.size * width <= len(data)  # then a full table costs less than it saves
        table = filled(self.size * width if dense else 0, -1)
        for cell in range(len(table)):
            table[cell] = self.step(i32(cell // width), codes[cell % width])
        verdicts = vec[u8]([0] * strings.size)
        for i in range(strings.size):
            if i & 0xFFFF == 0:
                beat()
            state: i32 = 0
            at = i64(starts[i])
            end = i64(starts[i + 1])
            while at < end and state >= 0:
                code = i64(data[at])
                state = table[i64(state) * width + code] if dense else self.step(state, codes[code])
                at += 1
            if state >= 0:
                verdicts[i] = u8(self.final[i64(state)])
        return bytes(verdicts)

    def sources(self) -> vec[i32]:
        """Each arc's source."""
        return owners_of(self.first, len(self.symbol))

    def distances(self) -> vec[i32]:
        """The length of the shortest way from each state to a final one, or -1 for a dead state."""
        first, arcs = grouped(self.target, self.size)
        source = self.sources()
        distance = filled(self.size, -1)
        queue = vec[i32]()
        for state in range(self.size):
            if self.final[state]:
                distance[state] = 0
                queue = append(queue, i32(state))
        done: i64 = 0
        while done < len(queue):
            state = i64(queue[done])
            done += 1
            if done & 0xFFFF == 0:
                beat()
            for i in range(i64(first[state]), i64(first[state + 1])):
                before = source[i64(arcs[i])]
                if distance[i64(before)] < 0:
                    distance[i64(before)] = distance[state] + 1
                    queue = append(queue, before)
        return distance

    def renumbered(self, start: i32, kept: vec[i32]) -> "Automaton":
        """What `start` reaches, numbered breadth first in symbol order.

        An arc into q goes to `kept[q]` instead, or is dropped if that is -1.
        """
        number = filled(self.size, -1)
        number[i64(start)] = 0
        queue = vec[i32]([start])
        first = vec[i32]([0])
        symbol = vec[i32]()
        target = vec[i32]()
        while len(first) <= len(queue):
            if len(first) & 0xFFFF == 0:
                beat()
            state = i64(queue[len(first) - 1])
            for arc in range(i64(self.first[state]), i64(self.first[state + 1])):
                after = kept[i64(self.target[arc])]
                if after >= 0:
                    if number[i64(after)] < 0:
                        number[i64(after)] = i32(len(queue))
                        queue = append(queue, after)
                    symbol = append(symbol, self.symbol[arc])
                    target = append(target, number[i64(after)])
            first = append(first, i32(len(symbol)))
        return Automaton(first, symbol, target, picked(self.final, queue))

    def reachable(self, start: i32 = 0) -> "Automaton":
        return self.renumbered(start, identity(self.size))

    def trimmed(self) -> "Automaton":
        """Without dead and unreachable states. The empty language keeps one state, with no arcs."""
        kept = self.distances()
        for state in range(self.size):
            if kept[state] >= 0:
                kept[state] = i32(state)
        return self.renumbered(0, kept)

    def topological_order(self) -> vec[i32]:
        """The states that no cycle leads to, each before its successors. All of them, if there is no cycle."""
        entering = filled(self.size, 0)
        for after in self.target:
            entering[i64(after)] += 1
        order = vec[i32]()
        for state in range(self.size):
            if entering[state] == 0:
                order = append(order, i32(state))
        done: i64 = 0
        while done < len(order):
            state = i64(order[done])
            done += 1
            for arc in range(i64(self.first[state]), i64(self.first[state + 1])):
                after = self.target[arc]
                entering[i64(after)] -= 1
                if entering[i64(after)] == 0:
                    order = append(order, after)
        return order


def _unpickled(first: bytes, symbol: bytes, target: bytes, final: bytes) -> Automaton:
    return Automaton(unpacked(first), unpacked(symbol), unpacked(target), unpacked(final))


def from_arcs(source: vec[i32], symbol: vec[i32], target: vec[i32], final: vec[i32]) -> Automaton:
    """An automaton from arcs in any order. No two may share their source and symbol."""
    symbols: i64 = 0
    for code in symbol:
        symbols = max(symbols, i64(code) + 1)
    _, by_symbol = grouped(symbol, symbols)
    first, by_source = grouped(picked(source, by_symbol), len(final))
    order = picked(by_symbol, by_source)
    return Automaton(first, picked(symbol, order), picked(target, order), final)


def from_tree(tree: PrefixTree) -> Automaton:
    """The automaton of exactly the tree's strings."""
    first = filled(tree.size + 1, 0)
    for node in range(tree.size + 1):
        first[node] = tree.first[node] - 1
    final = filled(tree.size, 0)
    for end in tree.end:
        final[i64(end)] = 1
    return Automaton(first, tree.symbol[1:], identity(tree.size)[1:], final)
