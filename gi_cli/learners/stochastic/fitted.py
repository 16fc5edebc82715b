"""The most accurate probabilistic automaton that can be found, deterministic or not.

ALERGIA's automaton is the one to beat. EM then runs from several starts: random, random and shaped as an HMM, and
ALERGIA's own; and after those, again from the kind of random start that did best. Each run begins with states to spare
and loses those that it does not need. Held-out strings choose a mixture of the results, and then add to its counts.

How many runs are made depends on the sample and on the time limit, but not on the clock.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from librt.vecs import vec
from mypy_extensions import i32
from threadpoolctl import threadpool_limits

from gi_cli.core.stochastic.weighted import Weighted
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import counted
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic.alergia import ALERGIA
from gi_cli.learners.stochastic.batches import Array
from gi_cli.learners.stochastic.descent import Trainer
from gi_cli.learners.stochastic.em import Fit
from gi_cli.learners.stochastic.held_out import Verdict, clipped, judge
from gi_cli.learners.stochastic.merging import learn_by_merging, merged, while_time_lasts
from gi_cli.learners.stochastic.mixture import LEAST_GAIN, best_mixture, dense, mixed, sparse
from gi_cli.models.pfa import Pfa
from gi_cli.sample import Sample

PLANNED_SECONDS = 30  # without a time limit, plan as for this one
SYMBOLS_A_SECOND = 7000  # or for a shorter one, if the sample is small
WORK_SHARE = 0.5  # of the time limit: the nominal seconds that EM may use
FINISHING_SHARE = 0.12  # of the time that is left, kept for the mixture and the file
FEWEST = 30  # strings, for EM to be tried
MOST_HELD = 4000  # strings
MOST_STATES = 96  # of a start, at the planned time limit
MOST_ARCS = 1_000_000  # of a dense automaton
RESERVE_SHARE = 0.001  # for ALERGIA's automaton, if the others leave out a string of the sample


class Candidate(NamedTuple):
    """`fit` and `counts` are None for ALERGIA's automaton."""

    size: int
    verdict: Verdict
    fit: Fit | None = None
    counts: Array | None = None


def learn(sample: Sample, run: Run, states: int | None, smoothing: float | None) -> Pfa:
    baseline = learn_by_merging(sample, run, ALERGIA._replace(states=states, anytime=True), None, smoothing)
    alpha = run.record.pop("parameters")["alpha"]
    if len(sample) < FEWEST or run.expired() or _explains(baseline, sample):
        return baseline
    search = _Search(sample, run, baseline, alpha, states, smoothing)
    with threadpool_limits(1):  # on matrices this small, more threads only cost time and change the last bits
        try:
            with while_time_lasts(run, 1 - FINISHING_SHARE):
                search.run()
        except KeyboardInterrupt:
            run.record["interrupted"] = True
            run.notes.append("interrupted: this is the best model so far")
        return search.result()


def _explains(model: Pfa, sample: Sample) -> bool:
    """Whether the model is within chance of the sample's own frequencies, so that no other can be much better."""
    rows, counts = sample.strings.distinct()
    scores = judge(model.automaton, model.symbols, sample.strings.select(rows[:MOST_HELD]), model.smoothing).scores
    shortfall = sum(n * (math.log(n / len(sample)) - score) for n, score in zip(map(int, counts), scores, strict=False))
    return len(rows) <= MOST_HELD and shortfall < float(len(rows))


