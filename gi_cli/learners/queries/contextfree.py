"""What the context-free query learners share: the loop that mends a grammar, one counterexample at a time.

A learner writes down a grammar in Chomsky normal form from its table. The empty string is a separate question.
"""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

from gi_cli.errors import LimitError, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.queries.teacher import Teacher, alphabet_of
from gi_cli.learners.table import ContextTable, shortlex, substrings
from gi_cli.models.cfg import Cfg
from gi_cli.models.contexts import EMPTY_CONTEXT
from gi_cli.models.rules import Nonterminal, SymbolSet
from gi_cli.models.views import Tree
from gi_cli.oracles import Oracle, QueryLimit
from gi_cli.sample import Sample
from gi_cli.tokens import Tokenizer, Word

MAX_RULES = 200_000
MAX_SENTENCE = 100  # symbols of a counterexample, once shortened: the table takes in all its substrings or contexts
MAX_PARSED = 500  # symbols of a sample string that every hypothesis is tested on; parsing is cubic
TESTS = 600  # random members of a hypothesis; there are three times as many mutants of known members
PATIENCE = 30  # further mistakes, and then further members, to try when the first mistake cannot be mended
RECENT = 8  # hypotheses that are kept
START = "S"

Reason = TypeVar("Reason")


class TooLarge(LimitError):
    """The grammar has outgrown a limit. The learner returns the best one so far."""


class Parse(NamedTuple):
    """A nonterminal, the substring that it derives, and its two daughters unless that is one symbol."""

    head: int
    word: Word
    daughters: tuple["Parse", ...]


class Hypothesis(Generic[Reason]):
    """A grammar over numbered nonterminals. Each rule keeps the learner's reason for it.

    A rule is a head with a symbol, or with two daughters. `examples` names each nonterminal by one of its strings.
    """

    def __init__(self) -> None:
        self.examples: dict[int, Word] = {}
        self.starts: list[int] = []
        self.rules: dict[tuple[int, str] | tuple[int, int, int], Reason] = {}

    def add(self, rule: tuple[int, str] | tuple[int, int, int], reason: Reason) -> None:
        self.rules.setdefault(rule, reason)
        if len(self.rules) > MAX_RULES:
            raise TooLarge(f"the next grammar has more than {MAX_RULES:,} rules")

    def reason(self, parse: Parse) -> Reason:
        """The reason for the rule at the top of a parse."""
        if parse.daughters:
            return self.rules[parse.head, parse.daughters[0].head, parse.daughters[1].head]
        return self.rules[parse.head, parse.word[0]]

    def grammar(self, tokens: Tokenizer, sentences: list[Word], name: Callable[[int], str] = str) -> Cfg:
        """As a model, which also accepts `sentences`."""
        names = {head: name(head) for head in self.examples}
        parts = {head: Nonterminal(text) for head, text in names.items()}
        rules: dict[str, list[tuple[str | SymbolSet | Nonterminal, ...]]] = {
            START: [(parts[head],) for head in self.starts]
        }
        rules[START] += sentences
        rules.update({text: [] for text in names.values()})
        lexicon: dict[int, list[str]] = {}
        for rule in self.rules:
            if len(rule) == 2:
                lexicon.setdefault(rule[0], []).append(rule[1])
            else:
                rules[names[rule[0]]].append((parts[rule[1]], parts[rule[2]]))
        for head, symbols in lexicon.items():
            rules[names[head]] += [(SymbolSet.of(symbols),)] if len(symbols) > 4 else [(symbol,) for symbol in symbols]
        return Cfg(rules, START, tokens)


class Student(ABC, Generic[Reason]):
    """F starts as {(λ, λ)}, so bit 0 of a row says that the string is a sentence."""

    advice: str  # what to try when the language is beyond this learner

    def __init__(self, oracle: Oracle, sample: Sample) -> None:
        self.oracle = oracle
        self.alphabet = alphabet_of(oracle, sample)
        self.table = ContextTable(oracle, [], [EMPTY_CONTEXT])
        self._stand_ins: dict[str, str] = {}

    def letters(self) -> dict[str, int]:
        """Each symbol's row. Symbols with one row stand for each other, so K takes in only the first of them."""
        rows = dict(zip(self.alphabet, self.table.rows((symbol,) for symbol in self.alphabet), strict=True))
        firsts = {row: symbol for symbol, row in reversed(rows.items())}
        self._stand_ins = {symbol: firsts[row] for symbol, row in rows.items()}
        self.table.add_strings((symbol,) for symbol in sorted(firsts.values()))
        return rows

    def plain(self, sentence: Word) -> Word:
        """The sentence in the symbols that stand for the others, if that is a sentence too."""
        word = tuple(map(self._stand_ins.__getitem__, sentence))
        return word if self.oracle(word) else sentence

    @abstractmethod
    def hypothesis(self) -> Hypothesis[Reason]: ...

    def admit(self, sentence: Word) -> bool:
        """Grow the table, for a sentence that is wrongly rejected. False if it has nothing new to offer."""
        return self.table.add_strings(substrings([sentence]))

    @abstractmethod
    def refute(self, hypothesis: Hypothesis[Reason], parse: Parse) -> None:
        """Grow the table so that some rule of this parse, of a string outside the language, is no longer written."""


