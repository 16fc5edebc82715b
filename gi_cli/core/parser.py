"""Runs the chart parser over strings of symbols, and keeps what it learns about the grammar between them."""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.chart import Chart
from gi_cli.core.grammar import Grammar
from gi_cli.core.predictions import Corners, Predictions
from gi_cli.core.strings import Strings
from gi_cli.progress import beat

MAX_REMEMBERED: Final = 50_000_000  # numbers of `Predictions` kept from one string to the next


@final
class Parser:
    """Parses non-empty strings by the `grammar` of a `BinaryForm`. `matching` gives the terminals that fit a symbol."""

    def __init__(self, grammar: Grammar, terminals: i64, matching: Callable[[str], list[int]]) -> None:
        self.corners = Corners(grammar, terminals)
        self.table = Predictions(self.corners)
        self.matching = matching
        self.letters: dict[str, int] = {}  # a place in `matches`, which holds where the terminals end, and then them
        self.matches = vec[i32]()

    def _letter(self, symbol: str) -> i64:
        known = self.letters.get(symbol)
        if known is not None:
            return known
        letter = len(self.matches)
        terminals = self.matching(symbol)
        self.matches = append(self.matches, i32(letter + 1 + len(terminals)))
        for terminal in terminals:
            self.matches = append(self.matches, i32(self.corners.size + terminal))
        self.letters[symbol] = letter
        return letter

    def _begin(self, length: i64, keep: bool) -> Chart:
        if self.table.cells() > MAX_REMEMBERED:
            self.table = Predictions(self.corners)
        return Chart(self.table, length, keep)

    def _read(self, chart: Chart, letter: i64) -> bool:
        return chart.advance(self.matches, letter + 1, i64(self.matches[letter]))

    def chart(self, word: tuple[str, ...], keep: bool = False) -> Chart:
        """The chart of the longest prefix of `word` that some sentence begins with."""
        chart = self._begin(len(word), keep)
        for symbol in word:
            if not self._read(chart, self._letter(symbol)):
                break
        return chart

    def accepts(self, word: tuple[str, ...]) -> bool:
        chart = self.chart(word)
        return chart.accepted and chart.position == len(word)

    def verdicts(self, strings: Strings, empty: bool) -> bytes:
        """1 or 0 for each string. `empty` is the verdict on the empty one."""
        letters = vec[i64]([self._letter(symbol) for symbol in strings.symbols])
        copies = strings.first_copies()
        verdicts = bytearray(strings.size)
        for row in range(strings.size):
            if row & 0xFF == 0:
                beat()
            at = i64(strings.starts[row])
            end = i64(strings.starts[row + 1])
            if i64(copies[row]) != row:
                verdicts[row] = verdicts[copies[row]]
            elif at == end:
                verdicts[row] = empty
            else:
                chart = self._begin(end - at, False)
                while at < end and self._read(chart, letters[i64(strings.data[at])]):
                    at += 1
                verdicts[row] = at == end and chart.accepted
        return bytes(verdicts)

    def expected(self, chart: Chart) -> list[int]:
        """The terminals that could come next."""
        size = self.corners.size
        return [t for t in range(self.corners.symbols - size) if chart.table.predicts(chart.state, i32(size + t))]
