"""A model over word classes, which takes words."""

import heapq
import random
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate, groupby, product
from typing import Any, NamedTuple, Self

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings
from gi_cli.errors import counted
from gi_cli.models import KINDS, class_of
from gi_cli.models.base import PICTURE_NODES, Comparison, Model, Walker
from gi_cli.models.classes import CLASS_TOKENS, Classes
from gi_cli.models.fields import Name
from gi_cli.models.views import Derivation, Graph, Table
from gi_cli.tokens import Tokenizer, Word, quoted

INNER_KINDS = tuple(kind for kind in KINDS if kind not in ("classes", "classed", "lattice"))


class Classed(Model):
    """A string is a member if its words' classes are a member of `inner`. An unseen word's class is guessed.

    Listing and generating members use the known words only.
    """

    kind = "classed"
    keys = ("model", *Classes.keys)

    def __init__(self, classes: Classes, inner: Model) -> None:
        super().__init__(classes.symbols, classes.tokens)
        self.classes = classes
        self.inner = inner

    def fields(self) -> dict[str, Any]:
        inner = {Name(key): value for key, value in self.inner.fields().items()}
        return {"model": {Name("kind"): Name(self.inner.kind), **inner}, **self.classes.fields()}

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        classes = Classes.read(document, tokens)
        value = document.need("model")
        kind = class_of(value.need("kind").choice(INNER_KINDS))
        value.only(("kind", *kind.keys))
        inner = kind.read(value, CLASS_TOKENS)
        for symbol in inner.symbols:
            if symbol not in classes.counts:
                raise value.error(f"the model uses {quoted(symbol)}, which is not one of the classes")
        return cls(classes, inner)

    def member(self, word: Word) -> bool:
        return self.inner.member(self.classes.classify(word))

    def verdicts(self, strings: Strings) -> bytes:
        return self.inner.verdicts(self.classes.rewritten(strings))

    def reason(self, word: Word) -> str:
        return self.fault(word)

    def fault(self, word: Word) -> str:
        unseen = next((symbol for symbol in word if symbol not in self.numbers), None)
        guess = f" (the unseen {quoted(unseen)} is taken for {quoted(self.classes.class_of(unseen))})" if unseen else ""
        return f"as classes, {self.inner.reason(self.classes.classify(word))}{guess}"

    def derivation(self, word: Word) -> Derivation:
        derivation = self.inner.derivation(self.classes.classify(word))
        return derivation._replace(tables=[*self.classes.derivation(word).tables, *derivation.tables])

    def surprisals(self, strings: Strings) -> Iterator[list[float]]:
        """That of each class in turn, plus that of the word within its class."""
        over_classes = self.inner.surprisals(self.classes.rewritten(strings))
        within = [self.classes.surprisal(symbol) for symbol in strings.symbols]
        return (
            [cost + within[code] for cost, code in zip(costs, strings.codes(row), strict=False)] + costs[-1:]
            for row, costs in enumerate(over_classes)
        )

    def walker(self) -> Walker | None:
        walker = self.inner.walker()
        return None if walker is None else _OverWords(walker, self.classes)

    def compare_with(self, other: Model) -> Comparison | None:
        if not (isinstance(other, Classed) and self.classes.counts == other.classes.counts):
            return None
        result = self.inner.compare_with(other.inner)
        if result is None or result.witness is None:
            return result
        return result._replace(witness=tuple(min(self.classes.counts[name]) for name in result.witness))

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        words = {name: sorted(counts) for name, counts in self.classes.counts.items()}
        for _, patterns in groupby(self.inner.members(max_length), len):
            yield from heapq.merge(*(product(*map(words.__getitem__, pattern)) for pattern in patterns))

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        """Within its class, a word is drawn by its frequency."""
        for pattern in self.inner.random_members(rng, max_length):
            urns = map(self._urns.__getitem__, pattern)
            yield tuple(rng.choices(words, cum_weights=totals)[0] for words, totals in urns)

    @cached_property
    def _urns(self) -> dict[str, tuple[list[str], list[int]]]:
        return {name: (list(words), list(accumulate(words.values()))) for name, words in self.classes.counts.items()}

    def sizes(self) -> dict[str, int]:
        return self.inner.sizes() | self.classes.sizes()

    def facts(self) -> dict[str, Any]:
        return {"inner": self.inner.kind, **self.inner.facts(), **self.classes.facts()}

    def describe(self) -> str:
        return f"over {counted(len(self.classes.counts), 'class', 'classes')}, {self.inner.describe()}"

    def is_universal(self) -> bool:
        return self.inner.is_universal()

    def tables(self) -> list[Table]:
        return [*self.inner.tables(), self.classes.tables()[0]]

    def view(self, name: str) -> list[Table]:
        return self.inner.view(name)

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return self.inner.graph(max_nodes)


class _OverWords(NamedTuple):
    """An automaton over classes, read as one over their known words."""

    inner: Walker
    classes: Classes

    def start(self) -> Any:
        return self.inner.start()

    def is_final(self, state: Any) -> bool:
        return self.inner.is_final(state)

    def moves(self, state: Any) -> Mapping[str, Any]:
        moves = {word: to for name, to in self.inner.moves(state).items() for word in self.classes.counts[name]}
        return {word: moves[word] for word in sorted(moves)}
