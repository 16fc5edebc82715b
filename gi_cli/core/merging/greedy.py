"""Greedy orders of merging. Each consults a `Score`, and yields every decision once it is made."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Final, NamedTuple, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.progress import beat

REFUSED: Final = -1e300
WINDOW: Final = 16
CROWD: Final = 2048
SURPRISE: Final = 48.0


class Score:
    """What a learner thinks of a merge. Subclass it in a compiled module."""

    def rate(self, hypothesis: Hypothesis, blue: i64, red: i64) -> float:
        """Higher is better, and `REFUSED` forbids the merge. It must leave the hypothesis as it found it."""
        raise NotImplementedError

    def candidates(self, hypothesis: Hypothesis, blue: i64) -> vec[i32]:
        """The red nodes to rate, in order. An order that settles one blue node at a time asks before any `rate`."""
        return hypothesis.reds


class Decision(NamedTuple):
    """`red` is `PROMOTED` when no merge was allowed."""

    blue: int
    red: int
    score: float


def settle(hypothesis: Hypothesis, score: Score, blue: i64, first_fit: bool) -> Decision:
    """Merge `blue` into the red node that rates best, or the first that fits. If none does, promote it."""
    decision = _choice(hypothesis, score, blue, first_fit)
    hypothesis.decide_for_good(blue, decision.red)
    return decision


def _choice(hypothesis: Hypothesis, score: Score, blue: i64, first_fit: bool) -> Decision:
    chosen: i64 = PROMOTED
    best = REFUSED
    reds = score.candidates(hypothesis, blue)
    for place in range(len(reds)):
        if place & 0xFF == 0:
            beat()
        red = i64(reds[place])
        rating = score.rate(hypothesis, blue, red)
        if rating > best:
            chosen = red
            best = rating
            if first_fit:
                break
    return Decision(blue, chosen, best)


def shortest_first(hypothesis: Hypothesis, score: Score, first_fit: bool = True) -> Iterator[Decision]:
    """RPNI's order: always the blue node with the least prefix in the tree, by length and then by symbol.

    A node that only negative strings reach is no state of RPNI's, so it waits, perhaps for ever.
    """
    waiting: list[int] = []
    _enqueue(hypothesis, hypothesis.blues, waiting)
    while waiting:
        blue = heappop(waiting) & 0x7FFFFFFF
        if hypothesis.is_blue(blue):
            decision = _choice(hypothesis, score, blue, first_fit)
            _enqueue(hypothesis, hypothesis.decide_for_good(blue, decision.red), waiting)
            yield decision


def _enqueue(hypothesis: Hypothesis, blues: vec[i32], waiting: list[int]) -> None:
    for blue in {int(node) for node in blues}:
        if hypothesis.taken(blue):
            heappush(waiting, (i64(hypothesis.prefix[blue]) << 31) + blue)


@final
class _Scales:
    """The blue nodes, heaviest first. An entry whose node has since gained weight is stale, and is skipped."""

    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis
        self.heap: list[int] = []
        self.merges: i64 = 0
        for blue in hypothesis.blues:
            self.put(i64(blue))

    def put(self, blue: i64) -> None:
        heappush(self.heap, blue - (self.hypothesis.weight(blue) << 31))

    def take(self) -> i64:
        """Remove the heaviest blue node, the least among equals. Gives 0 if there is none."""
        while self.heap:
            entry: i64 = heappop(self.heap)
            blue = entry & 0x7FFFFFFF
            if self.hypothesis.is_blue(blue) and self.hypothesis.weight(blue) == -(entry >> 31):
                return blue
        return 0

    def decide(self, blue: i64, red: i64) -> None:
        """Decide for good on a node that was taken, and weigh the blue nodes that this makes or changes."""
        self.merges += i64(red != PROMOTED)
        for node in {int(changed) for changed in self.hypothesis.decide_for_good(blue, red)}:
            self.put(node)


@final
class _Prospects:
    """The red nodes that have not refused one blue node, and the best of them."""

    def __init__(self) -> None:
        self.reds = vec[i32]()
        self.seen: i64 = 0  # how many red nodes it has met
        self.merges: i64 = -1  # how many merges had been made when it rated them
        self.red: i64 = PROMOTED
        self.rating = REFUSED

    def update(self, hypothesis: Hypothesis, score: Score, blue: i64, merges: i64) -> None:
        """A promotion changes no rating, so only a merge makes it rate the same red node again."""
        if merges != self.merges:
            earlier = self.reds
            self.reds = vec[i32]()
            self.merges = merges
            self.rating = REFUSED
            for red in earlier:
                self._rate(hypothesis, score, blue, i64(red))
        while self.seen < len(hypothesis.reds):
            self._rate(hypothesis, score, blue, i64(hypothesis.reds[self.seen]))
            self.seen += 1

    def _rate(self, hypothesis: Hypothesis, score: Score, blue: i64, red: i64) -> None:
        rating = score.rate(hypothesis, blue, red)
        if rating > REFUSED:
            self.reds = append(self.reds, i32(red))
            if rating > self.rating:
                self.red = red
                self.rating = rating


def best_first(hypothesis: Hypothesis, score: Score, floor: float = 0.0) -> Iterator[Decision]:
    """EDSM's order: promote a blue node whose merges all rate below `floor`, or else make the best merge of all.

    A refusal must be final, and no rating may exceed the blue node's weight. So blue nodes are rated heaviest first,
    until the rest are too light to win. Two short cuts depart from the paper. It looks at `WINDOW` blue nodes and two
    for each red one, which with two symbols is all, but only at the heaviest of a `CROWD`. And while a strong merge is
    at hand, it does not rate again a node that would have to double its last rating, and gain `SURPRISE`, to beat it.
    """
    scales = _Scales(hypothesis)
    prospects: dict[int, _Prospects] = {}
    while len(hypothesis.blues) > 0:
        yield _best_step(scales, score, prospects, floor)


def _best_step(scales: _Scales, score: Score, prospects: dict[int, _Prospects], floor: float) -> Decision:
    hypothesis = scales.hypothesis
    best = Decision(0, PROMOTED, REFUSED)
    taken = vec[i32]()
    window = i64(1) if len(hypothesis.blues) > CROWD else WINDOW + 2 * len(hypothesis.reds)
    while len(taken) < window:
        blue = scales.take()
        if blue == 0:
            break
        taken = append(taken, i32(blue))
        if float(hypothesis.weight(blue)) <= best.score:
            break
        if len(taken) & 15 == 1:
            beat()
        if blue not in prospects:
            prospects[blue] = _Prospects()
        known = prospects[blue]
        if known.rating >= floor and 2 * known.rating + SURPRISE < best.score:
            continue
        known.update(hypothesis, score, blue, scales.merges)
        if known.rating < floor:
            best = Decision(blue, PROMOTED, known.rating)
            break
        if known.rating > best.score:
            best = Decision(blue, known.red, known.rating)
    for other in taken:
        if other != best.blue:
            scales.put(i64(other))
    del prospects[best.blue]
    scales.decide(best.blue, best.red)
    return best
