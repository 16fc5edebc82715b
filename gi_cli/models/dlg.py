"""The `dlg` kind: a distributional lattice grammar (Clark 2009, 2010).

A concept is held as its set of contexts, so the meet of two concepts is the closure of their union. Parsing never
enumerates the lattice, which may have 2^|F| concepts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from gi_cli.core.document import Value
from gi_cli.errors import LimitError, counted
from gi_cli.models.base import PICTURE_NODES
from gi_cli.models.contexts import (
    EMPTY_CONTEXT,
    Context,
    bits,
    bitset,
    read_contexts,
    read_rows,
    show_context,
    write_contexts,
    write_rows,
)
from gi_cli.models.featured import FeatureGrammar
from gi_cli.models.views import Graph, Table
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word, quoted

if TYPE_CHECKING:
    from gi_cli.models.syntactic import SyntacticLattice


class Dlg(FeatureGrammar):
    """`strings` is K, which holds λ and every symbol, and `contexts` is F, which holds (λ, λ).

    `rows` gives the contexts that the strings of K and KK fit. A string that fits none may be left out.
    """

    kind = "dlg"
    keys = ("contexts", "strings", "products")

    def __init__(
        self, strings: Sequence[Word], contexts: Sequence[Context], rows: Mapping[Word, int], tokens: Tokenizer
    ) -> None:
        names = [show_context(context, tokens) for context in contexts]
        super().__init__(chain(*strings), tokens, names, contexts.index(EMPTY_CONTEXT))
        self.strings = tuple(strings)
        self.contexts = tuple(contexts)
        self.rows = {word: row for word, row in rows.items() if row}
        self.everything = (1 << len(contexts)) - 1

    def fields(self) -> dict[str, Any]:
        products = sorted(self.rows.keys() - set(self.strings), key=lambda word: (len(word), word))
        return {
            "contexts": write_contexts(self.contexts, self.tokens),
            "strings": write_rows(((word, bits(self.row(word))) for word in self.strings), self.tokens),
            "products": write_rows(((word, bits(self.row(word))) for word in products), self.tokens),
        }

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        contexts = read_contexts(document.need("contexts"), tokens)
        strings, products = (read_rows(document.need(key), contexts, tokens) for key in ("strings", "products"))
        for word in [(), *((symbol,) for symbol in chain(*strings))]:
            if word not in strings:
                raise document.need("strings").error(
                    f"`strings` must hold the empty string and every symbol, but lacks {quoted(tokens.join(word))}"
                )
        for word in filter(strings.__contains__, products):
            raise document.need("products").error(f"{quoted(tokens.join(word))} is already under `strings`")
        rows = {word: bitset(row) for word, row in (strings | products).items()}
        return cls(list(strings), list(contexts.values()), rows, tokens)

    def row(self, word: Word) -> int:
        return self.rows.get(word, 0)

    @cached_property
    def _extents(self) -> dict[int, list[Word]]:
        return {}

    def extent(self, contexts: int) -> list[Word]:
        """The strings of K that fit all these contexts."""
        if contexts not in self._extents:
            self._extents[contexts] = [word for word in self.strings if self.row(word) & contexts == contexts]
        return self._extents[contexts]

    def shared(self, words: Iterable[Word]) -> int:
        """The contexts that all these strings of K or KK fit."""
        contexts = self.everything
        for word in words:
            if not (contexts := contexts & self.rows.get(word, 0)):
                break
        return contexts

    def close(self, features: int) -> int:
        return self.shared(self.extent(features))

    def joined(self, left: int, right: int) -> Iterator[Word]:
        """Each string of one concept followed by each of the other."""
        return (u + v for u in self.extent(left) for v in self.extent(right))

    def product(self, left: int, right: int) -> int:
        """X ∘ Y."""
        return self.close(self.shared(self.joined(left, right)))

    def lexical(self, word: Word) -> int | None:
        return self.row(word) if not word or word[0] in self.numbers else None

    def gaps(self) -> Iterator[Word]:
        """Strings that K lacks, for the lattice to be closed under concatenation. None if it is closed.

        It is enough to try the concepts of single strings, since intersections of intents are intents.
        """
        rows = list(dict.fromkeys(map(self.row, self.strings)))
        for left in rows:
            beat()
            for right in rows:
                contexts = self.shared(self.joined(left, right))
                if self.close(contexts) != contexts:
                    lacking = (
                        word for word in self.joined(left, right) if self.close(self.row(word)) != self.row(word)
                    )
                    yield min(lacking, key=len)

    @cached_property
    def is_closed(self) -> bool:
        return next(self.gaps(), None) is None

    @cached_property
    def lattice(self) -> "SyntacticLattice":
        """B(K, L, F)."""
        from gi_cli.models.syntactic import SyntacticLattice

        return SyntacticLattice(self.strings, self.contexts, (bits(self.row(word)) for word in self.strings), self)

    def sizes(self) -> dict[str, int]:
        with suppress(LimitError):
            return self.lattice.sizes()
        return {"strings": len(self.strings), "contexts": len(self.contexts)}

    def facts(self) -> dict[str, Any]:
        return {"closed_under_concatenation": self.is_closed}

    def describe(self) -> str:
        sizes = self.sizes()
        concepts = counted(sizes["concepts"], "concept") if "concepts" in sizes else "too many concepts to list"
        return (
            f"lattice grammar with {counted(len(self.strings), 'string')}, {counted(len(self.contexts), 'context')} "
            f"and {concepts}; {'' if self.is_closed else 'not '}closed under concatenation"
        )

    def tables(self) -> list[Table]:
        return self.lattice.tables()

    def view(self, name: str) -> list[Table]:
        return self.lattice.view(name) if name == "operations" else super().view(name)

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return self.lattice.graph(max_nodes)
