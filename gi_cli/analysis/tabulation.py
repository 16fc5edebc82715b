"""The prefix-by-suffix table and the substring-by-context table, with their classes, for people to read."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from gi_cli.errors import GiError, LimitError, counted
from gi_cli.learners.queries.teacher import alphabet_of
from gi_cli.learners.table import ContextTable, context_order, shortlex
from gi_cli.models.contexts import Context, show_context
from gi_cli.models.views import Table
from gi_cli.oracles import Oracle, every_word
from gi_cli.progress import beat
from gi_cli.sample import Sample
from gi_cli.tokens import Word

MAX_CELLS = 4_000_000
MAX_SYMBOLS = 50_000_000  # in the contexts that are counted to choose the columns
SHORT = 2  # with no sample, the rows and columns are the strings up to this length


class Tabulation:
    """The table of `strings` by `contexts`. Unless `substrings`, rows are prefixes and each context is (λ, suffix).

    Rows or columns that are not given come from the sample, at most `top` of each, the most frequent first.
    """

    def __init__(
        self,
        sample: Sample,
        oracle: Oracle | None,
        *,
        substrings: bool,
        strings: Sequence[Word] | None,
        contexts: Sequence[Context] | None,
        top: int,
        max_length: int | None,
    ) -> None:
        self._tokens = sample.tokens
        self._substrings = substrings
        self._exact = oracle is not None
        self._trimmed: list[str] = []
        words = list(sample.positives.counts())
        if not words and oracle is None:
            raise GiError("a table needs positive strings or an oracle; name a sample file, or give --oracle-py")
        if oracle and not words and None in (strings, contexts):
            alphabet = alphabet_of(oracle, sample)
            short = list(islice(every_word(alphabet, SHORT if max_length is None else max_length), top + 1))
            strings = self._first(short, top, "rows") if strings is None else strings
            contexts = (
                self._first(list(islice(self._short_contexts(alphabet), top + 1)), top, "columns")
                if contexts is None
                else contexts
            )
        if strings is None:
            frequent = islice(self._frequent_rows(words, max_length), top + 1)
            strings = sorted(self._first(list(frequent), top, "rows"), key=shortlex)
        if contexts is None:
            contexts = sorted(self._first(self._frequent_columns(words, strings), top, "columns"), key=context_order)
        if len(strings) * len(contexts) > MAX_CELLS:
            raise LimitError(f"a table has at most {MAX_CELLS:,} cells; lower --top, or give fewer rows and columns")
        self._table = ContextTable(oracle or words, strings, contexts)
        self._classes = list(self._table.classes().values())
        refused = ContextTable(sample.negatives.words(), strings, contexts).rows()
        self._cells = [
            [
                True if yes >> i & 1 else False if oracle or no >> i & 1 else None
                for i in range(len(self._table.contexts))
            ]
            for yes, no in zip(self._table.rows(), refused, strict=True)
        ]

    def _first(self, items: list[Any], top: int, name: str) -> list[Any]:
        if len(items) > top:
            self._trimmed.append(f"{top:,} {name}")
        return items[:top]

    def _short_contexts(self, alphabet: Word) -> Iterator[Context]:
        for word in every_word(alphabet, SHORT):
            yield from ((word[:cut], word[cut:]) for cut in range(len(word) + 1 if self._substrings else 1))

    def _starts(self, word: Word) -> range:
        return range(len(word) + 1 if self._substrings else 1)

    def _frequent_rows(self, words: list[Word], max_length: int | None) -> Iterator[Word]:
        """Most frequent first. No string is more frequent than its prefix, so a row is extended only once chosen."""
        queue: list[tuple[int, tuple[int, Word], list[tuple[Word, int]]]]
        queue = [(0, (0, ()), [(word, start) for word in words for start in self._starts(word)])]
        while queue:
            beat()
            _, (length, row), ends = heapq.heappop(queue)
            if row or not self._substrings:
                yield row
            longer: dict[str, list[tuple[Word, int]]] = {}
            for word, end in ends if length != max_length else ():
                if end < len(word):
                    longer.setdefault(word[end], []).append((word, end + 1))
            for symbol, places in longer.items():
                heapq.heappush(queue, (-len(places), shortlex((*row, symbol)), places))

    def _frequent_columns(self, words: list[Word], rows: Sequence[Word]) -> list[Context]:
        """The contexts in which the sample has these rows, those of the most rows first."""
        wanted, lengths = set(rows), sorted(set(map(len, rows)))
        counts: Counter[Context] = Counter()
        size = 0
        for word in words:
            for start in self._starts(word):
                beat()
                for end in (start + length for length in lengths if start + length <= len(word)):
                    if word[start:end] in wanted:
                        counts[word[:start], word[end:]] += 1
                        size += len(word)
                if size > MAX_SYMBOLS:
                    raise LimitError(
                        f"the sample's contexts hold over {MAX_SYMBOLS:,} symbols; lower --top, or give the columns"
                    )
        counts[(), ()] += len(rows)  # the column that says which rows are members
        return sorted(counts, key=lambda context: (-counts[context], context_order(context)))

    def as_json(self) -> dict[str, Any]:
        value = self._tokens.value
        return {
            "kind": "substring" if self._substrings else "prefix",
            "rows": [value(word) for word in self._table.strings],
            "columns": [
                [value(left), value(right)] if self._substrings else value(right)
                for left, right in self._table.contexts
            ],
            "cells": self._cells,
            "classes": [[value(word) for word in words] for words in self._classes],
            "complete": not self._trimmed,
        }

    def tables(self) -> list[Table]:
        show = self._tokens.show
        numbers = {word: str(number) for number, words in enumerate(self._classes) for word in words}
        columns = [show_context(c, self._tokens) if self._substrings else show(c[1]) for c in self._table.contexts]
        marks = {True: "1", False: "0", None: "."}
        rows = [
            [show(word), numbers[word], *map(marks.__getitem__, cells)]
            for word, cells in zip(self._table.strings, self._cells, strict=True)
        ]
        notes = [] if self._exact else ["A dot is a string that the sample lacks; it may still be in the language."]
        if self._trimmed:
            notes.append(f"Only {' and '.join(self._trimmed)} are shown; --top shows more.")
        title = "Substrings by contexts" if self._substrings else "Prefixes by suffixes"
        members = [[str(number), " | ".join(map(show, words))] for number, words in enumerate(self._classes)]
        return [
            Table(title, ["", "class", *columns], rows, "\n".join(notes)),
            Table(f"{counted(len(members), 'class', 'classes')} of equal rows", [], members),
        ]
