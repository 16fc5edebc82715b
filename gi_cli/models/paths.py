"""The strings that an automaton accepts, in order or at random."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from gi_cli.core.arrays import grouped, picked
from gi_cli.core.automaton import Automaton
from gi_cli.progress import beat
from gi_cli.tokens import Word

STOP_CHANCE = 0.15  # at a final state that has arcs
WANDER = 25  # after this many symbols, half the steps of a walk head for the nearest final state


def in_order(automaton: Automaton, symbols: Word, max_length: int | None) -> Iterator[Word]:
    """Shortest first, then in symbol order. The automaton must be trimmed. No path is followed in vain."""
    first, arcs = grouped(automaton.target, automaton.size)
    before = picked(automaton.sources(), arcs)
    ending = [{state for state, final in enumerate(automaton.final) if final}]  # [r]: can stop in exactly r steps
    for length in count() if max_length is None else range(max_length + 1):
        beat()
        if length:
            ending.append({source for state in ending[-1] for source in before[first[state] : first[state + 1]]})
        if not ending[-1]:
            return
        word: list[str] = []
        stack = [(0, 0, "")] if 0 in ending[-1] else []
        while stack:
            depth, state, symbol = stack.pop()
            word[depth:] = [symbol]
            if depth == length:
                yield tuple(word[1:])
                continue
            able = ending[length - depth - 1]
            for arc in reversed(automaton.arcs(state)):
                if automaton.target[arc] in able:
                    stack.append((depth + 1, automaton.target[arc], symbols[automaton.symbol[arc]]))


def at_random(automaton: Automaton, symbols: Word, rng: random.Random, max_length: int | None) -> Iterator[Word]:
    """Random walks on a trimmed automaton. Every member can come up, and every walk ends."""
    distance = automaton.distances()
    target: Sequence[int] = memoryview(automaton.target)
    limit = 2**31 - 1 if max_length is None else max_length

    @cache
    def homeward(state: int) -> list[int]:
        return [arc for arc in automaton.arcs(state) if distance[target[arc]] < distance[state]]

    while 0 <= distance[0] <= limit:
        word: list[str] = []
        state = 0
        while (arcs := automaton.arcs(state)) and not (distance[state] == 0 and rng.random() < STOP_CHANCE):
            arc = rng.choice(arcs)
            if len(word) + 1 + distance[target[arc]] > limit or rng.random() * (len(word) + WANDER) > WANDER:
                if distance[state] == 0:
                    break
                arc = rng.choice(homeward(state))
            word.append(symbols[automaton.symbol[arc]])
            state = target[arc]
        yield tuple(word)
