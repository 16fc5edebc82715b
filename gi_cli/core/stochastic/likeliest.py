"""The score that the stochastic learners give the merge engine, and their order of merging.

A test says which red nodes a blue one may join. When few strings reach it, that is nearly all of them, so the choice
falls on the one under which those strings are likeliest.
"""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled
from gi_cli.core.merging.greedy import REFUSED, Decision, Score, settle
from gi_cli.core.merging.hypothesis import RECORD, STOPS, TAKEN, TARGET, VISITS, Hypothesis, slot
from gi_cli.core.stochastic.similarity import NOWHERE, STOP, Test
from gi_cli.core.stochastic.weighted import Builder, Weighted, zeros
from gi_cli.core.strings import Strings

OUTLINE: Final = 48  # outcomes of a blue node's tree that its likelihood is taken over
FEWEST_TRIED: Final = 24  # red nodes that a blue one is compared with, and one more for each of its visits
LAST_RESORT: Final = 256  # more that it is compared with, if none of those will do
BEAM: Final = 4.0  # a red node that falls this far behind the best one, in log likelihood, is given up
PRIOR_VISITS: Final = 1.0  # the weight of the overall frequencies in a red node's predictions
NEW_ARC: Final = 0.05  # a red node's prior weight, beside 1 for each arc on the same symbol that leads to it


@final
class Likeliest(Score):
    """`test` reads the counts of `tested`: the hypothesis itself, or an unmerged twin.

    It is skipped for a blue node of fewer than `min_count` visits, and once there are `max_states` red nodes.
    """

    def __init__(self, strings: Strings, test: Test, tested: Hypothesis, min_count: i64, max_states: i64) -> None:
        self.test = test
        self.tested = tested
        self.min_count = min_count
        self.max_states = max_states
        self.overall = _frequencies(strings)
        self.arrivals = PairMap()  # how many arcs on a symbol lead to a red node
        self.usual = [vec[i32]() for _ in strings.symbols]  # those red nodes, for each symbol
        self.closed: i64 = 0
        self.hurried = False  # if set, a blue node joins the first of its candidates, untested
        self.decisive = False  # whether any node had the visits to fail a test
        # The blue node in hand.
        self.blue: i64 = 0
        self.testing = True
        self.tried = vec[i32]()
        self.unrated: i64 = 0  # of those, before the last resorts
        self.best = REFUSED
        self.bound = 0.0  # the test's, against the best red node
        # The outline: the outcomes at the top of the blue node's tree, node after node.
        self.outcomes: i64 = 0
        self.parent = filled(OUTLINE + 1, 0)  # the outcome that leads to this one's node. Outcome 0 is the blue arc
        self.symbol = filled(OUTLINE + 1, 0)
        self.count = zeros(OUTLINE + 1)
        self.own = zeros(OUTLINE + 1)  # its frequency in the blue tree
        self.node = filled(OUTLINE + 1, 0)  # where it leads in the blue tree
        self.image = filled(OUTLINE + 1, 0)  # and where from the red node
        self.running = zeros(OUTLINE + 1)  # the log likelihood before it
        self.leading = zeros(OUTLINE + 1)  # and that of the best red node

    def candidates(self, hypothesis: Hypothesis, blue: i64) -> vec[i32]:
        """Those that the blue node's symbol has led to before, and then the rest, oldest first."""
        if self.blue > 0:
            self._arrived(i32(hypothesis.target(self.blue)), self.symbol[0])
        self.blue = blue
        self.best = REFUSED
        self.testing = self.tested.visits(blue) >= self.min_count
        if self.testing and self.test.limit(self.tested.visits(blue), self.tested.visits(0), 0) < 1:
            self.decisive = True
        self.testing = self.testing and len(hypothesis.reds) < self.max_states and not self.hurried
        self._outline(hypothesis, blue)
        symbol = self.symbol[0]
        most = i64(1) if self.hurried else FEWEST_TRIED + hypothesis.visits(blue)
        reds = vec[i32]() if self.closed else self.usual[i64(symbol)][:most]
        for red in hypothesis.reds[self.closed : self.closed + most]:
            if self.closed or self.arrivals.get(red, symbol) < 0:
                reds = append(reds, red)
        self.unrated = len(reds)
        resorts = LAST_RESORT if self.testing else 0
        self.tried = extend(reds, hypothesis.reds[self.closed + most : self.closed + most + resorts])
        return self.tried

    def close(self, hypothesis: Hypothesis) -> None:
        """Let no blue node join any of the red ones so far."""
        self.closed = len(hypothesis.reds)

    def rate(self, hypothesis: Hypothesis, blue: i64, red: i64) -> float:
        """A red node that cannot beat the best so far is refused as well, which spares most of the tests."""
        first = self.best == REFUSED
        self.unrated -= 1
        if not (self._passes(red) if first else self.unrated >= 0):
            return REFUSED
        rating = self._log_likelihood(hypothesis.cells, red)
        if not first and (rating <= self.best or not self._passes(red)):
            return REFUSED
        self.best = rating
        self.leading, self.running = self.running, self.leading
        self.bound = self.test.limit(self.tested.visits(blue), self.tested.visits(red), 0)
        return rating

    def _passes(self, red: i64) -> bool:
        return not self.testing or self.test.similar(self.tested, self.blue, red)

    def _arrived(self, red: i32, symbol: i32) -> None:
        before = self.arrivals.setdefault(red, symbol, 0)
        self.arrivals.put(red, symbol, before + 1)
        if before == 0:
            self.usual[i64(symbol)] = append(self.usual[i64(symbol)], red)

    def _outline(self, hypothesis: Hypothesis, blue: i64) -> None:
        self.node[0] = i32(blue)
        self.symbol[0] = i32(hypothesis.symbol(blue))
        self.outcomes = 1
        parent: i64 = 0
        while parent < self.outcomes < min(OUTLINE, 2 + 3 * hypothesis.visits(blue)):
            node = i64(self.node[parent])
            if node != NOWHERE:
                visits = hypothesis.visits(node)
                self._note(parent, STOP, NOWHERE, hypothesis.stops(node), visits)
                for arc in hypothesis.arcs(node):
                    self._note(parent, hypothesis.symbol(i64(arc)), i64(arc), hypothesis.taken(i64(arc)), visits)
            parent += 1

    def _note(self, parent: i64, symbol: i64, node: i64, count: i64, visits: i64) -> None:
        at = self.outcomes
        if count > 0 and at <= OUTLINE:
            self.parent[at] = i32(parent)
            self.symbol[at] = i32(symbol)
            self.node[at] = i32(node)
            self.count[at] = float(count)
            self.own[at] = float(count) / float(visits)
            self.outcomes += 1

    def _log_likelihood(self, cells: vec[i32], red: i64) -> float:
        """Of the outline from `red`, less that under its own frequencies. Each node lowers it, so it can stop early."""
        total = math.log(NEW_ARC + float(max(self.arrivals.get(i32(red), self.symbol[0]), i32(0))))
        self.image[0] = i32(red)
        for at in range(1, self.outcomes):
            self.running[at] = total
            behind = total <= self.best or (self.best > REFUSED and total < self.leading[at] - BEAM)
            if behind and at > 1 and self.parent[at] != self.parent[at - 1]:
                return REFUSED
            node = i64(self.image[i64(self.parent[at])])
            symbol = i64(self.symbol[at])
            chance = self.overall[symbol + 1]
            self.image[at] = NOWHERE
            if node != NOWHERE:
                seen: i32 = 0
                if symbol == STOP:
                    seen = cells[node * RECORD + STOPS]
                else:
                    arc = i64(cells[slot(cells, node, symbol)]) * RECORD
                    if arc > 0:
                        seen = cells[arc + TAKEN]
                        self.image[at] = cells[arc + TARGET]
                chance = (float(seen) + PRIOR_VISITS * chance) / (float(cells[node * RECORD + VISITS]) + PRIOR_VISITS)
            total += self.count[at] * math.log(chance / self.own[at])
        return total


