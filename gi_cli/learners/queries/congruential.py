"""Congruential context-free grammars, from membership and equivalence queries (Clark 2010).

The nonterminals are the rows of the substring-by-context table, and the rules are row(a) → a and
row(uv) → row(u) row(v). Learns the languages of grammars in which each nonterminal generates congruent strings.

The paper tries every u and v of K, which costs |K|²|F| queries. Congruent strings give the same rules, so this tries
only the first string of each class, and the splits of the strings of K themselves.
"""

from collections.abc import Iterator
from itertools import product

from gi_cli.learners.entry import Run
from gi_cli.learners.queries.contextfree import Hypothesis, Lesson, Parse, Student
from gi_cli.learners.table import shortlex
from gi_cli.models.cfg import Cfg
from gi_cli.oracles import Oracle
from gi_cli.sample import Sample
from gi_cli.tokens import Word

Witness = tuple[Word, Word]  # the u and v that gave a binary rule


def learn(sample: Sample, run: Run, *, oracle: Oracle, equivalence_length: int | None = None) -> Cfg:
    return Lesson(Congruential(oracle, sample), sample, run, equivalence_length).learn()


class Congruential(Student[Witness]):
    advice = "the language may not be congruential: try --algo lattice-cfg -k 2"

    def hypothesis(self) -> Hypothesis[Witness]:
        row, letters = self.table.row, self.letters()
        classes = self.table.classes()
        hypothesis: Hypothesis[Witness] = Hypothesis()
        numbers = {contexts: number for number, contexts in enumerate(classes)}
        hypothesis.examples = {numbers[contexts]: min(words, key=shortlex) for contexts, words in classes.items()}
        hypothesis.starts = [number for contexts, number in numbers.items() if contexts & 1]
        for symbol, contexts in letters.items():
            hypothesis.add((numbers[contexts], symbol), ((), ()))
        for u, v in self._pairs(list(hypothesis.examples.values())):
            if (head := numbers.get(row(u + v))) is not None:
                hypothesis.add((head, numbers[row(u)], numbers[row(v)]), (u, v))
        return hypothesis

    def _pairs(self, examples: list[Word]) -> Iterator[Witness]:
        yield from product(examples, repeat=2)
        yield from ((word[:cut], word[cut:]) for word in self.table.strings for cut in range(1, len(word)))

    def refute(self, hypothesis: Hypothesis[Witness], parse: Parse) -> None:
        """Descend to a context that separates two strings of one class.

        All the way down, some string of the node's class fits the context (left, right), and the node's own does not.
        """
        left: Word = ()
        right: Word = ()
        while parse.daughters:
            u, v = hypothesis.reason(parse)
            first, second = parse.daughters
            if not self.oracle(left + u + v + right):
                break
            if self.oracle(left + u + second.word + right):
                parse, right = first, second.word + right
            else:
                parse, left = second, left + u
        self.table.add_contexts([(left, right)])
