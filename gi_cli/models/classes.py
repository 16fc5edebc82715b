"""Word classes: one hard class for each word, and soft memberships for the ambiguous ones."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings
from gi_cli.errors import GiError, counted
from gi_cli.models.base import PICTURE_NODES, Model
from gi_cli.models.spelling import Spelling
from gi_cli.models.views import Derivation, Edge, Graph, Node, Table
from gi_cli.sample import Sample
from gi_cli.tokens import Tokenizer, Word, quoted, show_symbol

SHOWN_WORDS = 8
SHOWN_AMBIGUOUS = 30
UNICODE = 0x110000
CLASS_TOKENS = Tokenizer("words")


class Classes(Model):
    """`counts` gives each class's words with their frequencies. `memberships` gives some words a share in each of
    several classes. As a language, it is every string of the known words.
    """

    kind = "classes"
    keys = ("classes", "memberships")

    def __init__(
        self,
        counts: Mapping[str, Mapping[str, int]],
        memberships: Mapping[str, Mapping[str, float]],
        tokens: Tokenizer,
    ) -> None:
        self.counts = counts
        self.memberships = memberships
        self.words = {word: name for name, words in counts.items() for word in words}
        super().__init__(self.words, tokens)

    def fields(self) -> dict[str, Any]:
        return {"classes": self.counts} | ({"memberships": self.memberships} if self.memberships else {})

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        counts: dict[str, dict[str, int]] = {}
        homes: dict[str, str] = {}
        for name, value in document.need("classes").entries().items():
            if value.list is None:
                given = {word: count.integer(1) for word, count in value.entries().items()}
            else:
                given = dict.fromkeys(value.symbols(), 1)
            if not name or not given:
                raise value.error("a class needs a name and at least one word")
            counts[name] = {}
            for text, count in given.items():
                word = _one_word(text, tokens, value)
                if word in homes:
                    raise value.error(f"{quoted(word)} is in {quoted(homes[word])} already; a word has one class")
                homes[word] = name
                counts[name][word] = count
        if not counts:
            raise document.need("classes").error("there must be at least one class")
        memberships = {}
        soft = document.get("memberships")
        for text, value in soft.entries().items() if soft else ():
            word = _one_word(text, tokens, value)
            if word not in homes:
                raise value.error(f"{quoted(word)} has memberships, but is in no class")
            shares = memberships[word] = {name: share.number() for name, share in value.entries().items()}
            if unknown := shares.keys() - counts.keys():
                raise value.error(f"there is no class {quoted(min(unknown))}")
            if abs(sum(shares.values()) - 1) > 0.01:
                raise value.error(f"the memberships of {quoted(word)} sum to {sum(shares.values()):g}, not 1")
        return cls(counts, memberships, tokens)

    # From words to classes

    def class_of(self, word: str) -> str:
        """The word's class. That of an unseen word is guessed from its spelling."""
        return self.words.get(word) or self._guess(word)

    def classify(self, word: Word) -> Word:
        return tuple(map(self.class_of, word))

    def rewritten(self, strings: Strings) -> Strings:
        return strings.renamed({word: self.class_of(word) for word in strings.symbols})

    def rewrite(self, sample: Sample) -> Sample:
        """The sample over the classes, for another learner. It must have been split with this model's `tokens`."""
        return sample.with_strings(self.rewritten(sample.strings), CLASS_TOKENS)

    @cached_property
    def _guess(self) -> Callable[[str], str]:
        """Naive Bayes on the spelling. Unseen words resemble rare ones, so a known word weighs one over its count."""
        spelling = Spelling(self.words)
        sizes = {name: sum(1 / count for count in words.values()) for name, words in self.counts.items()}
        tallies: dict[tuple[str, ...], dict[str, float]] = {}
        for word, name in self.words.items():
            for trait in spelling.traits(word):
                tally = tallies.setdefault(trait, {})
                tally[name] = tally.get(name, 0.0) + 1 / self.counts[name][word]
        total = sum(sizes.values())
        guesses: dict[object, str] = {}

        def guess(word: str) -> str:
            traits = tuple(trait for trait in spelling.traits(word) if trait in tallies)
            if traits not in guesses:
                odds = dict(sizes)
                for tally in map(tallies.__getitem__, traits):
                    prior = sum(tally.values()) / total
                    for name, size in sizes.items():
                        odds[name] *= (tally.get(name, 0.0) + prior) / (size + 1)
                guesses[traits] = max(odds, key=odds.__getitem__)
            return guesses[traits]

        return guess

    def surprisal(self, word: str) -> float:
        """Minus the log probability of a word, given its class.

        A class keeps a share for unseen words: about that of its words seen once (Good-Turing). It is spread over all
        spellings, letter by letter, so the probabilities of a class's words sum to at most one.
        """
        name = self.class_of(word)
        total, unseen = self._masses[name]
        if word in self.words:
            return -math.log((1 - unseen) * self.counts[name][word] / total)
        letters = self._letters
        size = letters.total() + 1
        return -math.log(unseen) - sum(math.log((letters[letter] or 1 / UNICODE) / size) for letter in [*word, ""])

    @cached_property
    def _masses(self) -> dict[str, tuple[int, float]]:
        """Each class's count, and its share for unseen words."""
        masses = {}
        for name, words in self.counts.items():
            counts = list(words.values())
            masses[name] = sum(counts), (counts.count(1) + 0.5) / (sum(counts) + len(counts) + 1)
        return masses

    @cached_property
    def _letters(self) -> Counter[str]:
        """The empty text counts the ends of words."""
        return Counter("".join(self.words)) + Counter({"": len(self.words)})

    # As a language

    def member(self, word: Word) -> bool:
        return all(symbol in self.words for symbol in word)

    def fault(self, word: Word) -> str:
        raise AssertionError("every string of known words is a member")

    def derivation(self, word: Word) -> Derivation:
        rows = [(show_symbol(symbol), show_symbol(self.class_of(symbol)), self._remark(symbol)) for symbol in word]
        accepted = self.member(word)
        table = Table("Classes", ("word", "class", "memberships"), rows)
        return Derivation(accepted, [table], note="" if accepted else self.reason(word))

    def _remark(self, word: str) -> str:
        if word not in self.words:
            return "(unseen: guessed from its spelling)"
        return ", ".join(f"{show_symbol(name)} {share:.2f}" for name, share in self.memberships.get(word, {}).items())

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        raise GiError("word classes say nothing of word order; learn a model over them, with gi learn --over")

    # Showing

    def sizes(self) -> dict[str, int]:
        return {"clusters": len(self.counts)}

    def facts(self) -> dict[str, Any]:
        return {"words": self.words, "memberships": self.memberships}

    def describe(self) -> str:
        text = f"{counted(len(self.counts), 'class', 'classes')} of {counted(len(self.words), 'word')}"
        return text + (f"; {len(self.memberships):,} with a share in more than one" if self.memberships else "")

    def _commonest(self, name: str, most: int) -> list[str]:
        words = Counter(self.counts[name])
        return [show_symbol(word) for word, _ in words.most_common(most)] + ["…"] * (len(words) > most)

    def tables(self) -> list[Table]:
        rows = [
            (
                show_symbol(name),
                f"{len(words):,}",
                f"{sum(words.values()):,}",
                " ".join(self._commonest(name, SHOWN_WORDS)),
            )
            for name, words in self.counts.items()
        ]
        tables = [Table("Classes", ("class", "words", "occurrences", "most frequent"), rows)]
        if self.memberships:
            ambiguous = [(show_symbol(word), self._remark(word)) for word in self.memberships]
            left_out = len(ambiguous) - SHOWN_AMBIGUOUS
            note = f"and {left_out:,} more, which --json lists" if left_out > 0 else ""
            tables.append(Table("Soft memberships", ("word", "shares"), ambiguous[:SHOWN_AMBIGUOUS], note))
        return tables

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        """A box for each class, joined to the one with which it shares the most words."""
        names = sorted(self.counts, key=lambda name: -self._masses[name][0])[:max_nodes]
        nodes = [Node("\n".join([show_symbol(name), *self._commonest(name, 4)]), "box") for name in names]
        places = {name: place for place, name in enumerate(names)}
        links: dict[int, dict[int, list[str]]] = {}
        for word, shares in self.memberships.items():
            for name in shares:
                if name != self.words[word] and name in places and self.words[word] in places:
                    links.setdefault(places[self.words[word]], {}).setdefault(places[name], []).append(word)
        edges = []
        for source, targets in links.items():
            target, words = max(targets.items(), key=lambda link: len(link[1]))
            edges.append(Edge(source, target, ", ".join(map(show_symbol, words[:2]))))
        remarks = [f"The {len(names)} largest of {len(self.counts):,} classes."] * (len(names) < len(self.counts))
        remarks += ["An arrow names words that also have a share in its target."] * bool(edges)
        return Graph(nodes, edges, caption=" ".join(remarks))


def _one_word(text: str, tokens: Tokenizer, value: Value) -> str:
    """A word of the file, as the tokenizer would give it."""
    if not text:
        raise value.error("a word cannot be empty")
    if tokens.mode == "words" and text.split() != [text]:
        raise value.error(f"the word {quoted(text)} holds a space; write `tokens: list` for such symbols")
    return tokens.split([text])[0]
