"""The `factor-sets` kind: a string is a member when its whole set of padded windows is a stored set."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings, strings_of
from gi_cli.core.windows import Windows, as_sets
from gi_cli.errors import counted
from gi_cli.models import grams
from gi_cli.models.base import PICTURE_NODES, Model, Walker
from gi_cli.models.fields import Verbatim
from gi_cli.models.views import Derivation, Graph, Table
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word

State = tuple[Word, frozenset[int]]  # the last n - 1 symbols, and the factors met so far
PATIENCE = 1_000  # walks in a row that may come to nothing before the search for random members turns to listing them


class FactorSets(Model):
    """Locally testable. `factors` are distinct and sorted, and each of `sets` is a rising tuple of their indexes."""

    kind = "factor-sets"
    keys = ("n", "factors", "sets")

    def __init__(self, n: int, factors: Sequence[Word], sets: Iterable[tuple[int, ...]], tokens: Tokenizer) -> None:
        super().__init__((symbol for factor in factors for symbol in factor if symbol), tokens)
        self.n = n
        self.factors = factors
        self.sets = dict.fromkeys(sorted(sets))

    def fields(self) -> dict[str, Any]:
        sets = Verbatim(["\n", *(f"  - {list(indexes)}\n" for indexes in self.sets)]) if self.sets else []
        return {"n": self.n, "factors": grams.factors_field(strings_of(self.factors)), "sets": sets}

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        n = document.need("n").integer(1, grams.MAX_N)
        written = [grams.read_window(item, n) for item in document.need("factors").items()]
        index = {factor: i for i, factor in enumerate(sorted(set(written)))}
        renumbered = [index[factor] for factor in written]
        sets = [
            tuple(sorted({renumbered[item.integer(0, len(written) - 1)] for item in row.items()}))
            for row in document.need("sets").items()
        ]
        return cls(n, list(index), sets, tokens)

    @cached_property
    def _index(self) -> dict[Word, int]:
        return {factor: i for i, factor in enumerate(self.factors)}

    @cached_property
    def _holders(self) -> list[set[int]]:
        """For each factor, the stored sets that have it."""
        holders: list[set[int]] = [set() for _ in self.factors]
        for number, indexes in enumerate(self.sets):
            for i in indexes:
                holders[i].add(number)
        return holders

    @cached_property
    def _ordered(self) -> list[tuple[int, ...]]:
        return list(self.sets)

    def _set_of(self, word: Word) -> tuple[int, ...]:
        return tuple(sorted({self._index.get(window, -1) for window in grams.windows_of(word, self.n)}))

    def member(self, word: Word) -> bool:
        return self._set_of(word) in self.sets

    def verdicts(self, strings: Strings) -> bytes:
        windows = Windows(self.n)
        met, starts = windows.scan(strings, self.n - 1, True)
        codes = vec[i32]([self._index.get(factor, -1) for factor in windows.factors(strings.symbols).words()])
        sets = as_sets(met, starts, codes)
        copies = sets.first_copies()
        stored = {row: tuple(sets.codes(int(row))) in self.sets for row in set(copies)}
        return bytes(map(stored.__getitem__, copies))

    def _show(self, indexes: Iterable[int]) -> str:
        return ", ".join(dict.fromkeys(grams.show_factor(self.factors[i], self.tokens) for i in indexes))

    def fault(self, word: Word) -> str:
        holding: set[int] | None = None
        for place, window in enumerate(grams.windows_of(word, self.n), 1):
            where = f"at symbol {place}" if place <= len(word) else "at the end"
            if window not in self._index:
                return f"{where}, the factor {grams.show_factor(window, self.tokens)} is in no stored set"
            holders = self._holders[self._index[window]]
            if not (holding := holders if holding is None else holding & holders):
                return f"{where}, no stored set has {self._show([self._index[window]])} beside the earlier factors"
        if holding is None:
            return "the empty set of factors is not stored"
        nearest = min((self._ordered[number] for number in sorted(holding)), key=len)
        return f"the nearest stored set also needs {self._show(sorted(set(nearest) - set(self._set_of(word)))[:5])}"

    def derivation(self, word: Word) -> Derivation:
        windows = dict.fromkeys(grams.windows_of(word, self.n))
        steps = [(grams.show_factor(window, self.tokens), window in self._index) for window in windows]
        return grams.chain_derivation(self.member(word), steps)

    def walker(self) -> Walker:
        return self

    def start(self) -> State:
        return ("",) * (self.n - 1), frozenset()

    def is_final(self, state: State) -> bool:
        context, met = state
        closing = (self._index.get((context + ("",) * self.n)[i : i + self.n], -1) for i in range(self.n - 1))
        return tuple(sorted(met.union(closing))) in self.sets

    @cached_property
    def _leaving(self) -> dict[Word, list[int]]:
        leaving: dict[Word, list[int]] = {}
        for i, factor in enumerate(self.factors):
            if factor[-1]:
                leaving.setdefault(factor[:-1], []).append(i)
        return leaving

    def moves(self, state: State) -> dict[str, State]:
        context, met = state
        holding = set.intersection(*sorted((self._holders[i] for i in met), key=len)) if met else None
        return {
            self.factors[i][-1]: (self.factors[i][1:], met | {i})
            for i in self._leaving.get(context, ())
            if holding is None or not holding.isdisjoint(self._holders[i])
        }

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        return grams.unfolded(self, max_length).members(max_length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        failures = 0
        while self.sets and failures < PATIENCE:
            beat()
            word = _tour([self.factors[i] for i in rng.choice(self._ordered)], self.n, rng)
            failures += 1
            if self.member(word) and (max_length is None or len(word) <= max_length):
                failures = 0
                yield word
        yield from grams.unfolded(self, max_length).random_members(rng, max_length)

    def sizes(self) -> dict[str, int]:
        return {"factors": len(self.factors), "sets": len(self.sets)}

    def describe(self) -> str:
        sizes = f"{counted(len(self.sets), 'set')} of {counted(len(self.factors), 'factor')}"
        return f"locally {self.n}-testable model with {sizes}"

    def is_universal(self) -> bool:
        return self.n == 1 and 0 < 2 ** min(len(self.symbols), 64) - 1 == len(self.sets) - (() in self.sets)

    def tables(self) -> list[Table]:
        return [Table("Sets of factors", (), [("{" + self._show(indexes) + "}",) for indexes in self.sets])]

    def view(self, name: str) -> list[Table]:
        if name != "forbidden":
            return super().view(name)
        forbidden = grams.forbidden_substrings(self.factors, self.symbols, self.n)
        required = [(self._show([i]),) for i, holders in enumerate(self._holders) if len(holders) == len(self.sets)]
        return [
            grams.forbidden_table(forbidden, self.tokens, "factors"),
            Table("Required factors (in every set)", (), required, "" if required else "None."),
        ]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return grams.unfolded_graph(self, max_nodes)


def _tour(factors: list[Word], n: int, rng: random.Random) -> Word:
    """A random word that uses all these windows and no others, if there is one.

    The windows are the edges of a graph on contexts. The walk covers the part that it can return from, in random
    order, before it takes the edge that leaves that part for good.
    """
    edges = [factor for factor in factors if factor[-1]]
    forwards: dict[Word, list[Word]] = {}
    backwards: dict[Word, list[Word]] = {}
    for edge in edges:
        forwards.setdefault(edge[:-1], []).append(edge)
        backwards.setdefault(edge[1:], []).append(edge)
    here = ("",) * (n - 1)
    word: list[str] = []
    unused = dict.fromkeys(edges)

    def ways(arcs: dict[Word, list[Word]], far_end: slice) -> dict[Word, Word]:
        found: dict[Word, Word] = {here: ()}
        for context in (queue := [here]):
            for edge in arcs.get(context, ()):
                if found.setdefault(edge[far_end], edge) is edge:
                    queue.append(edge[far_end])
        return found

    def go(goal: Word, way: dict[Word, Word]) -> None:
        steps = []
        while edge := way.get(goal):
            steps.append(edge[-1])
            unused.pop(edge, None)
            goal = edge[:-1]
        word.extend(reversed(steps))

    while True:
        way, returning = ways(forwards, slice(1, None)), ways(backwards, slice(-1))
        inner = [edge for edge in edges if edge[:-1] in way and edge[1:] in returning]
        choices = [edge for edge in inner if edge in unused]
        if inner and rng.random() < 0.3:
            choices = inner
        choices = choices or [edge for edge in unused if edge[:-1] in way and edge[:-1] in returning]
        if not choices:
            closing = [factor[:-1] for factor in factors if not factor[-1] and factor[-2]]
            go(closing[0] if closing else here, way)
            return tuple(word)
        edge = rng.choice(choices)
        go(edge[:-1], way)
        word.append(edge[-1])
        unused.pop(edge, None)
        here = edge[1:]
