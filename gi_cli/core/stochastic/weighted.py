"""A probabilistic automaton, deterministic or not, in compressed rows."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from gi_cli.core.arrays import filled, grouped, picked
from gi_cli.core.automaton import Automaton
from gi_cli.core.strings import Strings
from gi_cli.progress import beat

DIGITS: Final = 6  # significant digits of a learned probability
SWEEP_WORK: Final = 20_000_000  # arcs followed in estimating the expected visits


def zeros(size: i64) -> vec[float]:
    return vec[float]([0.0] * size)


@final
class Weighted:
    """State 0 starts. The arcs of q are `first[q]` up to `first[q + 1]`, in order of symbol and then of target.

    `chance[arc]` and `stop[q]` are probabilities as the model file has them, so a state's add up to `total[q]`, which
    is 1 but for rounding. `visits[q]` says how often the sample was at q.
    """

    def __init__(
        self,
        first: vec[i32],
        symbol: vec[i32],
        target: vec[i32],
        chance: vec[float],
        stop: vec[float],
        visits: vec[float],
    ) -> None:
        self.first = first
        self.symbol = symbol
        self.target = target
        self.chance = chance
        self.stop = stop
        self.visits = visits
        self.size: i64 = len(stop)
        self.total = stop[:]
        for state in range(self.size):
            for arc in range(i64(first[state]), i64(first[state + 1])):
                self.total[state] += chance[arc]

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        rows = list(self.first), list(self.symbol), list(self.target)
        return _unpickled, (rows, (list(self.chance), list(self.stop), list(self.visits)))

    def seek(self, state: i64, symbol: i32) -> i64:
        """The state's first arc on `symbol`, if it has one. Otherwise where that would be."""
        low = i64(self.first[state])
        high = i64(self.first[state + 1])
        while low < high:
            middle = (low + high) >> 1
            if self.symbol[middle] < symbol:
                low = middle + 1
            else:
                high = middle
        return low

    def arcs(self, state: i64) -> list[tuple[int, int, float]]:
        """The symbol, target and probability of each arc."""
        arcs = range(self.first[state], self.first[state + 1])
        return [(int(self.symbol[arc]), int(self.target[arc]), self.chance[arc] / self.total[state]) for arc in arcs]

    def targets(self, state: i64, symbol: i32) -> list[tuple[int, float]]:
        """The target and probability of each arc on `symbol`."""
        arcs = range(self.seek(state, symbol), self.seek(state, symbol + 1))
        return [(int(self.target[arc]), self.chance[arc] / self.total[state]) for arc in arcs]

    def stopping(self, state: i64) -> float:
        return self.stop[state] / self.total[state]

    def outcomes(self, state: i64) -> i64:
        """How many different things can happen next: symbols, and stopping."""
        low = i64(self.first[state])
        count: i64 = 1 if self.stop[state] > 0 else 0
        for arc in range(low, i64(self.first[state + 1])):
            if arc == low or self.symbol[arc] != self.symbol[arc - 1]:
                count += 1
        return count

    def is_deterministic(self) -> bool:
        for state in range(self.size):
            for arc in range(i64(self.first[state]) + 1, i64(self.first[state + 1])):
                if self.symbol[arc] == self.symbol[arc - 1]:
                    return False
        return True

    def skeleton(self) -> Automaton:
        """The arcs without their probabilities. Unless they are deterministic, it answers only for the graph."""
        accepting = filled(self.size, 0)
        for state in range(self.size):
            if self.stop[state] > 0:
                accepting[state] = 1
        return Automaton(self.first, self.symbol, self.target, accepting)

    def verdicts(self, strings: Strings, codes: vec[i32]) -> bytes:
        """1 for each string that has a path. `codes` maps the strings' symbols to this automaton's, or to -1."""
        verdicts = vec[u8]([0] * strings.size)
        states = filled(self.size, 0)
        following = filled(self.size, 0)
        entered = filled(self.size, -1)  # the position at which each state was last reached
        for row in range(strings.size):
            states[0] = 0
            count: i64 = 1
            for at in range(i64(strings.starts[row]), i64(strings.starts[row + 1])):
                if at & 0x3FFF == 0:
                    beat()
                symbol = codes[i64(strings.data[at])]
                reached: i64 = 0
                for i in range(count):
                    state = i64(states[i])
                    for arc in range(self.seek(state, symbol), i64(self.first[state + 1])):
                        if self.symbol[arc] != symbol:
                            break
                        after = self.target[arc]
                        if entered[i64(after)] != i32(at):
                            entered[i64(after)] = i32(at)
                            following[reached] = after
                            reached += 1
                states, following, count = following, states, reached
            for i in range(count):
                if self.stop[i64(states[i])] > 0:
                    verdicts[row] = 1
        return bytes(verdicts)

    def expected_visits(self) -> vec[float]:
        """How often a random string is at each state, by Gauss-Seidel sweeps. Very long strings are cut short."""
        visits = zeros(self.size)
        waiting = zeros(self.size)
        waiting[0] = 1.0
        left = 1.0
        for _ in range(1 + SWEEP_WORK // (self.size + len(self.symbol))):
            for state in range(self.size):
                mass = waiting[state] / self.total[state]
                visits[state] += waiting[state]
                waiting[state] = 0.0
                left -= mass * self.stop[state]
                for arc in range(i64(self.first[state]), i64(self.first[state + 1])):
                    waiting[i64(self.target[arc])] += mass * self.chance[arc]
            if left < 1e-9:
                break
        return visits


def _unpickled(rows: tuple[list[int], ...], weights: tuple[list[float], ...]) -> Weighted:
    first, symbol, target = [vec[i32](row) for row in rows]
    return Weighted(first, symbol, target, vec[float](weights[0]), vec[float](weights[1]), vec[float](weights[2]))


@final
class Builder:
    """Collects arcs in any order, weighted by counts or by probabilities. State 0 starts."""

    def __init__(self, states: i64) -> None:
        self.source = vec[i32]()
        self.symbol = vec[i32]()
        self.target = vec[i32]()
        self.weight = vec[float]()
        self.stop = zeros(states)
        self.reached = vec[i32]()  # once built: the number that each state had here

    def add(self, source: i32, symbol: i32, target: i32, weight: float) -> None:
        """No two arcs may share their source, symbol and target."""
        if weight > 0:
            self.source = append(self.source, source)
            self.symbol = append(self.symbol, symbol)
            self.target = append(self.target, target)
            self.weight = append(self.weight, weight)

    def from_counts(self) -> Weighted:
        """The automaton whose probabilities are the relative frequencies. Each state needs a way to stop."""
        counted = self.from_probabilities(zeros(len(self.stop)))
        for state in range(counted.size):
            total = counted.total[state]
            counted.visits[state] = _rounded(total) if total < 10**DIGITS else float(round(total))
            counted.stop[state] = _rounded(counted.stop[state] / total)
            for arc in range(i64(counted.first[state]), i64(counted.first[state + 1])):
                counted.chance[arc] = _rounded(counted.chance[arc] / total)
        return Weighted(counted.first, counted.symbol, counted.target, counted.chance, counted.stop, counted.visits)

    def from_probabilities(self, visits: vec[float]) -> Weighted:
        """The states that the start reaches, numbered breadth first in symbol order."""
        states = len(self.stop)
        first, order = self._sorted(self.source, self.target)
        number = filled(states, -1)
        number[0] = 0
        queue = vec[i32]([0])
        done: i64 = 0
        while done < len(queue):
            state = i64(queue[done])
            done += 1
            for at in range(i64(first[state]), i64(first[state + 1])):
                after = self.target[i64(order[at])]
                if number[i64(after)] < 0:
                    number[i64(after)] = i32(len(queue))
                    queue = append(queue, after)
        for state in range(states):  # the unreachable states' arcs sort last, and are cut off
            if number[state] < 0:
                number[state] = i32(len(queue))
        target = picked(number, self.target)
        first, order = self._sorted(picked(number, self.source), target)
        order = order[: i64(first[len(queue)])]
        self.reached = queue
        return Weighted(
            first[: len(queue) + 1],
            picked(self.symbol, order),
            picked(target, order),
            _picked(self.weight, order),
            _picked(self.stop, queue),
            _picked(visits, queue),
        )

    def _sorted(self, source: vec[i32], target: vec[i32]) -> tuple[vec[i32], vec[i32]]:
        """Where each source's arcs begin, and the arcs by source, symbol and target."""
        symbols: i64 = 0
        for symbol in self.symbol:
            symbols = max(symbols, i64(symbol) + 1)
        order = grouped(target, len(self.stop))[1]
        order = picked(order, grouped(picked(self.symbol, order), symbols)[1])
        first, by_source = grouped(picked(source, order), len(self.stop))
        return first, picked(order, by_source)


def _picked(values: vec[float], places: vec[i32]) -> vec[float]:
    result = zeros(len(places))
    for i in range(len(places)):
        result[i] = values[i64(places[i])]
    return result


def _rounded(value: float) -> float:
    if value == 0:
        return 0.0
    scale = math.pow(10.0, DIGITS - 1 - math.floor(math.log(value) / math.log(10.0)))
    return math.floor(value * scale + 0.5) / scale
