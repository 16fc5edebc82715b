"""The general parser: Earley's algorithm (1970) with Leo's shortcut for right recursion (1991).

It runs on the grammar's `BinaryForm`. Predictions are never items: they are states of `Predictions`. The origins of a
symbol are kept 32 to a number, so an ambiguous grammar costs n^3 / 32 steps, an unambiguous one n^2, and a
deterministic one n.
"""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, sort_range
from gi_cli.core.grammar import Grammar
from gi_cli.core.predictions import UNIT, Corners, Predictions
from gi_cli.core.strings import Strings
from gi_cli.errors import LimitError
from gi_cli.progress import beat

MAX_REMEMBERED: Final = 50_000_000  # numbers of `Predictions` kept from one string to the next
MAX_CELLS: Final = 400_000_000  # 4-byte numbers for one string
SCANNED: Final = -1  # in place of a rule: the constituent is a terminal
LEAPT: Final = -2  # in place of a rule: Leo's shortcut led here


def _doubled(values: vec[i32]) -> vec[i32]:
    larger = filled(2 * len(values), 0)
    for i in range(len(values)):
        larger[i] = values[i]
    return larger


@final
class Origins:
    """The set being built: for each key and block of 32 positions, the origins found once, and those found again.

    A key is a symbol, or `~group`. Entry e is `entries[4 * e:]`: key, block, found, found again.
    """

    def __init__(self) -> None:
        self.entries = vec[i64]([0] * 64)
        self.index = vec[i64]([-1] * 64)  # `base` plus an entry's number; anything smaller is stale
        self.base: i64 = 0
        self.count: i64 = 0

    def clear(self) -> None:
        self.base += self.count
        self.count = 0

    def entry(self, key: i64, block: i64) -> i64:
        mask = len(self.index) - 1
        slot = ((key * 0x61C88647 + block * 0x2545F491) >> 11) & mask
        while self.index[slot] >= self.base:
            at = 4 * (self.index[slot] - self.base)
            if self.entries[at] == key and self.entries[at + 1] == block:
                return at
            slot = (slot + 1) & mask
        at = 4 * self.count
        if at == len(self.entries):
            self._grow()
            return self.entry(key, block)
        self.index[slot] = self.base + self.count
        self.count += 1
        self.entries[at] = key
        self.entries[at + 1] = block
        self.entries[at + 2] = 0
        self.entries[at + 3] = 0
        return at

    def add(self, key: i64, block: i64, bits: i64) -> i64:
        """Note these origins, and give those that are new."""
        at = self.entry(key, block)
        found = self.entries[at + 2]
        self.entries[at + 2] = found | bits
        self.entries[at + 3] |= found & bits
        return bits & ~found

    def _grow(self) -> None:
        old = self.entries
        self.entries = vec[i64]([0] * (2 * len(old)))
        self.index = vec[i64]([-1] * (2 * len(old)))
        self.count = 0
        for source in range(0, len(old), 4):
            at = self.entry(old[source], old[source + 1])
            self.entries[at + 2] = old[source + 2]
            self.entries[at + 3] = old[source + 3]


