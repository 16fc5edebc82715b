"""The `dfa` kind: a deterministic automaton, with no transition where no member can follow."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.automaton import Automaton, from_arcs
from gi_cli.core.document import Value
from gi_cli.core.minimise import minimised
from gi_cli.core.strings import Strings
from gi_cli.core.transitions import read_transitions
from gi_cli.core.yaml_lines import transition_lines
from gi_cli.errors import LimitError, counted
from gi_cli.models import paths
from gi_cli.models.base import PICTURE_NODES, Model, Walker
from gi_cli.models.faults import unexpected
from gi_cli.models.fields import Verbatim, as_key
from gi_cli.models.pictures import automaton_graph
from gi_cli.models.views import Derivation, Edge, Graph, Node, Table
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word, quoted, show_symbol

MAX_ARCS = 1_000_000  # of an automaton that is built state by state from another kind of model
GRID_SYMBOLS = 16


class Dfa(Model):
    """`automaton` is over `symbols`, which must be sorted. It is `canonical` if minimal and numbered breadth first.

    A hand-written automaton keeps its states and their `names` until it is saved.
    """

    kind = "dfa"
    keys = ("symbols", "start", "final", "transitions")

    def __init__(
        self,
        automaton: Automaton,
        symbols: Sequence[str],
        tokens: Tokenizer,
        *,
        canonical: bool = False,
        names: Sequence[str] | None = None,
    ) -> None:
        super().__init__(symbols, tokens)
        if self.symbols != tuple(symbols):
            raise ValueError("an automaton's symbols must be sorted and distinct")
        self.automaton = automaton
        self.canonical = canonical
        self.names = names

    @classmethod
    def minimal(cls, automaton: Automaton, symbols: Sequence[str], tokens: Tokenizer) -> Self:
        return cls(minimised(automaton), symbols, tokens, canonical=True)

    @classmethod
    def from_walker(
        cls,
        walker: Walker,
        symbols: Sequence[str],
        tokens: Tokenizer,
        max_length: int | None = None,
        max_arcs: int = MAX_ARCS,
    ) -> Self:
        """The minimal automaton of a walker. With `max_length`, it is right only up to that length."""
        codes = {symbol: code for code, symbol in enumerate(symbols)}
        states = [(walker.start(), 0)]
        numbers = {states[0][0]: 0}
        sources, labels, targets = [], [], []
        for source, (state, depth) in enumerate(states):
            beat()
            for symbol, after in walker.moves(state).items() if depth != max_length else ():
                if numbers.setdefault(after, len(states)) == len(states):
                    states.append((after, depth + 1))
                sources.append(source)
                labels.append(codes[symbol])
                targets.append(numbers[after])
            if len(sources) > max_arcs:
                raise LimitError(f"as an automaton, this model has over {max_arcs:,} transitions, which is the limit")
        final = vec[i32]([int(walker.is_final(state)) for state, _ in states])
        return cls.minimal(from_arcs(vec[i32](sources), vec[i32](labels), vec[i32](targets), final), symbols, tokens)

    def to_dfa(self) -> "Dfa":
        return self if self.canonical else Dfa.minimal(self.automaton, self.symbols, self.tokens)

    def fields(self) -> dict[str, Any]:
        automaton = self.to_dfa().automaton
        keys = [as_key(symbol).encode() for symbol in self.symbols]
        chunks = (
            transition_lines(automaton, keys, low, min(low + 100_000, automaton.size))
            for low in range(0, automaton.size, 100_000)
        )
        unused = len(set(automaton.symbol)) < len(self.symbols)
        return {
            **({"symbols": self.symbols} if unused else {}),
            "start": 0,
            "final": [state for state, final in enumerate(automaton.final) if final],
            "transitions": Verbatim(["\n", *chunks]) if len(automaton.symbol) else {},
        }

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        automaton, symbols, names = read_transitions(document)
        return cls(automaton, symbols, tokens, names=names)

    def member(self, word: Word) -> bool:
        return self.automaton.accepts(word, self.numbers)

    def verdicts(self, strings: Strings) -> bytes:
        return self.automaton.verdicts(strings, strings.codes_in(self.numbers))

    def name(self, state: int) -> str:
        return self.names[state] if self.names else str(state)

    def path(self, word: Word) -> list[int]:
        """The states that the word passes, as far as it gets."""
        states = [0]
        for symbol in word:
            state = self.automaton.step(states[-1], self.numbers.get(symbol, -1))
            if state < 0:
                break
            states.append(state)
        return states

    def fault(self, word: Word) -> str:
        *before, state = self.path(word)
        arcs = self.automaton.arcs(state)
        options = (quoted(self.symbols[self.automaton.symbol[arc]]) for arc in arcs)
        return unexpected(word, len(before), f"state {self.name(state)}", options, len(arcs), self.is_final(state))

    def derivation(self, word: Word) -> Derivation:
        states = self.path(word)
        names = [self.name(state) for state in states]
        steps = list(zip(names, map(show_symbol, word), names[1:], strict=False))
        nodes = [Node(self.name(state), "final" if self.automaton.final[state] else "state") for state in states]
        edges = [Edge(i, i + 1, symbol) for i, (_, symbol, _) in enumerate(steps)]
        table = Table("", ("state", "symbol", "next"), steps)
        return Derivation(self.member(word), [table], graph=Graph(nodes, edges, starts=[0]))

    def walker(self) -> Walker:
        return self

    def start(self) -> int:
        return 0

    def is_final(self, state: int) -> bool:
        return bool(self.automaton.final[state])

    def moves(self, state: int) -> dict[str, int]:
        automaton = self.automaton
        return {self.symbols[automaton.symbol[arc]]: automaton.target[arc] for arc in automaton.arcs(state)}

    @cached_property
    def _trimmed(self) -> Automaton:
        return self.automaton if self.canonical else self.automaton.trimmed()

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        return paths.in_order(self._trimmed, self.symbols, max_length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        return paths.at_random(self._trimmed, self.symbols, rng, max_length)

    def sizes(self) -> dict[str, int]:
        return {"states": self.automaton.size, "edges": len(self.automaton.symbol)}

    def is_universal(self) -> bool:
        automaton = self._trimmed
        complete = len(automaton.symbol) == automaton.size * len(self.symbols) > 0
        return complete and all(automaton.final[int(state)] for state in automaton.target)

    def describe_language(self) -> str:
        automaton = self._trimmed
        if not any(automaton.final):
            return "the language is empty"
        if self.is_universal():
            return f"the language is every {'' if automaton.final[0] else 'non-empty '}string of these symbols"
        return f"the language is {'finite' if len(automaton.topological_order()) == automaton.size else 'infinite'}"

    def describe(self) -> str:
        return f"DFA with {counted(self.automaton.size, 'state')}; {self.describe_language()}"

    def tables(self) -> list[Table]:
        states = range(self.automaton.size)
        labels = [
            f"{'→' if state == 0 else ' '}{'*' if self.is_final(state) else ' '}{self.name(state)}" for state in states
        ]
        shown = {symbol: show_symbol(symbol) for symbol in self.symbols}
        rows: list[Sequence[str]] = []
        for label, moves in zip(labels, map(self.moves, states), strict=True):
            if len(shown) <= GRID_SYMBOLS:
                rows.append([label, *(self.name(moves[symbol]) if symbol in moves else "" for symbol in shown)])
            else:
                rows += [(label, shown[symbol], self.name(to)) for symbol, to in moves.items()] or [(label, "", "")]
        header = shown.values() if len(shown) <= GRID_SYMBOLS else ("symbol", "next")
        return [Table("", ("state", *header), rows, "→ start, * final")]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        return automaton_graph(self.automaton, self.symbols, self.names, max_nodes=max_nodes)
