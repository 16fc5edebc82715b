"""Stepwise EM with momentum, for a dense probabilistic automaton (after Liang and Klein 2009).

Each step moves the probabilities towards the expected frequencies of one batch. Where states overlap, plain EM creeps,
so the steps keep some of their velocity. They are taken on square roots, where an arc can both die and come back.
"""

from typing import Self

import numpy as np

from gi_cli.learners.stochastic.batches import Array

FLOOR = 0.003  # imagined count of each row in each step: it keeps unused arcs within reach
LEAST = 1e-10  # probability, so that single precision holds every product


class _Rows:
    """Distributions along the last axis."""

    def __init__(self, weights: Array) -> None:
        self._set(weights.astype(np.float32))
        self.velocity = np.zeros_like(self.chances)
        self.traffic: Array | None = None  # a running mean of each row's count

    def _set(self, weights: Array) -> None:
        weights += LEAST
        self.chances = weights / weights.sum(-1, keepdims=True)

    def step(self, counts: Array, rate: float, momentum: float) -> None:
        total = counts.sum(-1, keepdims=True)
        self.traffic = total if self.traffic is None else 0.8 * self.traffic + 0.2 * total
        pull = counts + FLOOR / counts.shape[-1] - self.chances * (total + FLOOR)
        goal = self.chances + pull * (rate / (np.maximum(self.traffic, total) + 0.5))
        roots = np.sqrt(self.chances)
        self.velocity *= momentum
        self.velocity += np.sqrt(np.abs(goal)) - roots
        self._set(np.square(roots + self.velocity))


class Fit:
    """A state emits a symbol or stops, and then moves. If `tied`, as in an HMM, the move ignores the symbol."""

    def __init__(self, weights: Array, tied: bool) -> None:
        """`weights` are like `arcs`, but need not sum to one."""
        self.tied = tied
        self.states = weights.shape[1]
        self.emissions, self.moves = map(_Rows, self.factors(weights))

    @classmethod
    def random(cls, states: int, frequencies: Array, tied: bool, rng: np.random.Generator) -> Self:
        moves = rng.exponential(size=(1 if tied else len(frequencies), states, states)) ** 2
        emissions = frequencies[:, None, None] * (0.5 + rng.exponential(size=(len(frequencies), states, 1)))
        return cls(emissions * moves / moves.sum(2, keepdims=True), tied)

    def factors(self, weights: Array) -> tuple[Array, Array]:
        return weights.sum(2).T, weights[:-1].sum(0, keepdims=True) if self.tied else weights[:-1]

    def arcs(self) -> Array:
        emitted = self.emissions.chances.T
        arcs = np.zeros((len(emitted), self.states, self.states), np.float32)
        np.multiply(emitted[:-1, :, None], self.moves.chances, out=arcs[:-1])
        arcs[-1, :, 0] = emitted[-1]
        return arcs

    def step(self, counts: Array, rate: float, momentum: float) -> None:
        for rows, part in zip((self.emissions, self.moves), self.factors(counts), strict=True):
            rows.step(part, rate, momentum)
