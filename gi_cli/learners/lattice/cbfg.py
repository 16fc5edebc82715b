"""Learning a contextual binary feature grammar (Clark, Eyraud and Habrard 2008, 2010).

The grammar G(K, L, F) is written down from the table. Its language grows with K and shrinks with F. So a rejected
sentence adds its substrings to K, and a wrongly accepted one adds a context to F. The target should be context-free,
with the finite context and finite kernel properties. A hypothesis costs |K| |F| queries.

The paper adds all of Con(D). Here one context is added, read off the parse of the wrong sentence.
"""

from collections.abc import Sequence

from gi_cli.learners.entry import Run
from gi_cli.learners.lattice.search import Search, check_cells, given_table
from gi_cli.learners.table import ContextTable, context_order, substrings
from gi_cli.models.cbfg import Cbfg, Rule
from gi_cli.models.contexts import EMPTY_CONTEXT, Context, bits, show_context
from gi_cli.models.lattice import distinct_names
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word


def learn(
    sample: Sample, run: Run, oracle: Oracle, strings: Sequence[Word] | None, contexts: Sequence[Context] | None
) -> Cbfg:
    symbols = [(symbol,) for symbol in oracle.alphabet]
    if strings is None and contexts is None:
        return _Search(oracle, ContextTable(oracle, symbols, [EMPTY_CONTEXT])).learn(sample.words(), run)
    oracle.expired = run.expired
    return _Search(oracle, given_table(oracle, sample.words(), (), strings, contexts, empty=False)).written()


class _Search(Search[Cbfg]):
    def _splits(self) -> list[tuple[Word, Word]]:
        """Each u and v such that u, v and uv are in K."""
        kernel = self.table.string_numbers
        return [(w[:k], w[k:]) for w in kernel for k in range(1, len(w)) if w[:k] in kernel and w[k:] in kernel]

    def written(self) -> Cbfg:
        """row(a) → a for each symbol, and row(uv) → row(u) row(v). Rules with one right side become one."""
        table, tokens = self.table, self.oracle.tokens
        check_cells(len(table.strings), len(table.contexts))
        table.rows()
        heads: dict[tuple[int, int], int] = {}
        for u, v in self._splits():
            body = table.row(u), table.row(v)
            heads[body] = heads.get(body, 0) | table.row(u + v)
        rules = [Rule(*(tuple(bits(row)) for row in (head, *body))) for body, head in heads.items() if head]
        symbols = sorted(set(self.oracle.alphabet).union(*table.strings))
        names = distinct_names(show_context(context, tokens) for context in table.contexts)
        return Cbfg(names, 0, {a: tuple(bits(table.row((a,)))) for a in symbols}, rules, tokens, empty=self.oracle(()))

    def admit(self, grammar: Cbfg, word: Word) -> None:
        self.table.add_strings(substrings([word]))

    def forbid(self, grammar: Cbfg, u: Word, v: Word) -> None:
        """A rule for xy gave uv a context (l, r) that it lacks, since F does not tell x from u, or y from v.

        If l u y r is not in the language, (l, yr) is a context of x that u lacks. If it is, (lu, r) is one of y that v
        lacks. The same holds from the other side. The shortest context that any such rule gives is added.
        """
        row, left, right = self.table.row, grammar.features(u), grammar.features(v)
        applied = [(x, y) for x, y in self._splits() if not row(x) & ~left and not row(y) & ~right]
        causes = [(x, y, context) for x, y in applied for context in self.table.contexts_in(row(x + y) & ~row(u + v))]
        x, y, (before, after) = min(causes, key=lambda cause: sum(map(len, (*cause[:2], *cause[2]))))
        found = [
            (before + u, after) if self.oracle(before + u + y + after) else (before, y + after),
            (before, v + after) if self.oracle(before + x + v + after) else (before + x, after),
        ]
        self.table.add_contexts([min(found, key=context_order)])
