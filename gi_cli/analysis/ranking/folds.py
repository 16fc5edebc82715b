"""Training and test parts of a sample. Positive data gets decoys, so that accepting everything cannot win."""

import random
from typing import NamedTuple

from gi_cli.core.strings import Strings, strings_of
from gi_cli.sample import NEGATIVE, Sample

REPEATS = 1 / 3  # of the rows
FEW_LENGTHS = 5  # with more, the least and greatest are accidents of sampling, which decoys must not test
DECOYS = 2_400  # in a fold
DECOY_SYMBOLS = 60_000


class Fold(NamedTuple):
    """`decoys` stand in for negative rows when the sample has none."""

    train: Sample
    test: Sample
    decoys: Strings | None


def has_repeats(sample: Sample) -> bool:
    """Whether so many rows are repeats that their frequencies matter."""
    return "pautomac" in sample.formats or len(sample.distinct()) <= (1 - REPEATS) * len(sample)


def make_folds(sample: Sample, count: int, seed: int) -> list[Fold]:
    """Rows are dealt at random, the positive and the negative alike.

    Where strings repeat, a frequent one is rightly on both sides. Elsewhere a chance repeat is left out of the test.
    """
    rng = random.Random(seed)
    rows = sorted(rng.sample(range(len(sample)), len(sample)), key=sample.labels.__getitem__)
    string_of = range(len(sample)) if has_repeats(sample) else list(sample.strings.first_copies())
    lengths = {int(sample.strings.length(row)) for row in rows}
    usual = range(min(lengths), max(lengths) + 1) if len(lengths) > FEW_LENGTHS else range(max(lengths) + 2)
    folds = []
    for number in range(count):
        train = sorted(row for place, row in enumerate(rows) if place % count != number)
        seen = {string_of[row] for row in train}
        held = sorted(rows[number::count])
        fresh = [row for row in held if string_of[row] not in seen]
        test = sample.select(
            fresh if {sample.labels[row] for row in fresh} == {sample.labels[row] for row in held} else held
        )
        decoys = None if NEGATIVE in sample.labels else _decoys(test, sample, usual, rng)
        folds.append(Fold(sample.select(train), test, decoys))
    return folds


def _decoys(test: Sample, sample: Sample, usual: range, rng: random.Random) -> Strings:
    """Each test string in turn, with one edit, or with its symbols shuffled or redrawn.

    Some decoys are members all the same. They cost the true language and any looser one alike, so the best score still
    goes to the truth. Dropping those that are in the sample would favour a model that only remembers.
    """
    data, symbols = sample.strings.data, sample.symbols

    def drawn() -> str:
        return rng.choice(symbols) if rng.random() < 0.5 else symbols[data[rng.randrange(len(data))]]

    rows = rng.sample(range(len(test)), len(test))
    decoys: list[list[str]] = []
    size = 0
    while symbols and len(decoys) < min(DECOYS, 24 * len(test)) and (size < DECOY_SYMBOLS or len(decoys) < 6):
        word = list(test.word(rows[len(decoys) // 6 % len(rows)]))
        at = rng.randrange(len(word) or 1)
        match len(decoys) % 6:
            case 0 if len(word) + 1 in usual:
                word.insert(rng.randint(0, len(word)), drawn())
            case 1 if len(word) - 1 in usual:
                word[at : at + 1] = []
            case 0 | 1 | 2:
                word[at : at + 1] = [drawn()]
            case 3:
                word[at : at + 2] = reversed(word[at : at + 2])
            case 4:
                rng.shuffle(word)
            case _:
                word = [drawn() for _ in word]
        decoys.append(word)
        size += len(word)
    return strings_of(decoys)
