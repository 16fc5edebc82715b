"""Enumerates the closed sets of columns of a cross table, with the cover relation between them.

The search is Close-by-One (Kuznetsov 1993), counting rows on their prefix tree as FP-growth does (Han, Pei and Yin
2000). It departs from both in that it never computes a closure. Each finished concept C keeps its *steps*: the concept
C ∧ m for every column m that its rows have. Columns are tried from the last to the first, and everything below P ∧ m
is finished before an earlier column g is tried at P. So the law

    (P ∧ g) ∧ m = (P ∧ m) ∧ g

reads the steps of a new concept P ∧ g from those of finished ones, and P ∧ g is not new exactly when one of them keeps
all its rows. The covers follow by Lindig's count (2000): D is just below C if every column that D adds leads to D.

Time is about the number of steps times the number of columns still to try; memory is linear in the steps.
"""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, sort_range
from gi_cli.core.crosses import Crosses
from gi_cli.core.trie import PrefixTree
from gi_cli.progress import report

_ITSELF: Final = -1  # the step of a column that the open concept has
_RARE: Final = -2  # too few rows have the column
_UNKNOWN: Final = -3

# An open concept has a frame, and a slot for each column that it may still add. Both are records in flat stacks.
_SUPPORT: Final = 0  # frame and slot: how many rows
_FIRST_SLOT: Final = 1
_NEXT_SLOT: Final = 2
_FIRST_STEP: Final = 3
_FIRST_OWN: Final = 4
_FIRST_NODE: Final = 5
_FIRST_LETTER: Final = 6
_UNDECIDED: Final = 7  # how many slots may yet give a new concept
_FRAME: Final = 8

_COLUMN: Final = 1
_TARGET: Final = 2  # the step, once it is known
_SHADOWED: Final = 3  # the column's slot in an enclosing frame
_NODES_FROM: Final = 4
_NODES_TO: Final = 5
_HEAD: Final = 6  # the slot's letters: the steps that its concept will have, if that is new
_TAIL: Final = 7
_SLOT: Final = 8


def _room(values: vec[i32], size: i64) -> vec[i32]:
    """`values`, lengthened to at least `size`."""
    while len(values) < size:
        values = extend(values, filled(min(size - len(values), 0x10000), 0))
    return values


