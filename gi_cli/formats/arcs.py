"""An automaton as a plain list of arcs, as other tools write one. It need not be deterministic."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gi_cli.errors import GiError
from gi_cli.formats import modelfile
from gi_cli.models.base import Model
from gi_cli.models.classed import Classed
from gi_cli.models.dfa import Dfa
from gi_cli.models.pfa import Pfa
from gi_cli.tokens import Tokenizer, quoted

SLACK = 1e-3  # by which a state's probabilities may miss 1


class Arc(NamedTuple):
    """The empty `symbol` is an ε-move."""

    source: int
    symbol: str
    target: int
    chance: float = 1.0


class Arcs(NamedTuple):
    """State 0 starts. `finals` gives each final state's chance of stopping. Chances mean nothing unless `weighted`."""

    arcs: list[Arc]
    finals: dict[int, float]
    weighted: bool = False


def arcs_of(model: Model, notation: str, *, weights: bool = True) -> Arcs:
    """A regular model's arcs, by source state: with their probabilities if it has any and `weights` are wanted."""
    if isinstance(model, Pfa) and weights:
        machine = model.automaton
        states = range(machine.size)
        arcs = [Arc(q, model.symbols[code], to, chance) for q in states for code, to, chance in machine.arcs(q)]
        return Arcs(arcs, {q: machine.stopping(q) for q in states if machine.stopping(q)}, weighted=True)
    if model.walker() is None:
        kind = model.inner.kind if isinstance(model, Classed) else model.kind
        raise GiError(f"{notation} cannot hold a {kind} model; `gi export --help` says what each notation holds")
    dfa = model.to_dfa()
    states = range(dfa.automaton.size)
    arcs = [Arc(q, symbol, to) for q in states for symbol, to in dfa.moves(q).items()]
    return Arcs(arcs, {q: 1.0 for q in states if dfa.is_final(q)})


def tokens_for(symbols: Iterable[str], mode: str | None) -> Tokenizer:
    """`mode`, or else the simplest way to split text that can spell all the symbols."""
    distinct = sorted(set(symbols) - {""})
    for tokens in map(Tokenizer, [mode] if mode else ["chars", "words", "exact"]):
        misfit = next((symbol for symbol in distinct if tokens.mode != "list" and len(tokens.split(symbol)) != 1), None)
        if misfit is None:
            return tokens
    if mode:
        raise GiError(f"--tokens {mode} cannot spell the symbol {quoted(misfit or '')}; leave the option out")
    return Tokenizer("list")


def model_of(machine: Arcs, mode: str | None, name: str) -> Model:
    """A `pfa` if the weights are probabilities that sum to one at each state; else the minimal DFA of the language."""
    tokens = tokens_for((arc.symbol for arc in machine.arcs), mode)
    arcs = [arc._replace(symbol=arc.symbol and tokens.split([arc.symbol])[0]) for arc in machine.arcs if arc.chance]
    machine = Arcs(arcs, {state: chance for state, chance in machine.finals.items() if chance}, machine.weighted)
    if machine.weighted and _is_stochastic(machine):
        return modelfile.loads("".join(_pfa_lines(machine, tokens)), f"{name}, as a pfa")
    symbols = sorted({arc.symbol for arc in arcs} - {""})
    return Dfa.from_walker(_Subsets(machine), symbols, tokens)


def _is_stochastic(machine: Arcs) -> bool:
    totals = {0: 0.0} | {arc.target: 0.0 for arc in machine.arcs} | machine.finals
    for arc in machine.arcs:
        totals[arc.source] = totals.get(arc.source, 0.0) + arc.chance
    return all(arc.symbol for arc in machine.arcs) and all(math.isclose(t, 1, abs_tol=SLACK) for t in totals.values())


def _pfa_lines(machine: Arcs, tokens: Tokenizer) -> Iterator[str]:
    """The model file, so that one reader checks every PFA."""
    table: dict[int, dict[str, dict[int, float]]] = {}
    for source, symbol, target, chance in machine.arcs:
        targets = table.setdefault(source, {}).setdefault(symbol, {})
        targets[target] = min(1.0, targets.get(target, 0.0) + chance)
    head = {"gi": modelfile.VERSION, "kind": "pfa", "tokens": tokens.mode}
    return modelfile.field_chunks(head | {"start": 0, "final": machine.finals, "transitions": table})


class _Subsets:
    """The subset construction, as a `Walker`."""

    def __init__(self, machine: Arcs) -> None:
        self.finals = machine.finals
        self.leaving: dict[int, dict[str, list[int]]] = {}
        for source, symbol, target, _ in machine.arcs:
            self.leaving.setdefault(source, {}).setdefault(symbol, []).append(target)

    def _closed(self, states: list[int]) -> frozenset[int]:
        seen = set(states)
        for state in (queue := list(seen)):
            new = set(self.leaving.get(state, {}).get("", ())) - seen
            seen |= new
            queue += new
        return frozenset(seen)

    def start(self) -> frozenset[int]:
        return self._closed([0])

    def is_final(self, state: frozenset[int]) -> bool:
        return any(member in self.finals for member in state)

    def moves(self, state: frozenset[int]) -> dict[str, frozenset[int]]:
        after: dict[str, list[int]] = {}
        for member in state:
            for symbol, targets in self.leaving.get(member, {}).items():
                after.setdefault(symbol, []).extend(targets)
        return {symbol: self._closed(after[symbol]) for symbol in sorted(after) if symbol}
