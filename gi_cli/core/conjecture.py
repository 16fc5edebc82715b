"""The automaton that a query learner is building: complete, changed in place, and quick to test against a target."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import UnionFind, filled, identity
from gi_cli.core.automaton import Automaton
from gi_cli.progress import beat


@final
class Conjecture:
    """State 0 starts. `symbols` are sorted, and every state has a transition on each of them."""

    def __init__(self, symbols: tuple[str, ...]) -> None:
        self.symbols = symbols
        self.numbers: dict[str, int] = {symbol: number for number, symbol in enumerate(symbols)}
        self.targets = vec[i32]()
        self.final = vec[i32]()

    def __len__(self) -> int:
        return len(self.final)

    def _cell(self, state: i64, symbol: str) -> i64:
        return state * len(self.symbols) + i64(self.numbers[symbol])

    def add_state(self, is_final: bool, like: i64 = -1) -> int:
        """A new state, whose transitions lead where those of `like` do, or else back to itself."""
        state = len(self.final)
        width: i64 = len(self.symbols)
        self.final = append(self.final, i32(is_final))
        for code in range(width):
            self.targets = append(self.targets, i32(state) if like < 0 else self.targets[like * width + code])
        return state

    def point(self, state: i64, symbol: str, target: i32) -> None:
        cell = self._cell(state, symbol)
        self.targets[cell] = target

    def target(self, state: i64, symbol: str) -> i64:
        cell = self._cell(state, symbol)
        return i64(self.targets[cell])

    def state_after(self, word: tuple[str, ...]) -> int:
        state: i64 = 0
        for symbol in word:
            state = self.target(state, symbol)
        return state

    def member(self, word: tuple[str, ...]) -> bool:
        return self.final[self.state_after(word)] != 0

    def automaton(self) -> Automaton:
        width: i64 = len(self.symbols)
        first = identity(len(self.final) + 1)
        for state in range(len(first)):
            first[state] *= i32(width)
        symbol = filled(len(self.targets), 0)
        for cell in range(len(symbol)):
            symbol[cell] = i32(cell % width)
        return Automaton(first, symbol, self.targets[:], self.final[:])

    def difference(self, other: "Conjecture") -> tuple[str, ...] | None:
        """A shortest string that exactly one of the two accepts. Both have the same symbols.

        Hopcroft and Karp's test, breadth first: nearly linear in the transitions.
        """
        width: i64 = len(self.symbols)
        offset = i32(len(self.final))
        same = UnionFind(len(self.final) + len(other.final))
        same.unite(0, offset)
        ours, theirs, way = vec[i32]([0]), vec[i32]([0]), vec[i64]([-1])  # a way is a pair's number and a symbol
        if self.final[0] != other.final[0]:
            return ()
        pair: i64 = 0
        while pair < len(ours):
            if pair & 0xFFF == 0xFFF:
                beat()
            for code in range(width):
                one = self.targets[i64(ours[pair]) * width + code]
                two = other.targets[i64(theirs[pair]) * width + code]
                if same.unite(one, offset + two) >= 0:
                    ours, theirs, way = append(ours, one), append(theirs, two), append(way, pair * width + code)
                    if self.final[i64(one)] != other.final[i64(two)]:
                        return self._spelled(way)
            pair += 1
        return None

    def _spelled(self, way: vec[i64]) -> tuple[str, ...]:
        """The string that leads to the last pair."""
        width: i64 = len(self.symbols)
        backwards: list[str] = []
        step = way[len(way) - 1]
        while step >= 0:
            backwards.append(self.symbols[step % width])
            step = way[step // width]
        return tuple(backwards[::-1])


def completed(automaton: Automaton, numbers: dict[str, int], symbols: tuple[str, ...]) -> Conjecture:
    """An automaton over `numbers`, as a complete one over `symbols`. Its missing transitions lead to a dead state."""
    result = Conjecture(symbols)
    result.final = append(automaton.final[:], 0)
    result.targets = filled((automaton.size + 1) * len(symbols), i32(automaton.size))
    codes = vec[i32]([numbers.get(symbol, -1) for symbol in symbols])
    for state in range(automaton.size):
        for place in range(len(codes)):
            target = automaton.step(i32(state), codes[place])
            if target >= 0:
                result.targets[state * len(codes) + place] = target
    return result
