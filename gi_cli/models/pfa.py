"""The `pfa` kind: a probabilistic automaton, deterministic or not.

Its language is the strings that have a path. Smoothing, which makes every string possible, bears on `surprisals` alone.
"""

import math
import random
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, count
from typing import Any, Self

from gi_cli.core.automaton import Automaton
from gi_cli.core.document import Value
from gi_cli.core.stochastic.file import read_weighted, transition_lines
from gi_cli.core.stochastic.predictor import Predictor
from gi_cli.core.stochastic.weighted import Weighted
from gi_cli.core.strings import Strings, strings_of
from gi_cli.errors import LimitError, counted
from gi_cli.models.base import PICTURE_NODES, Comparison, Model, Walker
from gi_cli.models.dfa import Dfa
from gi_cli.models.faults import THE_END, unexpected
from gi_cli.models.fields import Verbatim, as_key
from gi_cli.models.views import Derivation, Edge, Graph, Node, Table
from gi_cli.progress import beat
from gi_cli.tokens import Text, Tokenizer, Word, quoted, show_symbol

MAX_SMOOTHING = 1000.0
MAX_GENERATED = 5_000_000  # symbols in one random string
MAX_REJECTED = 2000  # symbols of random strings that prove too long, before the next is steered to an end
MAX_SUBSET_ARCS = 200_000  # of the deterministic automaton that lists the members of one that is not


