"""Context-free grammars whose nonterminals are concepts of the syntactic lattice (Clark 2010; Yoshinaka 2011).

Primal: a nonterminal is a set of at most k strings, and stands for all that fits every context that they share. This
learns the languages with the k-finite kernel property. Dual: a nonterminal is a set of at most k contexts, and stands
for all that fits them. This learns those with the k-finite context property. Clark's own algorithm can converge to a
wrong grammar (Leiß 2014), so both follow Yoshinaka.

One half of the table proposes nonterminals, and grows when a sentence is missed. The other half refutes rules. The
papers fill that half from the whole sample, at a cost of |K|²|F| queries. Here it grows only by what refutes a rule
that has derived a string outside the language, and sets that the table cannot tell apart are one nonterminal.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, product
from math import comb
from typing import TypeVar

from gi_cli.learners.entry import Run
from gi_cli.learners.queries.contextfree import Hypothesis, Lesson, Parse, Student, TooLarge
from gi_cli.learners.table import contexts, shortlex, substrings
from gi_cli.models.cfg import Cfg
from gi_cli.models.contexts import bits
from gi_cli.oracles import Oracle
from gi_cli.progress import beat
from gi_cli.sample import Sample
from gi_cli.tokens import Word

MAX_SETS = 200_000
MAX_NONTERMINALS = 300

T = TypeVar("T")
Kernel = tuple[Word, ...]
Kernels = tuple[Kernel, Kernel]


def learn(
    sample: Sample, run: Run, *, oracle: Oracle, mode: str = "primal", k: int = 1, equivalence_length: int | None = None
) -> Cfg:
    if mode == "primal":
        return Lesson(Primal(oracle, sample, k), sample, run, equivalence_length).learn()
    return Lesson(Dual(oracle, sample, k), sample, run, equivalence_length).learn()


class _OverSets(Student[T]):
    def __init__(self, oracle: Oracle, sample: Sample, k: int) -> None:
        super().__init__(oracle, sample)
        self.k = k
        self.advice = f"try -k {k + 1}, the other --mode, or longer samples"

    def _subsets(self, items: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each set of at most k of these bitsets, as their places and their intersection, if that is not empty."""
        sizes = range(1, min(self.k, len(items)) + 1)
        if sum(comb(len(items), size) for size in sizes) > MAX_SETS:
            raise TooLarge(f"the next grammar has more than {MAX_SETS:,} sets to choose nonterminals from")
        for size in sizes:
            for places in combinations(range(len(items)), size):
                common = -1
                for place in places:
                    common &= items[place]
                if common:
                    yield places, common

    def _shared(self, firsts: Sequence[Word], seconds: Sequence[Word], within: int) -> int:
        """Those of the contexts `within` that every string of `firsts` · `seconds` fits."""
        for u, v in product(firsts, seconds):
            within = self.table.row(u + v, within)
            if not within:
                break
        return within


def _check_size(nonterminals: int) -> None:
    if nonterminals > MAX_NONTERMINALS:
        raise TooLarge(f"the next grammar has more than {MAX_NONTERMINALS} nonterminals")