def _lowest(bits: i64) -> i64:
    """The place of the lowest of 32 bits."""
    ones = (bits & -bits) - 1
    ones -= (ones >> 1) & 0x55555555
    ones = (ones & 0x33333333) + ((ones >> 2) & 0x33333333)
    return ((((ones + (ones >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF


@final
class Chart:
    """The Earley sets of one string, a symbol at a time. Only with `keep` can it give a derivation.

    Set j is `sets[3 * j:]`: its state, its first slot, its latest leap. It has a slot for each group of its state. The
    origins of slot s are `waiting[slots[s]:slots[s + 1]]`, as pairs of a block and its bits.
    A constituent is `found[4 * c:]`: symbol, origin, rule, and the constituent that completed the rule.
    A leap is `leaps[l:]`: symbol, the symbol and origin that it leads to, the set's previous leap.
    """

    def __init__(self, table: Predictions, keep: bool) -> None:
        self.table = table
        self.keep = keep
        self.sets = vec[i32]([0, 0, -1])
        self.slots = vec[i32]([0])
        self.waiting = vec[i64]()
        self.leaps = vec[i32]()
        self.origins = Origins()
        self.found = filled(64, 0)
        self.count: i64 = 0
        self.ends = vec[i32]([0])  # with `keep`: how many constituents end at or before each position
        self.doubtful = vec[i32]()  # with `keep`: 1 for a constituent that has another derivation
        self.groups = filled(16, 0)
        self.tally = filled(16, 0)
        self.work: i64 = 0
        self.position: i64 = 0
        self.accepted = False
        self.ambiguous = False

    def last_state(self) -> i32:
        return self.sets[3 * self.position]

    def advance(self, terminals: vec[i32], low: i64, high: i64) -> bool:
        """Read a symbol that matches `terminals[low:high]`. False, with nothing changed, if it cannot come next."""
        done = self.count
        for i in range(low, high):
            if self.table.predicts(self.last_state(), terminals[i]):
                self._push(terminals[i], self.position, SCANNED, -1)
        if done == self.count:
            return False
        self.accepted = False
        while done < self.count:
            self._complete(done)
            done += 1
        self._close()
        return True

    def _push(self, symbol: i32, origin: i64, rule: i32, child: i64) -> None:
        at = 4 * self.count
        if at == len(self.found):
            self.found = _doubled(self.found)
        self.found[at] = symbol
        self.found[at + 1] = i32(origin)
        self.found[at + 2] = rule
        self.found[at + 3] = i32(child)
        self.count += 1

    def _add(self, symbol: i32, origin: i64, rule: i32, child: i64) -> None:
        if self.origins.add(i64(symbol), origin >> 5, i64(1) << (origin & 31)) != 0:
            self._push(symbol, origin, rule, child)

    def _complete(self, child: i64) -> None:
        """Draw the consequences of one constituent."""
        symbol = self.found[4 * child]
        origin = i64(self.found[4 * child + 1])
        at = self.table.action(self.sets[3 * origin], symbol)
        self.work += 1
        if symbol == 0 and origin == 0:
            self.accepted = True
        elif self._only_origin(at, origin) >= 0:
            self._leap(child, at)
            return
        actions = self.table.actions
        if actions[at] >= 0:
            self.origins.add(~i64(actions[at]), origin >> 5, i64(1) << (origin & 31))
        for step in range(at + 2, at + 2 + 3 * i64(actions[at + 1]), 3):
            head = actions[step + 2]
            if actions[step] == UNIT:
                self._add(head, origin, actions[step + 1], child)
                continue
            slot = i64(self.sets[3 * origin + 1] + actions[step])
            self.work += i64(self.slots[slot + 1] - self.slots[slot])
            for i in range(i64(self.slots[slot]), i64(self.slots[slot + 1]), 2):
                block = self.waiting[i]
                new = self.origins.add(i64(head), block, self.waiting[i + 1])
                while new != 0:
                    self._push(head, 32 * block + _lowest(new), actions[step + 1], child)
                    new &= new - 1

    def _only_origin(self, at: i64, origin: i64) -> i64:
        """If the action's one consequence is to complete one constituent, where that starts. Otherwise -1."""
        if self.table.actions[at] >= 0 or self.table.actions[at + 1] != 1:
            return -1
        place = self.table.actions[at + 2]
        if place == UNIT:
            return origin
        slot = i64(self.sets[3 * origin + 1] + place)
        i = i64(self.slots[slot])
        bits = self.waiting[i + 1]
        if i64(self.slots[slot + 1]) != i + 2 or bits & (bits - 1) != 0:
            return -1
        return 32 * self.waiting[i] + _lowest(bits)

    def _leap(self, child: i64, at: i64) -> None:
        """Leo's shortcut: add only the top of a chain of forced completions, and remember where the chain leads."""
        symbol = self.found[4 * child]
        origin = i64(self.found[4 * child + 1])
        fresh = len(self.leaps)
        while symbol != 0 or origin != 0:
            above = self._only_origin(at, origin)
            if above < 0:
                break
            if above < origin < self.position:  # a constituent of one symbol is found but once
                leap = i64(self.sets[3 * origin + 2])
                while leap >= 0 and self.leaps[leap] != symbol:
                    leap = i64(self.leaps[leap + 3])
                if leap >= 0:
                    symbol = self.leaps[leap + 1]
                    origin = i64(self.leaps[leap + 2])
                    break
                self.leaps = append(append(append(append(self.leaps, symbol), 0), 0), self.sets[3 * origin + 2])
                self.sets[3 * origin + 2] = i32(len(self.leaps) - 4)
            symbol = self.table.actions[at + 4]
            origin = above
            at = self.table.action(self.sets[3 * origin], symbol)
        for leap in range(fresh, len(self.leaps), 4):
            self.leaps[leap + 1] = symbol
            self.leaps[leap + 2] = i32(origin)
        self._add(symbol, origin, LEAPT, child)

    def _close(self) -> None:
        """File the set's groups in slots, by a counting sort, and find its state."""
        origins = self.origins
        while len(self.tally) < len(self.table.group_first):
            self.tally = _doubled(self.tally)
            self.groups = _doubled(self.groups)
        count: i64 = 0
        for at in range(0, 4 * origins.count, 4):
            group = ~origins.entries[at]
            if group >= 0:
                if self.tally[group] == 0:
                    self.groups[count] = i32(group)
                    count += 1
                self.tally[group] += 2
                self.waiting = append(append(self.waiting, 0), 0)
        if count > 1:
            sort_range(self.groups, 0, count)
        first = len(self.slots) - 1
        self.sets = append(append(append(self.sets, self.table.state(self.groups, count)), i32(first)), -1)
        for i in range(count):
            group = i64(self.groups[i])
            self.slots = append(self.slots, self.slots[first + i] + self.tally[group])
            self.tally[group] = self.slots[first + i]
        for at in range(0, 4 * origins.count, 4):
            group = ~origins.entries[at]
            if group >= 0:
                self.waiting[i64(self.tally[group])] = origins.entries[at + 1]
                self.waiting[i64(self.tally[group]) + 1] = origins.entries[at + 2]
                self.tally[group] += 2
        for i in range(count):
            self.tally[i64(self.groups[i])] = 0
        if self.keep:
            self._record()
        else:
            self.count = 0
        origins.clear()
        self.position += 1
        if self.work > 100_000 or self.position & 0xFF == 0:
            self._check()

    def _record(self) -> None:
        for c in range(len(self.doubtful), self.count):
            origin = i64(self.found[4 * c + 1])
            at = self.origins.entry(i64(self.found[4 * c]), origin >> 5)
            self.doubtful = append(self.doubtful, i32(self.origins.entries[at + 3] >> (origin & 31) & 1))
        self.ends = append(self.ends, i32(self.count))

    def _check(self) -> None:
        if self.work > 100_000:
            self.work = 0
            beat()
        if 2 * len(self.waiting) + len(self.found) + len(self.leaps) + self.table.cells() > MAX_CELLS:
            raise LimitError(
                f"parsing may use {4 * MAX_CELLS / 1e9:g} GB, which this grammar fills in {self.position:,} symbols; "
                "use a shorter string or a less ambiguous grammar"
            )

    def _constituent(self, symbol: i32, origin: i32, end: i64) -> i64:
        c = i64(self.ends[end - 1])
        while self.found[4 * c] != symbol or self.found[4 * c + 1] != origin:
            c += 1
        return c

    def _unfolded(self, top: i64) -> i64:
        """Add the constituents that a leap passed over, and give the highest."""
        c = i64(self.found[4 * top + 3])
        while self.found[4 * c] != self.found[4 * top] or self.found[4 * c + 1] != self.found[4 * top + 1]:
            origin = i64(self.found[4 * c + 1])
            at = self.table.action(self.sets[3 * origin], self.found[4 * c])
            self._push(self.table.actions[at + 4], self._only_origin(at, origin), self.table.actions[at + 3], c)
            c = self.count - 1
        return c

    def derivation(self) -> list[int]:
        """One parse of an accepted string, in preorder: rules, and `~position` for a symbol. Sets `ambiguous`."""
        corners = self.table.corners
        steps: list[int] = []
        pending: list[int] = [self._constituent(0, 0, self.position)]
        while pending:
            c: i64 = pending.pop()
            if c < len(self.doubtful) and self.doubtful[c] != 0:
                self.ambiguous = True
            if self.found[4 * c + 2] == LEAPT:
                c = self._unfolded(c)
            rule = i64(self.found[4 * c + 2])
            steps.append(~i64(self.found[4 * c + 1]) if rule == SCANNED else rule)
            if rule != SCANNED:
                child = i64(self.found[4 * c + 3])
                pending.append(child)
                if corners.right[rule] != 0:
                    middle = i64(self.found[4 * child + 1])
                    pending.append(self._constituent(corners.left[rule], self.found[4 * c + 1], middle))
        return steps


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

    def _begin(self, keep: bool) -> Chart:
        if self.table.cells() > MAX_REMEMBERED:
            self.table = Predictions(self.corners)
        return Chart(self.table, keep)

    def _read(self, chart: Chart, letter: i64) -> bool:
        return chart.advance(self.matches, letter + 1, i64(self.matches[letter]))

    def chart(self, word: tuple[str, ...], keep: bool = False) -> Chart:
        """The chart of the longest prefix of `word` that some sentence begins with."""
        chart = self._begin(keep)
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
                chart = self._begin(False)
                while at < end and self._read(chart, letters[i64(strings.data[at])]):
                    at += 1
                verdicts[row] = at == end and chart.accepted
        return bytes(verdicts)

    def expected(self, chart: Chart) -> list[int]:
        """The terminals that could come next."""
        size = self.corners.size
        return [
            t for t in range(self.corners.symbols - size) if chart.table.predicts(chart.last_state(), i32(size + t))
        ]
