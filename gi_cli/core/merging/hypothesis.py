"""A prefix tree on its way to an automaton (the red-blue framework of Lang, Pearlmutter and Price 1998).

Red nodes are the states so far. Their other children are blue, and each is the root of a tree. A blue node is either
promoted to red, or merged into a red one, which folds its tree into what lies beyond. Both can be undone.

Nodes keep their numbers in the prefix tree, and an arc has the number of the node that it led to there. So a blue node
is also the arc that enters it, and 0 is never an arc.

The arcs of a node form a digital search tree on the bits of their symbols. Finding one takes O(log symbols) steps and
memory is linear in the tree, whatever the alphabet; with two symbols it is a plain table.
"""

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled
from gi_cli.core.automaton import Automaton, from_arcs
from gi_cli.core.trie import PrefixTree
from gi_cli.progress import beat

# Node q and arc q share the record `cells[q * RECORD : (q + 1) * RECORD]`.
ARCS: Final = 0  # two cells: the node's search trees of arcs, for even and for odd symbols
STOPS: Final = 2  # positive strings that end at the node
REJECTS: Final = 3  # negative strings that end at the node
TARGET: Final = 4
SYMBOL: Final = 5
BELOW: Final = 6  # two cells: the arc's branches in its search tree
VISITS: Final = 8  # times that positive strings are at the node
TAKEN: Final = 9  # times that positive strings take the arc
WEIGHT: Final = 10  # times that strings of either label take the arc
PLACE: Final = 11  # a red node's index in `reds`; -2 less a blue node's index in `blues`; else -1
RECORD: Final = 12

PROMOTED: Final = -1  # stands for the red node, in a decision that is not a merge


def slot(cells: vec[i32], node: i64, symbol: i64) -> i64:
    """The cell that holds the node's arc on `symbol`, or the empty one where that arc belongs."""
    at = node * RECORD + ARCS + (symbol & 1)
    bits = symbol
    while True:
        arc = i64(cells[at]) * RECORD
        if arc == 0 or i64(cells[arc + SYMBOL]) == symbol:
            return at
        bits >>= 1
        at = arc + BELOW + (bits & 1)