class Pfa(Model):
    """`automaton` is over `symbols`, which must be sorted, and each of its states has a way to stop.

    With no `smoothing`, its visits are not those of a sample. A hand-written automaton keeps its `names` until saved.
    """

    kind = "pfa"
    keys = ("start", "final", "transitions", "smoothing", "visits")

    def __init__(
        self,
        automaton: Weighted,
        symbols: Sequence[str],
        tokens: Tokenizer,
        smoothing: float,
        names: Sequence[str] | None = None,
    ) -> None:
        super().__init__(symbols, tokens)
        self.automaton = automaton
        self.smoothing = smoothing
        self.names = names
        self.deterministic = automaton.is_deterministic()

    def fields(self) -> dict[str, Any]:
        automaton = self.automaton
        lines = transition_lines(automaton, [as_key(symbol) for symbol in self.symbols])
        visits = {state: int(n) if n.is_integer() else n for state, n in enumerate(automaton.visits)}
        return {
            "start": 0,
            "final": {state: chance for state, chance in enumerate(automaton.stop) if chance},
            "transitions": Verbatim(["\n", *lines]) if lines else {},
            **({"smoothing": self.smoothing, "visits": visits} if self.smoothing else {}),
        }

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        given = document.get("smoothing")
        smoothing = given.number(0.0, MAX_SMOOTHING) if given else 0.0
        automaton, symbols, names = read_weighted(document, smoothing > 0)
        if not smoothing:
            automaton.visits = automaton.expected_visits()
        return cls(automaton, symbols, tokens, smoothing, names)

    def name(self, state: int) -> str:
        return self.names[state] if self.names else str(state)

    @cached_property
    def _skeleton(self) -> Automaton:
        return self.automaton.skeleton()

    # Membership

    def member(self, word: Word) -> bool:
        if self.deterministic:
            return self._skeleton.accepts(word, self.numbers)
        return bool(self.verdicts(strings_of([word]))[0])

    def verdicts(self, strings: Strings) -> bytes:
        judge = self._skeleton if self.deterministic else self.automaton
        return judge.verdicts(strings, strings.codes_in(self.numbers))

    def _layers(self, word: Word) -> list[dict[int, tuple[float, int, float]]]:
        """Viterbi's table, as far as the word gets: for each state the best log probability, and the last step."""
        layers = [{0: (0.0, 0, 1.0)}]
        for symbol in word:
            beat()
            layer: dict[int, tuple[float, int, float]] = {}
            for state, (score, _, _) in layers[-1].items():
                for after, chance in self.automaton.targets(state, self.numbers.get(symbol, -1)):
                    step = score + math.log(chance), state, chance
                    layer[after] = max(step, layer.get(after, step))
            if not layer:
                break
            layers.append(layer)
        return layers

    def fault(self, word: Word) -> str:
        *before, states = self._layers(word)
        weights: dict[str, float] = {}
        best = max(states.values())[0]
        for state, (score, _, _) in states.items():
            options = [(quoted(self.symbols[code]), chance) for code, _, chance in self.automaton.arcs(state)]
            for option, chance in [*options, (THE_END, self.automaton.stopping(state))]:
                if chance:
                    weights[option] = weights.get(option, 0) + chance * math.exp(score - best)
        likeliest = sorted(weights, key=lambda option: -weights[option])
        return unexpected(word, len(before), "the model", likeliest, len(likeliest))

    def derivation(self, word: Word) -> Derivation:
        """The likeliest path."""
        layers = self._layers(word)
        stops = {state: self.automaton.stopping(state) for state in layers[-1] if len(layers) > len(word)}
        ends = {state: layers[-1][state][0] + math.log(stop) for state, stop in stops.items() if stop}
        states = [max(ends, key=ends.__getitem__) if ends else max(layers[-1], key=layers[-1].__getitem__)]
        for layer in reversed(layers[1:]):
            states.append(layer[states[-1]][1])
        states.reverse()
        rows = [
            (self.name(states[i]), show_symbol(word[i]), self.name(after), f"{layers[i + 1][after][2]:.4g}")
            for i, after in enumerate(states[1:])
        ]
        nodes = [Node(self.name(state), "final" if self.automaton.stop[state] else "state") for state in states]
        edges = [Edge(i, i + 1, f"{symbol} {chance}") for i, (_, symbol, _, chance) in enumerate(rows)]
        rows += [(self.name(states[-1]), "", "stop", f"{stops[states[-1]]:.4g}")] if ends else []
        table = Table(
            "" if self.deterministic else "The likeliest path", ("state", "symbol", "next", "probability"), rows
        )
        return Derivation(bool(ends), [table], graph=Graph(nodes, edges, starts=[0]))

    # Probabilities

    def surprisals(self, strings: Strings) -> Iterator[list[float]]:
        codes = strings.codes_in(self.numbers)
        predictor = Predictor(self.automaton, len(self.symbols), self.smoothing)
        return (predictor.surprisals(strings, codes, row) for row in range(len(strings)))

    def probability(self, text: Text) -> float:
        """Of one string, before smoothing: 0 unless it is accepted."""
        masses = {0: 1.0}
        for symbol in self.tokens.split(text):
            before, masses = masses, {}
            for state, mass in before.items():
                for after, chance in self.automaton.targets(state, self.numbers.get(symbol, -1)):
                    masses[after] = masses.get(after, 0.0) + mass * chance
        return math.fsum(mass * self.automaton.stopping(state) for state, mass in masses.items())

    def compare_with(self, other: Model) -> Comparison | None:
        from gi_cli.models.pfa_equality import compare

        return compare(self, other) if isinstance(other, Pfa) else None

    # The language

    def walker(self) -> Walker:
        return self._support if self.deterministic else _Subsets(self)

    @cached_property
    def _support(self) -> Dfa:
        """For a deterministic automaton only."""
        return Dfa(self._skeleton, self.symbols, self.tokens)

    def to_dfa(self) -> Dfa:
        if self.deterministic:
            return self._support.to_dfa()
        return Dfa.from_walker(self.walker(), self.symbols, self.tokens, max_arcs=MAX_SUBSET_ARCS)

    def _is_finite(self) -> bool:
        return len(self._skeleton.topological_order()) == self.automaton.size

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        if self.deterministic or self._is_finite():
            yield from self.to_dfa().members(max_length)
            return
        for length in count() if max_length is None else range(max_length + 1):  # the whole of it may be too large
            dfa = Dfa.from_walker(self.walker(), self.symbols, self.tokens, length, MAX_SUBSET_ARCS)
            yield from (word for word in dfa.members(length) if len(word) == length)

    def random_members(self, rng: random.Random, max_length: int | None = None) -> Iterator[Word]:
        """From the distribution, given that the string is short enough. If hardly any is, only nearly so."""
        distance = self._skeleton.distances()
        limit = MAX_GENERATED if max_length is None else min(max_length, MAX_GENERATED)

        @cache
        def choices(state: int) -> tuple[list[tuple[int, int, float]], list[float]]:
            stop = self.automaton.stopping(state)
            arcs = self.automaton.arcs(state) + [(-1, state, stop)] * (stop > 0)
            return arcs, list(accumulate(chance for _, _, chance in arcs))

        def walk(steered: bool) -> Word | None:
            word: list[str] = []
            state = 0
            while len(word) + distance[state] <= limit:
                arcs, cumulative = choices(state)
                if steered:
                    arcs = [arc for arc in arcs if arc[0] < 0 or len(word) + distance[arc[1]] < limit]
                    cumulative = list(accumulate(chance for _, _, chance in arcs))
                code, state, _ = rng.choices(arcs, cum_weights=cumulative)[0]
                if code < 0:
                    return tuple(word)
                word.append(self.symbols[code])
            if limit == MAX_GENERATED:
                raise LimitError(
                    f"a random string passed {MAX_GENERATED:,} symbols, which is the limit; use --max-length"
                )
            return None

        while distance[0] <= limit:
            tries = (walk(steered=tried * (limit + 1) > MAX_REJECTED) for tried in count())
            yield next(word for word in tries if word is not None)

    # Showing

    def sizes(self) -> dict[str, int]:
        return {"states": self.automaton.size, "edges": len(self.automaton.symbol)}

    def facts(self) -> dict[str, Any]:
        return {"deterministic": self.deterministic, "smoothing": self.smoothing}

    def is_universal(self) -> bool:
        return self.deterministic and self._support.is_universal()

    def describe(self) -> str:
        kind = "deterministic PFA" if self.deterministic else "PFA"
        language = "finite" if self._is_finite() else "infinite"
        return f"{kind} with {counted(self.automaton.size, 'state')}; the language is {language}"

    def tables(self) -> list[Table]:
        shown = [show_symbol(symbol) for symbol in self.symbols]
        rows = []
        for state, visits in enumerate(self.automaton.visits):
            stop = self.automaton.stopping(state)
            steps = [(shown[code], self.name(after), chance) for code, after, chance in self.automaton.arcs(state)]
            name = ("→" if state == 0 else " ") + self.name(state)
            traffic = f"{visits:,.0f}" if self.smoothing else f"{visits:.4g}"
            for symbol, after, chance in steps + [("", "stop", stop)] * (stop > 0):
                rows.append((name, traffic, symbol, after, f"{chance:.4g}"))
        note = "→ start; visits are " + ("those of the sample" if self.smoothing else "those expected of one string")
        return [Table("", ("state", "visits", "symbol", "next", "probability"), rows, note)]

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        from gi_cli.models.pfa_picture import traffic_graph

        return traffic_graph(self, max_nodes)


class _Subsets:
    """The subset construction."""

    def __init__(self, model: Pfa) -> None:
        self.model = model
        self.arcs = cache(model.automaton.arcs)

    def start(self) -> frozenset[int]:
        return frozenset([0])

    def is_final(self, state: frozenset[int]) -> bool:
        return any(self.model.automaton.stop[member] for member in state)

    def moves(self, state: frozenset[int]) -> dict[str, frozenset[int]]:
        targets: dict[int, set[int]] = {}
        for member in state:
            for code, after, _ in self.arcs(member):
                targets.setdefault(code, set()).add(after)
        return {self.model.symbols[code]: frozenset(targets[code]) for code in sorted(targets)}
