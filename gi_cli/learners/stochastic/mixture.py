"""Between dense counts and sparse automata, and mixtures of those. A mixture of PFAs is a PFA."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gi_cli.core.stochastic.weighted import Builder, Weighted
from gi_cli.learners.stochastic.batches import Array

LEAST_COUNT = 0.05  # an arc that the sample is expected to take less often is dropped
MOST_PARTS = 4
LEAST_GAIN = 1.0  # in the held-out log likelihood, for a part to be added


def dense(automaton: Weighted, codes: Sequence[int], symbols: int) -> Array:
    """Its counts, as an array. `codes` gives each of its symbols a number below `symbols`."""
    counts = np.zeros((symbols + 1, automaton.size, automaton.size), np.float32)
    for state, visits in enumerate(automaton.visits):
        counts[-1, state, 0] = visits * automaton.stopping(state)
        for code, after, chance in automaton.arcs(state):
            counts[codes[code], state, after] = visits * chance
    return counts


def sparse(counts: Array) -> Weighted:
    kept = counts >= LEAST_COUNT
    leads: Any = kept[:-1].any(0)
    ending = kept[-1, :, 0]
    for _ in leads:
        ending = ending | leads[:, ending].any(1)
    builder = Builder(len(leads))
    for state, stops in enumerate((counts * kept)[-1, :, 0].tolist()):
        builder.stop[state] = stops if ending[state] else LEAST_COUNT
    for symbol, source, target in np.argwhere(kept[:-1]).tolist():
        builder.add(source, symbol, target, float(counts[symbol, source, target]))
    return builder.from_counts()


def mixed(parts: Sequence[Weighted], shares: Sequence[float], strings: int) -> Weighted:
    """Parts over the same symbols, behind one new start state. Its visits are those of so many `strings`."""
    if len(parts) == 1:
        return parts[0]
    builder = Builder(1 + sum(part.size for part in parts))
    offset = 1
    for part, share in zip(parts, shares, strict=True):
        visits = list(part.visits)
        visits[0] = max(visits[0] - strings, LEAST_COUNT)
        sources = [(0, 0, strings), *((offset + state, state, count) for state, count in enumerate(visits))]
        for source, state, count in sources:
            builder.stop[source] += share * count * part.stopping(state)
            for code, after, chance in part.arcs(state):
                builder.add(source, code, offset + after, share * count * chance)
        offset += part.size
    return builder.from_counts()


def best_mixture(scores: Array, sizes: Sequence[int], max_states: int) -> tuple[dict[int, float], Array]:
    """Each chosen part's share, and the mixture's scores. `scores[part]` are log probabilities of held-out strings.

    Parts are added greedily, and EM finds the shares.
    """
    top = scores.max(0)
    chances = np.exp(scores - top) + 1e-300

    def fitted(parts: list[int]) -> tuple[float, list[int], Array]:
        shares = np.full(len(parts), 1 / len(parts))
        for _ in range(40):
            shares *= (chances[parts] / (shares @ chances[parts])).mean(1)
        return float(np.log(shares @ chances[parts]).sum()), parts, shares

    likelihood, parts, shares = fitted([int(scores.sum(1).argmax())])
    while len(parts) < MOST_PARTS:
        room = max_states - 1 - sum(sizes[part] for part in parts)
        options = [fitted([*parts, part]) for part, size in enumerate(sizes) if part not in parts and size <= room]
        best = max(options, key=lambda option: option[0], default=None)
        if best is None or best[0] < likelihood + LEAST_GAIN:
            break
        likelihood, parts, shares = best
    return dict(zip(parts, shares.tolist(), strict=True)), top + np.log(shares @ chances[parts])