@final
class Hypothesis:
    """`labels` has a byte for each string of the tree, 0 if it is negative. Without it, all are positive.

    While `strict`, a merge that would join a positive and a negative string fails.
    `trail[:logged]` holds three numbers for each change that can be undone: the cell, its old value and its new one.
    """

    def __init__(self, tree: PrefixTree, labels: bytes = b"", strict: bool = True) -> None:
        self.size: i64 = tree.size
        self.strict = strict
        self.cells = _records(tree, labels)
        self.reds = vec[i32]()
        self.blues = vec[i32]()  # in no order, but each decision leaves its new ones last
        self.trail = filled(1024, 0)
        self.logged: i64 = 0
        self.matched: i64 = 0  # how many times the last fold joined two labelled nodes
        self._pending = filled(1024, 0)
        self._decisions = vec[i64]()  # for each: `logged` and the number of blues before it, the blue, and the red
        self._redden(0)
        self.commit()

    # Reading

    def arc(self, node: i64, symbol: i64) -> i64:
        """The arc that leaves the node on `symbol`, or 0."""
        return i64(self.cells[slot(self.cells, node, symbol)])

    def arcs(self, node: i64) -> vec[i32]:
        """The arcs that leave the node, in no order."""
        found = vec[i32]()
        at = node * RECORD + ARCS
        done: i64 = 0
        while True:
            for cell in range(at, at + 2):
                if self.cells[cell]:
                    found = append(found, self.cells[cell])
            if done == len(found):
                return found
            at = i64(found[done]) * RECORD + BELOW
            done += 1

    def symbol(self, arc: i64) -> i64:
        return i64(self.cells[arc * RECORD + SYMBOL])

    def target(self, arc: i64) -> i64:
        return i64(self.cells[arc * RECORD + TARGET])

    def taken(self, arc: i64) -> i64:
        return i64(self.cells[arc * RECORD + TAKEN])

    def weight(self, arc: i64) -> i64:
        return i64(self.cells[arc * RECORD + WEIGHT])

    def visits(self, node: i64) -> i64:
        return i64(self.cells[node * RECORD + VISITS])

    def stops(self, node: i64) -> i64:
        return i64(self.cells[node * RECORD + STOPS])

    def rejects(self, node: i64) -> i64:
        return i64(self.cells[node * RECORD + REJECTS])

    def is_red(self, node: i64) -> bool:
        return self.cells[node * RECORD + PLACE] >= 0

    def heaviest_blue(self) -> i64:
        """The blue node that most strings reach, the least among equals; 0 if none is left."""
        best: i64 = 0
        most: i64 = -1
        for blue in self.blues:
            weight = self.weight(i64(blue))
            if weight > most or (weight == most and i64(blue) < best):
                best = i64(blue)
                most = weight
        return best

    def nodes(self) -> vec[i32]:
        """The nodes that are left: the red ones in order of promotion, then the rest."""
        nodes = self.reds[:]
        done: i64 = 0
        while done < len(nodes):
            for arc in self.arcs(i64(nodes[done])):
                if not self.is_red(self.target(i64(arc))):
                    nodes = append(nodes, arc)
            done += 1
        return nodes

    def automaton(self) -> Automaton:
        """State i is `nodes()[i]`. It is final if more positive than negative strings end there."""
        nodes = self.nodes()
        state = filled(self.size, -1)
        for i in range(len(nodes)):
            state[i64(nodes[i])] = i32(i)
        source = vec[i32]()
        symbol = vec[i32]()
        target = vec[i32]()
        accepting = filled(len(nodes), 0)
        for i in range(len(nodes)):
            node = i64(nodes[i])
            if self.stops(node) > self.rejects(node):
                accepting[i] = 1
            for arc in self.arcs(node):
                source = append(source, i32(i))
                symbol = append(symbol, i32(self.symbol(i64(arc))))
                target = append(target, state[self.target(i64(arc))])
        return from_arcs(source, symbol, target, accepting)

    # Deciding

    def decide(self, blue: i64, red: i64) -> bool:
        """Merge `blue` into `red`, or promote it if that is `PROMOTED`. A merge that fails changes nothing."""
        self._decisions = append(self._decisions, self.logged)
        self._decisions = append(self._decisions, len(self.blues))
        self._decisions = append(self._decisions, blue)
        self._decisions = append(self._decisions, red)
        place = -2 - i64(self.cells[blue * RECORD + PLACE])
        self.blues, last = pop(self.blues)
        if i64(last) != blue:
            self.blues[place] = last
            self._set(i64(last) * RECORD + PLACE, i32(-2 - place))
        if red == PROMOTED:
            self._redden(blue)
        elif not self._fold(blue, red, True):
            self.undo()
            return False
        return True

    def undo(self) -> None:
        """Take back the last decision."""
        self._decisions, red = pop(self._decisions)
        self._decisions, blue = pop(self._decisions)
        self._decisions, blues = pop(self._decisions)
        self._decisions, logged = pop(self._decisions)
        self._rewind(logged)
        if red == PROMOTED:
            self.reds, _ = pop(self.reds)
        while len(self.blues) >= blues:
            self.blues, _ = pop(self.blues)
        place = -2 - i64(self.cells[blue * RECORD + PLACE])
        self.blues = append(self.blues, self.blues[place] if place < blues - 1 else i32(blue))
        self.blues[place] = i32(blue)

    def commit(self) -> None:
        """Make the decisions so far final, and free their log."""
        self._decisions = vec[i64]()
        self.logged = 0

    def agreements(self, blue: i64, red: i64) -> i64:
        """How many labels a merge would match, or -1 if it would fail. Quicker than `decide` and `undo`."""
        logged = self.logged
        fits = self._fold(blue, red, False)
        self._rewind(logged)
        return self.matched if fits else -1

    def _set(self, cell: i64, value: i32) -> None:
        at = self.logged
        if at + 3 > len(self.trail):
            self.trail = _doubled(self.trail)
        self.trail[at] = i32(cell)
        self.trail[at + 1] = self.cells[cell]
        self.trail[at + 2] = value
        self.logged = at + 3
        self.cells[cell] = value

    def _add(self, kept: i64, lost: i64, field: i64) -> None:
        self._set(kept + field, self.cells[kept + field] + self.cells[lost + field])

    def _rewind(self, logged: i64) -> None:
        cells = self.cells
        trail = self.trail
        at = self.logged
        while at > logged:
            at -= 3
            cells[i64(trail[at])] = trail[at + 1]
        self.logged = logged

    def _redden(self, node: i64) -> None:
        self._set(node * RECORD + PLACE, i32(len(self.reds)))
        self.reds = append(self.reds, i32(node))
        for arc in self.arcs(node):
            self._make_blue(i64(arc))

    def _make_blue(self, node: i64) -> None:
        self._set(node * RECORD + PLACE, i32(-2 - len(self.blues)))
        self.blues = append(self.blues, i32(node))

    def _queue(self, top: i64, node: i64, branches: i64) -> i64:
        """Note that the arcs in the two cells at `branches` must join `node`. Gives the new height of the stack."""
        if top + 4 > len(self._pending):
            self._pending = _doubled(self._pending)
        for cell in range(branches, branches + 2):
            arc = self.cells[cell]
            self._pending[top] = i32(node)
            self._pending[top + 1] = arc
            top += 2 * i64(arc != 0)  # without a branch, which would be mispredicted
        return top

    def _fold(self, blue: i64, red: i64, whole: bool) -> bool:
        """Point the arc at `red`, and fold the tree in. Unless `whole`, only what bears on the labels is updated."""
        cells = self.cells
        self._set(blue * RECORD + TARGET, i32(red))
        self.matched = 0
        node = red
        lost = blue * RECORD
        top: i64 = 0
        while True:
            kept = node * RECORD
            if cells[lost + STOPS] | cells[lost + REJECTS]:
                if cells[kept + STOPS] | cells[kept + REJECTS]:
                    if self.strict and (cells[lost + STOPS] == 0) != (cells[kept + STOPS] == 0):
                        return False
                    self.matched += 1
                self._add(kept, lost, STOPS)
                self._add(kept, lost, REJECTS)
            if whole:
                self._add(kept, lost, VISITS)
            top = self._queue(top, node, lost + ARCS)
            while True:  # hand arcs over, until one meets an arc with its symbol
                if top == 0:
                    return True
                top -= 2
                node = i64(self._pending[top])
                arc = i64(self._pending[top + 1])
                lost = arc * RECORD
                branching = cells[lost + BELOW] | cells[lost + BELOW + 1]
                if branching:
                    top = self._queue(top, node, lost + BELOW)
                at = slot(cells, node, i64(cells[lost + SYMBOL]))
                if cells[at]:
                    break
                self._set(at, i32(arc))
                if branching:
                    self._set(lost + BELOW, 0)
                    self._set(lost + BELOW + 1, 0)
                if whole and self.is_red(node):
                    self._make_blue(arc)
            kept = i64(cells[at]) * RECORD
            if whole:
                self._add(kept, lost, TAKEN)
                self._add(kept, lost, WEIGHT)
            node = i64(cells[kept + TARGET])


def _doubled(values: vec[i32]) -> vec[i32]:
    larger = filled(2 * len(values), 0)
    for i in range(len(values)):
        larger[i] = values[i]
    return larger


def _records(tree: PrefixTree, labels: bytes) -> vec[i32]:
    cells = filled(tree.size * RECORD, 0)
    for row in range(len(tree.end)):
        negative = len(labels) > 0 and labels[row] == 0
        cells[i64(tree.end[row]) * RECORD + (REJECTS if negative else STOPS)] += 1
    node = tree.size - 1
    while node >= 0:
        if node & 0xFFFF == 0:
            beat()
        at = node * RECORD
        visits = cells[at + STOPS]
        for child in range(i64(tree.first[node]), i64(tree.first[node + 1])):
            visits += cells[child * RECORD + VISITS]
            cells[slot(cells, node, i64(tree.symbol[child]))] = i32(child)
        cells[at + TARGET] = i32(node)
        cells[at + SYMBOL] = tree.symbol[node]
        cells[at + VISITS] = visits
        cells[at + TAKEN] = visits
        cells[at + WEIGHT] = tree.visits[node]
        cells[at + PLACE] = -1
        node -= 1
    return cells
