"""The exact syntactic concept lattice of a regular language.

Two strings have the same contexts exactly when they move the states of the minimal automaton alike, so one string for
each element of the transition monoid stands for all strings. A context (l, r) matters only through the state that l
reaches and the set of states from which r is accepted. The monoid can have nⁿ elements, for n states.
"""

import numpy as np
from numpy.typing import NDArray

from gi_cli.errors import LimitError
from gi_cli.learners.table import context_order
from gi_cli.models.contexts import Context
from gi_cli.models.dfa import Dfa
from gi_cli.models.syntactic import SyntacticLattice
from gi_cli.progress import beat
from gi_cli.tokens import Word

MAX_ELEMENTS = 20_000
MAX_CELLS = 200_000_000  # elements × states × sets of states
MAX_CROSSES = 5_000_000

States = NDArray[np.int32]


def exact_lattice(dfa: Dfa) -> SyntacticLattice:
    """K is a shortest string of each element, and F a shortest context of each distinct column."""
    states = dfa.automaton.size
    _check(states * states * max(states, len(dfa.symbols)) <= MAX_CELLS)
    moves = {symbol: np.full(states + 1, states, np.int32) for symbol in dfa.symbols}  # the last state is dead
    for state in range(states):
        for symbol, after in dfa.moves(state).items():
            moves[symbol][state] = after
    final = np.array([*map(dfa.is_final, range(states)), False])
    if len(dfa.automaton.symbol) == states * len(dfa.symbols):  # nothing leads there
        moves, final = {symbol: move[:-1] for symbol, move in moves.items()}, final[:-1]

    strings, elements = _monoid(moves, len(final))
    lefts = {state: word for word, state in reversed(list(zip(strings, elements[:, 0].tolist(), strict=True)))}
    rights = {final[element].tobytes(): n for n, element in reversed(list(enumerate(elements)))}.values()
    _check(len(strings) * len(lefts) * len(rights) <= MAX_CELLS)
    columns: dict[bytes, Context] = {}
    for right in rights:
        beat()
        fits = np.packbits(final[elements[right]][elements.T], axis=1)  # for each state, the elements that r completes
        for state, left in lefts.items():
            context, column = (left, strings[right]), fits[state].tobytes()
            columns[column] = min(columns.get(column, context), context, key=context_order)
    ordered = sorted(columns, key=lambda column: context_order(columns[column]))
    table = np.unpackbits(np.array([np.frombuffer(column, np.uint8) for column in ordered]), 1, len(strings)).T
    _check(int(np.count_nonzero(table)) <= MAX_CROSSES)
    return SyntacticLattice(
        strings, [columns[key] for key in ordered], (row.nonzero()[0].tolist() for row in table), dfa
    )


def _monoid(moves: dict[str, States], states: int) -> tuple[list[Word], States]:
    """The first string of each element, breadth first, and where each element takes each state."""
    strings: list[Word] = [()]
    elements = [np.arange(states, dtype=np.int32)]
    seen = {elements[0].tobytes()}
    for word, element in zip(strings, elements, strict=True):
        beat()
        for symbol, move in moves.items():
            if (key := (after := move[element]).tobytes()) not in seen:
                seen.add(key)
                strings.append((*word, symbol))
                elements.append(after)
        _check(len(strings) <= MAX_ELEMENTS)
    return strings, np.array(elements)


def _check(within_limit: bool) -> None:
    if not within_limit:
        raise LimitError(
            "the automaton's syntactic monoid is too large for an exact lattice; "
            "get a part of it by giving a small sample, or --strings and --contexts"
        )