class Primal(_OverSets[Kernels]):
    """S → a if a fits all the contexts that S shares, its intent; S → X Y if every string of X·Y does."""

    def hypothesis(self) -> Hypothesis[Kernels]:
        row, letters = self.table.row, self.letters()
        examples = sorted((min(words, key=shortlex) for words in self.table.classes().values()), key=shortlex)
        kernels: dict[int, Kernel] = {}
        for places, intent in self._subsets(self.table.rows(examples)):
            kernels.setdefault(intent, tuple(examples[place] for place in places))
        if 0 in map(row, examples):  # strings with no context yet, which a missed sentence may need
            kernels[0] = (next(word for word in examples if not row(word)),)
        _check_size(len(kernels))
        numbers = {intent: number for number, intent in enumerate(kernels)}

        @cache
        def heads(fitted: int) -> list[int]:
            return [number for intent, number in numbers.items() if intent & fitted == intent]

        hypothesis: Hypothesis[Kernels] = Hypothesis()
        hypothesis.examples = {numbers[intent]: kernel[0] for intent, kernel in kernels.items()}
        hypothesis.starts = [number for intent, number in numbers.items() if intent & 1]
        for symbol, fitted in letters.items():
            for head in heads(fitted):
                hypothesis.add((head, symbol), ((), ()))
        splits = [(word[:cut], word[cut:]) for word in self.table.strings for cut in range(1, len(word))]
        pairs = chain(product(kernels.items(), repeat=2), (((row(u), (u,)), (row(v), (v,))) for u, v in splits))
        for (left, firsts), (right, seconds) in pairs:
            beat()
            for head in heads(self._shared(firsts, seconds, self.table.full)):
                hypothesis.add((head, numbers[left], numbers[right]), (firsts, seconds))
        return hypothesis

    def refute(self, hypothesis: Hypothesis[Kernels], parse: Parse) -> None:
        """Descend to a context that refutes a rule.

        All the way down, a set of strings that stands for the node fits (left, right), and the node's own does not.
        """
        left: Word = ()
        right: Word = ()
        while parse.daughters:
            firsts, seconds = hypothesis.reason(parse)
            first, second = parse.daughters
            if not all(self.oracle(left + u + v + right) for u, v in product(firsts, seconds)):
                break
            misfit = next((u for u in firsts if not self.oracle(left + u + second.word + right)), None)
            if misfit is None:
                parse, right = first, second.word + right
            else:
                parse, left = second, left + misfit
        self.table.add_contexts([(left, right)])


class Dual(_OverSets[int]):
    """C → a if a fits C; C → X Y if every string of ext(X)·ext(Y) does, where ext gives the strings of K that fit.

    The reason for a rule is its set C, as a row.
    """

    def hypothesis(self) -> Hypothesis[int]:
        strings, letters = self.table.strings, self.letters()
        sets: dict[int, list[int]] = {}  # under each extent, the sets of contexts that have it
        for places, extent in self._subsets(self.table.columns()):
            sets.setdefault(extent, []).append(sum(1 << place for place in places))
        _check_size(len(sets))
        extents = [sorted((strings[place] for place in bits(extent)), key=shortlex) for extent in sets]
        sentence = len(extents)  # {(λ, λ)} starts, whatever other sets share its extent

        @cache
        def heads(fitted: int) -> list[tuple[int, int]]:
            found = ((head, next((c for c in own if c & fitted == c), 0)) for head, own in enumerate(sets.values()))
            return [(head, own) for head, own in (*found, (sentence, fitted & 1)) if own]

        hypothesis: Hypothesis[int] = Hypothesis()
        hypothesis.examples = {head: extent[0] for head, extent in enumerate(extents)}
        hypothesis.examples[sentence] = next((word for word in strings if self.table.row(word) & 1), ())
        hypothesis.starts = [sentence]
        for symbol, fitted in letters.items():
            for head, own in heads(fitted):
                hypothesis.add((head, symbol), own)
        for (left, firsts), (right, seconds) in product(enumerate(extents), repeat=2):
            beat()
            for head, own in heads(self._shared(firsts, seconds, self.table.full)):
                hypothesis.add((head, left, right), own)
        if {own for rule, own in hypothesis.rules.items() if rule[0] == 0} == {1}:
            hypothesis.starts = [0]  # the other sets of that extent add no rule, so it needs no twin
        return hypothesis

    def admit(self, sentence: Word) -> bool:
        grew = self.table.add_contexts(contexts([sentence]))
        self.table.add_strings(substrings([sentence]) if grew else ())  # so that no context has an empty extent
        return grew

    def refute(self, hypothesis: Hypothesis[int], parse: Parse) -> None:
        """Descend to a node whose string does not fit its contexts although those of its daughters fit theirs."""

        def is_wrong(node: Parse) -> bool:
            own = hypothesis.reason(node)
            return self.table.row(node.word, own) != own

        while (wrong := next(filter(is_wrong, parse.daughters), None)) is not None:
            parse = wrong
        self.table.add_strings(daughter.word for daughter in parse.daughters)
