"""The `factors` kind: a string is a member when the model has stored every one of its factors."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings, strings_of
from gi_cli.core.subsequences import Subsequences
from gi_cli.core.trie import shortlex_rows
from gi_cli.core.windows import Windows
from gi_cli.errors import counted
from gi_cli.models import grams
from gi_cli.models.base import PICTURE_NODES, Model, Walker
from gi_cli.models.dfa import Dfa
from gi_cli.models.fields import Name
from gi_cli.models.paths import STOP_CHANCE
from gi_cli.models.views import Derivation, Graph, Table
from gi_cli.tokens import Tokenizer, Word, show_symbol

TICK_SYMBOLS = 40


class Factors(Model):
    """`relation` says what a factor is. `symbols` may hold more than the factors do."""

    kind = "factors"
    keys = ("relation", "n", "symbols", "tier", "factors")
    relation: str

    def __init__(self, n: int, factors: Strings, symbols: Sequence[str], tokens: Tokenizer) -> None:
        super().__init__(filter(None, (*symbols, *factors.symbols)), tokens)
        self.n = n
        self.factors = factors.select(shortlex_rows(factors))

    def fields(self) -> dict[str, Any]:
        unused = not set(self.symbols) <= set(self.factors.symbols)
        return {
            "relation": Name(self.relation),
            "n": self.n,
            **({"symbols": self.symbols} if unused else {}),
            "factors": grams.factors_field(self.factors),
        }

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Any:
        n = document.need("n").integer(1, grams.MAX_N)
        relation, declared, tier = document.get("relation"), document.get("symbols"), document.get("tier")
        symbols = declared.symbols() if declared else ()
        items = document.need("factors").items()
        if relation and relation.choice(("substring", "subsequence")) == "subsequence":
            if tier:
                raise tier.error("a tier goes with substrings, not subsequences")
            for item in items:
                if not 1 <= len(item.items()) <= n:
                    raise item.error(f"a subsequence has from 1 to {n} symbols")
            return Piecewise(n, strings_of(item.symbols() for item in items), symbols, tokens)
        factors = strings_of(grams.read_window(item, n) for item in items)
        if tier and (stray := sorted(set(factors.symbols) - {"", *tier.symbols()})):
            raise tier.error(f"the factors use {stray[0]!r}, which is not on the tier")
        return Local(n, factors, symbols, tokens, tier.symbols() if tier else None)

    def sizes(self) -> dict[str, int]:
        return {"factors": len(self.factors)}

    def _listed(self) -> Table:
        return Table("Factors", (), [(grams.show_factor(factor, self.tokens),) for factor in self.factors.words()])


class Local(Factors):
    """Strictly local: the factors are the padded windows of n symbols, once those off the `tier` are erased."""

    relation = "substring"

    def __init__(
        self, n: int, factors: Strings, symbols: Sequence[str], tokens: Tokenizer, tier: Sequence[str] | None = None
    ) -> None:
        super().__init__(n, factors, (*symbols, *(tier or ())), tokens)
        self.tier = self.symbols if tier is None else tuple(sorted(set(tier)))
        self.erased = frozenset(self.symbols) - set(self.tier)

    def fields(self) -> dict[str, Any]:
        *head, factors = super().fields().items()
        return dict([*head, *[("tier", self.tier)] * bool(self.erased), factors])

    @cached_property
    def _on_tier(self) -> Dfa:
        windows = Windows(self.n)
        windows.add_factors(self.factors, self.factors.codes_in({symbol: i for i, symbol in enumerate(self.tier)}))
        return Dfa(windows.automaton(), self.tier, self.tokens)

    @cached_property
    def _stored(self) -> frozenset[Word]:
        return frozenset(self.factors.words())

    def _projected(self, word: Word) -> Word:
        return tuple(symbol for symbol in word if symbol not in self.erased) if self.erased else word

    def member(self, word: Word) -> bool:
        return self._on_tier.member(self._projected(word))

    def verdicts(self, strings: Strings) -> bytes:
        if self.erased:
            strings = strings.renamed({symbol: symbol for symbol in strings.symbols if symbol not in self.erased})
        return self._on_tier.verdicts(strings)

    def fault(self, word: Word) -> str:
        places = [place for place, symbol in enumerate(word, 1) if symbol not in self.erased]
        windows = grams.windows_of(self._projected(word), self.n)
        at = next(i for i, window in enumerate(windows) if window not in self._stored)
        where = f"at symbol {places[at]}" if at < len(places) else "at the end"
        noun = "tier factor" if self.erased else "factor"
        return f"{where}, the {noun} {grams.show_factor(windows[at], self.tokens)} is forbidden"

    def derivation(self, word: Word) -> Derivation:
        windows = grams.windows_of(self._projected(word), self.n)
        steps = [(grams.show_factor(window, self.tokens), window in self._stored) for window in windows]
        return grams.chain_derivation(self.member(word), steps)

    def walker(self) -> Walker:
        return self if self.erased else self._on_tier

    def start(self) -> int:
        return 0

    def is_final(self, state: int) -> bool:
        return self._on_tier.is_final(state)

    def moves(self, state: int) -> dict[str, int]:
        return dict(sorted((self._on_tier.moves(state) | dict.fromkeys(self.erased, state)).items()))

    def to_dfa(self) -> Dfa:
        return super().to_dfa() if self.erased else self._on_tier.to_dfa()

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        return (self.to_dfa() if self.erased else self._on_tier).members(max_length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        erased = sorted(self.erased)
        for word in self._on_tier.random_members(rng, max_length):
            symbols = list(word)
            while erased and len(symbols) != max_length and rng.random() > STOP_CHANCE:
                symbols.insert(rng.randint(0, len(symbols)), rng.choice(erased))
            yield tuple(symbols)

    def is_universal(self) -> bool:
        if not self.erased:
            return self._on_tier.is_universal()
        return self.member(()) and (not self.tier or self._on_tier.is_universal())

    def describe(self) -> str:
        model = f"{self.n}-gram model with {counted(len(self.factors), 'factor')}"
        if self.erased:
            return f"{model} on a tier of {counted(len(self.tier), 'symbol')}"
        return f"{model}; {self._on_tier.describe_language()}"

    def tables(self) -> list[Table]:
        table = self._ticks() if self.n == 2 and len(self.tier) <= TICK_SYMBOLS else self._listed()
        return [table._replace(note=self._tier_note())]

    def _tier_note(self) -> str:
        return "On the tier " + ", ".join(map(show_symbol, self.tier)) if self.erased else ""

    def _ticks(self) -> Table:
        """Fowlie's table: a tick where the column's symbol may follow the row's."""
        allowed = {grams.marked(factor) for factor in self._stored}
        heads = (grams.LEFT, *map(show_symbol, self.tier), grams.RIGHT)
        return Table(
            "", ("", *heads), [(row, *("✓" * ((row, column) in allowed) for column in heads)) for row in heads]
        )

    def view(self, name: str) -> list[Table]:
        if name != "forbidden":
            return super().view(name)
        forbidden = grams.forbidden_substrings(self._stored, self.tier, self.n)
        return [grams.forbidden_table(forbidden, self.tokens, "tier factors" if self.erased else "factors")]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        graph = self._on_tier.to_dfa().graph(max_nodes)
        loops = f"Every state also loops on the {counted(len(self.erased), 'symbol')} off the tier" * bool(self.erased)
        return graph._replace(caption="\n".join(filter(None, [graph.caption, loops])))


