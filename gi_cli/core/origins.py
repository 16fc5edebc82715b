"""Where the constituents of the Earley set being built begin, as bits."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64


@final
class Origins:
    """For each key and block of 32 positions, the origins that were found, and those that were found again.

    Entry e is `entries[4 * e:]`: key, block, found, found again. Clearing takes constant time.
    """

    def __init__(self) -> None:
        self.entries = vec[i64]([0] * 64)
        self.index = vec[i64]([-1] * 64)  # `base` plus an entry's place; anything smaller is stale
        self.base: i64 = 0
        self.end: i64 = 0

    def clear(self) -> None:
        self.base += self.end
        self.end = 0

    def add(self, key: i64, block: i64, bits: i64) -> i64:
        """Note these origins, and give those that are new."""
        if self.end == len(self.entries):
            self._grow()
        entries = self.entries
        index = self.index
        slot = _hash(key, block) & (len(index) - 1)
        at = index[slot] - self.base
        while at >= 0:
            if entries[at] == key and entries[at + 1] == block:
                found = entries[at + 2]
                entries[at + 2] = found | bits
                entries[at + 3] |= found & bits
                return bits & ~found
            slot = (slot + 1) & (len(index) - 1)
            at = index[slot] - self.base
        at = self.end
        self.end = at + 4
        index[slot] = self.base + at
        entries[at] = key
        entries[at + 1] = block
        entries[at + 2] = bits
        entries[at + 3] = 0
        return bits

    def is_repeated(self, key: i64, origin: i64) -> bool:
        slot = _hash(key, origin >> 5) & (len(self.index) - 1)
        while self.index[slot] >= self.base:
            at = self.index[slot] - self.base
            if self.entries[at] == key and self.entries[at + 1] == origin >> 5:
                return self.entries[at + 3] >> (origin & 31) & 1 != 0
            slot = (slot + 1) & (len(self.index) - 1)
        return False

    def _grow(self) -> None:
        old = self.entries
        self.entries = vec[i64]([0] * (2 * len(old)))
        self.index = vec[i64]([-1] * (2 * len(old)))
        self.end = 0
        for at in range(0, len(old), 4):
            self.add(old[at], old[at + 1], old[at + 2])
            self.entries[at + 3] = old[at + 3]


def _hash(key: i64, block: i64) -> i64:
    return (key * 0x61C88647 + block * 0x2545F491) >> 11


def lowest(bits: i64) -> i64:
    """The place of the lowest of 32 bits."""
    ones = (bits & -bits) - 1
    ones -= (ones >> 1) & 0x55555555
    ones = (ones & 0x33333333) + ((ones >> 2) & 0x33333333)
    return ((((ones + (ones >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF
