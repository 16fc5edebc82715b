"""Do two probabilistic automata give every string the same probability, before smoothing? (Tzeng 1992)

A prefix leaves a vector of masses on the states of both. Breadth first, only prefixes whose vectors are independent of
the earlier ones are extended, since the rest can show no new difference. So the first difference is a shortest one.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from gi_cli.errors import LimitError
from gi_cli.models.base import Comparison
from gi_cli.models.pfa import Pfa
from gi_cli.progress import beat

TOLERANCE = 1e-9  # relative
MAX_ENTRIES = 5_000_000  # in the basis, when an automaton is not deterministic

Masses = dict[int, float]


def compare(one: Pfa, other: Pfa) -> Comparison:
    is_new = _ratios() if one.deterministic and other.deterministic else _span(one.automaton.size, other.automaton.size)
    queue: deque[tuple[Any, Masses, Masses]] = deque([((), {0: 1.0}, {0: 1.0})])  # each prefix is a linked list
    while queue:
        beat()
        prefix, ours, theirs = queue.popleft()
        if not math.isclose(_stopping(one, ours), _stopping(other, theirs), rel_tol=TOLERANCE):
            word: list[str] = []
            while prefix:
                prefix, symbol = prefix
                word.append(symbol)
            word.reverse()
            detail = f"its probabilities are {one.probability(word):.10g} and {other.probability(word):.10g}"
            return Comparison(False, tuple(word), detail)
        if is_new(ours, theirs):
            left, right = _successors(one, ours), _successors(other, theirs)
            for symbol in sorted(left.keys() | right.keys()):
                pair = left.get(symbol, {}), right.get(symbol, {})
                total = sum(pair[0].values()) + sum(pair[1].values())
                if total:  # rescaled, so that long prefixes do not vanish
                    ours, theirs = ({state: mass / total for state, mass in side.items()} for side in pair)
                    queue.append(((prefix, symbol), ours, theirs))
    return Comparison(True)


def _stopping(model: Pfa, masses: Masses) -> float:
    return sum(mass * model.automaton.stopping(state) for state, mass in masses.items())


def _successors(model: Pfa, masses: Masses) -> dict[str, Masses]:
    found: dict[str, Masses] = {}
    for state, mass in masses.items():
        for code, after, chance in model.automaton.arcs(state):
            row = found.setdefault(model.symbols[code], {})
            row[after] = row.get(after, 0.0) + mass * chance
    return found


def _ratios() -> Callable[[Masses, Masses], bool]:
    """Independence for deterministic automata, whose vectors have two entries: two ratios span a pair of states."""
    seen: dict[tuple[int, int], list[float]] = {}

    def is_new(ours: Masses, theirs: Masses) -> bool:
        ratios = seen.setdefault((min(ours, default=-1), min(theirs, default=-1)), [])
        ratio = sum(ours.values())
        if len(ratios) == 2 or (ratios and math.isclose(ratio, ratios[0], rel_tol=TOLERANCE)):
            return False
        ratios.append(ratio)
        return True

    return is_new


def _span(left: int, right: int) -> Callable[[Masses, Masses], bool]:
    """Independence by Gram-Schmidt."""
    import numpy as np

    basis = np.zeros((0, left + right))

    def is_new(ours: Masses, theirs: Masses) -> bool:
        nonlocal basis
        vector = np.zeros(left + right)
        vector[[*ours, *(left + state for state in theirs)]] = [*ours.values(), *theirs.values()]
        for _ in range(2):  # the second pass removes the rounding of the first
            vector -= basis @ vector @ basis
        length = np.linalg.norm(vector)
        if length < TOLERANCE / 100:
            return False
        if basis.size > MAX_ENTRIES:
            raise LimitError("these automata are too large to compare exactly; compare their `gi score` on a sample")
        basis = np.vstack([basis, vector / length])
        return True

    return is_new
