"""The oracle as the learner uses it, and the hypothesis together with what is derived from it."""

import random
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from gi_cli.learners.program.grammar import FOREIGN, Grammar
from gi_cli.learners.program.rules import to_cfg
from gi_cli.learners.program.trees import Trees
from gi_cli.models.cfg import Cfg
from gi_cli.oracles import Oracle, QueryLimit

T = TypeVar("T")

BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))


class Teacher:
    """What is known about the language.

    `examples` are the shrunken inputs that the grammar was built from, and `refuted` the shrunken inputs that it once
    accepted wrongly. Every later grammar must reject those. The last `spared` queries are not to be asked.
    A `strict` teacher gives up valid inputs to be rid of a fault that no single cell explains.
    """

    def __init__(self, oracle: Oracle, seeds: Sequence[str], rng: random.Random, spared: int = 0) -> None:
        self.oracle = oracle
        self.seeds = seeds
        self.rng = rng
        self._spared = spared
        # A model that splits its input drops outer blanks unseen, so they are no part of its language.
        self._strips = oracle.model is not None and oracle.model.tokens.mode != "exact"
        self.alphabet = sorted(set().union(*seeds))
        # Marks that stand between word characters somewhere, and so might belong to words.
        self.joiners = sorted({*"-.", *re.findall(r"(?<=\w)[^\w\s](?=\w)", " ".join(seeds))})
        self.members: dict[str, None] = {}
        self.examples: dict[str, None] = {}
        self.refuted: list[str] = []
        self.strict = False
        # Where nothing but letters and digits is written, they cannot be forming words.
        self.has_words = not all(char.isalnum() for char in self.alphabet)
        self._atom = re.compile(r"[^\W\d]+|\d+|." if self.has_words else ".", re.DOTALL)
        self.vocabulary = {atom for seed in seeds for atom in self.atoms(seed)}

    def afresh(self) -> "Teacher":
        """One that knows the same valid inputs, but has no examples and no refutations yet."""
        other = Teacher(self.oracle, self.seeds, self.rng, self._spared)
        other.members = self.members
        return other

    def is_new(self, text: str) -> bool:
        return self.oracle.known(tuple(text)) is None

    def ask(self, text: str) -> bool:
        if self._strips and text != text.strip():
            return False
        if self.oracle.remaining <= self._spared and self.is_new(text):
            self.oracle.limited = True
            raise QueryLimit("the last few queries are kept for measuring")
        if verdict := self.oracle.text(text):
            self.members[text] = None
        return verdict

    def ask_all(self, texts: Iterable[str]) -> list[bool]:
        """The same, several at a time if the oracle can."""
        asked = list(texts)
        self.oracle.texts(asked[: max(0, self.oracle.remaining - self._spared)])
        return list(map(self.ask, asked))

    def some(self, choices: Sequence[T], most: int) -> list[T]:
        return self.rng.sample(choices, min(len(choices), most))

    def familiar(self, chars: Iterable[str]) -> str:
        """The text, with characters that a class holds only by implication replaced by one that it lists."""
        return "".join(char if char.isascii() or char in self.alphabet else FOREIGN[-1] for char in chars)

    def atoms(self, text: str) -> list[str]:
        """Runs of letters, runs of digits, and single other characters."""
        return self._atom.findall(text)


class Hypothesis(Trees):
    """A finished grammar: it builds derivations, and recognises inputs with the compiled parser."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._verdicts: dict[str, bool] = {}

    @cached_property
    def _cfg(self) -> Cfg:
        return to_cfg(self.grammar)

    def accepts(self, text: str) -> bool:
        if text not in self._verdicts:
            self._verdicts[text] = self._cfg.member(tuple(text))
        return self._verdicts[text]
