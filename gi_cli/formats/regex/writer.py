"""From an automaton to a regular expression, by state elimination (Brzozowski and McCluskey 1963).

The next state to go is the one that adds the least text (Delgado and Morais 2004). The expression is unambiguous, as
the automaton is deterministic.
"""

import heapq
from collections.abc import Iterable
from itertools import groupby, takewhile
from math import inf
from typing import NamedTuple

from gi_cli.errors import LimitError
from gi_cli.models.base import Model
from gi_cli.models.dfa import Dfa
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer

MAX_LENGTH = 1_000_000  # characters
MAX_DEPTH = 200  # nested groups: `re` parses them by recursion
TRIAL_STATES = 1_000
NOTHING = "(?!)"


class Factor(NamedTuple):
    """An atom, or its repetition. A repetition has a `body`, and one literal character has a `character`."""

    atom: str
    least: int = 1
    most: float = 1
    body: tuple["Factor", ...] = ()
    character: str = ""
    depth: int = 0


Sequence = tuple[Factor, ...]


class Label:
    """The alternatives that lead from one state to another."""

    def __init__(self) -> None:
        self.alternatives: list[Sequence] = []
        self.size = 0


def write(model: Model) -> str:
    """A pattern for `re.fullmatch`, over the text that `model.tokens` joins."""
    dfa = model.to_dfa()
    states = dfa.automaton.size
    if (
        states // 8 > TRIAL_STATES
    ):  # a part needs no more text than the whole, and a tangled one reaches the limit sooner
        _paths(dfa, states // 8)
    label = _paths(dfa, states)
    if label is None:
        return NOTHING
    factors = _sequence(label.alternatives)
    if len(factors) == 1 and factors[0].atom.startswith("(?:") and not factors[0].body:
        return factors[0].atom[3:-1]
    return _text(factors) or "(?:)"


def _paths(dfa: Dfa, states: int) -> Label | None:
    """The accepting paths that keep to the first `states` states."""
    graph = _Graph()
    start, end = graph.add_automaton(dfa, states)
    graph.eliminate(range(start))
    return graph.after[start].get(end)


class _Graph:
    def __init__(self) -> None:
        self.after: dict[int, dict[int, Label]] = {}
        self.before: dict[int, dict[int, Label]] = {}
        self.size = 0

    def add_automaton(self, dfa: Dfa, states: int) -> tuple[int, int]:
        """Gives a new start and a new end, which are numbered after the other states."""
        automaton = dfa.automaton
        opening, separator, closing = map(_literal, _punctuation(dfa.tokens))
        symbols = [_literal(_spelling(symbol, dfa.tokens)) for symbol in dfa.symbols]
        # Where symbols are separated, a copy of the initial state reads the first one, with no separator.
        initial, start, end = states if separator else 0, states + 1, states + 2
        for state in range(end + 1):
            self.after[state], self.before[state] = {}, {}
        self.add(start, initial, opening)
        for state in range(states + bool(separator)):
            beat()
            original, lead = (0, ()) if state == initial and separator else (state, separator)
            if automaton.final[original]:
                self.add(state, end, closing)
            arcs: dict[int, list[Sequence]] = {}
            for arc in range(int(automaton.first[original]), int(automaton.first[original + 1])):
                if automaton.target[arc] < states:
                    arcs.setdefault(automaton.target[arc], []).append(symbols[automaton.symbol[arc]])
            for target, alternatives in arcs.items():
                self.add(state, target, lead + _sequence(alternatives))
        return start, end

    def add(self, source: int, target: int, sequence: Sequence) -> None:
        label = self.after[source].get(target)
        if label is None:
            label = self.after[source][target] = self.before[target][source] = Label()
        size = sum(len(factor.atom) for factor in sequence)
        label.alternatives.append(sequence)
        label.size += size
        self.size += size
        if self.size > MAX_LENGTH:
            raise _too_large(f"be longer than {MAX_LENGTH:,} characters")

    def eliminate(self, states: Iterable[int]) -> None:
        weights = {state: self._weight(state) for state in states}
        queue = [(weight, -state) for state, weight in weights.items()]
        heapq.heapify(queue)
        while queue:
            beat()
            weight, negated = heapq.heappop(queue)
            if weights.get(-negated) == weight:
                del weights[-negated]
                for neighbour in self._bypass(-negated):
                    # Weighing a hub after each of its neighbours would take quadratic time.
                    if neighbour in weights and len(self.after[neighbour]) + len(self.before[neighbour]) < 100:
                        weights[neighbour] = self._weight(neighbour)
                        heapq.heappush(queue, (weights[neighbour], -neighbour))

    def _weight(self, state: int) -> tuple[int, int]:
        """The text that eliminating the state adds, and then the text that it handles."""
        into = [label.size for source, label in self.before[state].items() if source != state]
        out = [label.size for target, label in self.after[state].items() if target != state]
        loop = self.after[state][state].size if state in self.after[state] else 0
        added = sum(into) * (len(out) - 1) + sum(out) * (len(into) - 1) + loop * (len(into) * len(out) - 1)
        return added, sum(into) + sum(out)

    def _bypass(self, state: int) -> list[int]:
        """Join each way in to each way out. Gives the neighbours."""
        before, after = self.before.pop(state), self.after.pop(state)
        before.pop(state, None)
        self.size -= sum(label.size for label in (*before.values(), *after.values()))
        loop = _repeated(_sequence(after.pop(state).alternatives), inf) if state in after else ()
        ways_out = {target: _sequence(label.alternatives) for target, label in after.items()}
        for target in after:
            del self.before[target][state]
        for source, label in before.items():
            del self.after[source][state]
            way_in = _joined(_sequence(label.alternatives), loop)
            for target, way_out in ways_out.items():
                self.add(source, target, _joined(way_in, way_out))
        return [*before, *after]


def _too_large(how: str) -> LimitError:
    return LimitError(f"the regular expression would {how}; export the automaton itself, with --to att or aalpy")


def _punctuation(tokens: Tokenizer) -> tuple[str, str, str]:
    """What comes before, between and after the symbols of a string's text."""
    return {"words": ("", " ", ""), "list": ("[", ", ", "]")}.get(tokens.mode, ("", "", ""))


def _spelling(symbol: str, tokens: Tokenizer) -> str:
    return tokens.join([symbol])[1:-1] if tokens.mode == "list" else symbol


def _literal(text: str) -> Sequence:
    return tuple(Factor(_escaped(character, r".^$*+?{}[]\|()"), character=character) for character in text)


def _escaped(character: str, special: str) -> str:
    if character in special:
        return "\\" + character
    return character if character.isprintable() else character.encode("unicode_escape").decode()


def _text(sequence: Sequence) -> str:
    return "".join(factor.atom + _quantifier(factor) for factor in sequence)


def _quantifier(factor: Factor) -> str:
    short = {(1, 1): "", (0, 1): "?", (0, inf): "*", (1, inf): "+"}
    return short.get((factor.least, factor.most), f"{{{factor.least},{'' if factor.most == inf else factor.most}}}")


def _joined(left: Sequence, right: Sequence) -> Sequence:
    """One after the other. A repetition at the seam takes in a copy beside it, so that `a a*` is `a+`."""
    if right and (body := right[0].body) and left[-len(body) :] == body:
        return (*left[: -len(body)], _once_more(right[0]), *right[1:])
    if left and (body := left[-1].body) and right[: len(body)] == body:
        return (*left[:-1], _once_more(left[-1]), *right[len(body) :])
    return left + right


def _once_more(factor: Factor) -> Factor:
    return factor._replace(least=factor.least + 1, most=factor.most + 1)


def _repeated(sequence: Sequence, most: float) -> Sequence:
    """Zero or more times, up to `most`, which is 1 or infinite."""
    if not sequence:
        return ()
    if len(sequence) > 1 or sequence[0].least > 1:
        return (_group([sequence])._replace(least=0, most=most, body=sequence),)
    only = sequence[0]
    return (Factor(only.atom, 0, only.most * most, only.body or sequence, depth=only.depth),)


def _group(alternatives: list[Sequence]) -> Factor:
    depth = 1 + max(factor.depth for sequence in alternatives for factor in sequence)
    if depth > MAX_DEPTH:
        raise _too_large(f"nest more than {MAX_DEPTH} groups")
    return Factor(f"(?:{'|'.join(map(_text, alternatives))})", depth=depth)


def _sequence(alternatives: list[Sequence]) -> Sequence:
    """Alternatives as one sequence, with what they all start or end with written once."""
    if len(alternatives) == 1:
        return alternatives[0]
    head = _common_start(alternatives)
    rests = [sequence[len(head) :] for sequence in alternatives]
    tail = _common_start([sequence[::-1] for sequence in rests])[::-1]
    rests = [sequence[: len(sequence) - len(tail)] for sequence in rests]
    characters = sorted(rest[0].character for rest in rests if len(rest) == 1 and rest[0].character)
    choices = [rest for rest in rests if len(rest) > 1 or (rest and not rest[0].character)]
    if characters:
        choices.insert(0, _literal(characters[0]) if len(characters) == 1 else (Factor(_class(characters)),))
    middle = choices[0] if len(choices) == 1 else (_group(choices),)
    return _joined(_joined(head, _repeated(middle, 1) if () in rests else middle), tail)


def _common_start(sequences: list[Sequence]) -> Sequence:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return tuple(column[0] for column in columns)


def _class(characters: list[str]) -> str:
    parts = []
    for _, run in groupby(enumerate(characters), lambda item: ord(item[1]) - item[0]):
        members = [_escaped(character, r"\]^-[&~|") for _, character in run]
        parts.append(f"{members[0]}-{members[-1]}" if len(members) > 3 else "".join(members))
    return f"[{''.join(parts)}]"
