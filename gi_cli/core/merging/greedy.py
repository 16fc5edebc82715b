"""Greedy orders of merging. Each consults a `Score`, and yields every decision once it is made."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Final, NamedTuple

from mypy_extensions import i64

from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.progress import beat

REFUSED: Final = -1e300


class Score:
    """What a learner thinks of a merge. Subclass it in a compiled module."""

    def rate(self, hypothesis: Hypothesis, blue: i64, red: i64) -> float:
        """Higher is better, and `REFUSED` forbids the merge. It must leave the hypothesis as it found it."""
        raise NotImplementedError


class Decision(NamedTuple):
    """`red` is `PROMOTED` when no merge was allowed."""

    blue: int
    red: int
    score: float


def settle(hypothesis: Hypothesis, score: Score, blue: i64, first_fit: bool) -> Decision:
    """Merge `blue` into the red node that rates best, or the first that fits. If none does, promote it."""
    chosen: i64 = PROMOTED
    best = REFUSED
    for place in range(len(hypothesis.reds)):
        if place & 0xFF == 0:
            beat()
        red = i64(hypothesis.reds[place])
        rating = score.rate(hypothesis, blue, red)
        if rating > best:
            chosen = red
            best = rating
            if first_fit:
                break
    hypothesis.decide(blue, chosen)
    hypothesis.commit()
    return Decision(blue, chosen, best)


def shortest_first(hypothesis: Hypothesis, score: Score, first_fit: bool = True) -> Iterator[Decision]:
    """RPNI's order: always the blue node with the least prefix in the tree, by length and then by symbol."""
    waiting: list[int] = []
    while len(hypothesis.blues) > 0:
        yield settle(hypothesis, score, _least_blue(hypothesis, waiting), first_fit)


def _least_blue(hypothesis: Hypothesis, waiting: list[int]) -> i64:
    """`waiting` is a heap of the blue nodes, but for those that the last decision made."""
    for place in range(len(waiting), len(hypothesis.blues)):
        heappush(waiting, int(hypothesis.blues[place]))
    return heappop(waiting)


def heaviest_first(hypothesis: Hypothesis, score: Score, first_fit: bool = False) -> Iterator[Decision]:
    """Always the blue node that most strings reach."""
    while len(hypothesis.blues) > 0:
        yield settle(hypothesis, score, hypothesis.heaviest_blue(), first_fit)
