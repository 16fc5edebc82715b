"""Sorting, grouping, hashing and uniting for flat arrays of integers."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64


def filled(size: i64, value: i32) -> vec[i32]:
    return vec[i32]([value] * size)


def identity(size: i64) -> vec[i32]:
    """0, 1, ..., size - 1."""
    numbers = filled(size, 0)
    for i in range(size):
        numbers[i] = i32(i)
    return numbers


def picked(values: vec[i32], places: vec[i32]) -> vec[i32]:
    """`values[p]` for each p of `places`."""
    result = filled(len(places), 0)
    for i in range(len(places)):
        result[i] = values[i64(places[i])]
    return result


def sort_range(values: vec[i32], low: i64, high: i64) -> None:
    """Sort `values[low:high]` in place. Shell sort: most ranges are a handful of symbols."""
    gap: i64 = 1
    while gap < (high - low) // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(low + gap, high):
            value = values[i]
            j = i
            while j - gap >= low and values[j - gap] > value:
                values[j] = values[j - gap]
                j -= gap
            values[j] = value
        gap //= 3


def grouped(keys: vec[i32], groups: i64) -> tuple[vec[i32], vec[i32]]:
    """Counting sort. Gives `first` and `order`: key k stands at the places `order[first[k]:first[k + 1]]`, rising."""
    first = filled(groups + 1, 0)
    for key in keys:
        first[i64(key)] += 1
    for k in range(groups):
        first[k + 1] += first[k]
    order = filled(len(keys), 0)
    i = len(keys) - 1
    while i >= 0:
        group = i64(keys[i])
        first[group] -= 1
        order[i64(first[group])] = i32(i)
        i -= 1
    return first, order


def owners_of(first: vec[i32], places: i64) -> vec[i32]:
    """For each place, the k whose stretch `first[k]` up to `first[k + 1]` holds it; -1 if none does."""
    owner = filled(places, -1)
    for k in range(len(first) - 1):
        for at in range(i64(first[k]), i64(first[k + 1])):
            owner[at] = i32(k)
    return owner


@final
class PairMap:
    """A hash map from pairs of integers to non-negative integers. The left of a pair is non-negative."""

    def __init__(self, expected: i64 = 8) -> None:
        slots: i64 = 16
        while slots < 2 * expected:
            slots *= 2
        self.mask: i64 = slots - 1
        self.size: i64 = 0
        self.cells = filled(3 * slots, -1)  # left, right, value: a probe touches one cache line

    def _cell(self, left: i32, right: i32) -> i64:
        mixed = (i64(left) * 0x61C88647 + i64(right) * 0x2545F491) & 0xFFFFFFFF
        slot = (((mixed ^ (mixed >> 15)) * 0x5BD1E995) >> 24) & self.mask
        while True:
            at = 3 * slot
            found = self.cells[at]
            if found < 0 or (found == left and self.cells[at + 1] == right):
                return at
            slot = (slot + 1) & self.mask

    def get(self, left: i32, right: i32) -> i32:
        """The pair's value, or -1."""
        at = self._cell(left, right)
        return self.cells[at + 2]

    def put(self, left: i32, right: i32, value: i32) -> None:
        at = self._cell(left, right)
        self.cells[at + 2] = value
        if self.cells[at] < 0:
            self._claim(at, left, right)

    def setdefault(self, left: i32, right: i32, value: i32) -> i32:
        """The pair's value, which becomes `value` if it had none."""
        at = self._cell(left, right)
        if self.cells[at] >= 0:
            return self.cells[at + 2]
        self.cells[at + 2] = value
        self._claim(at, left, right)
        return value

    def _claim(self, at: i64, left: i32, right: i32) -> None:
        self.cells[at] = left
        self.cells[at + 1] = right
        self.size += 1
        if 3 * self.size > 2 * self.mask:
            self._grow()

    def _grow(self) -> None:
        old = self.cells
        self.mask = 2 * self.mask + 1
        self.cells = filled(2 * len(old), -1)
        for source in range(0, len(old), 3):
            if old[source] >= 0:
                at = self._cell(old[source], old[source + 1])
                for offset in range(i64(3)):
                    self.cells[at + offset] = old[source + offset]


@final
class UnionFind:
    """Disjoint sets of 0, 1, ..., with union by size and path halving."""

    def __init__(self, size: i64 = 0) -> None:
        self.parent = filled(size, -1)  # at a root, minus the size of its set

    def add(self) -> i32:
        """A new element, alone in its set."""
        self.parent = append(self.parent, -1)
        return i32(len(self.parent) - 1)

    def find(self, element: i32) -> i32:
        while True:
            above = self.parent[i64(element)]
            if above < 0:
                return element
            higher = self.parent[i64(above)]
            if higher < 0:
                return above
            self.parent[i64(element)] = higher
            element = higher

    def unite(self, one: i32, other: i32) -> i32:
        """Join two sets. Gives the root that stopped being one, or -1 if they were the same set."""
        kept = self.find(one)
        lost = self.find(other)
        if kept == lost:
            return -1
        if self.parent[i64(kept)] > self.parent[i64(lost)]:
            kept, lost = lost, kept
        self.parent[i64(kept)] += self.parent[i64(lost)]
        self.parent[i64(lost)] = kept
        return lost
