"""The search for K and F that `cbfg` and `dlg` share: test the hypothesis, mend its shortest error, and repeat.

Clark's algorithm tests all of Con(D) ⊙ Sub(D) and then adds every substring or context of the sample, which takes
tens of millions of queries for a few hundred sentences. Here the test set is a bounded part of that, with the
hypothesis's own sentences beside it, and an error adds only what mends it.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Generic, TypeVar

from gi_cli.errors import GiError, LimitError, TimeLimitError, Unsuited, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.table import ContextTable, context_order, contexts, shortlex, substrings
from gi_cli.models.base import Model
from gi_cli.models.contexts import EMPTY_CONTEXT, Context
from gi_cli.models.featured import Chart, FeatureGrammar
from gi_cli.oracles import Oracle, QueryLimit
from gi_cli.progress import report, time_limit
from gi_cli.tokens import EMPTY_SPELLINGS, Word

Grammar = TypeVar("Grammar", bound=FeatureGrammar)

MAX_CELLS = 10_000_000  # of the table that a grammar is written from
DEFAULT_QUERIES = 2_000_000
MAX_SENTENCE = 100
MAX_REPAIRS = 2_000
SHORT_PARTS = 60  # each of the shortest substrings is tested in each of the shortest contexts
RANDOM_TESTS = 2_000
OWN_SHORTEST, OWN_RANDOM, OWN_BUILT = 1_000, 500, 50_000


def check_cells(strings: int, width: int) -> None:
    if strings * width > MAX_CELLS:
        raise LimitError(
            f"the table would need {strings:,} strings in {width:,} contexts, and the limit is {MAX_CELLS:,} cells; "
            "give fewer or shorter sentences, or choose --strings and --contexts"
        )


def given_table(
    source: Oracle | list[Word],
    sentences: Sequence[Word],
    always: Iterable[Word],
    strings: Sequence[Word] | None,
    given: Sequence[Context] | None,
    *,
    empty: bool,
) -> ContextTable:
    """K and F as the user gave them, with the strings that are `always` needed and (λ, λ).

    One that was not given is Sub(D) or Con(D); `empty` says whether λ counts as a substring.
    """
    if strings is None or given is None:
        if not sentences:
            raise Unsuited("give a sample, or both --strings and --contexts")
        check_cells(sum(len(word) ** 2 for word in sentences), max(map(len, sentences)) // 8)
    strings = substrings(sentences, empty=empty) if strings is None else strings
    given = contexts(sentences, empty=empty) if given is None else given
    for mark in set(EMPTY_SPELLINGS).difference(*strings, *sentences):
        if any((mark,) in context for context in given):
            raise GiError(f'a context has the symbol {mark}, which no string has; write the empty string as ""')
    missing = sorted(set(always).difference(strings))
    return ContextTable(source, missing + list(strings), [EMPTY_CONTEXT, *given])


def _tests(sentences: list[Word], rng: random.Random) -> set[Word]:
    """The sample, and part of Con(D) ⊙ Sub(D): all of it for a small sample."""
    parts: set[Word] = set()
    sides: set[Context] = set()
    for size in range(len(sentences[-1]) + 1):
        if len(parts) < SHORT_PARTS:
            parts.update(word[i : i + size + 1] for word in sentences for i in range(len(word) - size))
        if len(sides) < SHORT_PARTS:
            longer = (word for word in sentences if len(word) > size)
            sides.update((word[:i], word[len(word) - size + i :]) for word in longer for i in range(size + 1))
    fillers = sorted(parts, key=shortlex)[:SHORT_PARTS]
    tests = {left + w + right for left, right in sorted(sides, key=context_order)[:SHORT_PARTS] for w in fillers}

    def cut() -> tuple[Word, Word, Word]:
        word = sentences[min(rng.randrange(len(sentences)), rng.randrange(len(sentences)))]
        i, j = sorted(rng.sample(range(len(word) + 1), 2))
        return word[:i], word[i:j], word[j:]

    for _ in range(RANDOM_TESTS):
        left, _, right = cut()
        tests.add(left + cut()[1] + right)

    places = [(word, i) for word in rng.sample(sentences, min(len(sentences), RANDOM_TESTS)) for i in range(len(word))]
    by_symbol: dict[str, list[tuple[Word, int]]] = {}
    for word, i in places:
        by_symbol.setdefault(word[i], []).append((word, i))
    for word, i in rng.choices(places, k=RANDOM_TESTS):  # crossing two sentences at a symbol often gives a member
        other, j = rng.choice(by_symbol[word[i]])
        tests.add(word[:i] + other[j:])
    return tests.union(sentences)


class Search(ABC, Generic[Grammar]):
    """`table` holds K and F, which only grow. A subclass writes the grammar down, and mends its two kinds of error."""

    def __init__(self, oracle: Oracle, table: ContextTable) -> None:
        self.oracle = oracle
        self.table = table
        self.repairs = 0

    @abstractmethod
    def written(self) -> Grammar: ...

    @abstractmethod
    def admit(self, grammar: Grammar, word: Word) -> None:
        """The grammar rejects this member."""

    @abstractmethod
    def forbid(self, grammar: Grammar, u: Word, v: Word) -> None:
        """The features that the grammar gives u and v are true of them, but it derives a false one for uv."""

    def learn(self, sample: Iterable[Word], run: Run) -> Grammar:
        """The first hypothesis that passes every test, or the last one if a limit comes first."""
        sentences = sorted(set(sample) - {()}, key=shortlex)
        if not sentences:
            raise Unsuited("give a sample with a non-empty sentence, or both --strings and --contexts")
        if len(sentences[-1]) > MAX_SENTENCE:
            raise Unsuited(
                f"a sentence has {len(sentences[-1]):,} symbols, and this learner takes up to {MAX_SENTENCE}; "
                "leave out the long ones, or try --algo program"
            )
        rng = random.Random(run.seed)
        reach = max(12, min(2 * len(sentences[-1]), 24))
        tests = _tests(sentences, rng)
        if self.oracle.model and self.oracle.model.tokens == self.oracle.tokens:
            tests.update(_sentences(self.oracle.model, self.oracle.model.members(reach), reach, rng))
        ordered = sorted(tests, key=shortlex)

        def own(grammar: Grammar) -> Iterator[Word]:
            return _sentences(grammar, grammar.members(reach, OWN_BUILT), reach, rng)

        self.oracle.expired = run.expired
        self.oracle.limit_by_default(DEFAULT_QUERIES)
        grammar = self.written()
        try:
            with time_limit(None if run.time_limit is None else run.remaining()):
                while error := self._error(grammar, ordered) or self._error(grammar, own(grammar)):
                    is_member = self.oracle(error)
                    while grammar.member(error) != is_member:
                        grammar = self._mended(grammar, error, is_member)
            run.notes.append("it agrees with the oracle on every string that was tested, which is no proof")
            return grammar
        except TimeLimitError:
            run.cut_short = True
        except QueryLimit:
            pass
        except LimitError:
            run.notes.append(
                f"the grammar was still wrong at the limit on its size, with {len(self.table.strings):,} strings and "
                f"{len(self.table.contexts):,} contexts; the language may be outside this learner's class"
            )
        if rejected := sum(not grammar.member(word) for word in sentences):
            run.notes.append(f"this grammar rejects {rejected:,} of the {counted(len(sentences), 'sentence')}")
        return grammar

    def _error(self, grammar: Grammar, words: Iterable[Word]) -> Word | None:
        """The first word that the grammar has wrong. Words are asked in batches, so that commands can overlap."""
        words, size = filter(None, words), 4
        while batch := list(islice(words, size)):
            for word, verdict in zip(batch, self.oracle.many(batch), strict=True):
                if grammar.member(word) != verdict:
                    return word
            size = min(2 * size, 256)
        return None

    def _mended(self, grammar: Grammar, word: Word, is_member: bool) -> Grammar:
        self.repairs += 1
        if self.repairs > MAX_REPAIRS:
            raise LimitError
        report(f"{len(self.table.strings):,} strings, {len(self.table.contexts):,} contexts")
        if is_member:
            self.admit(grammar, word)
        else:
            self.forbid(grammar, *self._first_false(grammar, grammar.chart(word), word))
        return self.written()

    def _first_false(self, grammar: Grammar, chart: Chart, word: Word) -> tuple[Word, Word]:
        """Descend from a wrongly accepted word to a split at which a false feature first appears."""
        i, j = 0, len(word)
        while True:
            false = ~self.table.row(word[i:j])
            splits = [k for k in range(i + 1, j) if grammar.product(chart[i, k], chart[k, j]) & false]
            k = splits[0] if splits else i + 1  # with none, closing their union added the feature
            wrong = [(a, b) for a, b in ((i, k), (k, j)) if splits and chart[a, b] & ~self.table.row(word[a:b])]
            if not wrong:
                return word[i:k], word[k:j]
            i, j = wrong[0]


def _sentences(model: Model, members: Iterator[Word], max_length: int, rng: random.Random) -> Iterator[Word]:
    """A model's shortest sentences, then some random ones."""
    try:
        yield from islice(members, OWN_SHORTEST)
    except TimeLimitError:
        raise
    except LimitError:
        pass
    yield from sorted(islice(model.random_members(rng, max_length), OWN_RANDOM), key=shortlex)