class Lesson(Generic[Reason]):
    """Mends a student's grammar until it passes the teacher's tests, or can grow no further.

    A language beyond the learner would have the table grow for ever. So the table takes in sentences of a bounded
    length, and tests of twice that length show whether the grammar has only memorised them.
    """

    def __init__(self, student: Student[Reason], sample: Sample, run: Run, length: int | None) -> None:
        self._student = student
        self._teacher = teacher = Teacher(student.oracle, sample, run, length, MAX_PARSED)
        self._run = run
        self._oracle = student.oracle
        self._longest = min(max(12, teacher.length + 6, teacher.longest), MAX_SENTENCE)
        self._recent: deque[Hypothesis[Reason]] = deque([Hypothesis()], RECENT)
        self._empty: list[Word] = []  # λ, if it is a sentence
        self._spare = self._spare_sentences()
        self._rounds = 0

    def learn(self) -> Cfg:
        """An unfinished lesson gives the recent hypothesis with the fewest known mistakes."""
        self._oracle.expired = self._run.expired
        try:
            self._empty = [()] * self._oracle(())
            self._teacher.conclude(self._improve(), self._student.advice)
            best = self._recent[0]
        except (QueryLimit, TooLarge) as limit:
            self._run.record["equivalence"] = "unfinished"
            if isinstance(limit, TooLarge):
                self._run.notes.append(f"stopped, as {limit}: this is the best model so far")
            self._run.notes.append(f"if the grammar only keeps growing, {self._student.advice}")
            best = min(self._recent, key=lambda recent: self._teacher.known_mistakes(self._grammar(recent).member))
        self._run.record["counterexamples"] = self._rounds
        return self._finished(best)

    def _grammar(self, hypothesis: Hypothesis[Reason]) -> Cfg:
        return hypothesis.grammar(self._oracle.tokens, self._empty)

    def _improve(self) -> Word | None:
        """Gives a mistake that cannot be mended, if one is left."""
        while True:
            hypothesis = self._student.hypothesis()
            self._recent.appendleft(hypothesis)
            grammar = self._grammar(hypothesis)
            mistakes = self._teacher.counterexamples(grammar.member, self._tests(grammar))
            if (first := next(mistakes, None)) is None:
                return None
            if self._run.expired():
                raise QueryLimit("the time is up")
            mended = (self._mend(hypothesis, grammar, word) for word in chain([first], islice(mistakes, PATIENCE)))
            if not (any(mended) or (len(first) <= self._longest and any(map(self._student.admit, self._spare)))):
                return first
            self._rounds += 1

    def _tests(self, grammar: Cfg) -> Iterator[Word]:
        """Shortest first, since a short counterexample keeps the table small."""
        teacher, short = self._teacher, min(self._longest, 30)
        for longest, count in ((short, TESTS), (2 * short, TESTS // 4)):
            words = {*islice(grammar.random_members(teacher.rng, longest), count)}
            words.update(islice(teacher.mutants(longest), 3 * count))
            yield from sorted((word for word in words if len(word) <= longest), key=shortlex)

    def _mend(self, hypothesis: Hypothesis[Reason], grammar: Cfg, word: Word) -> bool:
        """Whether the counterexample made the table grow."""
        if self._oracle(word):
            word = self._student.plain(word)
            short = _shortened(word, lambda part: self._oracle(part) and not grammar.member(part))
            return any(len(sentence) <= self._longest and self._student.admit(sentence) for sentence in (short, word))
        tree = grammar.tree(word) if len(word) <= 2 * MAX_SENTENCE else None
        if tree:
            self._student.refute(hypothesis, _parse(tree.children[0]))
        return tree is not None

    def _spare_sentences(self) -> Iterator[Word]:
        """For when the missed sentences offer nothing new: the context that fixes `ab` may first occur in `aabb`."""
        teacher = self._teacher
        found = {*teacher.members, *filter(self._oracle, islice(teacher.mutants(self._longest), TESTS))}
        plain = sorted({self._student.plain(word) for word in sorted(found)}, key=shortlex)[:PATIENCE]
        yield from (word for word in (*plain, *teacher.sample) if len(word) <= self._longest)

    def _finished(self, best: Hypothesis[Reason]) -> Cfg:
        """The best grammar made readable, with a rule of its own for each sample string that it misses."""
        tokens = self._oracle.tokens
        grammar = self._grammar(best)
        missed = [word for word in self._teacher.sample if not grammar.member(word)]
        if missed:
            self._run.notes.append(f"the grammar lists {counted(len(missed), 'sample')} that its rules do not derive")
        names: dict[int, str] = {}
        copies: Counter[str] = Counter()
        for head, example in best.examples.items():
            name = f"[{tokens.show(example)}]"
            copies[name] += 1
            names[head] = name + (f"_{copies[name]}" if copies[name] > 1 else "")
        return best.grammar(tokens, self._empty + missed, names.__getitem__).reduced()


def _parse(tree: Tree) -> Parse:
    if len(tree.children) == 1:
        return Parse(int(tree.label), (tree.children[0].label,), ())
    left, right = map(_parse, tree.children)
    return Parse(int(tree.label), left.word + right.word, (left, right))


def _shortened(word: Word, is_missed: Callable[[Word], bool]) -> Word:
    """Delete spans, widest first, for as long as what remains is a missed sentence."""
    width = len(word) - 1
    while width > 0:
        start = 0
        while start + width <= len(word):
            shorter = word[:start] + word[start + width :]
            if is_missed(shorter):
                word = shorter
            else:
                start += 1 if width <= 32 else width // 2
        width = min(width - 1 if width <= 32 else width // 2, len(word) - 1)
    return word
