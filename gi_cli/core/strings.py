"""Many strings of symbols in one flat array."""

from collections.abc import Iterable, Sequence
from typing import final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, picked
from gi_cli.progress import beat


@final
class Strings:
    """String i is `data[starts[i]:starts[i + 1]]`. Each item indexes `symbols`, which is sorted."""

    def __init__(self, symbols: tuple[str, ...], data: vec[i32], starts: vec[i32]) -> None:
        self.symbols = symbols
        self.data = data
        self.starts = starts
        self.size: i64 = len(starts) - 1

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _unpickled, (self.symbols, packed(self.data), packed(self.starts))

    def length(self, i: i64) -> i64:
        return i64(self.starts[i + 1] - self.starts[i])

    def longest(self) -> i64:
        """The index of the first longest string, or -1 if there are none."""
        best: i64 = -1
        for i in range(self.size):
            if best < 0 or self.length(i) > self.length(best):
                best = i
        return best

    def count_empty(self) -> int:
        count: i64 = 0
        for i in range(self.size):
            if self.length(i) == 0:
                count += 1
        return count

    def codes(self, i: i64) -> vec[i32]:
        return self.data[i64(self.starts[i]) : i64(self.starts[i + 1])]

    def word(self, i: i64) -> tuple[str, ...]:
        return tuple([self.symbols[code] for code in self.codes(i)])

    def words(self) -> list[tuple[str, ...]]:
        return [self.word(i) for i in range(self.size)]

    def codes_in(self, numbers: dict[str, int]) -> vec[i32]:
        """For each symbol, its number in another alphabet, or -1."""
        return vec[i32]([numbers.get(symbol, -1) for symbol in self.symbols])

    def select(self, rows: vec[i32]) -> "Strings":
        """These strings only, over the symbols that they use."""
        starts = filled(len(rows) + 1, 0)
        for i in range(len(rows)):
            starts[i + 1] = starts[i] + i32(self.length(i64(rows[i])))
        data = filled(i64(starts[len(rows)]), 0)
        for i in range(len(rows)):
            shift = i64(self.starts[i64(rows[i])] - starts[i])
            for at in range(i64(starts[i]), i64(starts[i + 1])):
                data[at] = self.data[at + shift]
        return in_symbol_order(list(self.symbols), data, starts)

    def renamed(self, names: dict[str, str]) -> "Strings":
        """Each symbol replaced by its new name. A symbol that has none is erased."""
        kept = sorted(set(names.values()))
        numbers = {name: i for i, name in enumerate(kept)}
        codes = vec[i32]([numbers[names[symbol]] if symbol in names else -1 for symbol in self.symbols])
        data = filled(len(self.data), 0)
        starts = filled(self.size + 1, 0)
        size: i64 = 0
        for i in range(self.size):
            for at in range(i64(self.starts[i]), i64(self.starts[i + 1])):
                code = codes[i64(self.data[at])]
                if code >= 0:
                    data[size] = code
                    size += 1
            starts[i + 1] = i32(size)
        return in_symbol_order(kept, data if size == len(data) else data[:size], starts)

    def first_copies(self) -> vec[i32]:
        """For each string, the index of the first string that equals it."""
        mask: i64 = 15
        while mask < 2 * self.size:
            mask = 2 * mask + 1
        slots = filled(mask + 1, -1)
        first = filled(self.size, 0)
        for i in range(self.size):
            if i & 0xFFFF == 0:
                beat()
            mixed: i64 = 1
            for at in range(i64(self.starts[i]), i64(self.starts[i + 1])):
                mixed = ((mixed + i64(self.data[at]) + 1) & 0xFFFFFFFF) * 0x5BD1E995
                mixed ^= mixed >> 29
            slot = mixed & mask
            while slots[slot] >= 0 and not self._equal(i64(slots[slot]), i):
                slot = (slot + 1) & mask
            if slots[slot] < 0:
                slots[slot] = i32(i)
            first[i] = slots[slot]
        return first

    def distinct(self) -> tuple[vec[i32], vec[i32]]:
        """The index of each distinct string's first copy, in order, and how many copies it has."""
        copies = filled(self.size, 0)
        for row in self.first_copies():
            copies[i64(row)] += 1
        rows = vec[i32]()
        counts = vec[i32]()
        for i in range(self.size):
            if copies[i] > 0:
                rows = append(rows, i32(i))
                counts = append(counts, copies[i])
        return rows, counts

    def _equal(self, i: i64, j: i64) -> bool:
        if self.length(i) != self.length(j):
            return False
        at = i64(self.starts[i])
        end = i64(self.starts[i + 1])
        shift = i64(self.starts[j]) - at
        while at < end and self.data[at] == self.data[at + shift]:
            at += 1
        return at == end


def packed(values: vec[i32]) -> bytes:
    """A vec does not pickle; its bytes do."""
    return bytes(memoryview(values))


def unpacked(raw: bytes) -> vec[i32]:
    return vec[i32](memoryview(raw).cast("i"))


def _unpickled(symbols: tuple[str, ...], data: bytes, starts: bytes) -> Strings:
    return Strings(symbols, unpacked(data), unpacked(starts))


def in_symbol_order(names: list[str], data: vec[i32], starts: vec[i32]) -> Strings:
    """Strings from `data` that indexes `names`, in any order. Renumbers `data` in place and drops unused names."""
    codes = filled(len(names), -1)
    for code in data:
        codes[i64(code)] = 0
    used = sorted([(name, i) for i, name in enumerate(names) if codes[i] == 0])
    for rank, (_, i) in enumerate(used):
        codes[i] = rank
    for at in range(len(data)):
        data[at] = codes[i64(data[at])]
    return Strings(tuple([name for name, _ in used]), data, starts)


def strings_of(words: Iterable[Sequence[str]]) -> Strings:
    numbers: dict[str, int] = {}
    data = vec[i32]()
    starts = vec[i32]([0])
    for word in words:
        for symbol in word:
            number = numbers.get(symbol)
            if number is None:
                number = numbers[symbol] = len(numbers)
            data = append(data, i32(number))
        starts = append(starts, i32(len(data)))
        if len(starts) & 0x3FFF == 0:
            beat()
    return in_symbol_order(list(numbers), data, starts)


def joined(parts: list[Strings]) -> Strings:
    """The strings of each part in turn, over all their symbols."""
    if len(parts) == 1:
        return parts[0]
    symbols = tuple(sorted({symbol for part in parts for symbol in part.symbols}))
    numbers = {symbol: number for number, symbol in enumerate(symbols)}
    data = vec[i32]()
    starts = vec[i32]([0])
    for part in parts:
        for row in range(part.size):
            starts = append(starts, i32(len(data)) + part.starts[row + 1])
        data = extend(data, picked(part.codes_in(numbers), part.data))
    return Strings(symbols, data, starts)
