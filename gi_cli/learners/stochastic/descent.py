"""From one start to a few good automata: explore with small batches, remove spare states, and settle.

Work is counted in nominal seconds, from the sizes of the arrays and not from the clock, so that a run can be repeated.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, cycle

import numpy as np

from gi_cli.core.strings import Strings
from gi_cli.learners.stochastic.batches import Array, Batch, batches_of
from gi_cli.learners.stochastic.elimination import Removal, removals, without
from gi_cli.learners.stochastic.em import Fit
from gi_cli.progress import report

SMALL, LARGE = 5_000, 30_000  # symbols in a batch
MOST_BATCHES = 100  # large ones; the rest of a larger sample is not used
EXPLORING_STEPS = 260
MENDING_STEPS = 6  # after a removal
SETTLING_STEPS = 14  # before the last pass
EXPLORING_SHARE = 0.3  # of the budget, for one start
OVERDRAFT = 1.3  # times the budget; past it, no more states are removed than must be
MOMENTUM = 0.65
LOSSES = (1.3, 4.0)  # what a removal may cost for each parameter, for the first result and for the second


class Trainer:
    """Fits automata to these `rows` of the strings, and keeps count of the work. A `budget` cuts its steps down."""

    def __init__(self, strings: Strings, rows: Array, budget: float = math.inf) -> None:
        self.budget = budget
        self.strings = strings
        self.rows = rows
        self.large = batches_of(strings, rows, LARGE, MOST_BATCHES)
        self.size = sum(batch.size for batch in self.large)
        self.work = 0.0
        self._large = cycle(self.large)

    @cached_property
    def _small(self) -> Iterator[Batch]:
        return cycle(batches_of(self.strings, self.rows, SMALL, EXPLORING_STEPS))

    def _counts(self, batch: Batch, arcs: Array) -> Array:
        report(f"EM: {arcs.shape[1]} states")
        self.work += _cost(batch, arcs)
        return batch.counts(arcs)

    def counts(self, fit: Fit) -> Array:
        """Over all the rows."""
        arcs = fit.arcs()
        return sum((self._counts(batch, arcs) for batch in self.large), np.zeros_like(arcs))

    def _train(self, fit: Fit, batches: Iterator[Batch], rates: Array) -> Array:
        """Gives the sum of the counts of the last steps, as many as there are large batches."""
        total = np.zeros_like(fit.arcs())
        for step, rate in enumerate(rates.tolist()):
            counts = self._counts(next(batches), fit.arcs())
            fit.step(counts, rate, MOMENTUM)
            if step >= len(rates) - len(self.large):
                total += counts
        return total

    def explore(self, fit: Fit) -> Fit:
        """Many noisy steps, which take a random start to the neighbourhood of a good optimum."""
        steps = min(EXPLORING_STEPS, 60 + self.size // 200)
        first = next(self._small)
        steps = int(min(steps, MENDING_STEPS + EXPLORING_SHARE * self.budget / _cost(first, fit.arcs())))
        self._train(fit, chain([first], self._small), np.minimum(0.8, np.linspace(2.4, 0.05, steps)))
        return fit

    def descend(self, fit: Fit, max_states: int) -> Iterator[tuple[Fit, Array]]:
        """For each of `LOSSES` that removes more states, a settled fit and its counts over the rows."""
        self._train(fit, self._large, np.full(MENDING_STEPS, 0.3))
        settled = None
        for most in LOSSES:
            while cheap := self._cheap(fit, most if self.work < OVERDRAFT * self.budget else 0, max_states):
                fit = without(fit, cheap)
                self._train(fit, self._large, np.linspace(0.6, 0.2, MENDING_STEPS))
            if fit is not settled:
                settled = fit
                rates = np.geomspace(0.6, 0.15 / len(self.large), SETTLING_STEPS + len(self.large))
                yield fit, self._train(fit, self._large, rates)

    def _cheap(self, fit: Fit, most: float, max_states: int) -> list[Removal]:
        batch, arcs = next(self._large), fit.arcs()
        found = removals(fit, batch.run(arcs), self._counts(batch, arcs), self.size / batch.size)
        self.work += fit.states * (3e-4 + 2e-8 * batch.size + 1.5e-5 * fit.states)
        forced = (fit.states - max_states + 1) // 2
        return [removal for rank, removal in enumerate(found) if removal.loss < most or rank < forced]


def _cost(batch: Batch, arcs: Array) -> float:
    """Of one step, in nominal seconds."""
    symbols, states = len(arcs), len(arcs[0])
    products = batch.size * (6e-8 + 3e-9 * states + 7e-11 * states**2)
    return products + 3.5e-6 * batch.runs + 1.2e-5 * len(batch.levels) + 8e-9 * arcs.size + 1.5e-6 * symbols + 1e-4
