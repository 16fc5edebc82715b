"""The forward-backward algorithm for a dense automaton, on many strings at once.

An automaton is an array `arcs[symbol, source, target]`. The last symbol is stopping, which leads to state 0. The
symbols of a batch are ordered by depth and then by symbol, so that each run of them takes one matrix product.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gi_cli.core.strings import Strings

Array = NDArray[Any]

MAX_DEPTH = 1000  # of a longer string only this prefix is used


class Pass(NamedTuple):
    """A row for each symbol of a batch. `before` is the belief about the state before the symbol is read.

    `ahead` and `beyond` give each state's likelihood of the rest of the string, with the symbol and without it, over
    that of the belief. So `before * ahead` is the posterior.
    """

    before: Array
    ahead: Array
    beyond: Array


class Batch:
    def __init__(self, strings: Strings, rows: Array) -> None:
        stop = len(strings.symbols)
        starts = np.frombuffer(memoryview(strings.starts), np.int32)
        data = np.frombuffer(memoryview(strings.data), np.int32)
        lengths = starts[rows + 1] - starts[rows]
        used = np.minimum(lengths + 1, MAX_DEPTH)
        self.size = int(used.sum())
        depth = np.arange(self.size) - np.repeat(used.cumsum() - used, used)
        inside = depth < np.repeat(lengths, used)
        symbol = np.full(self.size, stop)
        symbol[inside] = data[(np.repeat(starts[rows], used) + depth)[inside]]

        order = np.lexsort((symbol, depth))
        place = np.argsort(order)
        depth, symbol = depth[order], symbol[order]
        self.previous = np.where(depth == 0, self.size, place[order - 1])  # one more row stands for the start
        bounds = np.flatnonzero(np.diff(depth * (stop + 1) + symbol, prepend=-1, append=-1)).tolist()
        self.runs = len(bounds) - 1
        self.levels: list[list[tuple[int, slice]]] = [[] for _ in range(depth[-1] + 1)]
        for low, high in pairwise(bounds):
            self.levels[depth[low]].append((int(symbol[low]), slice(low, high)))
        by_symbol = np.argsort(symbol, kind="stable")
        present, first = np.unique(symbol[by_symbol], return_index=True)
        self.places = list(zip(present.tolist(), np.split(by_symbol, first[1:]), strict=True))

    def run(self, arcs: Array) -> Pass:
        states = arcs.shape[1]
        ones = np.ones(states, np.float32)
        before, after, ahead = (np.empty((self.size + 1, states), np.float32) for _ in range(3))
        chance = np.empty(self.size, np.float32)
        after[-1] = np.arange(states) == 0
        for runs in self.levels:
            level = slice(runs[0][1].start, runs[-1][1].stop)
            after.take(self.previous[level], 0, before[level], "clip")
            for symbol, run in runs:
                np.dot(before[run], arcs[symbol], after[run])
            np.dot(after[level], ones, chance[level])
            after[level] /= chance[level, None]

        beyond = after
        beyond.fill(1)
        backwards = arcs.transpose(0, 2, 1).copy()
        for runs in reversed(self.levels):
            level = slice(runs[0][1].start, runs[-1][1].stop)
            beyond[level] /= chance[level, None]
            for symbol, run in runs:
                np.dot(beyond[run], backwards[symbol], ahead[run])
            beyond[self.previous[level]] = ahead[level]
        return Pass(before[:-1], ahead[:-1], beyond[:-1])

    def counts(self, arcs: Array) -> Array:
        """How often each arc is expected to be taken."""
        before, _, beyond = self.run(arcs)
        slopes = np.zeros_like(arcs)
        for symbol, places in self.places:
            np.dot(before.take(places, 0).T, beyond.take(places, 0), slopes[symbol])
        slopes *= arcs
        return slopes


def batches_of(strings: Strings, rows: Array, size: int, most: int) -> list[Batch]:
    """The rows in batches of about `size` symbols, or the first `most` of those."""
    lengths = np.diff(np.frombuffer(memoryview(strings.starts), np.int32))[rows]
    count = min(len(rows), max(1, round(np.minimum(lengths + 1, MAX_DEPTH).sum() / size)))
    return [Batch(strings, part) for part in np.array_split(rows, count)[:most]]
