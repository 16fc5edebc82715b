"""Inputs on which to measure a model's precision."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from statistics import median

from gi_cli.models.base import Model
from gi_cli.models.cfg import Cfg
from gi_cli.progress import beat
from gi_cli.tokens import Word

PATIENCE = 10  # draws for each input that is wanted; a small language has no more to give


def inputs_like(
    model: Model,
    lengths: Sequence[int],
    number: int,
    rng: random.Random,
    known: Callable[[Word], bool | None] = lambda word: None,
) -> list[Word]:
    """Up to `number` distinct members whose verdicts are not `known`, with lengths like `lengths`.

    Those of a grammar use every rule between them, even if that takes more than `number`.
    """
    typical = max(1, round(median(lengths)))
    words: dict[Word, None] = {}
    if isinstance(model, Cfg):
        words = dict.fromkeys(word for word in model.covering_members(rng, typical) if known(word) is None)
        draws = _aimed(model, lengths, number, rng)
    else:
        draws = chain(islice(model.random_members(rng, 2 * typical), PATIENCE * number), model.random_members(rng))
    for word in islice(draws, 2 * PATIENCE * number):
        beat()
        if len(words) >= number:
            break
        if known(word) is None:
            words[word] = None
    return list(words)


def _aimed(grammar: Cfg, lengths: Sequence[int], number: int, rng: random.Random) -> Iterator[Word]:
    """The aim grows slowly, in case the short members run out."""
    for drawn in count():
        if (word := grammar.random_member(rng, rng.choice(lengths) + drawn // (2 * number))) is None:
            return
        yield word
