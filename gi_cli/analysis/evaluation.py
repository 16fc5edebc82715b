"""A model's quality on held-out strings."""

import math
from typing import NamedTuple

from gi_cli.errors import GiError
from gi_cli.models.base import Model
from gi_cli.sample import Sample


class Tally(NamedTuple):
    """How many positive and negative strings there were, and how many of each a model accepted."""

    positives: int = 0
    negatives: int = 0
    true_accepts: int = 0
    false_accepts: int = 0

    @property
    def recall(self) -> float:
        return self.true_accepts / self.positives

    @property
    def specificity(self) -> float:
        return 1 - self.false_accepts / self.negatives

    @property
    def balanced(self) -> float:
        return (self.recall + self.specificity) / 2

    def rates(self) -> dict[str, float]:
        """Those that have a meaning. `harmonic_bcr` is the balanced rate as the STAMINA competition defined it."""
        right = self.true_accepts + self.negatives - self.false_accepts
        rates = {"accuracy": right / (self.positives + self.negatives)}
        if self.positives and self.negatives:
            precision = self.true_accepts / max(1, self.true_accepts + self.false_accepts)
            rates |= {"precision": precision, "recall": self.recall, "f1": _harmonic(precision, self.recall)}
            return rates | {"bcr": self.balanced, "harmonic_bcr": _harmonic(self.recall, self.specificity)}
        return rates | ({"recall": self.recall} if self.positives else {})


def _harmonic(one: float, other: float) -> float:
    return 2 * one * other / (one + other) if one + other else 0.0


def tally(model: Model, sample: Sample) -> Tally:
    sides = sample.positives, sample.negatives
    return Tally(*map(len, sides), *(model.verdicts(side.strings).count(1) if len(side) else 0 for side in sides))


def surprisal(model: Model, sample: Sample) -> tuple[float, int]:
    """Minus the log probability of the positive strings, and their number of symbols. Stopping counts as a symbol."""
    strings = sample.positives.strings
    return math.fsum(map(sum, model.surprisals(strings))), len(strings.data) + len(strings)


def evaluate(model: Model, sample: Sample) -> dict[str, float]:
    """Rates from 0 to 1, with accepting as the positive class, and the perplexity per symbol."""
    if not len(sample.labelled):
        raise GiError("no row has a label, so there is nothing to measure; `gi accept --file` classifies them")
    counts = tally(model, sample)
    scores = counts.rates()
    if model.probabilistic and counts.positives:
        nats, symbols = surprisal(model, sample)
        scores["perplexity"] = math.exp(nats / symbols)
    return scores | {"positives": counts.positives, "negatives": counts.negatives}
