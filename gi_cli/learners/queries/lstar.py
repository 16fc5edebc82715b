"""L* (Angluin 1987): the states are the distinct rows of a table of prefixes by suffixes.

Finds the minimal DFA of any regular language. With n states, k symbols and counterexamples of length m, it asks
O(kn² + n log m) membership queries. It departs from the paper in adding one suffix for a counterexample, as Rivest and
Schapire (1993) do, instead of all its prefixes.
"""

from collections.abc import Sequence

from gi_cli.core.conjecture import Conjecture
from gi_cli.learners.entry import Run
from gi_cli.learners.queries.regular import Student, learn_dfa
from gi_cli.learners.table import ContextTable
from gi_cli.models.contexts import bits
from gi_cli.models.dfa import Dfa
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word


def learn(
    sample: Sample,
    run: Run,
    *,
    oracle: Oracle,
    prefixes: Sequence[Word] | None = None,
    suffixes: Sequence[Word] | None = None,
    equivalence_length: int | None = None,
) -> Dfa:
    """Given prefixes or suffixes, it only makes their table closed and consistent, which need not make it right."""
    student = ObservationTable(oracle, sample, prefixes or (), suffixes or ())
    given = prefixes is not None or suffixes is not None
    model = learn_dfa(student, sample, run, equivalence_length, ask_equivalence=not given)
    if given and "equivalence" not in run.record:
        run.record["equivalence"] = "none"
        run.notes.append("the table is closed and consistent; no equivalence query was asked, so it may still be wrong")
    return model


class ObservationTable(Student):
    def __init__(self, oracle: Oracle, sample: Sample, prefixes: Sequence[Word], suffixes: Sequence[Word]) -> None:
        oracle.alphabet = tuple(sorted({*oracle.alphabet}.union(*prefixes, *suffixes)))
        super().__init__(oracle, sample)
        self._table = ContextTable(oracle, [(), *prefixes], [((), suffix) for suffix in ((), *suffixes)])
        self._suffixes: list[Word] = []

    def begin(self) -> None:
        self._close()
        while (suffix := self._inconsistency()) is not None:
            self._table.add_contexts([((), suffix)])
            self._close()
        self._conjecture()

    def separate(self, state: int, symbol: str, suffix: Word) -> None:
        self._table.add_contexts([((), suffix)])
        self.begin()

    def suffixes(self, state: int) -> Sequence[Word]:
        return self._suffixes

    def _successors(self, prefix: Word) -> list[int]:
        return self._table.rows([(*prefix, symbol) for symbol in self.alphabet])

    def _close(self) -> None:
        """If the row of some pa is new, add pa to the prefixes."""
        known = set(self._table.rows())
        for prefix in self._table.strings:  # grows meanwhile
            for symbol, row in zip(self.alphabet, self._successors(prefix), strict=True):
                if row not in known:
                    known.add(row)
                    self._table.add_strings([(*prefix, symbol)])

    def _inconsistency(self) -> Word | None:
        """If p and q have equal rows, but pa and qa differ on e, the suffix ae."""
        for first, *others in self._table.classes().values():
            for other in others:
                for symbol, one, two in zip(
                    self.alphabet, self._successors(first), self._successors(other), strict=True
                ):
                    for column in bits(one ^ two):
                        return (symbol, *self._table.contexts[column][1])
        return None

    def _conjecture(self) -> None:
        classes = self._table.classes()
        self.conjecture = Conjecture(self.alphabet)
        self.access = [prefixes[0] for prefixes in classes.values()]
        self._suffixes = [suffix for _, suffix in self._table.contexts]
        states = {row: self.conjecture.add_state(bool(row & 1)) for row in classes}
        for state, prefix in enumerate(self.access):
            for symbol, row in zip(self.alphabet, self._successors(prefix), strict=True):
                self.conjecture.point(state, symbol, states[row])
