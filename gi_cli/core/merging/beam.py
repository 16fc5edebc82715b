"""Beam search over red-blue decisions.

A hypothesis decides on its heaviest blue node, so it is known by its path: for each decision, the red node or
`PROMOTED`. Hypotheses are never copied. One `Hypothesis` tours the paths in sorted order, by undoing and deciding.

Merit is the log of posterior probability: the ratings of the merges, less the bits needed to state the decisions.
A merge that closes a cycle can gain fifty bits at once, and would flood the beam with its descendants just before a
sounder hypothesis came to the same merge. So hypotheses compete within a stage, and a large gain skips stages.
"""

import math
from heapq import heappush, heapreplace
from operator import itemgetter
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.merging.evidence import LN2
from gi_cli.core.merging.greedy import REFUSED, Score
from gi_cli.core.merging.hypothesis import PROMOTED, RECORD, Hypothesis
from gi_cli.core.strings import packed, unpacked
from gi_cli.progress import beat

MARGIN: Final = 24.0  # a hypothesis this many bits behind the leader of its stage is dropped, however wide the beam
FINISHED: Final = 1 << 40  # the stage of the hypotheses with nothing left to decide

Entry = tuple[float, bytes, float]  # merit, packed path, sum of ratings
Arc = tuple[int, int, int]  # red node, symbol, red node


@final
class Stage:
    """The best `width` of the entries offered, whatever their order. None has less merit than `floor`."""

    def __init__(self, width: i64, floor: float) -> None:
        self.width = width
        self.floor = floor
        self.heap: list[Entry] = []

    def offer(self, entry: Entry) -> None:
        heap = self.heap
        if len(heap) < self.width:
            heappush(heap, entry)
        elif entry > heap[0]:
            heapreplace(heap, entry)
        self.floor = max(self.floor, entry[0] - MARGIN)
        if len(heap) == self.width:
            self.floor = max(self.floor, heap[0][0])


@final
class Agenda:
    """The stages still to come. The first `broad` of them keep `width` hypotheses each, and the rest keep `narrow`.

    A hypothesis's stage is the length of its path, and `pace` times the square root of its gain.
    """

    def __init__(self, width: i64, broad: i64, narrow: i64, pace: float) -> None:
        self.width = width
        self.broad = broad
        self.narrow = narrow
        self.pace = pace
        self.stages: dict[int, Stage] = {}

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        stages = [(number, stage.floor, stage.heap) for number, stage in self.stages.items()]
        return _unpickled, (self.width, self.broad, self.narrow, self.pace, stages)

    def stage(self, number: i64) -> Stage:
        stage = self.stages.get(number)
        if stage is None:
            width = i64(1) if number == FINISHED else self.width if number < self.broad else self.narrow
            stage = self.stages[number] = Stage(width, REFUSED)
        return stage

    def take(self) -> tuple[int, list[Entry]]:
        """Remove the earliest stage. Gives its number, and its entries in order of their paths."""
        number = min(self.stages)
        stage = self.stages.pop(number)
        entries = [entry for entry in stage.heap if entry[0] >= stage.floor]
        return number, sorted(entries, key=itemgetter(1))

    def blank(self) -> "Agenda":
        """An agenda with these floors and no entries, for another process to fill."""
        stages: list[tuple[int, float, list[Entry]]] = [(n, stage.floor, []) for n, stage in self.stages.items()]
        return _unpickled(self.width, self.broad, self.narrow, self.pace, stages)

    def absorb(self, other: "Agenda") -> None:
        for number, stage in other.stages.items():
            for entry in stage.heap:
                self.stage(number).offer(entry)


def _unpickled(
    width: int, broad: int, narrow: int, pace: float, stages: list[tuple[int, float, list[Entry]]]
) -> Agenda:
    agenda = Agenda(width, broad, narrow, pace)
    for number, floor, heap in stages:
        agenda.stage(number).floor = floor
        agenda.stage(number).heap = heap
    return agenda


@final
class Prior:
    """The chance of a path, if each arc of the target leads to any of its n states alike.

    It takes the likeliest n up to `most`. Without a bound, the path that never merges would be certain. Each state
    past the bound costs one bit more than a merge.
    """

    def __init__(self, most: i64) -> None:
        self.most = most
        self.known: dict[int, float] = {}

    def bits(self, decisions: i64, states: i64) -> float:
        key = (decisions << 31) + states
        if key not in self.known:
            if len(self.known) > 100_000:
                self.known.clear()
            extra = max(0, states - self.most)
            self.known[key] = self._bits(float(decisions), float(states - extra)) - float(extra)
        return self.known[key]

    def _bits(self, decisions: float, states: float) -> float:
        """The log of (n - 1) (n - 2) ... (n - states + 1) / n ** decisions."""
        low = states
        n = float(self.most)
        for _ in range(24):  # the likeliest n is that at which so many draws are expected to find so many states
            middle = (low + n) / 2
            if middle * (1 - math.exp(-(decisions + 1) / middle)) < states:
                low = middle
            else:
                n = middle
        return (math.lgamma(n) - math.lgamma(n - states + 1) - decisions * math.log(n)) / LN2


