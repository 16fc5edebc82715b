"""A prefix tree on its way to an automaton (the red-blue framework of Lang, Pearlmutter and Price 1998).

Red nodes are the states so far. Their other children are blue, and each is the root of a tree. A blue node is either
promoted to red, or merged into a red one, which folds its tree into what lies beyond. Both can be undone.

Nodes keep their numbers in the prefix tree, and an arc has the number of the node that it led to there. So a blue node
is also the arc that enters it, and 0 is never an arc.

The arcs of a node form a digital search tree on the bits of their symbols. Finding one takes O(log symbols) steps and
memory is linear in the tree, whatever the alphabet; with two symbols it is a plain table.
"""

from typing import Final, final

from librt.vecs import append, extend, pop, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, identity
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

ROOM: Final = 32  # more than one turn of the fold adds to the log or to its stack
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
    After decisions made for good, `prefix[q]` is the node that q would be in a tree of the positive strings alone.
    """

    def __init__(self, tree: PrefixTree, labels: bytes = b"", strict: bool = True) -> None:
        self.size: i64 = tree.size
        self.strict = strict
        self.cells = _records(tree, labels)
        self.reds = vec[i32]()
        self.blues = vec[i32]()  # in no order, but each decision leaves its new ones last
        self.prefix = identity(tree.size)
        self.trail = filled(1024, 0)
        self.logged: i64 = 0
        self.matched: i64 = 0  # how many times the last fold joined two labelled nodes
        self._pending = filled(1024, 0)
        self._entry: i64 = 3  # how far a change advances the log; at 0, each overwrites the last
        self._heavier = vec[i32]()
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

    def is_blue(self, node: i64) -> bool:
        return self.cells[node * RECORD + PLACE] < -1

    def heaviest_blue(self, field: i64 = WEIGHT) -> i64:
        """The blue node with the greatest `WEIGHT` or `TAKEN`, the least among equals; 0 if none has any."""
        cells = self.cells
        best: i64 = 0
        for blue in self.blues:
            best = max(best, (i64(cells[i64(blue) * RECORD + field]) << 31) - i64(blue))
        return -best & 0x7FFFFFFF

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
            return True
        self._set(blue * RECORD + PLACE, -1)
        fits = self._fold(blue, red, True)
        if not fits:
            self.undo()
        return fits

    def undo(self) -> None:
        """Take back the last decision."""
        self._decisions, red = pop(self._decisions)
        self._decisions, blue = pop(self._decisions)
        self._decisions, blues = pop(self._decisions)
        self._decisions, logged = pop(self._decisions)
        self._rewind(logged)
        if red == PROMOTED:
            self.reds = pop(self.reds)[0]
        while len(self.blues) >= blues:
            self.blues = pop(self.blues)[0]
        place = -2 - i64(self.cells[blue * RECORD + PLACE])
        self.blues = append(self.blues, self.blues[place] if place < blues - 1 else i32(blue))
        self.blues[place] = i32(blue)

    def decide_for_good(self, blue: i64, red: i64) -> vec[i32]:
        """`decide`, for a merge that is known to fit, and `commit`, with no memory spent on a log.

        Gives the blue nodes that are new or have gained weight, perhaps more than once.
        """
        known = len(self.blues) - 1
        self._heavier = vec[i32]()
        self._entry = 0
        self.decide(blue, red)
        self._entry = 3
        self.commit()
        return extend(self._heavier, self.blues[known:])

    def commit(self) -> None:
        """Make the decisions so far final, and free their log."""
        self._decisions = vec[i64]()
        self.logged = 0

    def agreements(self, blue: i64, red: i64) -> i64:
        """How many labels a merge would match, or -1 if it would fail. Quicker than `decide` and `undo`."""
        logged = self.logged
        fits = self._fold(blue, red, False)
        self._rewind(logged)
        return self.matched if fits else i64(-1)

    def _set(self, cell: i64, value: i32) -> None:
        if self.logged + ROOM > len(self.trail):
            self.trail = _doubled(self.trail)
        _write(self.cells, self.trail, self.logged, cell, value)
        self.logged += self._entry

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
            self._set(i64(arc) * RECORD + PLACE, self._new_blue(arc))

    def _new_blue(self, node: i32) -> i32:
        """List the node as blue. Gives the value for its `PLACE`."""
        self.blues = append(self.blues, node)
        return i32(-1 - len(self.blues))

    def _note_join(self, kept: i64, lost: i64) -> None:
        if self.taken(kept) == 0:
            self.prefix[kept] = self.prefix[lost]
        if self.is_blue(kept):
            self._heavier = append(self._heavier, i32(kept))

    def _fold(self, blue: i64, red: i64, whole: bool) -> bool:
        """Point the arc at `red`, and fold the tree in. Unless `whole`, only what bears on the labels is updated.

        This is the innermost loop of every learner, so it keeps its state in local names.
        """
        self._set(blue * RECORD + TARGET, i32(red))
        cells = self.cells
        trail = self.trail
        pending = self._pending  # a stack of pairs: a node, and an arc that must join it
        logged = self.logged
        entry = self._entry
        top: i64 = 0
        self.matched = 0
        node = red
        lost = blue * RECORD
        while True:
            kept = node * RECORD
            if cells[lost + STOPS] | cells[lost + REJECTS]:
                if cells[kept + STOPS] | cells[kept + REJECTS]:
                    if self.strict and (cells[lost + STOPS] == 0) != (cells[kept + STOPS] == 0):
                        self.logged = logged
                        return False
                    self.matched += 1
                _write(cells, trail, logged, kept + STOPS, cells[kept + STOPS] + cells[lost + STOPS])
                _write(cells, trail, logged + entry, kept + REJECTS, cells[kept + REJECTS] + cells[lost + REJECTS])
                logged += 2 * entry
            if whole:
                _write(cells, trail, logged, kept + VISITS, cells[kept + VISITS] + cells[lost + VISITS])
                logged += entry
            top = _push(cells, pending, top, node, lost + ARCS)
            while True:  # hand arcs over, until one meets an arc with its symbol
                if top == 0:
                    self.logged = logged
                    return True
                if logged + ROOM > len(trail):
                    trail = self.trail = _doubled(trail)
                if top + ROOM > len(pending):
                    pending = self._pending = _doubled(pending)
                top -= 2
                node = i64(pending[top])
                arc = pending[top + 1]
                lost = i64(arc) * RECORD
                at = slot(cells, node, i64(cells[lost + SYMBOL]))
                met = i64(cells[at])
                if cells[lost + BELOW] | cells[lost + BELOW + 1]:
                    top = _push(cells, pending, top, node, lost + BELOW)
                    if not met:
                        _write(cells, trail, logged, lost + BELOW, 0)
                        _write(cells, trail, logged + entry, lost + BELOW + 1, 0)
                        logged += 2 * entry
                if met:
                    break
                _write(cells, trail, logged, at, arc)
                logged += entry
                if whole and cells[node * RECORD + PLACE] >= 0:
                    _write(cells, trail, logged, lost + PLACE, self._new_blue(arc))
                    logged += entry
            kept = met * RECORD
            if whole:
                if entry == 0:
                    self._note_join(met, i64(arc))
                _write(cells, trail, logged, kept + TAKEN, cells[kept + TAKEN] + cells[lost + TAKEN])
                _write(cells, trail, logged + entry, kept + WEIGHT, cells[kept + WEIGHT] + cells[lost + WEIGHT])
                logged += 2 * entry
            node = i64(cells[kept + TARGET])


def _write(cells: vec[i32], trail: vec[i32], at: i64, cell: i64, value: i32) -> None:
    trail[at] = i32(cell)
    trail[at + 1] = cells[cell]
    trail[at + 2] = value
    cells[cell] = value


def _push(cells: vec[i32], pending: vec[i32], top: i64, node: i64, branches: i64) -> i64:
    """Stack the arcs in the two cells at `branches`, without a test that would be mispredicted. Gives the new top."""
    even = cells[branches]
    odd = cells[branches + 1]
    pending[top] = i32(node)
    pending[top + 1] = even
    top += 2 * i64(even != 0)
    pending[top] = i32(node)
    pending[top + 1] = odd
    return top + 2 * i64(odd != 0)


def _doubled(values: vec[i32]) -> vec[i32]:
    return extend(values[:], values)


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
