"""Adjuncts in a corpus, with no model.

Few sentences of real text occur both with and without an element, so whole contexts give way to partial ones: one, two
and three symbols a side. An adjunct's contexts look like those of the empty string, the gaps between symbols. With c
occurrences of x in a context, g gaps in it, n occurrences in all and N gaps in all, and averaging over the widths,

    overlap = Σ sqrt(c/n · g/N)   the Bhattacharyya coefficient of the two distributions
    matched = Σ min(c, g) / n     the share of occurrences that can each be paired with a gap of their own

The score is overlap · matched². Overlap alone favours whatever is frequent, and matched alone whatever is rare.
The cost is a few sorts of the corpus for each width and each length of element.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gi_cli.analysis.findings import EXAMPLES, LONGEST, TOP, Finding, Findings, best_findings
from gi_cli.core.strings import Strings
from gi_cli.progress import report
from gi_cli.sample import Sample
from gi_cli.tokens import Word

WIDEST = 3
TELLING = 2  # the width at which occurrences are counted as optional or repeatable
DOUBT = 5  # occurrences that every element is taken to have had beside those seen, with no match

NOTE = (
    f"optional: the {TELLING} symbols on each side also occur with nothing between them.\n"
    "repeatable: the element stands twice in a row, between symbols that also occur around a single one."
)

Numbers = NDArray[np.int64]


class Spans(NamedTuple):
    """Every span of one length: where it starts, and the number of its element."""

    starts: Numbers
    elements: Numbers


class Contexts:
    """The corpus as one array, with boundary marks between sentences, and a number for each of its n-grams."""

    def __init__(self, strings: Strings, longest: int) -> None:
        self.strings = strings
        self.boundary = len(strings.symbols)
        starts = np.array(strings.starts, dtype=np.int64)
        self.begins = starts + WIDEST * np.arange(1, len(starts) + 1)  # where each sentence begins in `text`
        self.text = np.insert(np.array(strings.data, dtype=np.int64), np.repeat(starts, WIDEST), self.boundary)
        self.grams = {1: self.text}  # grams[n][i] numbers text[i:i + n]
        for size in range(2, max(WIDEST, longest) + 1):
            pairs = self.grams[size - 1][:-1] * (self.boundary + 1) + self.text[size - 1 :]
            self.grams[size] = np.unique(pairs, return_inverse=True)[1]
        self.marks = np.concatenate([[0], np.cumsum(self.text == self.boundary)])
        gaps = np.concatenate([np.flatnonzero(self.text != self.boundary), self.begins[1:] - WIDEST])
        self.gaps = len(gaps)
        self.gap_counts = {w: np.unique(self.around(gaps, 0, w), return_counts=True) for w in range(1, WIDEST + 1)}

    def spans(self, size: int) -> Spans:
        starts = np.flatnonzero(self.marks[size:] == self.marks[:-size])
        return Spans(starts, self.grams[size][starts])

    def around(self, starts: Numbers, size: int, width: int) -> Numbers:
        """A number for the context of each span."""
        return self.grams[width][starts - width] * len(self.text) + self.grams[width][starts + size]

    def gaps_like(self, starts: Numbers, size: int, width: int) -> tuple[Numbers, Numbers]:
        """For each span, the place of its context among those of the gaps, and the number of gaps that have it."""
        known, counts = self.gap_counts[width]
        contexts = self.around(starts, size, width)
        places = np.minimum(np.searchsorted(known, contexts), len(known) - 1)
        return places, np.where(known[places] == contexts, counts[places], 0)

    def scores(self, spans: Spans, size: int) -> NDArray[np.float64]:
        """The score of each element of one length, by its number."""
        seen = np.bincount(spans.elements)
        overlap, matched = np.zeros(len(seen)), np.zeros(len(seen))
        for width, (_, gap_counts) in self.gap_counts.items():
            places, gaps = self.gaps_like(spans.starts, size, width)
            pairs, counts = np.unique((spans.elements * len(gap_counts) + places)[gaps > 0], return_counts=True)
            elements, places = np.divmod(pairs, len(gap_counts))
            overlap += np.bincount(elements, np.sqrt(counts * gap_counts[places]), len(seen))
            matched += np.bincount(elements, np.minimum(counts, gap_counts[places]), len(seen))
        overlap /= WIDEST * np.sqrt(np.maximum(seen, 1) * self.gaps)
        matched /= WIDEST * (seen + DOUBT)
        return overlap * matched**2

    def word(self, start: int, end: int) -> Word:
        return tuple(self.strings.symbols[code] for code in self.text[start:end])

    def whole(self, start: int, size: int) -> tuple[Word, Word]:
        """The rest of the sentence, on each side of a span."""
        row = int(np.searchsorted(self.begins, start, side="right")) - 1
        return self.word(self.begins[row], start), self.word(start + size, self.begins[row + 1] - WIDEST)


def adjuncts_in_corpus(sample: Sample, *, longest: int = LONGEST, top: int = TOP) -> Findings:
    """The elements of up to `longest` symbols that the corpus most freely does without."""
    strings = sample.positives.strings
    if not len(strings.data):
        return Findings([], sample.tokens, NOTE)
    longest = min(longest, strings.length(strings.longest()))
    contexts = Contexts(strings, longest)
    spans, scores = {}, {}
    for size in range(1, longest + 1):
        report(f"adjuncts of length {size}")
        spans[size] = contexts.spans(size)
        scores[size] = contexts.scores(spans[size], size)
    numbers: dict[Word, int] = {}

    def ranked() -> Iterator[Word]:
        sizes = np.concatenate([np.full(len(found), size) for size, found in scores.items()])
        elements = np.concatenate([np.arange(len(found)) for found in scores.values()])
        values = np.concatenate(list(scores.values()))
        for i in np.argsort(-values, kind="stable")[: np.count_nonzero(values)]:
            starts, numbered = spans[sizes[i]]
            start = starts[np.argmax(numbered == elements[i])]
            element = contexts.word(start, start + sizes[i])
            numbers[element] = elements[i]
            yield element

    def examine(element: Word) -> Finding:
        size, number = len(element), numbers[element]
        starts = spans[size].starts[spans[size].elements == number]
        gaps = {width: contexts.gaps_like(starts, size, width)[1] for width in contexts.gap_counts}
        doubled = starts[np.isin(starts + size, starts)]
        repeatable = np.isin(contexts.around(doubled, 2 * size, TELLING), contexts.around(starts, size, TELLING))
        # The best examples have a wide context that is common both with the element and without it.
        order = np.lexsort([np.minimum(gaps[w], _copies(contexts.around(starts, size, w))) for w in gaps])[::-1]
        best = starts[order[gaps[1][order] > 0]]
        firsts = np.sort(np.unique(contexts.around(best, size, 1), return_index=True)[1])
        examples = [contexts.whole(start, size) for start in best[firsts[:EXAMPLES]]]
        optional = int(np.count_nonzero(gaps[TELLING]))
        return Finding(element, float(scores[size][number]), len(starts), optional, int(repeatable.sum()), examples)

    return Findings(best_findings(ranked(), examine, top), sample.tokens, NOTE)


def _copies(values: Numbers) -> Numbers:
    """How often each of the values occurs."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[places]
