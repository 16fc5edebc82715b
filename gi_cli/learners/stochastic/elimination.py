"""Removing the states that a fitted automaton can do without.

EM finds the structure only when it has states to spare, and the spare ones then fit noise. A state is spare if its
future is a mixture of other states' futures: its arcs in can go to them instead. It is also spare if its past is a
combination of their pasts: they can take over its arcs out. Least squares finds the mixture.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from gi_cli.learners.stochastic.batches import Array, Pass
from gi_cli.learners.stochastic.em import Fit

ROWS = 400  # places in the batch that a mixture is fitted on
SHARE = 0.2  # of the states, removed at one time
RELIED_ON = 0.1  # a state with this share of a mixture must stay for now


class Removal(NamedTuple):
    """`loss` is the log likelihood that it costs, for each parameter that it saves."""

    loss: float
    state: int
    by_past: bool
    mixture: Array


def removals(fit: Fit, passed: Pass, counts: Array, scale: float) -> list[Removal]:
    """The better way to remove each state but the start, cheapest first. The sample is `scale` times the batch."""
    emissions, moves = fit.factors(counts * scale)
    parameters = 2 + np.minimum(emissions, 1).sum(1) + np.minimum(moves, 1).sum((0, 2))
    pasts, futures = passed.before.T.copy(), passed.ahead.T.copy()
    traffic = pasts.sum(1, dtype=float)
    found = []
    for state in range(1, fit.states):
        ways = (
            _replace(state, pasts[state], futures, passed.ahead, np.ones(fit.states)),
            _replace(state, futures[state], pasts, passed.before, traffic / traffic[state]),
        )
        by_past = ways[1][0] < ways[0][0]
        loss, mixture = ways[by_past]
        found.append(Removal(loss * scale / parameters[state], state, by_past, mixture))
    return sorted(found, key=lambda removal: removal[:2])


def _replace(state: int, weight: Array, by_state: Array, by_place: Array, norm: Array) -> tuple[float, Array]:
    """The loss, and the mixture of the other states' vectors that is nearest to this one's. Its `norm` is 1."""
    posterior = weight * by_state[state]
    interest = np.minimum(weight, 3) + posterior
    cumulative = interest.cumsum(dtype=float)
    stride = cumulative[-1] / ROWS
    rows = np.searchsorted(cumulative, (np.arange(ROWS) + 0.5) * stride)
    root = np.sqrt(stride / interest[rows])
    firmness = 300  # of the last equation, which holds the norm
    system = np.vstack([np.minimum(by_place[rows] * weight[rows, None], 30) * root[:, None], firmness * norm])
    system[:, state] = 0
    try:
        mixture = nnls(system, np.append(posterior[rows] * root, firmness))[0]
    except RuntimeError:  # it did not converge
        return np.inf, norm
    used = np.flatnonzero(mixture)
    mixture /= mixture @ norm
    change = weight * (mixture[used].astype(np.float32) @ by_state[used]) - posterior  # of each place's likelihood
    return float(max(change.sum(), 0) - np.log(np.maximum(1 + change, 1e-3)).sum()), mixture


def without(fit: Fit, cheap: list[Removal]) -> Fit:
    """Make the first removal, and as many of the rest as do not rely on each other."""
    arcs = fit.arcs()
    gone: list[int] = []
    relied_on = np.zeros(fit.states, bool)
    for _, state, by_past, mixture in cheap:
        shares = mixture / mixture.sum()
        if relied_on[state] or shares[gone].sum() > RELIED_ON or len(gone) > SHARE * fit.states:
            continue
        if by_past:
            arcs += mixture[:, None] * arcs[:, state, None, :]
            arcs[:-1] *= 1 + mixture
        else:
            arcs[:-1] += arcs[:-1, :, state, None] * mixture
        gone.append(state)
        relied_on |= shares > RELIED_ON
    return Fit(np.delete(np.delete(arcs, gone, 1), gone, 2), fit.tied)
