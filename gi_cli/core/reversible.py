"""An automaton that merges its states until it is deterministic both forwards and backwards."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, UnionFind, filled
from gi_cli.core.automaton import Automaton, from_arcs
from gi_cli.progress import beat


@final
class _Arcs:
    """Each state's arcs in one direction, as a linked list. Only a state with several arcs needs the hash map."""

    def __init__(self) -> None:
        self.head = vec[i32]()
        self.label = vec[i32]()
        self.end = vec[i32]()
        self.next = vec[i32]()
        self.others = PairMap()  # every arc but its state's head

    def get(self, state: i32, label: i32) -> i32:
        """The state at the arc's other end, which may since have been merged; or -1."""
        arc = i64(self.head[i64(state)])
        if arc < 0:
            return -1
        if self.label[arc] == label:
            return self.end[arc]
        return i32(-1) if self.next[arc] < 0 else self.others.get(state, label)

    def add(self, state: i32, label: i32, end: i32) -> None:
        self.label = append(self.label, label)
        self.end = append(self.end, end)
        self.next = append(self.next, -1)
        self.attach(state, len(self.label) - 1)

    def attach(self, state: i32, arc: i64) -> None:
        head = i64(self.head[i64(state)])
        if head < 0:
            self.head[i64(state)] = i32(arc)
            self.next[arc] = -1
        else:
            self.next[arc] = self.next[head]
            self.next[head] = i32(arc)
            self.others.put(state, self.label[arc], self.end[arc])


@final
class Reversible:
    """State 0 starts and state 1 is the one final state. Two arcs that collide queue their other ends for merging."""

    def __init__(self) -> None:
        self.classes = UnionFind()
        self.forwards = _Arcs()
        self.backwards = _Arcs()
        self.queue = vec[i32]()  # four numbers a merge: the two states, the label, and 1 if the arcs leave them
        self.merged: i64 = 0  # how much of the queue is done
        self.queued: i64 = 0
        self.add_state()
        self.add_state()

    def add_state(self) -> i32:
        self.forwards.head = append(self.forwards.head, -1)
        self.backwards.head = append(self.backwards.head, -1)
        return self.classes.add()

    def add_arc(self, source: i32, label: i32, target: i32) -> None:
        """The source must have no arc with this label yet."""
        self.forwards.add(source, label, target)
        rival = self.backwards.get(target, label)
        if rival < 0:
            self.backwards.add(target, label, source)
        else:
            self._enqueue(rival, source, label, 1)

    def _enqueue(self, one: i32, other: i32, label: i32, leaving: i32) -> None:
        while len(self.queue) < self.queued + 4:
            self.queue = append(self.queue, 0)
        self.queue[self.queued] = one
        self.queue[self.queued + 1] = other
        self.queue[self.queued + 2] = label
        self.queue[self.queued + 3] = leaving
        self.queued += 4

    def merge_next(self) -> i64:
        """Make the next queued merge, smaller class into larger. Gives its place in `queue`, or -1 if none is left."""
        while self.merged < self.queued:
            at = self.merged
            self.merged += 4
            if at & 0x3FFFF == 0x3FFFC:
                beat()
            lost = self.classes.unite(self.queue[at], self.queue[at + 1])
            if lost >= 0:
                kept = self.classes.find(lost)
                self._move(self.forwards, lost, kept, 0)
                self._move(self.backwards, lost, kept, 1)
                return at
        self.merged = self.queued = 0
        return -1

    def _move(self, arcs: _Arcs, lost: i32, kept: i32, leaving: i32) -> None:
        arc = i64(arcs.head[i64(lost)])
        while arc >= 0:
            following = i64(arcs.next[arc])
            rival = arcs.get(kept, arcs.label[arc])
            if rival < 0:
                arcs.attach(kept, arc)
            else:
                self._enqueue(rival, arcs.end[arc], arcs.label[arc], leaving)
            arc = following

    def add_strings(self, labels: vec[i32], starts: vec[i32]) -> None:
        """Follow each string in from both ends, and make states only for the part that is new. No tree is built."""
        classes = self.classes
        for i in range(len(starts) - 1):
            if i & 0xFFF == 0:
                beat()
            low = i64(starts[i])
            high = i64(starts[i + 1])
            left = classes.find(0)
            while low < high:
                state = self.forwards.get(left, labels[low])
                if state < 0:
                    break
                left = classes.find(state)
                low += 1
            right = classes.find(1)
            while low < high:
                state = self.backwards.get(right, labels[high - 1])
                if state < 0:
                    break
                right = classes.find(state)
                high -= 1
            if low == high and left != right:
                self._enqueue(left, right, -1, 0)
            for at in range(low, high):
                state = right if at == high - 1 else self.add_state()
                self.add_arc(left, labels[at], state)
                left = state
            while self.merge_next() >= 0:
                pass

    def automaton(self, symbol_of: vec[i32]) -> Automaton:
        """The result, numbered breadth first. A label whose symbol is negative makes its source final instead."""
        arcs = self.forwards
        source = vec[i32]()
        symbol = vec[i32]()
        target = vec[i32]()
        final = filled(len(arcs.head), 0)
        for state in range(len(arcs.head)):
            arc = i64(arcs.head[state]) if self.classes.parent[state] < 0 else i64(-1)
            while arc >= 0:
                code = symbol_of[i64(arcs.label[arc])]
                if code < 0:
                    final[state] = 1
                else:
                    source = append(source, i32(state))
                    symbol = append(symbol, code)
                    target = append(target, self.classes.find(arcs.end[arc]))
                arc = i64(arcs.next[arc])
        beat()
        return from_arcs(source, symbol, target, final).reachable(self.classes.find(0))
