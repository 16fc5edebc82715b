"""What the context-free query learners share: the loop that mends a grammar, one counterexample at a time.

A learner writes down a grammar in Chomsky normal form from its table. The empty string is a separate question.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

from gi_cli.errors import LimitError, counted
from gi_cli.learners.entry import Run
from gi_cli.learners.queries.teacher import Teacher
from gi_cli.learners.table import EMPTY_CONTEXT, ContextTable, shortlex, substrings
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal
from gi_cli.models.views import Tree
from gi_cli.oracles import Oracle, QueryLimit
from gi_cli.tokens import Tokenizer, Word

MAX_RULES = 200_000
MAX_SENTENCE = 100  # symbols of a counterexample, once shortened: the table takes in all its substrings or contexts
TESTS = 500  # random members of a hypothesis, and as many mutants of known members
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
        parts = {head: Nonterminal(name(head)) for head in self.examples}
        rules: dict[str, list[tuple[str | Nonterminal, ...]]] = {START: [(parts[head],) for head in self.starts]}
        rules[START] += sentences
        names = {head: name(head) for head in self.examples}
        rules.update({text: [] for text in names.values()})
        for head, *body in self.rules:
            rules[names[head]].append(tuple(part if isinstance(part, str) else parts[part] for part in body))
        return Cfg(rules, START, tokens)


class Student(ABC, Generic[Reason]):
    """Starts from K = Σ and F = {(λ, λ)}, so bit 0 of a row says that the string is a sentence."""

    advice: str  # what to try when the language is beyond this learner

    def __init__(self, oracle: Oracle, alphabet: Word) -> None:
        self.oracle = oracle
        self.alphabet = alphabet
        self.table = ContextTable(oracle, [(symbol,) for symbol in alphabet], [EMPTY_CONTEXT])

    @abstractmethod
    def hypothesis(self) -> Hypothesis[Reason]: ...

    def admit(self, sentence: Word) -> bool:
        """Grow the table, for a sentence that is wrongly rejected. False if it has nothing new to offer."""
        return self.table.add_strings(substrings([sentence]))

    @abstractmethod
    def refute(self, hypothesis: Hypothesis[Reason], parse: Parse) -> None:
        """Grow the table so that some rule of this parse, of a string outside the language, is no longer written."""


def learn_cfg(student: Student[Reason], teacher: Teacher, run: Run) -> Cfg:
    """Mend the student's grammar until it passes the teacher's tests, or can grow no further."""
    oracle = student.oracle
    oracle.expired = run.expired
    best: Hypothesis[Reason] = Hypothesis()
    empty: list[Word] = []
    furthest = shortlex(())  # an unfinished run returns the hypothesis whose first mistake came latest
    rounds = 0
    try:
        empty = [()] * oracle(())
        while True:
            hypothesis = student.hypothesis()
            grammar = hypothesis.grammar(oracle.tokens, empty)
            mistakes = teacher.counterexamples(grammar.member, _tests(grammar, teacher))
            first = next(mistakes, None)
            if first is None or shortlex(first) >= furthest:
                best, furthest = hypothesis, shortlex(first or ())
            if first is None:
                teacher.conclude()
                break
            rounds += 1
            if run.expired():
                raise QueryLimit("out of time")
            if not any(_mend(student, hypothesis, grammar, word) for word in chain([first], mistakes)):
                best = hypothesis
                teacher.conclude(first, student.advice)
                break
    except QueryLimit:
        run.record["equivalence"] = "unfinished"
    except TooLarge as limit:
        run.record["equivalence"] = "unfinished"
        run.notes.append(f"stopped with the best model so far, as {limit}; {student.advice}")
    run.record["counterexamples"] = rounds
    return _finished(best, empty, teacher, run)


def _tests(grammar: Cfg, teacher: Teacher) -> Iterator[Word]:
    """Shortest first, since a short counterexample keeps the table small."""
    longest = max(12, teacher.length + 8, min(teacher.longest, 30))
    words = {*islice(grammar.random_members(teacher.rng, longest), TESTS), *islice(teacher.mutants(longest), TESTS)}
    yield from sorted((word for word in words if len(word) <= longest), key=shortlex)


def _mend(student: Student[Reason], hypothesis: Hypothesis[Reason], grammar: Cfg, word: Word) -> bool:
    """Whether the counterexample made the table grow."""
    if not student.oracle(word):
        if len(word) > MAX_SENTENCE:
            return False
        tree = grammar.tree(word)
        assert tree is not None
        student.refute(hypothesis, _parse(tree.children[0]))
        return True
    short = _shortened(word, lambda part: student.oracle(part) and not grammar.member(part))
    return any(len(sentence) <= MAX_SENTENCE and student.admit(sentence) for sentence in (short, word))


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


def _finished(hypothesis: Hypothesis[Reason], empty: list[Word], teacher: Teacher, run: Run) -> Cfg:
    """The grammar made readable, with a rule of its own for each sample string that it misses."""
    tokens = teacher.oracle.tokens
    grammar = hypothesis.grammar(tokens, empty)
    missed = [word for word in teacher.sample if not grammar.member(word)]
    if missed:
        run.notes.append(f"{counted(len(missed), 'sample')} could not be derived, and stand in the grammar as they are")
    names: dict[int, str] = {}
    copies: Counter[str] = Counter()
    for head, example in hypothesis.examples.items():
        name = f"[{tokens.show(example)}]"
        copies[name] += 1
        names[head] = name + (f"_{copies[name]}" if copies[name] > 1 else "")
    return hypothesis.grammar(tokens, empty + missed, names.__getitem__).reduced()