def _frequencies(strings: Strings) -> vec[float]:
    """Of stopping, and then of each symbol."""
    unit = 1 / float(len(strings.data) + strings.size)
    frequency = zeros(len(strings.symbols) + 1)
    frequency[0] = unit * float(strings.size)
    for symbol in strings.data:
        frequency[i64(symbol) + 1] += unit
    return frequency


def heavy_first(hypothesis: Hypothesis, score: Score) -> Iterator[Decision]:
    """Nearly always the heaviest blue node. A round takes those near the heaviest, which saves a search for each."""
    while len(hypothesis.blues) > 0:
        least = hypothesis.visits(hypothesis.heaviest_blue()) * 3 // 4
        waiting: list[tuple[int, int]] = []
        known: i64 = 0
        while True:
            for blue in hypothesis.blues[known:]:
                if hypothesis.visits(i64(blue)) >= least:
                    heappush(waiting, (-hypothesis.visits(i64(blue)), blue))
            if not waiting:
                break
            known = len(hypothesis.blues) - 1
            yield settle(hypothesis, score, heappop(waiting)[1], False)


def by_depth(hypothesis: Hypothesis, score: Likeliest) -> Iterator[Decision]:
    """A depth at a time, heaviest first. A node joins only its own depth, and the light ones only each other."""
    while len(hypothesis.blues) > 0:
        level: list[int] = [blue - (hypothesis.visits(blue) << 31) for blue in map(int, hypothesis.blues)]
        level.sort()
        score.close(hypothesis)
        pooling = False
        for entry in level:
            if not pooling and -(entry >> 31) < score.min_count:
                pooling = True
                score.close(hypothesis)  # so the first light node finds no state to join, and is the pool for the rest
            yield settle(hypothesis, score, entry & 0x7FFFFFFF, False)


def estimated(hypothesis: Hypothesis) -> Weighted:
    """A hypothesis with no blue nodes left, with its counts as probabilities."""
    reds = hypothesis.reds
    state = PairMap(len(reds))
    for i in range(len(reds)):
        state.put(reds[i], 0, i32(i))
    builder = Builder(len(reds))
    for i in range(len(reds)):
        builder.stop[i] = float(hypothesis.stops(i64(reds[i])))
        for arc in hypothesis.arcs(i64(reds[i])):
            after = state.get(i32(hypothesis.target(i64(arc))), 0)
            builder.add(i32(i), i32(hypothesis.symbol(i64(arc))), after, float(hypothesis.taken(i64(arc))))
    return builder.from_counts()
