"""Statistical tests of whether two nodes of a counted hypothesis have the same future.

Each walks the two futures side by side, breadth first, and looks for an outcome whose frequencies differ by more than a
bound. It goes no deeper where the counts are too small for that to happen.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled
from gi_cli.core.merging.hypothesis import RECORD, STOPS, SYMBOL, TAKEN, TARGET, VISITS, Hypothesis, slot
from gi_cli.core.stochastic.weighted import zeros

MAX_PAIRS: Final = 128  # of nodes, in one test
NOWHERE: Final = -1  # the node that a missing arc leads to
STOP: Final = -1  # the symbol that stands for stopping


class Test:
    """The walk, for one hypothesis. After `similar` says no, `witness` gives the reason."""

    def __init__(self) -> None:
        self.one = filled(MAX_PAIRS, 0)
        self.other = filled(MAX_PAIRS, 0)
        self.one_mass = zeros(MAX_PAIRS)  # the frequency with which each side gets this far
        self.other_mass = zeros(MAX_PAIRS)
        self.parent = filled(MAX_PAIRS, 0)
        self.symbol = filled(MAX_PAIRS, 0)
        self.pairs: i64 = 0
        self.pair: i64 = 0
        self.last_symbol: i32 = STOP
        self.last_one = 0.0
        self.last_other = 0.0
        self.bound = 0.0
        self.spread = PairMap()  # a node's visits less its commonest arc's, when last seen: they can only have grown
        self.cumulative = True  # frequencies are of whole paths, not of single steps
        self.ends_only = False  # only stopping is compared

    def limit(self, one: i64, other: i64, pair: i64) -> float:
        """The largest difference that is put down to chance, for a `pair` of nodes with these numbers of visits."""
        raise NotImplementedError

    def similar(self, hypothesis: Hypothesis, blue: i64, red: i64) -> bool:
        self.one[0] = i32(blue)
        self.other[0] = i32(red)
        self.one_mass[0] = 1.0
        self.other_mass[0] = 1.0
        self.pairs = 1
        self.pair = 0
        self.bound = self.limit(hypothesis.visits(blue), hypothesis.visits(red), 0)
        while self.pair < self.pairs:
            if not self._agree(hypothesis, i64(self.one[self.pair]), i64(self.other[self.pair])):
                return False
            self.pair += 1
        return True

    def witness(self) -> tuple[list[int], float, float]:
        """The symbols up to the outcome that differs, and its frequency from the blue node and from the red."""
        path = [int(self.last_symbol)]
        pair = self.pair
        while pair > 0:
            path.append(self.symbol[pair])
            pair = i64(self.parent[pair])
        return path[::-1], self.last_one, self.last_other

    def _agree(self, hypothesis: Hypothesis, one: i64, other: i64) -> bool:
        """Compare what follows a pair of nodes, and queue their successors."""
        cells = hypothesis.cells
        one_visits = _count(cells, one, VISITS)
        other_visits = _count(cells, other, VISITS)
        if not self.cumulative:
            self.bound = self.limit(one_visits, other_visits, self.pair)
        if self.bound >= 1:
            return True
        one_unit = self.one_mass[self.pair] / float(max(one_visits, 1))
        other_unit = self.other_mass[self.pair] / float(max(other_visits, 1))
        other_stops = _count(cells, other, STOPS)
        if self._differ(STOP, one_unit * float(_count(cells, one, STOPS)), other_unit * float(other_stops)):
            return False
        unmatched = other_visits - other_stops
        if one != NOWHERE:
            for arc in hypothesis.arcs(one):
                at = i64(arc) * RECORD
                twin = _arc(cells, other, cells[at + SYMBOL])
                taken = _count(cells, twin, TAKEN)
                unmatched -= taken
                after = i32(NOWHERE) if twin == NOWHERE else cells[twin * RECORD + TARGET]
                mass = one_unit * float(cells[at + TAKEN])
                if not self._follow(cells[at + SYMBOL], cells[at + TARGET], after, mass, other_unit * float(taken)):
                    return False
        if other_unit * float(unmatched) <= self.bound:
            return True
        if other_unit * float(other_visits - i64(max(self.spread.get(i32(other), 0), i32(0)))) <= self.bound:
            return True
        return self._agree_on_the_rest(hypothesis, one, other, other_unit)

    def _agree_on_the_rest(self, hypothesis: Hypothesis, one: i64, other: i64, unit: float) -> bool:
        """The arcs that only the red side has."""
        cells = hypothesis.cells
        most: i32 = 0
        for arc in hypothesis.arcs(other):
            at = i64(arc) * RECORD
            most = max(most, cells[at + TAKEN])
            mass = unit * float(cells[at + TAKEN])
            alone = mass > self.bound and _arc(cells, one, cells[at + SYMBOL]) == NOWHERE
            if alone and not self._follow(cells[at + SYMBOL], NOWHERE, cells[at + TARGET], 0.0, mass):
                return False
        self.spread.put(i32(other), 0, cells[other * RECORD + VISITS] - most)
        return True

    def _differ(self, symbol: i32, one: float, other: float) -> bool:
        if abs(one - other) <= self.bound:
            return False
        self.last_symbol = symbol
        self.last_one = one
        self.last_other = other
        return True

    def _follow(self, symbol: i32, one: i32, other: i32, one_mass: float, other_mass: float) -> bool:
        if not self.ends_only and self._differ(symbol, one_mass, other_mass):
            return False
        telling = max(one_mass, other_mass) > self.bound if self.cumulative else other != NOWHERE
        if telling and self.pairs < MAX_PAIRS:
            at = self.pairs
            self.one[at] = one
            self.other[at] = other
            self.one_mass[at] = one_mass if self.cumulative else 1.0
            self.other_mass[at] = other_mass if self.cumulative else 1.0
            self.parent[at] = i32(self.pair)
            self.symbol[at] = symbol
            self.pairs += 1
        return True


def _count(cells: vec[i32], record: i64, field: i64) -> i64:
    return 0 if record == NOWHERE else i64(cells[record * RECORD + field])


def _arc(cells: vec[i32], node: i64, symbol: i32) -> i64:
    arc = 0 if node == NOWHERE else i64(cells[slot(cells, node, i64(symbol))])
    return arc if arc > 0 else NOWHERE


@final
class Hoeffding(Test):
    """ALERGIA's: the next symbol's frequencies agree at level `alpha`, and so do those of all shared successors.

    The kth pair of nodes is tested at level `alpha` / k, or else two large trees would nearly always differ somewhere.
    """

    def __init__(self, alpha: float) -> None:
        super().__init__()
        self.cumulative = False
        self.scale = vec[float]([math.sqrt((math.log(2 * k + 2) - math.log(alpha)) / 2) for k in range(MAX_PAIRS)])

    def limit(self, one: i64, other: i64, pair: i64) -> float:
        return self.scale[pair] * (1 / math.sqrt(float(one)) + 1 / math.sqrt(float(other)))


@final
class Fixed(Test):
    """No continuation's frequencies differ by more than `mu` / 2. With `ends_only`, whole suffixes alone count."""

    def __init__(self, mu: float, ends_only: bool) -> None:
        super().__init__()
        self.mu = mu
        self.ends_only = ends_only

    def limit(self, one: i64, other: i64, pair: i64) -> float:
        return self.mu / 2


@final
class Adaptive(Test):
    """No continuation's frequencies differ at level `delta`, by Hoeffding's bound for two samples.

    The level is shared among the continuations, of which a string has `length` on average.
    """

    def __init__(self, delta: float, length: float) -> None:
        super().__init__()
        self.risk = math.log(2 * length) - math.log(delta)

    def limit(self, one: i64, other: i64, pair: i64) -> float:
        return math.sqrt((1 / float(one) + 1 / float(other)) / 2 * self.risk)