class _Search:
    def __init__(
        self, sample: Sample, run: Run, baseline: Pfa, alpha: float, states: int | None, smoothing: float | None
    ) -> None:
        self.sample = sample
        self.baseline = baseline
        self.smoothing = smoothing
        self.notes = run.notes
        self.alpha = alpha
        self.seconds = run.time_limit or min(PLANNED_SECONDS, 3 + len(sample.strings.data) / SYMBOLS_A_SECOND)
        self.max_states = states or 2**31 - 1
        self.rng = np.random.default_rng(run.seed)
        rows = self.rng.permutation(len(sample)).astype(np.int32)
        held = min(MOST_HELD, max(len(rows) // 10, min(len(rows) // 5, 400)))
        self.held_rows, self.given_rows = rows[:held], rows[held:]
        self.held = clipped(sample.strings.select(vec[i32](self.held_rows)))
        self.candidates: list[Candidate] = []

    def run(self) -> None:
        """Add candidates until the work is spent, or two more starts have brought nothing."""
        trainer = Trainer(self.sample.strings, self.given_rows, WORK_SHARE * self.seconds)
        best, idle, spent = -math.inf, 0, 0.0
        for made, fit in enumerate(self._starts(trainer), 1):
            for result, counts in trainer.descend(fit, self.max_states):
                automaton = sparse(counts)
                verdict = judge(automaton, self.sample.symbols, self.held, self.smoothing)
                self.candidates.append(Candidate(automaton.size, verdict, result, counts))
            likelihood = self._mixture()[1].sum()
            idle = 0 if likelihood > best + LEAST_GAIN else idle + 1
            best = max(best, likelihood)
            last, spent = trainer.work - spent, trainer.work
            if spent + last / 2 > trainer.budget or (made >= 3 and idle >= 2):
                return

    def _starts(self, trainer: Trainer) -> Iterator[Fit]:
        symbols = self.sample.symbols
        most = min(
            MOST_STATES * (self.seconds / PLANNED_SECONDS) ** 0.3, math.sqrt(MOST_ARCS / (len(symbols) + 1)), 256
        )
        most = max(2, int(most))
        states = min(most, 4 + int(math.sqrt(trainer.size) / 7))
        data = np.frombuffer(memoryview(self.sample.strings.data), np.int32)
        frequencies = np.append(np.bincount(data), len(self.sample)) / (len(data) + len(self.sample))

        given = self.sample.strings.select(vec[i32](self.given_rows))
        tree = PrefixTree(given)
        rival, _ = merged(tree, given, ALERGIA._replace(states=self.max_states), self.alpha)
        verdict = judge(rival, given.symbols, self.held, self.smoothing)
        self.candidates.append(Candidate(self.baseline.automaton.size, verdict))

        for tied in False, True:
            yield trainer.explore(Fit.random(states, frequencies, tied, self.rng))
        if rival.size > most:
            rival, _ = merged(tree, given, ALERGIA._replace(states=most), ALERGIA.levels[0])
        yield Fit(
            dense(rival, list(given.codes_in(self.baseline.numbers)), len(symbols)) + 0.01 / int(rival.size), False
        )
        while True:
            fits = [(sum(candidate.verdict.scores), candidate.fit) for candidate in self.candidates if candidate.fit]
            leader = max(fits, key=lambda pair: pair[0])[1]
            yield trainer.explore(Fit.random(min(most, 2 * leader.states + 8), frequencies, leader.tied, self.rng))

    def _mixture(self) -> tuple[dict[int, float], Array]:
        scores = np.array([candidate.verdict.scores for candidate in self.candidates])
        return best_mixture(scores, [candidate.size for candidate in self.candidates], self.max_states)

    def result(self) -> Pfa:
        """ALERGIA's automaton, which is easier to read, unless the mixture is clearly better."""
        if len(self.candidates) < 2:
            return self.baseline
        chosen, scores = self._mixture()
        if not Verdict(0, scores.tolist()).beats(self.candidates[0].verdict):
            return self.baseline
        strings, symbols = self.sample.strings, self.sample.symbols
        parts, shares = [self._completed(self.candidates[index]) for index in chosen], list(chosen.values())
        automaton = mixed(parts, shares, len(strings))
        if 0 in automaton.verdicts(strings, strings.codes_in(self.baseline.numbers)):
            parts, shares = [*parts, self.baseline.automaton], [*shares, RESERVE_SHARE]
            automaton = mixed(parts, shares, len(strings))
            if automaton.size > self.max_states:
                return self.baseline
        if len(parts) > 1:
            sizes = ", ".join(f"{part.size:,}" for part in parts)
            self.notes.append(f"it is a mixture of {counted(len(parts), 'automaton', 'automata')} ({sizes} states)")
        leader = max(chosen, key=chosen.__getitem__)  # its visits were scaled by its share
        smoothing = float(f"{chosen[leader] * self.candidates[leader].verdict.smoothing:.2g}")
        return Pfa(automaton, symbols, self.sample.tokens, self.smoothing or smoothing)

    def _completed(self, candidate: Candidate) -> Weighted:
        """With the held-out strings counted in."""
        if candidate.fit is None:
            return self.baseline.automaton
        return sparse(candidate.counts + Trainer(self.sample.strings, self.held_rows).counts(candidate.fit))
