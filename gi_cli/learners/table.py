"""The substring-by-context table that distributional learners read (Clark 2010).

The row of a string w is the set of contexts (l, r) in F such that lwr is in the language, held as an integer whose
bit i stands for `contexts[i]`. With only contexts (λ, r), this is the prefix-by-suffix table of Myhill and Nerode.
"""

from collections.abc import Iterable, Iterator

from gi_cli.models.contexts import Context, bits
from gi_cli.oracles import Oracle
from gi_cli.progress import beat
from gi_cli.tokens import Word

_BATCH = 4096  # cells that are asked together


def shortlex(word: Word) -> tuple[int, Word]:
    """A sort key: by length, then by symbol."""
    return len(word), word


def context_order(context: Context) -> tuple[int, Context]:
    """A sort key: by total length, then by symbol."""
    return len(context[0]) + len(context[1]), context


def spans(word: Word, *, empty: bool = False) -> Iterator[tuple[int, int]]:
    """The start and end of each substring. `empty` adds the occurrences of λ."""
    for start in range(len(word) + 1):
        beat()
        for end in range(start + (not empty), len(word) + 1):
            yield start, end


def substrings(words: Iterable[Word], *, empty: bool = False) -> list[Word]:
    """Sub(D), shortest first. Cubic in the length of a word."""
    return sorted({word[i:j] for word in words for i, j in spans(word, empty=empty)}, key=shortlex)


def contexts(words: Iterable[Word], *, empty: bool = False) -> list[Context]:
    """Con(D), shortest first. `empty` adds the contexts of λ."""
    return sorted({(word[:i], word[j:]) for word in words for i, j in spans(word, empty=empty)}, key=context_order)


class ContextTable:
    """`strings` (K) and `contexts` (F) keep their order of arrival, and only grow.

    `source` is an oracle, or the words of a sample, which then stand for the whole language. Any word has a row, in K
    or not. Cells are filled when they are first read, so reading may raise `QueryLimit`; the table stays valid.
    """

    def __init__(
        self, source: Oracle | Iterable[Word], strings: Iterable[Word] = (), contexts: Iterable[Context] = ()
    ) -> None:
        self.strings: list[Word] = []
        self.contexts: list[Context] = []
        self.string_numbers: dict[Word, int] = {}
        self.context_numbers: dict[Context, int] = {}
        self._oracle = source if isinstance(source, Oracle) else None
        self._sample = [] if isinstance(source, Oracle) else list(dict.fromkeys(source))
        self._rows: dict[Word, int] = {}
        self._filled: dict[Word, int] = {}  # the cells of each row that the oracle has answered
        self.add_strings(strings)
        self.add_contexts(contexts)

    @property
    def full(self) -> int:
        """The row that holds every context."""
        return (1 << len(self.contexts)) - 1

    def add_strings(self, strings: Iterable[Word]) -> bool:
        """Whether any was new."""
        before = len(self.strings)
        for word in strings:
            if self.string_numbers.setdefault(word, len(self.strings)) == len(self.strings):
                self.strings.append(word)
        return len(self.strings) > before

    def add_contexts(self, contexts: Iterable[Context]) -> bool:
        """Whether any was new."""
        before = len(self.contexts)
        for context in contexts:
            if self.context_numbers.setdefault(context, len(self.contexts)) == len(self.contexts):
                self.contexts.append(context)
        if self._sample:
            self._read_sample(before)
        return len(self.contexts) > before

    def _read_sample(self, first: int) -> None:
        """Fill the columns from `first` on, by finding each context in the sample."""
        by_left: dict[Word, dict[Word, int]] = {}
        for number, (left, right) in enumerate(self.contexts[first:], first):
            by_left.setdefault(left, {})[right] = number
        left_lengths = sorted(set(map(len, by_left)))
        right_lengths = sorted({len(right) for _, right in self.contexts[first:]})
        for word in self._sample:
            beat()
            ends = [(len(word) - n, word[len(word) - n :]) for n in right_lengths if n <= len(word)]
            for start in left_lengths:
                rights = by_left.get(word[:start], {}) if start <= len(word) else {}
                for end, right in ends if rights else ():
                    if end >= start and right in rights:
                        middle = word[start:end]
                        self._rows[middle] = self._rows.get(middle, 0) | 1 << rights[right]

    def row(self, word: Word, within: int = -1) -> int:
        """`within` keeps only those contexts, and spares the queries for the others."""
        within &= (1 << len(self.contexts)) - 1
        if self._oracle and within & ~self._filled.get(word, 0):
            self._fill(self._oracle, [word], within)
        return self._rows.get(word, 0) & within

    def rows(self, words: Iterable[Word] | None = None) -> list[int]:
        """The rows of `words`, or else of K. Their missing cells are asked together."""
        wanted = self.strings if words is None else list(words)
        if self._oracle:
            full = self.full
            missing = [word for word in dict.fromkeys(wanted) if self._filled.get(word, 0) != full]
            step = _BATCH // (len(self.contexts) + 1) + 1
            for at in range(0, len(missing), step):
                self._fill(self._oracle, missing[at : at + step], full)
        return [self._rows.get(word, 0) for word in wanted]

    def _fill(self, oracle: Oracle, words: list[Word], within: int) -> None:
        gaps = [(word, list(bits(within & ~self._filled.get(word, 0)))) for word in words]
        around = self.contexts
        verdicts = iter(oracle.many(around[i][0] + word + around[i][1] for word, places in gaps for i in places))
        for word, places in gaps:
            self._rows[word] = self._rows.get(word, 0) | sum(1 << i for i in places if next(verdicts))
            self._filled[word] = self._filled.get(word, 0) | within

    def columns(self) -> list[int]:
        """For each context, the strings of K that fit it: bit i stands for `strings[i]`."""
        columns = [0] * len(self.contexts)
        for number, row in enumerate(self.rows()):
            for context in bits(row):
                columns[context] |= 1 << number
        return columns

    def classes(self) -> dict[int, list[Word]]:
        """The strings of K that F cannot tell apart, under their common row."""
        classes: dict[int, list[Word]] = {}
        for word, row in zip(self.strings, self.rows(), strict=True):
            classes.setdefault(row, []).append(word)
        return classes

    def contexts_in(self, row: int) -> list[Context]:
        return [self.contexts[number] for number in bits(row)]
