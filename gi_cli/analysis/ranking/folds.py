"""Training and test parts of a sample. Positive data gets decoys, so that accepting everything cannot win."""

import random
from typing import NamedTuple

from gi_cli.core.strings import Strings, strings_of
from gi_cli.sample import NEGATIVE, Sample
from gi_cli.tokens import Word

DECOYS = 2_000  # in a fold
MAX_DECOY_SYMBOLS = 60_000


class Fold(NamedTuple):
    """`decoys` stand in for negative rows when the sample has none."""

    train: Sample
    test: Sample
    decoys: Strings | None


def make_folds(sample: Sample, count: int, seed: int) -> list[Fold]:
    """Rows are dealt at random, the positive and the negative alike. So a frequent string is rightly on both sides."""
    rng = random.Random(seed)
    rows = sorted(rng.sample(range(len(sample)), len(sample)), key=sample.labels.__getitem__)
    known = set(sample.distinct().words()) if NEGATIVE not in sample.labels else None
    folds = []
    for number in range(count):
        test = sample.select(sorted(rows[number::count]))
        train = sample.select(sorted(row for place, row in enumerate(rows) if place % count != number))
        folds.append(Fold(train, test, None if known is None else _decoys(test, sample, known, rng)))
    return folds


def _decoys(test: Sample, sample: Sample, known: set[Word], rng: random.Random) -> Strings:
    """Strings like the test's that are not in the sample: each has one edit, or its symbols shuffled or redrawn.

    Some decoys are members all the same. They cost the true language and any looser one alike, so that the best score
    still goes to the truth.
    """
    data, symbols = sample.strings.data, sample.symbols

    def drawn() -> str:
        return rng.choice(symbols) if rng.random() < 0.5 else symbols[data[rng.randrange(len(data))]]

    decoys: list[list[str]] = []
    size = 0
    for attempt in range(min(DECOYS, 20 * len(test)) if symbols else 0):
        word = list(test.word(rng.randrange(len(test))))
        at = rng.randrange(len(word) or 1)
        match attempt % 6:
            case 0:
                word.insert(rng.randint(0, len(word)), drawn())
            case 1:
                word[at : at + 1] = []
            case 2:
                word[at : at + 1] = [drawn()]
            case 3:
                word[at : at + 2] = reversed(word[at : at + 2])
            case 4:
                rng.shuffle(word)
            case _:
                word = [drawn() for _ in word]
        if tuple(word) not in known:
            decoys.append(word)
            size += len(word)
            if size > MAX_DECOY_SYMBOLS and len(decoys) >= 12:
                break
    return strings_of(decoys)
