"""Choosing among automata, and among amounts of smoothing, by how they predict strings that they were not given."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.stochastic.predictor import Predictor
from gi_cli.core.stochastic.weighted import Weighted
from gi_cli.core.strings import Strings, strings_of

SMOOTHINGS = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0)
USUAL_SMOOTHING = 0.1
FEWEST = 10  # strings, for any to be held out
MAX_LENGTH = 2000  # of a longer string, a trial uses only this prefix


class Verdict(NamedTuple):
    """The best smoothing for an automaton, and with it the log probability of each held-out string."""

    smoothing: float
    scores: Sequence[float]

    def beats(self, other: "Verdict") -> bool:
        """Whether it is better by more than one standard error."""
        gains = [ours - theirs for ours, theirs in zip(self.scores, other.scores, strict=True)]
        return sum(gains) > math.hypot(*gains)


def judge(automaton: Weighted, symbols: Sequence[str], held: Strings, smoothing: float | None) -> Verdict:
    """Unless `smoothing` is given, climb to the best from the usual one."""
    codes = held.codes_in({symbol: code for code, symbol in enumerate(symbols)})
    predictor = Predictor(automaton, len(symbols), USUAL_SMOOTHING)

    def verdict(amount: float) -> Verdict:
        predictor.smooth(amount)
        return Verdict(amount, list(predictor.log_probabilities(held, codes)))

    best = verdict(smoothing or USUAL_SMOOTHING)
    middle = SMOOTHINGS.index(USUAL_SMOOTHING)
    for side in () if smoothing else (SMOOTHINGS[middle + 1 :], SMOOTHINGS[middle - 1 :: -1]):
        for amount in side if best.smoothing == USUAL_SMOOTHING else ():
            tried = verdict(amount)
            if sum(tried.scores) <= sum(best.scores):
                break
            best = tried
    return best


def split(strings: Strings, seed: int, most: int) -> tuple[Strings, Strings]:
    """Up to `most` random strings: four fifths to learn from, and a fifth held out."""
    rows = random.Random(seed).sample(range(len(strings)), min(len(strings), most))
    held = len(rows) // 5
    return clipped(strings.select(vec[i32](rows[held:]))), clipped(strings.select(vec[i32](rows[:held])))


def clipped(strings: Strings) -> Strings:
    if strings.length(strings.longest()) <= MAX_LENGTH:
        return strings
    symbols = strings.symbols
    return strings_of([symbols[code] for code in strings.codes(row)[:MAX_LENGTH]] for row in range(len(strings)))
