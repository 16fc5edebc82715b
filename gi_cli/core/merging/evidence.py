"""What a merge is worth, in bits: the log of how much likelier it makes the data."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from gi_cli.core.merging.greedy import REFUSED, Score
from gi_cli.core.merging.hypothesis import RECORD, STOPS, TAKEN, VISITS, Hypothesis

LN2: Final = 0.6931471805599453
MASS: Final = 2.0


@final
class LabelEvidence(Score):
    """Each state's label is a coin toss, and a string gets the wrong one with probability `noise`.

    Without noise this is EDSM's score: a bit for each label matched, and a conflict is refused. With noise, a merge is
    refused when it loses more than `tolerance` bits.
    """

    def __init__(self, noise: float = 0.0, tolerance: float = 0.0) -> None:
        self.noise = noise
        self.tolerance = tolerance
        self.odds = math.log(noise / (1 - noise)) / LN2 if noise else 0.0  # of a wrong label, in bits
        self.by_lead = vec[float]([math.log(0.5 + 0.5 * 2.0 ** (lead * self.odds)) / LN2 for lead in range(64)])

    def rate(self, hypothesis: Hypothesis, blue: i64, red: i64) -> float:
        if not self.noise:
            matched = hypothesis.agreements(blue, red)
            return REFUSED if matched < 0 else float(matched)
        since = hypothesis.logged
        hypothesis.decide(blue, red)
        bits = self.gained(hypothesis, since)
        hypothesis.undo()
        return REFUSED if bits < -self.tolerance else bits

    def gained(self, hypothesis: Hypothesis, since: i64) -> float:
        """The worth of the merge that was logged from `since` on."""
        if not self.noise:
            return float(hypothesis.matched)
        trail = hypothesis.trail
        bits = 0.0
        for at in range(since, hypothesis.logged, 3):
            if i64(trail[at]) % RECORD == STOPS:  # the entry for REJECTS follows
                yes = i64(trail[at + 1])
                no = i64(trail[at + 4])
                all_yes = i64(trail[at + 2])
                all_no = i64(trail[at + 5])
                bits += self._state(all_yes, all_no) - self._state(yes, no) - self._state(all_yes - yes, all_no - no)
        return bits

    def _state(self, yes: i64, no: i64) -> float:
        """The log likelihood of one state's labels, less a term that no merge changes."""
        return float(min(yes, no)) * self.odds + self.by_lead[min(max(yes - no, no - yes), 63)]


@final
class WalkEvidence(Score):
    """The positive strings are walks through the automaton.

    The score is the change in the marginal likelihood of each state's counts of next symbols and of stops, under a
    symmetric Dirichlet prior of total mass `MASS`. The evidence of the `labels`, if there are any, is added.
    """

    def __init__(self, symbols: i64, labels: LabelEvidence | None) -> None:
        self.labels = labels
        self.outcome = _Rising(MASS / float(symbols + 1))
        self.total = _Rising(MASS)

    def rate(self, hypothesis: Hypothesis, blue: i64, red: i64) -> float:
        since = hypothesis.logged
        if not hypothesis.decide(blue, red):
            return REFUSED
        trail = hypothesis.trail
        bits = 0.0 if self.labels is None else self.labels.gained(hypothesis, since)
        for at in range(since, hypothesis.logged, 3):
            field = i64(trail[at]) % RECORD
            if field == VISITS:
                bits -= self.total.pooled(i64(trail[at + 1]), i64(trail[at + 2]))
            elif field == TAKEN or field == STOPS:  # noqa: SIM109
                bits += self.outcome.pooled(i64(trail[at + 1]), i64(trail[at + 2]))
        hypothesis.undo()
        return bits


@final
class _Rising:
    """Logs of the rising factorial a (a + 1) ... (a + n - 1), in a table that grows on demand."""

    def __init__(self, base: float) -> None:
        self.base = base
        self.bits = vec[float]([0.0])

    def pooled(self, part: i64, whole: i64) -> float:
        """The change when the counts `part` and `whole - part` become one."""
        while len(self.bits) <= whole:
            last = len(self.bits) - 1
            self.bits = append(self.bits, self.bits[last] + math.log(self.base + float(last)) / LN2)
        return self.bits[whole] - self.bits[part] - self.bits[whole - part]