@final
class Explorer:
    """Tours paths with one hypothesis. `field` is `WEIGHT` or `TAKEN`: what makes a blue node heavy."""

    def __init__(self, hypothesis: Hypothesis, score: Score, prior: Prior, field: i64) -> None:
        self.hypothesis = hypothesis
        self.score = score
        self.prior = prior
        self.field = field
        self.settled: i64 = 0  # decisions that `restart` made; paths begin after them
        self.path = vec[i32]()

    def arcs(self) -> list[Arc]:
        """The arcs that have been decided, heaviest first."""
        hypothesis = self.hypothesis
        found: list[tuple[int, Arc]] = []
        for red in hypothesis.reds:
            for arc in hypothesis.arcs(i64(red)):
                target = hypothesis.target(i64(arc))
                if hypothesis.is_red(target):
                    weight = hypothesis.cells[i64(arc) * RECORD + self.field]
                    found.append((-weight, (red, hypothesis.symbol(i64(arc)), target)))
        return [entry[1] for entry in sorted(found)]

    def restart(self, arcs: list[Arc]) -> Entry:
        """Go back to the prefix tree and make the decisions that give these `arcs`, as far as the root reaches them.

        The arcs must come from one hypothesis. Gives the entry of the empty path.
        """
        hypothesis = self.hypothesis
        for _ in range(self.settled + len(self.path)):
            hypothesis.undo()
        self.path = vec[i32]()
        self.settled = 0
        reds = {0: 0}  # for a red node of the other hypothesis, the one that stands for it here
        gain = 0.0
        while True:
            waiting: list[Arc] = []
            for source, symbol, target in arcs:
                blue = hypothesis.arc(reds[source], symbol) if source in reds else i64(0)
                if blue == 0:
                    waiting.append((source, symbol, target))
                    continue
                beat()
                red = reds.get(target, PROMOTED)
                if red == PROMOTED:
                    reds[target] = blue
                else:
                    gain += self.score.rate(hypothesis, blue, red)
                hypothesis.decide(blue, red)
                self.settled += 1
            if len(waiting) == len(arcs):
                return gain + self.prior.bits(self.settled, len(hypothesis.reds)), b"", gain
            arcs = waiting

    def visit(self, packed_path: bytes) -> None:
        """Make the hypothesis that of the path."""
        path = unpacked(packed_path)
        made = self.path
        shared: i64 = 0
        limit = min(len(path), len(made))
        while shared < limit and path[shared] == made[shared]:
            shared += 1
        for _ in range(shared, len(made)):
            self.hypothesis.undo()
        for at in range(shared, len(path)):
            self.hypothesis.decide(self.hypothesis.heaviest_blue(self.field), i64(path[at]))
        self.path = path

    def expand(self, stage: i64, entries: list[Entry], agenda: Agenda) -> None:
        """Offer to the agenda every way to go on from each entry."""
        hypothesis = self.hypothesis
        for merit, path, gain in entries:
            beat()
            self.visit(path)
            blue = hypothesis.heaviest_blue(self.field)
            if blue == 0:
                agenda.stage(FINISHED).offer((merit, path, gain))
                continue
            decisions = self.settled + len(self.path) + 1
            states = len(hypothesis.reds)
            self._offer(PROMOTED, gain, self.prior.bits(decisions, states + 1), stage, agenda)
            prior = self.prior.bits(decisions, states)
            for place in range(states):
                red = i64(hypothesis.reds[place])
                rating = self.score.rate(hypothesis, blue, red)
                if rating > REFUSED:
                    self._offer(red, gain + rating, prior, stage, agenda)

    def _offer(self, red: i64, gain: float, prior: float, after: i64, agenda: Agenda) -> None:
        number = len(self.path) + 1 + i64(agenda.pace * math.sqrt(gain if gain > 0 else 0.0))
        stage = agenda.stage(max(number, after + 1))
        if gain + prior >= stage.floor:
            stage.offer((gain + prior, packed(append(self.path[:], i32(red))), gain))