class Piecewise(Factors):
    """Strictly piecewise: the factors are the subsequences of at most n symbols."""

    relation = "subsequence"

    @cached_property
    def _trie(self) -> Subsequences:
        trie = Subsequences(self.n, len(self.symbols))
        trie.add_factors(self.factors, self.factors.codes_in(self.numbers))
        return trie

    def _missing(self, word: Word) -> tuple[int, int]:
        strings = strings_of([word])
        return self._trie.read(strings, 0, strings.codes_in(self.numbers), False)

    def member(self, word: Word) -> bool:
        return self._missing(word)[0] < 0

    def verdicts(self, strings: Strings) -> bytes:
        return self._trie.verdicts(strings, strings.codes_in(self.numbers))

    def _culprit(self, word: Word) -> tuple[int, str]:
        place, node = self._missing(word)
        factor = (*(self.symbols[code] for code in self._trie.spell(node)), word[place])
        return place, "…".join(map(show_symbol, factor))

    def fault(self, word: Word) -> str:
        place, factor = self._culprit(word)
        return f"at symbol {place + 1}, the subsequence {factor} is forbidden"

    def derivation(self, word: Word) -> Derivation:
        """Each symbol in turn, as long as every subsequence that it ends is stored."""
        accepted = self.member(word)
        place, factor = (len(word), "") if accepted else self._culprit(word)
        steps = [(f"…{show_symbol(symbol)}", True) for symbol in word[:place]]
        return grams.chain_derivation(accepted, steps + [(factor, False)] * (not accepted))

    # A state is the set of subsequences met so far that are shorter than n.

    def walker(self) -> Walker:
        return self

    def start(self) -> frozenset[int]:
        return frozenset([0])

    def is_final(self, state: frozenset[int]) -> bool:
        return True

    def moves(self, state: frozenset[int]) -> dict[str, frozenset[int]]:
        return {symbol: self._after(state, symbol) for symbol in self._allowed(state)}

    @cached_property
    def _followers(self) -> dict[int, set[str]]:
        followers: dict[int, set[str]] = {}
        for parent, code in zip(self._trie.parent[1:], self._trie.symbol[1:], strict=True):
            followers.setdefault(parent, set()).add(self.symbols[code])
        return followers

    def _allowed(self, state: frozenset[int]) -> list[str]:
        return sorted(set.intersection(*sorted((self._followers.get(node, set()) for node in state), key=len)))

    def _after(self, state: frozenset[int], symbol: str) -> frozenset[int]:
        trie = self._trie
        return state.union(trie.child(node, self.numbers[symbol]) for node in state if trie.depth[node] + 1 < self.n)

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        return grams.unfolded(self, max_length).members(max_length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        while True:
            word: list[str] = []
            state = self.start()
            while len(word) != max_length and rng.random() > STOP_CHANCE and (allowed := self._allowed(state)):
                word.append(rng.choice(allowed))
                state = self._after(state, word[-1])
            yield tuple(word)

    def is_universal(self) -> bool:
        return len(self.factors) == sum(len(self.symbols) ** length for length in range(1, self.n + 1)) > 0

    def describe(self) -> str:
        model = f"strictly {self.n}-piecewise model with {counted(len(self.factors), 'subsequence')}"
        return model + "; the language is every string of these symbols" * self.is_universal()

    def tables(self) -> list[Table]:
        return [self._listed()._replace(title="Subsequences")]

    def view(self, name: str) -> list[Table]:
        if name != "forbidden":
            return super().view(name)
        allowed = dict.fromkeys([(), *self.factors.words()])
        longer = ((*factor, symbol) for factor in allowed if len(factor) < self.n for symbol in self.symbols)
        forbidden = (
            grams.marked(factor)
            for factor in longer
            if factor not in allowed and all(factor[:i] + factor[i + 1 :] in allowed for i in range(len(factor)))
        )
        return [grams.forbidden_table(forbidden, self.tokens, "subsequences")]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return grams.unfolded_graph(self, max_nodes)
