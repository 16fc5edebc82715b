"""Labelled strings as the merging learners see them, and the measures of an answer."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import compress

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.automaton import Automaton
from gi_cli.core.merging.evidence import LabelEvidence
from gi_cli.core.merging.hypothesis import Hypothesis
from gi_cli.core.strings import Strings
from gi_cli.core.trie import PrefixTree
from gi_cli.errors import counted
from gi_cli.learners.entry import Run
from gi_cli.models.dfa import Dfa
from gi_cli.sample import POSITIVE, Sample
from gi_cli.tokens import quoted

LISTED = 10  # overruled strings in the summary; the model file has them all


def choice_bits(total: int, chosen: int) -> float:
    """The bits that it takes to say which `chosen` of `total` things are meant."""
    return (math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)) / math.log(2)


class Problem:
    """Strings, a label for each, and the rate of wrong labels."""

    def __init__(self, strings: Strings, labels: bytes, noise: float) -> None:
        self.strings = strings
        self.labels = labels
        self.noise = noise

    @classmethod
    def of(cls, sample: Sample, noise: float = 0.0) -> "Problem":
        """A repeat tells nothing new, unless labels can be wrong: then each row is a vote."""
        problem = cls(sample.strings, sample.labels, noise)
        return problem if noise else problem.distinct

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Problem, (self.strings, self.labels, self.noise)

    def select(self, rows: Iterable[int]) -> "Problem":
        chosen = vec[i32](rows)
        return Problem(self.strings.select(chosen), bytes(map(self.labels.__getitem__, chosen)), self.noise)

    @cached_property
    def tree(self) -> PrefixTree:
        return PrefixTree(self.strings)

    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.tree, self.labels, not self.noise)

    def evidence(self, tolerance: float = math.inf) -> LabelEvidence:
        return LabelEvidence(self.noise, tolerance)

    def mistakes(self, automaton: Automaton, symbols: tuple[str, ...]) -> list[int]:
        """The rows whose labels an automaton over `symbols` contradicts."""
        codes = self.strings.codes_in({symbol: number for number, symbol in enumerate(symbols)})
        return list(
            compress(range(len(self.labels)), map(int.__ne__, automaton.verdicts(self.strings, codes), self.labels))
        )

    @cached_property
    def distinct(self) -> "Problem":
        """The first row of each distinct string."""
        rows, _ = self.strings.distinct()
        return self if len(rows) == len(self.labels) else self.select(rows)

    @cached_property
    def label_bits(self) -> float:
        """What it takes to write down the labels of the distinct strings, with no automaton."""
        return choice_bits(len(self.distinct.labels), sum(self.distinct.labels))

    def overruled_bits(self, automaton: Automaton) -> float:
        """What it takes to say which labels the automaton contradicts."""
        overruled = len(self.mistakes(automaton, self.strings.symbols)) if self.noise else 0
        return choice_bits(len(self.labels), overruled)


def automaton_bits(automaton: Automaton, symbols: int) -> float:
    """What it takes to write down a minimal automaton, but for the names of its states."""
    states: int = automaton.size
    arcs: int = len(automaton.symbol)
    scattered = choice_bits(states * symbols, arcs) + arcs * math.log2(states)
    return states + min(scattered, _bundled_bits(automaton, symbols)) - math.lgamma(states) / math.log(2)


def _bundled_bits(automaton: Automaton, symbols: int) -> float:
    """The transitions, in a code that is short when most symbols lead from a state to the same place, or nowhere."""
    states: int = automaton.size
    share = 1 / (states + 1)
    bundles = [*Counter(zip(automaton.sources(), automaton.target, strict=True)).values()]
    bundles += [symbols - len(automaton.arcs(state)) for state in range(states)]
    saved = sum(math.lgamma(share + size) - math.lgamma(share) for size in bundles)
    return (states * math.lgamma(symbols + 1) - saved) / math.log(2)


def conclude(automaton: Automaton, sample: Sample, run: Run, noise: float) -> Dfa:
    """The model, with a note of the samples that it overrules."""
    model = Dfa.minimal(automaton, sample.symbols, sample.tokens)
    if noise:
        rows = Problem(sample.strings, sample.labels, noise).mistakes(model.automaton, model.symbols)
        run.record["overruled"] = [sample.tokens.value(word) for word in dict.fromkeys(map(sample.word, rows))]
        run.notes.append(f"the model overrules {counted(len(rows), 'label')} of {len(sample):,}")
        for row in rows[:LISTED]:
            verdict = "positive, but rejected" if sample.labels[row] == POSITIVE else "negative, but accepted"
            run.notes.append(f"{sample.where(row)}: {quoted(sample.tokens.show(sample.word(row)))} is {verdict}")
        if len(rows) > LISTED:
            run.notes.append("the model file lists them all, under `overruled`")
    return model
