"""The syntactic concept lattice (Clark 2009): the objects are strings and the attributes their contexts."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from gi_cli.core.crosses import crosses_of
from gi_cli.core.document import Value
from gi_cli.core.strings import Strings
from gi_cli.models.base import Walker
from gi_cli.models.contexts import (
    EMPTY_CONTEXT,
    Context,
    bits,
    read_contexts,
    read_rows,
    show_context,
    write_contexts,
    write_rows,
)
from gi_cli.models.dfa import Dfa
from gi_cli.models.dlg import Dlg
from gi_cli.models.lattice import CrossTable, Lattice, distinct_names
from gi_cli.models.views import Derivation, Table
from gi_cli.progress import beat
from gi_cli.tokens import Text, Tokenizer, Word


class SyntacticLattice(Lattice):
    """`rows` gives the contexts that each string fits. `language` accepts strings, and gives the rows of KK.

    With an automaton as `language`, K and F stand for all strings and all contexts, and this is the exact residuated
    lattice. With a lattice grammar it is B(K, L, F), where concatenation need not be associative.
    """

    nouns = ("string", "context")

    def __init__(
        self, strings: Sequence[Word], contexts: Sequence[Context], rows: Iterable[Iterable[int]], language: Dfa | Dlg
    ) -> None:
        tokens = language.tokens
        objects = distinct_names(map(tokens.show, strings))
        attributes = distinct_names(show_context(context, tokens) for context in contexts)
        super().__init__(CrossTable(objects, attributes, crosses_of(rows, len(contexts))), tokens, 1, language.symbols)
        self.strings = tuple(strings)
        self.contexts = tuple(contexts)
        self.language = language

    def _table_fields(self) -> dict[str, Any]:
        if isinstance(self.language, Dlg):
            return self.language.fields()
        rows = ((word, self.table.crosses.row(number)) for number, word in enumerate(self.strings))
        return {
            "automaton": self.language.fields(),
            "contexts": write_contexts(self.contexts, self.tokens),
            "strings": write_rows(rows, self.tokens),
        }

    @cached_property
    def _rights(self) -> dict[int, list[int]]:
        """The contexts whose left side leads to each state of the automaton."""
        assert isinstance(self.language, Dfa)
        rights: dict[int, list[int]] = {}
        for number, (left, _) in enumerate(self.contexts):
            if len(path := self.language.path(left)) > len(left):
                rights.setdefault(path[-1], []).append(number)
        return rights

    @cached_property
    def _known(self) -> dict[Word, frozenset[int]]:
        return {}

    def _row(self, word: Word) -> frozenset[int]:
        if isinstance(self.language, Dlg):
            return frozenset(bits(self.language.row(word)))
        if word not in self._known:
            beat()
            run = self._run
            states = ((run(state, word), numbers) for state, numbers in self._rights.items())
            ends = ((run(state, self.contexts[n][1]), n) for state, numbers in states if state >= 0 for n in numbers)
            self._known[word] = frozenset(n for end, n in ends if end >= 0 and self.language.is_final(end))
        return self._known[word]

    def _run(self, state: int, word: Word) -> int:
        assert isinstance(self.language, Dfa)
        for symbol in word:
            if (state := self.language.automaton.step(state, self.numbers.get(symbol, -1))) < 0:
                break
        return state

    def _shared(self, words: Iterable[Word]) -> frozenset[int]:
        """The contexts that all the words fit."""
        shared = None
        for word in words:
            if not (shared := self._row(word) if shared is None else shared & self._row(word)):
                break
        return frozenset(range(len(self.contexts))) if shared is None else shared

    def _words(self, concept: int) -> list[Word]:
        return [self.strings[number] for number in self._extent(concept)]

    def concept_of(self, *objects: Text) -> int:
        """The least concept that has these strings, which need not be in K. For a finite K that is Clark's φ."""
        words = [self.tokens.split(text) for text in objects]
        if isinstance(self.language, Dfa):
            return self._concepts.of_attributes(self._shared(words))
        contexts = self.language.everything
        for word in words:
            contexts &= self.language.row(word) if word in self.strings else self.language.features(word)
        return self._concepts.of_attributes(bits(contexts))

    def concatenate(self, x: int, y: int) -> int:
        lefts, rights = self._words(x), self._words(y)
        return self._concepts.of_attributes(self._shared(u + v for u in lefts for v in rights))

    @cached_property
    def _beside(self) -> dict[tuple[int, bool], list[frozenset[int]]]:
        return {}

    def _residual(self, z: int, neighbour: int, on_right: bool) -> int:
        if (neighbour, on_right) not in self._beside:
            others = self._words(neighbour)
            rows = [
                self._shared(word + other if on_right else other + word for other in others) for word in self.strings
            ]
            self._beside[neighbour, on_right] = rows
        wanted = frozenset(self._intent(z))
        return self._concepts.of_objects(n for n, row in enumerate(self._beside[neighbour, on_right]) if wanted <= row)

    def over(self, z: int, y: int) -> int:
        return self._residual(z, y, True)

    def under(self, x: int, z: int) -> int:
        return self._residual(z, x, False)

    def _operations(self) -> dict[str, Callable[[int, int], int]]:
        return super()._operations() | {
            "concatenation: row ∘ column": self.concatenate,
            "over: row / column": self.over,
            "under: row \\ column": self.under,
        }

    def _language_concept(self) -> int:
        return self._concepts.of_attributes([self.contexts.index(EMPTY_CONTEXT)])

    @property
    def is_closed(self) -> bool:
        """Whether the contexts of every concatenation are those of a concept."""
        return isinstance(self.language, Dfa) or self.language.is_closed

    def member(self, word: Word) -> bool:
        return self.language.member(word)

    def verdicts(self, strings: Strings) -> bytes:
        return self.language.verdicts(strings)

    def fault(self, word: Word) -> str:
        if isinstance(self.language, Dlg):
            return self.language.fault(word)
        return f"its concept, {self.concept_of(word)}, is not below the language's, {self._language_concept()}"

    def derivation(self, word: Word) -> Derivation:
        """An exact lattice is associative, so φ may go from left to right."""
        if isinstance(self.language, Dlg):
            return self.language.derivation(word)
        so_far = self.concept_of(())
        rows = [(self.tokens.show(()), str(so_far), str(so_far))]
        products: dict[tuple[int, int], int] = {}
        for symbol in word:
            pair = so_far, self.concept_of((symbol,))
            so_far = products[pair] = products[pair] if pair in products else self.concatenate(*pair)
            rows.append((self.tokens.show((symbol,)), str(pair[1]), str(so_far)))
        note = f"The language is concept {self._language_concept()}."
        return Derivation(self.member(word), [Table("", ("symbol", "its concept", "product so far"), rows, note)])

    def walker(self) -> Walker | None:
        return self.language.walker()

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        return self.language.members(max_length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        return self.language.random_members(rng, max_length)

    def facts(self) -> dict[str, Any]:
        return {"closed_under_concatenation": self.is_closed} | super().facts()

    def describe(self) -> str:
        return f"{super().describe()}; {'' if self.is_closed else 'not '}closed under concatenation"


def read_syntactic(document: Value, tokens: Tokenizer) -> SyntacticLattice:
    automaton = document.get("automaton")
    if automaton is None:
        return Dlg.read(document, tokens).lattice
    automaton.only(Dfa.keys)
    contexts = read_contexts(document.need("contexts"), tokens)
    rows = read_rows(document.need("strings"), contexts, tokens)
    if () not in rows:
        raise document.need("strings").error("`strings` must hold the empty string")
    return SyntacticLattice(list(rows), list(contexts.values()), rows.values(), Dfa.read(automaton, tokens))
