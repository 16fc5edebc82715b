"""Strings on which a conjectured automaton is likely to be wrong, if it is wrong at all.

This is the Wp method (Fujiwara et al. 1991), at random: an access string, a few more symbols, and a suffix that should
identify the state reached. In most languages that people write, a random symbol leads to the dead state, where nothing
more is learned, so the middle mostly keeps to live transitions.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

from gi_cli.core.conjecture import Conjecture
from gi_cli.tokens import Word

LONGEST_RUN = 32
MOST_TWO_STEPS = 5_000


class Probes:
    """`access[q]` leads to state q, and `suffixes(q)` tell it from the other states."""

    def __init__(
        self,
        conjecture: Conjecture,
        access: Sequence[Word],
        suffixes: Callable[[int], Sequence[Word]],
        rng: random.Random,
    ) -> None:
        self._conjecture = conjecture
        self._access = access
        self._suffixes = suffixes
        self._rng = rng
        self._distance: Sequence[int] = memoryview(conjecture.automaton().distances())
        self._live_moves = cache(self._find_live_moves)

    def two_steps(self) -> Iterator[Word]:
        """Every access string with every two symbols, if those are few. It finds a branch that no member has shown."""
        symbols = self._conjecture.symbols
        if len(self._access) * len(symbols) ** 2 <= MOST_TWO_STEPS:
            yield from (word + pair for word in self._access for pair in product(symbols, repeat=2))

    def draw(self) -> Word:
        rng = self._rng
        word = rng.choice(self._access) if rng.random() < 0.7 else ()
        state = self._conjecture.state_after(word)
        middle, state = self._wander(state, 1 + int(rng.expovariate(rng.choice((1, 0.3, 0.1)))))
        word += middle
        if rng.random() < 0.1:  # a run, which a counter needs and chance would not give
            word += middle[-rng.randint(1, 2) :] * rng.randint(1, LONGEST_RUN)
            state = self._conjecture.state_after(word)
        if self._distance[state] < 0 or rng.random() < 0.2:  # perhaps it is really some other state
            state = rng.randrange(len(self._access))
        if self._distance[state] < 0 or rng.random() < 0.4:
            return word + rng.choice(self._suffixes(state))
        return word + self._completion(state)

    def _wander(self, state: int, steps: int) -> tuple[Word, int]:
        """A random path, which stops if it falls into the dead state, and where it ends."""
        rng, path = self._rng, []
        for _ in range(steps):
            moves = self._live_moves(state)
            stray = not moves or rng.random() < 0.5 / steps
            path.append(rng.choice(self._conjecture.symbols if stray else rng.choice(moves)[1]))
            state = self._conjecture.target(state, path[-1])
            if moves and self._distance[state] < 0 and rng.random() < 0.7:
                break
        return tuple(path), state

    def _completion(self, state: int) -> Word:
        """One of the shortest ways to a final state."""
        path = []
        while self._distance[state]:
            nearer = [move for move in self._live_moves(state) if self._distance[move[0]] < self._distance[state]]
            state, symbols = self._rng.choice(nearer)
            path.append(self._rng.choice(symbols))
        return tuple(path)

    def _find_live_moves(self, state: int) -> list[tuple[int, list[str]]]:
        """Each live successor, with the symbols that lead to it."""
        moves: dict[int, list[str]] = {}
        for symbol in self._conjecture.symbols:
            target = self._conjecture.target(state, symbol)
            if self._distance[target] >= 0:
                moves.setdefault(target, []).append(symbol)
        return list(moves.items())
