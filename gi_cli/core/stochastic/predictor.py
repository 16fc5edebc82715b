"""The smoothed probability of each symbol of a string, given those before it.

A state that was visited n times and has k outcomes escapes with probability sk / (n + sk), where s is the smoothing
(Witten and Bell 1991). An escape draws from the background: the overall frequencies of the symbols and of stopping, and
one more outcome that stands for every unknown symbol. So each prediction sums to one, and nothing is impossible.

The forward algorithm carries a belief about the current state. When an escape explains a symbol better than the arcs
do, the belief is mended, so that one fault does not make the rest of the string look odd: the symbol was either
inserted, and the state is as it was, or it is out of place, and the state is where that symbol usually leads.
"""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped
from gi_cli.core.stochastic.weighted import Weighted, zeros
from gi_cli.core.strings import Strings
from gi_cli.progress import beat

LEAST_ESCAPE: Final = 1e-9
LEAST_BELIEF: Final = 1e-9  # a state less likely than this is forgotten
USUAL_STATES: Final = 64  # the most states that a symbol usually leads to
USUAL_SHARE: Final = 1 / 16  # of the traffic to the commonest


@final
class Predictor:
    def __init__(self, automaton: Weighted, symbols: i64, smoothing: float) -> None:
        self.automaton = automaton
        self.escape = zeros(automaton.size)
        self.smooth(smoothing)
        self.stopping: i64 = symbols  # the outcomes after the symbols
        self.unknown: i64 = symbols + 1
        self.background = zeros(symbols + 2)
        self.usual_first = vec[i32]([0])
        self.usual_state = vec[i32]()
        self.usual_share = vec[float]()
        # The belief, and the next one while it is added up.
        self.states = filled(automaton.size, 0)
        self.belief = zeros(automaton.size)
        self.believed: i64 = 0
        self.entered = filled(automaton.size, 0)
        self.mass = zeros(automaton.size)
        self.entries: i64 = 0
        self._survey(symbols)

    def smooth(self, smoothing: float) -> None:
        for state in range(self.automaton.size):
            novel = smoothing * float(self.automaton.outcomes(state))
            share = novel / (self.automaton.visits[state] + novel) if novel > 0 else 0.0
            self.escape[state] = max(share, LEAST_ESCAPE)

    def _survey(self, symbols: i64) -> None:
        """Find the background, and where each symbol usually leads."""
        automaton = self.automaton
        source = automaton.skeleton().sources()
        first, arcs = grouped(automaton.symbol, symbols)
        for symbol in range(symbols):
            most = 0.0
            for at in range(i64(first[symbol]), i64(first[symbol + 1])):
                arc = i64(arcs[at])
                traffic = automaton.visits[i64(source[arc])] * automaton.chance[arc]
                self.background[symbol] += traffic
                self._enter(automaton.target[arc], traffic)
                most = max(most, self.mass[i64(automaton.target[arc])])
            self._keep_usual(most)
        for state in range(automaton.size):
            self.background[self.stopping] += automaton.visits[state] * automaton.stop[state]
        total = 0.0
        for traffic in self.background:
            total += traffic + 1
        for outcome in range(len(self.background)):
            self.background[outcome] = (self.background[outcome] + 1) / total

    def _keep_usual(self, most: float) -> None:
        low = len(self.usual_state)
        kept = 0.0
        for i in range(self.entries):
            state = self.entered[i]
            traffic = self.mass[i64(state)]
            self.mass[i64(state)] = 0.0
            if traffic >= most * USUAL_SHARE and len(self.usual_state) - low < USUAL_STATES:
                self.usual_state = append(self.usual_state, state)
                self.usual_share = append(self.usual_share, traffic)
                kept += traffic
        self.entries = 0
        for at in range(low, len(self.usual_state)):
            self.usual_share[at] /= kept
        self.usual_first = append(self.usual_first, i32(len(self.usual_state)))

    def surprisals(self, strings: Strings, codes: vec[i32], row: i64) -> list[float]:
        """Of each symbol, and then of stopping. `codes` maps the strings' symbols to the automaton's, or to -1."""
        self._restart()
        places = range(strings.starts[row], strings.starts[row + 1])
        found = [0.0 - math.log(self._read(codes[i64(strings.data[at])], at)) for at in places]
        found.append(0.0 - math.log(self._stop()))
        return found

    def log_probabilities(self, strings: Strings, codes: vec[i32]) -> vec[float]:
        found = zeros(strings.size)
        for row in range(strings.size):
            self._restart()
            for at in range(i64(strings.starts[row]), i64(strings.starts[row + 1])):
                found[row] += math.log(self._read(codes[i64(strings.data[at])], at))
            found[row] += math.log(self._stop())
        return found

    def _restart(self) -> None:
        self.states[0] = 0
        self.belief[0] = 1.0
        self.believed = 1

    def _enter(self, state: i32, mass: float) -> None:
        if mass > 0:
            if self.mass[i64(state)] == 0:
                self.entered[self.entries] = state
                self.entries += 1
            self.mass[i64(state)] += mass

    def _stop(self) -> float:
        chance = 0.0
        for i in range(self.believed):
            state = i64(self.states[i])
            escape = self.escape[state]
            stop = (1 - escape) * self.automaton.stopping(state) + escape * self.background[self.stopping]
            chance += self.belief[i] * stop
        return min(chance, 1.0)

    def _read(self, symbol: i32, at: i64) -> float:
        """The probability of `symbol`, which moves the belief on."""
        if at & 0x3FFF == 0:
            beat()
        automaton = self.automaton
        followed = 0.0
        escaped = 0.0
        for i in range(self.believed):
            state = i64(self.states[i])
            escaped += self.belief[i] * self.escape[state]
            staying = self.belief[i] * (1 - self.escape[state]) / automaton.total[state]
            for arc in range(automaton.seek(state, symbol), i64(automaton.first[state + 1])):
                if automaton.symbol[arc] != symbol:
                    break
                mass = staying * automaton.chance[arc]
                followed += mass
                self._enter(automaton.target[arc], mass)
        if symbol < 0:
            return escaped * self.background[self.unknown]
        escaped *= self.background[i64(symbol)]
        if escaped > followed:
            for i in range(self.believed):
                self._enter(self.states[i], escaped / 2 * self.belief[i])
            for usual in range(i64(self.usual_first[i64(symbol)]), i64(self.usual_first[i64(symbol) + 1])):
                self._enter(self.usual_state[usual], escaped / 2 * self.usual_share[usual])
        self._settle(LEAST_BELIEF * (followed + escaped))
        return min(followed + escaped, 1.0)

    def _settle(self, least: float) -> None:
        """Make the added-up masses the belief."""
        kept = 0.0
        self.believed = 0
        for i in range(self.entries):
            state = self.entered[i]
            mass = self.mass[i64(state)]
            self.mass[i64(state)] = 0.0
            if mass >= least:
                self.states[self.believed] = state
                self.belief[self.believed] = mass
                self.believed += 1
                kept += mass
        self.entries = 0
        for i in range(self.believed):
            self.belief[i] /= kept
