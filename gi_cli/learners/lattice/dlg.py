"""Learning a distributional lattice grammar (Clark 2009, 2010).

The grammar B(K, L, F) is written down from the rows of K and KK, in |K|² |F| queries. Its language grows with F and
shrinks with K. So a rejected sentence adds contexts to F, and a wrongly accepted one adds a string to K. The target
should be defined by some finite set of contexts.

The paper keeps K = Sub(D). Here a string joins K only to refute a false feature.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from gi_cli.learners.entry import Run
from gi_cli.learners.lattice.search import Search, check_cells, given_table
from gi_cli.learners.table import ContextTable, contexts, shortlex, substrings
from gi_cli.models.contexts import EMPTY_CONTEXT, Context
from gi_cli.models.dlg import Dlg
from gi_cli.models.hasse import listed
from gi_cli.oracles import Oracle, QueryLimit
from gi_cli.sample import Sample
from gi_cli.tokens import Tokenizer, Word


def learn(
    sample: Sample,
    run: Run,
    oracle: Oracle,
    strings: Sequence[Word] | None,
    contexts: Sequence[Context] | None,
    close: bool,
) -> Dlg:
    if strings is None and contexts is None:
        table = ContextTable(oracle, atoms(oracle.alphabet), [EMPTY_CONTEXT])
        grammar = _Search(oracle, table).learn(sample.words(), run)
    else:
        oracle.expired = run.expired
        table = given_table(oracle, sample.words(), atoms(oracle.alphabet, strings), strings, contexts, empty=True)
        grammar = write_down(table, oracle.tokens)
    return closed(grammar, table, run) if close else grammar


def atoms(alphabet: Sequence[str], strings: Sequence[Word] | None = None) -> list[Word]:
    """λ and the symbols, which every K holds."""
    return [(), *((symbol,) for symbol in sorted(set(alphabet).union(*strings or ())))]


def write_down(table: ContextTable, tokens: Tokenizer) -> Dlg:
    check_cells(len(table.strings) ** 2, len(table.contexts))
    joined = list(dict.fromkeys(u + v for u in table.strings for v in table.strings))
    return Dlg(table.strings, table.contexts, dict(zip(joined, table.rows(joined), strict=True)), tokens)


def closed(grammar: Dlg, table: ContextTable, run: Run) -> Dlg:
    """Grow K until the lattice is closed under concatenation. Each string adds a concept, so this ends."""
    before = len(grammar.strings)
    with suppress(QueryLimit):
        while gaps := {grammar.row(word): word for word in sorted(grammar.gaps(), key=shortlex, reverse=True)}:
            table.add_strings(sorted(gaps.values(), key=shortlex))
            grammar = write_down(table, grammar.tokens)
    if added := grammar.strings[before:]:
        run.notes.append(f"--close added {listed(list(map(grammar.tokens.show, added)), 8)}")
    return grammar


class _Search(Search[Dlg]):
    def written(self) -> Dlg:
        return write_down(self.table, self.oracle.tokens)

    def admit(self, grammar: Dlg, word: Word) -> None:
        """Add those contexts of the word that tell strings apart in a new way.

        They may not be enough: with aab and abb in K, no context of ab lets a ∘ b be a sentence. Clark's naive
        algorithm then stalls, so `_derive` adds contexts from other sentences.
        """
        witnesses = list(dict.fromkeys(chain(self.table.strings, substrings([word]))))
        candidates = self.table.contexts + contexts([word])
        check_cells(len(witnesses), len(candidates))
        trial = ContextTable(self.oracle, witnesses, candidates)
        first: dict[int, Context] = {}
        for column, context in zip(trial.columns(), trial.contexts, strict=True):
            first.setdefault(column, context)
        if not self.table.add_contexts(first.values()):
            self._derive(grammar, word)

    def _derive(self, grammar: Dlg, word: Word) -> None:
        """Add contexts until the concepts of a shortest underived substring's parts give it its contexts.

        Say uv has the context (l, r), but some x and y with the features of u and v do not. Then either l x v r is not
        in the language, and (l, vr) tells u from x; or it is, and (lx, r) tells v from y.
        """
        chart, row = grammar.chart(word), self.table.row
        i, j, wanted = 0, len(word), 1 << grammar.sentence
        while True:
            truths = {k: (row(word[i:k]), row(word[k:j])) for k in range(i + 1, j)}
            working = [k for k, (left, right) in truths.items() if grammar.product(left, right) & wanted]
            if not working:
                break
            k = working[0]
            i, j = (i, k) if truths[k][0] & ~chart[i, k] else (k, j)
            wanted = row(word[i:j]) & ~chart[i, j]
        before, after = self.table.contexts_in(wanted)[0]

        def culprits(k: int) -> list[tuple[Word, Word]]:
            xs, ys = map(grammar.extent, truths[k])
            return [(x, y) for x in xs for y in ys if not self.oracle(before + x + y + after)]

        k = min(truths, key=lambda k: len(culprits(k)))
        x, _ = culprits(k)[0]
        v = word[k:j]
        self.table.add_contexts([(before + x, after) if self.oracle(before + x + v + after) else (before, v + after)])

    def forbid(self, grammar: Dlg, u: Word, v: Word) -> None:
        """With u and v in K, their concepts' product has only contexts of uv. With uv in K, so has its closure."""
        false = ~self.table.row(u + v)
        parts = [u, v] if grammar.product(grammar.features(u), grammar.features(v)) & false else []
        for word in [*sorted(parts, key=len), u + v]:
            if self.table.add_strings([word]):
                return
