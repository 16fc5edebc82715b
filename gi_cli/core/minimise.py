"""Minimisation of partial automata."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled, grouped
from gi_cli.core.automaton import Automaton
from gi_cli.progress import beat


def minimised(automaton: Automaton) -> Automaton:
    """The canonical automaton of the same language: minimal, with no dead state, numbered breadth first."""
    if _runs_forwards(automaton):
        kept = _equal_states_of_acyclic(automaton)
        return automaton.renumbered(0, kept)
    trimmed = automaton.trimmed()
    kept = _equal_states(trimmed)
    return trimmed.renumbered(kept[0], kept)


def _runs_forwards(automaton: Automaton) -> bool:
    """Whether every arc leads to a higher state, as in a prefix tree."""
    for state in range(automaton.size):
        for arc in range(i64(automaton.first[state]), i64(automaton.first[state + 1])):
            if i64(automaton.target[arc]) <= state:
                return False
    return True


def _equal_states_of_acyclic(automaton: Automaton) -> vec[i32]:
    """For each state, the one that stands for all with its language; -1 if it is dead. Linear, from the leaves up."""
    kept = filled(automaton.size, -1)
    paths = PairMap()  # a trie of signatures: finality, then each live arc's symbol and target
    owner = vec[i32]([-1, -1])  # by node of that trie; nodes 0 and 1 are the two finalities
    state = automaton.size - 1
    while state >= 0:
        if state & 0xFFFF == 0:
            beat()
        node = automaton.final[state]
        for arc in range(i64(automaton.first[state]), i64(automaton.first[state + 1])):
            after = kept[i64(automaton.target[arc])]
            if after >= 0:
                for half in range(i64(2)):
                    node = paths.setdefault(node, after if half else automaton.symbol[arc], i32(len(owner)))
                    if i64(node) == len(owner):
                        owner = append(owner, -1)
        if node > 0:
            if owner[i64(node)] < 0:
                owner[i64(node)] = i32(state)
            kept[state] = owner[i64(node)]
        state -= 1
    return kept


@final
class _Partition:
    """Sets of 0, 1, ... that can be split by marking members. Set s is `members[low[s]:high[s]]`."""

    def __init__(self, keys: vec[i32], groups: i64) -> None:
        first, members = grouped(keys, groups)
        self.members = members
        self.place = filled(len(keys), 0)
        self.set_of = filled(len(keys), 0)
        self.low = vec[i32]()
        self.high = vec[i32]()
        self.marked = vec[i32]()
        self.touched = filled(len(keys), 0)
        self.touches: i64 = 0
        for i in range(len(keys)):
            self.place[i64(members[i])] = i32(i)
        for key in range(groups):
            if first[key] < first[key + 1]:
                self._add(first[key], first[key + 1])

    def _add(self, low: i32, high: i32) -> None:
        for i in range(i64(low), i64(high)):
            self.set_of[i64(self.members[i])] = i32(len(self.low))
        self.low = append(self.low, low)
        self.high = append(self.high, high)
        self.marked = append(self.marked, 0)

    def mark(self, member: i32) -> None:
        """Move a member, not yet marked, to the front of its set."""
        owner = i64(self.set_of[i64(member)])
        here = self.place[i64(member)]
        front = self.low[owner] + self.marked[owner]
        other = self.members[i64(front)]
        self.members[i64(here)] = other
        self.place[i64(other)] = here
        self.members[i64(front)] = member
        self.place[i64(member)] = front
        if self.marked[owner] == 0:
            self.touched[self.touches] = i32(owner)
            self.touches += 1
        self.marked[owner] += 1

    def split(self) -> None:
        """Part each set's marked members from the rest. The smaller side becomes the new set."""
        for i in range(self.touches):
            owner = i64(self.touched[i])
            low = self.low[owner]
            high = self.high[owner]
            middle = low + self.marked[owner]
            self.marked[owner] = 0
            if middle == high:
                continue
            if middle - low <= high - middle:
                self.low[owner] = middle
                self._add(low, middle)
            else:
                self.high[owner] = middle
                self._add(middle, high)
        self.touches = 0


def _equal_states(automaton: Automaton) -> vec[i32]:
    """For each state of a trimmed automaton, the one that stands for all with its language.

    Valmari and Lehtinen (2008): blocks of states and bundles of arcs refine each other, in O(arcs log states).
    """
    symbols: i64 = 0
    for symbol in automaton.symbol:
        symbols = max(symbols, i64(symbol) + 1)
    blocks = _Partition(automaton.final, 2)
    bundles = _Partition(automaton.symbol, symbols)
    source = automaton.sources()
    first, entering = grouped(automaton.target, automaton.size)
    block: i64 = 1
    bundle: i64 = 0
    while bundle < len(bundles.low):
        if bundle < 0x40 or bundle & 0xFFF == 0:
            beat()
        for i in range(i64(bundles.low[bundle]), i64(bundles.high[bundle])):
            blocks.mark(source[i64(bundles.members[i])])
        blocks.split()
        bundle += 1
        while block < len(blocks.low):
            for i in range(i64(blocks.low[block]), i64(blocks.high[block])):
                state = i64(blocks.members[i])
                for j in range(i64(first[state]), i64(first[state + 1])):
                    bundles.mark(entering[j])
            bundles.split()
            block += 1
    kept = filled(automaton.size, 0)
    for state in range(automaton.size):
        kept[state] = blocks.members[i64(blocks.low[i64(blocks.set_of[state])])]
    return kept