@final
class ClosedSets:
    """Concepts are numbered as they finish, so each comes after all those below it, and the top is last.

    Concept c has `support[c]` rows and `rank[c]` columns. `lower` lists its lower covers, from `lower_first[c]` on.
    Apart from the top, only concepts with `min_support` rows or more are found, and `min_support` is at least 1.
    The search is fastest when the commonest columns come first.
    """

    def __init__(self, table: Crosses, min_support: i32) -> None:
        self.min_support = min_support
        self.support = vec[i32]()
        self.rank = vec[i32]()
        self.first = vec[i32]([0])
        self.kept = vec[i32]()  # the steps of concept c, from `first[c]` on, as pairs: column, target. Columns fall.
        self.lower_first = vec[i32]([0])
        self.lower = vec[i32]()
        self.tally = vec[i32]()

        tree = PrefixTree(table.as_strings())
        self.node_column = tree.symbol
        self.node_parent = tree.parents()
        self.node_weight = filled(len(tree.symbol), 0)  # this and `chain` are scratch space, and are left clear
        self.node_next = filled(len(tree.symbol), 0)
        self.chain = filled(table.width, 0)
        self.met = filled(table.width, 0)
        self.slot_of = filled(table.width, -1)

        self.frames = vec[i32]()
        self.slots = vec[i32]()
        self.steps = vec[i32]()  # those of the open concepts
        self.own = vec[i32]()  # the columns that each open concept has, last first
        self.nodes = filled(2 * len(tree.symbol), 0)  # pairs: node, how many of the concept's rows it stands for
        self.letters = vec[i32]()  # triples: column, target, next letter
        self.frame: i64 = -_FRAME
        self.slots_top: i64 = 0
        self.steps_top: i64 = 0
        self.own_top: i64 = 0
        self.nodes_top: i64 = 0
        self.letters_top: i64 = 0
        self.work: i64 = 0

        self.rows = i32(table.height)
        for node, count in enumerate(tree.stops()):
            if node > 0 and count > 0:
                self.nodes[self.nodes_top] = i32(node)
                self.nodes[self.nodes_top + 1] = count
                self.nodes_top += 2

    def search(self, max_concepts: i64, max_steps: i64, max_work: i64) -> bool:
        """Find every concept. False if a limit is passed first. Work is the number of steps and nodes that are read."""
        self._open(self.rows, 0, self.nodes_top)
        reported: i64 = 0
        while True:
            held = len(self.kept) + self.letters_top + self.steps_top + self.slots_top + self.nodes_top
            if len(self.support) > max_concepts or held > 2 * max_steps or self.work > max_work:
                return False
            if self.work > reported + 0x400000:
                reported = self.work
                report(f"{len(self.support):,} concepts")
            slot = self._next_new()
            if slot >= 0:
                self._descend(slot)
                continue
            concept = self._finish()
            if self.frame < 0:
                return True
            self.slots[i64(self.frames[self.frame + _NEXT_SLOT]) + _TARGET] = concept

    def step(self, concept: i32, column: i32) -> i32:
        """The concept's meet with a column, or -1 if that has too few rows."""
        low = i64(self.first[i64(concept)]) >> 1
        high = i64(self.first[i64(concept) + 1]) >> 1
        while low < high:
            middle = (low + high) >> 1
            found = self.kept[2 * middle]
            if found == column:
                return self.kept[2 * middle + 1]
            if found > column:
                low = middle + 1
            else:
                high = middle
        return -1

    def columns(self, concept: i64) -> vec[i32]:
        columns = vec[i32](capacity=i64(self.rank[concept]))
        for at in range(i64(self.first[concept]), i64(self.first[concept + 1]), 2):
            if i64(self.kept[at + 1]) == concept:
                columns = append(columns, self.kept[at])
        return columns

    def _next_new(self) -> i64:
        """Record the steps of the settled slots, up to the next slot that gives a new concept. -1 if none does."""
        frames, slots, steps = self.frames, self.slots, self.steps
        frame = self.frame
        for slot in range(i64(frames[frame + _NEXT_SLOT]), self.slots_top, _SLOT):
            column, target = slots[slot + _COLUMN], slots[slot + _TARGET]
            if target == _UNKNOWN:
                frames[frame + _NEXT_SLOT] = i32(slot)
                frames[frame + _UNDECIDED] -= 1
                return slot
            if target != _RARE:
                top = self.steps_top
                steps[top] = column
                steps[top + 1] = target
                self.steps_top = top + 2
                if target == _ITSELF:
                    self.own[self.own_top] = column
                    self.own_top += 1
                elif frames[frame + _UNDECIDED] > 0:
                    self._post(top, top + 2, column)
        return -1

    def _open(self, support: i32, low: i64, high: i64) -> None:
        """Push the frame of a concept. Its rows' untried columns lie on the paths up from `nodes[low:high]`."""
        self.frame += _FRAME
        frame = self.frame
        if frame == len(self.frames):
            self.frames = _room(self.frames, frame + _FRAME)
        frames = self.frames
        frames[frame + _SUPPORT] = support
        frames[frame + _FIRST_SLOT] = i32(self.slots_top)
        frames[frame + _NEXT_SLOT] = i32(self.slots_top)
        frames[frame + _FIRST_STEP] = i32(self.steps_top)
        frames[frame + _FIRST_OWN] = i32(self.own_top)
        frames[frame + _FIRST_NODE] = i32(self.nodes_top)
        frames[frame + _FIRST_LETTER] = i32(self.letters_top)
        width = len(self.chain)
        if self.steps_top + 2 * width > len(self.steps) or self.slots_top + _SLOT * width > len(self.slots):
            self.steps = _room(self.steps, self.steps_top + 2 * width + 256)
            self.own = _room(self.own, len(self.steps) // 2)
            self.slots = _room(self.slots, self.slots_top + _SLOT * width + 256)
        frames[frame + _UNDECIDED] = self._add_slots(self._gather(low, high), support)

    def _gather(self, low: i64, high: i64) -> i64:
        """Chain the nodes on those paths by column. Leaves the columns in `met`, sorted, and gives their number."""
        nodes, weight, chain, met = self.nodes, self.node_weight, self.chain, self.met
        node_column, node_parent, node_next = self.node_column, self.node_parent, self.node_next
        columns: i64 = 0
        found: i64 = 0
        for at in range(low, high, 2):
            start = node = i64(nodes[at])
            while node > 0 and weight[node] == 0:
                weight[node] = 1  # one more than the weight, so that 0 means unseen
                column = i64(node_column[node])
                head = chain[column]
                if head == 0:
                    met[columns] = i32(column)
                    columns += 1
                node_next[node] = head
                chain[column] = i32(node)
                found += 1
                node = i64(node_parent[node])
            weight[start] += nodes[at + 1]
        if self.nodes_top + 2 * found > len(nodes):
            self.nodes = _room(nodes, self.nodes_top + 2 * found)
        self.work += found
        sort_range(met, 0, columns)
        return columns

    def _add_slots(self, columns: i64, full_support: i32) -> i32:
        """Count the rows of each gathered column, passing them up the tree. Gives how many slots are undecided."""
        nodes, weight, chain, met = self.nodes, self.node_weight, self.chain, self.met
        node_parent, node_next, slots, slot_of = self.node_parent, self.node_next, self.slots, self.slot_of
        undecided: i32 = 0
        slot = self.slots_top
        while columns > 0:
            columns -= 1
            column = i64(met[columns])
            top = self.nodes_top
            support: i32 = 0
            node = i64(chain[column])
            chain[column] = 0
            while node > 0:
                rows = weight[node] - 1
                weight[node] = 0
                support += rows
                parent = node_parent[node]
                if parent > 0:
                    weight[i64(parent)] += rows
                    nodes[top] = parent
                    nodes[top + 1] = rows
                    top += 2
                node = i64(node_next[node])
            slots[slot + _COLUMN] = i32(column)
            slots[slot + _SHADOWED] = slot_of[column]
            slot_of[column] = i32(slot)
            if support == full_support:
                slots[slot + _TARGET] = _ITSELF
            elif support < self.min_support:
                slots[slot + _TARGET] = _RARE
            else:
                slots[slot + _TARGET] = _UNKNOWN
                slots[slot + _SUPPORT] = support
                slots[slot + _NODES_FROM] = i32(self.nodes_top)
                slots[slot + _NODES_TO] = i32(top)
                slots[slot + _HEAD] = -1
                self.nodes_top = top
                undecided += 1
            slot += _SLOT
        self.slots_top = slot
        return undecided

    def _descend(self, slot: i64) -> None:
        """Open a slot's new concept. It inherits the open concept's columns, and takes its steps from the letters."""
        inherited = i64(self.frames[self.frame + _FIRST_OWN])
        own_top = end = self.own_top
        slots = self.slots
        added, letter = slots[slot + _COLUMN], i64(slots[slot + _HEAD])
        self._open(slots[slot + _SUPPORT], i64(slots[slot + _NODES_FROM]), i64(slots[slot + _NODES_TO]))
        steps, own, letters = self.steps, self.own, self.letters
        begin = top = self.steps_top
        while True:
            column = own[inherited] if inherited < end else added
            while letter >= 0 and letters[letter] > column:
                steps[top] = letters[letter]
                steps[top + 1] = letters[letter + 1]
                top += 2
                letter = i64(letters[letter + 2])
            steps[top] = column
            steps[top + 1] = _ITSELF
            top += 2
            own[own_top] = column
            own_top += 1
            if inherited == end:
                break
            inherited += 1
        self.steps_top = top
        self.own_top = own_top
        self._post(begin, top, added)

    def _post(self, low: i64, high: i64, before: i32) -> None:
        """Tell the slots, which are for columns `before` this one, about `steps[low:high]`.

        Each step of each target goes to the slot of its column: it settles the slot, or becomes one of its letters.
        """
        undecided = self.frames[self.frame + _UNDECIDED]
        if undecided == 0:
            return
        steps, slots, slot_of, letters = self.steps, self.slots, self.slot_of, self.letters
        first, kept, support = self.first, self.kept, self.support
        top = self.letters_top
        while low < high and undecided > 0:
            column, target = steps[low], i64(steps[low + 1])
            low += 2
            if target == _ITSELF:
                continue
            if top + 3 * i64(undecided) > len(letters):
                letters = _room(letters, top + 3 * i64(undecided) + 256)
                self.letters = letters
            at = i64(first[target + 1]) - 2
            while kept[at] < before:  # the target has `column`, which ends this
                slot = i64(slot_of[i64(kept[at])])
                if slots[slot + _TARGET] == _UNKNOWN:
                    meet = kept[at + 1]
                    if support[i64(meet)] == slots[slot + _SUPPORT]:
                        slots[slot + _TARGET] = meet
                        undecided -= 1
                    else:
                        letters[top] = column
                        letters[top + 1] = meet
                        letters[top + 2] = -1
                        if slots[slot + _HEAD] < 0:
                            slots[slot + _HEAD] = i32(top)
                        else:
                            letters[i64(slots[slot + _TAIL]) + 2] = i32(top)
                        slots[slot + _TAIL] = i32(top)
                        top += 3
                at -= 2
            self.work += (i64(first[target + 1]) - at) >> 1
        self.letters_top = top
        self.frames[self.frame + _UNDECIDED] = undecided

    def _finish(self) -> i32:
        """Number the open concept, keep its steps and covers, and pop its frame."""
        frames, slots, slot_of, steps, tally = self.frames, self.slots, self.slot_of, self.steps, self.tally
        lower, ranks = self.lower, self.rank
        frame = self.frame
        concept = i32(len(ranks))
        rank = i32(self.own_top) - frames[frame + _FIRST_OWN]
        low = i64(frames[frame + _FIRST_STEP])
        for at in range(low + 1, self.steps_top, 2):
            target = steps[at]
            if target == _ITSELF:
                steps[at] = concept
            else:
                cell = 2 * i64(target)  # whose tally it is, and how many columns must still lead there
                missing = (tally[cell + 1] if tally[cell] == concept else ranks[i64(target)] - rank) - 1
                tally[cell] = concept
                tally[cell + 1] = missing
                if missing == 0:
                    lower = append(lower, target)
        self.lower = lower
        self.kept = extend(self.kept, steps[low : self.steps_top])
        self.first = append(self.first, i32(len(self.kept)))
        self.lower_first = append(self.lower_first, i32(len(lower)))
        self.support = append(self.support, frames[frame + _SUPPORT])
        self.rank = append(ranks, rank)
        self.tally = append(append(tally, -1), 0)
        self.work += self.steps_top - low

        for slot in range(i64(frames[frame + _FIRST_SLOT]), self.slots_top, _SLOT):
            slot_of[i64(slots[slot + _COLUMN])] = slots[slot + _SHADOWED]
        self.slots_top = i64(frames[frame + _FIRST_SLOT])
        self.steps_top = low
        self.own_top = i64(frames[frame + _FIRST_OWN])
        self.nodes_top = i64(frames[frame + _FIRST_NODE])
        self.letters_top = i64(frames[frame + _FIRST_LETTER])
        self.frame -= _FRAME
        return concept
