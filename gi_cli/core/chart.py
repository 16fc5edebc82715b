"""The general parser: Earley's algorithm (1970) with Leo's shortcut for right recursion (1991).

It runs on the grammar's `BinaryForm`. Predictions are never items: they are states of `Predictions`. The origins of a
symbol are kept 32 to a number, so an ambiguous grammar costs n^3 / 32 steps, an unambiguous one n^2, and a
deterministic one n.
"""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, sort_range
from gi_cli.core.origins import Origins, lowest
from gi_cli.core.predictions import UNIT, Predictions
from gi_cli.errors import LimitError
from gi_cli.progress import beat

MAX_CELLS: Final = 400_000_000  # 4-byte numbers for one string
MAX_STEPS: Final = 10_000_000_000  # for one string; judged early, from the latest pace
BITS: Final = 0xFFFFFFFF
SCANNED: Final = -1  # in place of a rule: the constituent is a terminal
LEAPT: Final = -2  # in place of a rule: Leo's shortcut led here


def _doubled(values: vec[i32]) -> vec[i32]:
    return extend(extend(vec[i32](capacity=2 * len(values)), values), values)


@final
class Chart:
    """The Earley sets of a string of `length` symbols, a symbol at a time. Only with `keep` can it give a derivation.

    Set j is `sets[3 * j:]`: its state, its first slot, its latest leap. It has a slot for each group of its state. The
    origins of slot s are `waiting[slots[s]:slots[s + 1]]`, each a block above its 32 bits.
    A constituent is `found[4 * c:]`: symbol, origin, rule, and the constituent that completed the rule.
    A leap is `leaps[l:]`: symbol, the symbol and origin that it leads to, the set's previous leap.
    In `origins`, a key is a symbol, or `~group`.

    The arrays grow by doubling, and the hot methods hold them in locals: each is several times faster than `append`
    and attribute access are.
    """

    def __init__(self, table: Predictions, length: i64, keep: bool) -> None:
        self.table = table
        self.length = length
        self.keep = keep
        self.sets = vec[i32](capacity=3 * length + 3)
        blank = filled(min(3 * length + 3, 768), -1)
        while len(self.sets) < 3 * length + 3:
            self.sets = extend(self.sets, blank[: 3 * length + 3 - len(self.sets)])
        self.sets[0] = 0
        self.sets[1] = 0
        self.slots = filled(16, 0)
        self.slot_count: i64 = 0
        self.waiting = vec[i64]([0] * 16)
        self.leaps = filled(16, 0)
        self.leaps_end: i64 = 0
        self.origins = Origins()
        self.found = filled(32, 0)
        self.count: i64 = 0
        self.ends = vec[i32]([0])  # with `keep`: how many constituents end at or before each position
        self.doubtful = vec[i32]()  # with `keep`: 1 for a constituent that has another derivation
        self.work: i64 = 0  # steps since the last check
        self.spent: i64 = 0  # and before it
        self.checked: i64 = 0  # its position
        self.position: i64 = 0
        self.state: i32 = 0
        self.accepted = False
        self.ambiguous = False

    def advance(self, terminals: vec[i32], low: i64, high: i64) -> bool:
        """Read a symbol that matches `terminals[low:high]`. False, with nothing changed, if it cannot come next."""
        done = self.count
        for i in range(low, high):
            if self.table.predicts(self.state, terminals[i]):
                self._push(terminals[i], self.position, SCANNED, -1)
        if done == self.count:
            return False
        self.accepted = False
        self._complete(done)
        self._close()
        if self.keep:
            self._record()
        else:
            self.count = 0
        self.origins.clear()
        self.position += 1
        if self.work + self.table.work > 100_000:
            self._check()
        return True

    def _push(self, symbol: i32, origin: i64, rule: i32, child: i64) -> None:
        at = 4 * self.count
        if at == len(self.found):
            self.found = _doubled(self.found)
        found = self.found
        found[at] = symbol
        found[at + 1] = i32(origin)
        found[at + 2] = rule
        found[at + 3] = i32(child)
        self.count += 1

    def _add(self, symbol: i32, origin: i64, rule: i32, child: i64) -> None:
        if self.origins.add(i64(symbol), origin >> 5, i64(1) << (origin & 31)) != 0:
            self._push(symbol, origin, rule, child)

    def _complete(self, child: i64) -> None:
        """Draw the consequences of each constituent from this one on."""
        table = self.table
        origins = self.origins
        sets = self.sets
        slots = self.slots
        waiting = self.waiting
        while child < self.count:
            symbol = self.found[4 * child]
            origin = i64(self.found[4 * child + 1])
            at = table.action(sets[3 * origin], symbol)
            actions = table.actions
            steps = i64(actions[at + 1])
            if symbol == 0 and origin == 0:
                self.accepted = True
            elif steps == 1 and actions[at] < 0 and self._leap(symbol, origin, at, child):
                steps = 0
            if actions[at] >= 0:
                origins.add(~i64(actions[at]), origin >> 5, i64(1) << (origin & 31))
            self.work += 1 + steps
            for step in range(at + 2, at + 2 + 3 * steps, 3):
                head = actions[step + 2]
                if actions[step] == UNIT:
                    self._add(head, origin, actions[step + 1], child)
                    continue
                slot = i64(sets[3 * origin + 1] + actions[step])
                self.work += i64(slots[slot + 1] - slots[slot])
                for i in range(i64(slots[slot]), i64(slots[slot + 1])):
                    block = waiting[i] >> 32
                    new = origins.add(i64(head), block, waiting[i] & BITS)
                    while new != 0:
                        self._push(head, 32 * block + lowest(new), actions[step + 1], child)
                        new &= new - 1
            child += 1

    def _only_origin(self, actions: vec[i32], at: i64, origin: i64) -> i64:
        """If the action's one consequence is to complete one constituent, where that starts. Otherwise -1."""
        if actions[at] >= 0 or actions[at + 1] != 1:
            return -1
        if actions[at + 2] == UNIT:
            return origin
        slots = self.slots
        slot = i64(self.sets[3 * origin + 1] + actions[at + 2])
        first = self.waiting[i64(slots[slot])]
        bits = first & BITS
        if slots[slot + 1] != slots[slot] + 1 or bits & (bits - 1) != 0:
            return -1
        return 32 * (first >> 32) + lowest(bits)

    def _leap(self, symbol: i32, origin: i64, at: i64, child: i64) -> bool:
        """Leo's shortcut: add only the top of a chain of forced completions, and remember where the chain leads.

        False if there is no chain.
        """
        table = self.table
        sets = self.sets
        above = self._only_origin(table.actions, at, origin)
        if above < 0:
            return False
        fresh = self.leaps_end
        while above >= 0:
            if above < origin < self.position:  # a constituent of one symbol is found but once
                leap = i64(sets[3 * origin + 2])
                while leap >= 0 and self.leaps[leap] != symbol:
                    leap = i64(self.leaps[leap + 3])
                if leap >= 0:
                    symbol = self.leaps[leap + 1]
                    origin = i64(self.leaps[leap + 2])
                    break
                if self.leaps_end == len(self.leaps):
                    self.leaps = _doubled(self.leaps)
                self.leaps[self.leaps_end] = symbol
                self.leaps[self.leaps_end + 3] = sets[3 * origin + 2]
                sets[3 * origin + 2] = i32(self.leaps_end)
                self.leaps_end += 4
            symbol = table.actions[at + 4]
            origin = above
            if symbol == 0 and origin == 0:
                break
            at = table.action(sets[3 * origin], symbol)
            above = self._only_origin(table.actions, at, origin)
        for leap in range(fresh, self.leaps_end, 4):
            self.leaps[leap + 1] = symbol
            self.leaps[leap + 2] = i32(origin)
        self._add(symbol, origin, LEAPT, child)
        return True

    def _close(self) -> None:
        """File the set's groups in slots, by a counting sort, and find its state."""
        entries = self.origins.entries
        end = self.origins.end
        while i64(self.slots[self.slot_count]) + end >= len(self.waiting):
            self.waiting = extend(extend(vec[i64](capacity=2 * len(self.waiting)), self.waiting), self.waiting)
        while self.slot_count + end >= len(self.slots):
            self.slots = _doubled(self.slots)
        slots = self.slots
        waiting = self.waiting
        tally = self.table.tally
        groups = self.table.chosen
        count: i64 = 0
        for at in range(0, end, 4):
            group = ~entries[at]
            if group >= 0:
                if tally[group] == 0:
                    groups[count] = i32(group)
                    count += 1
                tally[group] += 1
        if count > 2 or (count == 2 and groups[0] > groups[1]):
            sort_range(groups, 0, count)
        first = self.slot_count
        for i in range(count):
            group = i64(groups[i])
            slots[first + i + 1] = slots[first + i] + tally[group]
            tally[group] = slots[first + i]
        for at in range(0, end, 4):
            group = ~entries[at]
            if group >= 0:
                waiting[i64(tally[group])] = entries[at + 1] << 32 | entries[at + 2]
                tally[group] += 1
        for i in range(count):
            tally[i64(groups[i])] = 0
        self.slot_count += count
        self.state = self.table.state(count)
        sets = self.sets
        sets[3 * self.position + 3] = self.state
        sets[3 * self.position + 4] = i32(first)

    def _record(self) -> None:
        for c in range(len(self.doubtful), self.count):
            repeated = self.origins.is_repeated(i64(self.found[4 * c]), i64(self.found[4 * c + 1]))
            self.doubtful = append(self.doubtful, i32(repeated))
        self.ends = append(self.ends, i32(self.count))

    def _check(self) -> None:
        pace = self.work // (self.position - self.checked)
        self.checked = self.position
        self.spent += self.work
        self.work = 0
        self.table.work = 0
        beat()
        if self.spent > MAX_STEPS // 50 and self.spent + pace * (self.length - self.position) > MAX_STEPS:
            raise LimitError(
                f"parsing may take {MAX_STEPS:,} steps, and this grammar needs more for {self.length:,} symbols; "
                "use a shorter string or a less ambiguous grammar"
            )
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
            self._push(
                self.table.actions[at + 4],
                self._only_origin(self.table.actions, at, origin),
                self.table.actions[at + 3],
                c,
            )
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
            if rule == SCANNED:
                steps.append(~self.found[4 * c + 1])
            else:
                steps.append(rule)
                child = i64(self.found[4 * c + 3])
                pending.append(child)
                if corners.right[rule] != 0:
                    middle = i64(self.found[4 * child + 1])
                    pending.append(self._constituent(corners.left[rule], self.found[4 * c + 1], middle))
        return steps
