"""What lstar and kv share: the loop of conjecture and counterexample, and the analysis of a counterexample."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from gi_cli.core.automaton import from_tree
from gi_cli.core.conjecture import Conjecture, completed
from gi_cli.core.trie import PrefixTree
from gi_cli.learners.entry import Run, Step
from gi_cli.learners.queries.probes import Probes
from gi_cli.learners.queries.teacher import Teacher, alphabet_of
from gi_cli.models.dfa import Dfa
from gi_cli.oracles import Oracle, QueryLimit
from gi_cli.sample import Sample
from gi_cli.tokens import Word

DEFAULT_QUERIES_WHEN_EXACT = 10_000_000
TESTS = 4_000  # generated tests for any conjecture
TESTS_PER_TRANSITION = 10
MOST_TESTS = 100_000
LONGEST_MUTATED = 1_000
LONGEST_TEST = 64  # or twice the longest fixed test; without a bound, a language that is not regular has no last DFA


class Student(ABC):
    """`access[q]` leads to state q of `conjecture`, which stays usable even when a query fails half-way."""

    def __init__(self, oracle: Oracle, sample: Sample) -> None:
        self.oracle = oracle
        self.alphabet = alphabet_of(oracle, sample)
        self.conjecture = Conjecture(self.alphabet)
        self.access: list[Word] = []

    @abstractmethod
    def begin(self) -> None:
        """Make the first conjecture."""

    @abstractmethod
    def separate(self, state: int, symbol: str, suffix: Word) -> None:
        """Make the next conjecture, given that `suffix` tells this transition from the state that it leads to."""

    @abstractmethod
    def suffixes(self, state: int) -> Sequence[Word]:
        """Suffixes that tell the state from all the others."""

    def analyse(self, word: Word) -> tuple[int, str, Word]:
        """Find a wrong transition on a counterexample's path, and a suffix that shows it (Rivest and Schapire 1993).

        Put the access string of the state reached in place of the first i symbols. At i = 0 the oracle disagrees with
        the conjecture and at the end it agrees, so somewhere one step changes its answer. That is most often the first
        step that is not on an access string, so the search gallops from there before it bisects.
        """
        state_after, guess = self.conjecture.state_after, self.conjecture.member(word)
        low, high, stride = 0, len(word), 1
        while self.access[state_after(word[: low + 1])] == word[: low + 1]:
            low += 1
        while high - low > 1:
            middle = min(low + stride, (low + high) // 2)
            if self.oracle(self.access[state_after(word[:middle])] + word[middle:]) == guess:
                high = middle
            else:
                low, stride = middle, 2 * stride
        return state_after(word[:low]), word[low], word[high:]

    def model(self) -> Dfa:
        return Dfa.minimal(self.conjecture.automaton(), self.alphabet, self.oracle.tokens)


class _Exact:
    """Equivalence queries against an automaton."""

    def __init__(self, student: Student, target: Dfa, run: Run) -> None:
        student.oracle.limit_by_default(DEFAULT_QUERIES_WHEN_EXACT)
        self._student = student
        self._target = completed(target.automaton, target.numbers, student.alphabet)
        self._run = run

    def counterexample(self) -> Word | None:
        word = self._student.conjecture.difference(self._target)
        if word is None:
            self._run.record["equivalence"] = "exact"
        else:
            self._student.oracle.tell(word, not self._student.conjecture.member(word))
        return word


class _Tested:
    """Equivalence queries by testing."""

    def __init__(self, student: Student, teacher: Teacher) -> None:
        self._student = student
        self._teacher = teacher
        self._longest = max(LONGEST_TEST, 2 * teacher.length, 2 * teacher.longest)

    def counterexample(self) -> Word | None:
        too_long = None
        for word in self._teacher.counterexamples(self._student.conjecture.member, self._tests()):
            if len(word) <= self._longest:
                return word
            too_long = too_long or word
        self._teacher.conclude(
            too_long,
            f"gi learns from strings of up to {self._longest} symbols, or twice the longest sample. If the language is "
            "not regular, try --algo congruential",
        )
        return None

    def _tests(self) -> Iterator[Word]:
        student = self._student
        probes = Probes(student.conjecture, student.access, student.suffixes, self._teacher.rng)
        mutants = self._teacher.mutants(min(self._longest, LONGEST_MUTATED))
        count = min(TESTS + TESTS_PER_TRANSITION * len(student.conjecture.targets), MOST_TESTS)
        for _ in range(count if student.alphabet else 0):
            yield probes.draw() if self._teacher.rng.random() < 0.7 else next(mutants)
        yield from probes.two_steps()


def learn_dfa(student: Student, sample: Sample, run: Run, length: int | None, *, ask_equivalence: bool = True) -> Dfa:
    """Refine the student's conjecture until no counterexample is left, or no query."""
    oracle, show = student.oracle, student.oracle.tokens.show
    oracle.expired = run.expired
    teacher: _Exact | _Tested
    if oracle.model and oracle.model.tokens == oracle.tokens and oracle.model.walker():
        teacher = _Exact(student, oracle.model.to_dfa(), run)
    else:
        teacher = _Tested(student, Teacher(oracle, sample, run, length))
    rounds = 0
    try:
        student.begin()
        if run.step:
            run.step(Step("The first conjecture.", student.model().graph()))
        while ask_equivalence and (word := teacher.counterexample()) is not None:
            rounds += 1
            while student.conjecture.member(word) != oracle(word):
                state, symbol, suffix = student.analyse(word)
                prefix = (*student.access[state], symbol)
                taken_for = student.access[student.conjecture.state_after(prefix)]
                student.separate(state, symbol, suffix)
                if run.step:
                    why = f"the suffix {show(suffix)} tells {show(prefix)} from {show(taken_for)}"
                    run.step(Step(f"Counterexample {show(word)}: {why}.", student.model().graph()))
    except QueryLimit:
        run.record["equivalence"] = "unfinished"
        if not student.access:
            return Dfa.minimal(from_tree(PrefixTree(sample.strings)), sample.symbols, oracle.tokens)
    run.record["counterexamples"] = rounds
    return student.model()
