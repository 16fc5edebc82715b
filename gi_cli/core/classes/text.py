"""A corpus as one run of words, indexed so that a word's neighbours are quick to find."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped
from gi_cli.core.strings import Strings
from gi_cli.progress import beat

REACH: Final = 2  # how far from a word its neighbours may be read


@final
class RunningText:
    """Words are numbered from the most frequent down, and `size` stands for the boundary between sentences.

    Word w is `words[w]`. It stands in `data` at `places[first[w]:first[w + 1]]`.
    """

    def __init__(self, strings: Strings) -> None:
        self.size: i64 = len(strings.symbols)
        counts = filled(self.size, 0)
        for code in strings.data:
            counts[i64(code)] += 1
        order = sorted(range(self.size), key=list(counts).__getitem__, reverse=True)
        self.words = [strings.symbols[code] for code in order]
        self.counts = vec[i32]([counts[code] for code in order])
        rank = filled(self.size, 0)
        for word in range(self.size):
            rank[order[word]] = i32(word)
        self.data = filled(len(strings.data) + REACH * (strings.size + 1), i32(self.size))
        for row in range(strings.size):
            for at in range(i64(strings.starts[row]), i64(strings.starts[row + 1])):
                self.data[at + REACH * (row + 1)] = rank[i64(strings.data[at])]
        self.first, self.places = grouped(self.data, self.size + 1)


@final
class Neighbours:
    """The words seen at one offset from word w are `word[first[w]:first[w + 1]]`, but for w itself.

    A pair seen n times has the `weight` n to the power `damping`, rounded. `loop[w]` is the weight of w with itself,
    and `total[w]` that of all its pairs.
    """

    def __init__(self, text: RunningText, offset: i64, damping: float) -> None:
        self.first = filled(text.size + 1, 0)
        self.loop = filled(text.size, 0)
        self.total = filled(text.size, 0)
        words = vec[i32]()
        weights = vec[i32]()
        tally = filled(text.size + 1, 0)
        for word in range(text.size):
            if word & 0xFFF == 0:
                beat()
            for i in range(i64(text.first[word]), i64(text.first[word + 1])):
                other = i64(text.data[i64(text.places[i]) + offset])
                if tally[other] == 0 and other != word:
                    words = append(words, i32(other))
                tally[other] += 1
            self.loop[word] = self.total[word] = _damped(tally[word], damping)
            tally[word] = 0
            for i in range(len(weights), len(words)):
                weights = append(weights, _damped(tally[i64(words[i])], damping))
                self.total[word] += weights[i]
                tally[i64(words[i])] = 0
            self.first[word + 1] = i32(len(words))
        self.word = words
        self.weight = weights


def _damped(count: i32, damping: float) -> i32:
    return count if count < 2 else i32(int(math.pow(float(count), damping) + 0.5))
