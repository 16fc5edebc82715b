"""Everything about an Earley set that depends on the grammar alone, worked out on first need and remembered."""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import PairMap, filled, grouped, picked
from gi_cli.core.grammar import Grammar
from gi_cli.core.strings import packed

UNIT: Final = -1


@final
class Corners:
    """A grammar whose bodies have one or two items, indexed by the first. Terminal t is symbol `size + t` here.

    `right[r]` is 0 for a unit rule, and else one more than the second symbol. The rules that begin with X are
    `by_left[first[X]:first[X + 1]]`, in order of `right`. The symbols that can begin a rule of A are
    `corner[corner_first[A]:corner_first[A + 1]]`.
    """

    def __init__(self, grammar: Grammar, terminals: i64) -> None:
        self.head = grammar.head
        self.size = grammar.size
        self.symbols = grammar.size + terminals
        self.left = filled(grammar.rules, 0)
        self.right = filled(grammar.rules, 0)
        for rule in range(grammar.rules):
            at = i64(grammar.begin[rule])
            self.left[rule] = self._symbol(grammar.body[at])
            if grammar.length(rule) == 2:
                self.right[rule] = self._symbol(grammar.body[at + 1]) + 1
        _, by_right = grouped(self.right, self.symbols + 1)
        self.first, order = grouped(picked(self.left, by_right), self.symbols)
        self.by_left = picked(by_right, order)
        self.corner_first = filled(self.symbols + 1, 0)
        self.corner = vec[i32]()
        seen = filled(self.symbols, -1)
        for head in range(self.symbols):
            if head < self.size:
                for rule in range(i64(grammar.first[head]), i64(grammar.first[head + 1])):
                    if i64(seen[i64(self.left[rule])]) != head:
                        seen[i64(self.left[rule])] = i32(head)
                        self.corner = append(self.corner, self.left[rule])
            self.corner_first[head + 1] = i32(len(self.corner))

    def _symbol(self, item: i32) -> i32:
        return item if item >= 0 else i32(self.size) + ~item


@final
class Predictions:
    """A lazily built automaton over Earley sets.

    A *group* is a set of rules `A -> X . Y` with the same X: those that were predicted where an X was found. A *state*
    is the groups of one Earley set, in order, with the symbols that they predict. State 0 predicts the start symbol.

    `action(state, Y)` says what follows when a Y is found to start at such a set. It is a place in `actions`, which
    there holds the group that Y begins (or -1), a count, and that many triples: the place of a group in the state (or
    `UNIT`), a rule that Y completes, and its head.
    """

    def __init__(self, corners: Corners) -> None:
        self.corners = corners
        self.work: i64 = 0  # steps since a chart last reset this
        self.known = PairMap(64)
        self.actions = vec[i32]()
        self.group_numbers: dict[bytes, int] = {}
        self.group_first = vec[i32]([0])
        self.group_rules = vec[i32]()
        self.tally = vec[i32]()  # a chart's work space: a zero for each group
        self.chosen = vec[i32]()  # and room for a list of them
        self.lists = PairMap()  # a trie of lists of groups
        self.list_state = vec[i32]([-1])
        self.state_first = vec[i32]([0, 0])
        self.state_groups = vec[i32]()
        self.width = (corners.symbols >> 4) + 1
        self.predicted = vec[i32]()  # for each state, 16 symbols to a number
        self.stack = filled(corners.symbols, 0)
        self._predict(vec[i32]([0]))

    def cells(self) -> i64:
        """Roughly the memory in use, in 4-byte numbers."""
        return len(self.predicted) + 2 * len(self.group_rules) + len(self.actions) + len(self.known.cells)

    def predicts(self, state: i32, symbol: i32) -> bool:
        return self.predicted[i64(state) * self.width + i64(symbol >> 4)] >> (symbol & 15) & 1 != 0

    def _predict(self, expected: vec[i32]) -> None:
        """Add the next state's row: these symbols and all their left corners."""
        row = filled(self.width, 0)
        stack = self.stack
        corner = self.corners.corner
        corner_first = self.corners.corner_first
        height: i64 = 0
        symbols = expected
        low: i64 = 0
        high = len(expected)
        while True:
            for at in range(low, high):
                symbol = symbols[at]
                bit = i32(1) << (symbol & 15)
                if row[i64(symbol >> 4)] & bit == 0:
                    row[i64(symbol >> 4)] |= bit
                    stack[height] = symbol
                    height += 1
            if height == 0:
                break
            height -= 1
            symbols = corner
            low = i64(corner_first[i64(stack[height])])
            high = i64(corner_first[i64(stack[height]) + 1])
        self.predicted = extend(self.predicted, row)

    def state(self, count: i64) -> i32:
        """The state of the first `count` groups of `chosen`, which are in order."""
        groups = self.chosen
        node: i32 = 0
        for i in range(count):
            fresh = i32(len(self.list_state))
            node = self.lists.setdefault(node, groups[i], fresh)
            if node == fresh:
                self.list_state = append(self.list_state, -1)
        if self.list_state[i64(node)] < 0:
            self.list_state[i64(node)] = self._new_state(groups[:count])
        return self.list_state[i64(node)]

    def _new_state(self, groups: vec[i32]) -> i32:
        expected = vec[i32]()
        for group in groups:
            for at in range(i64(self.group_first[i64(group)]), i64(self.group_first[i64(group) + 1])):
                expected = append(expected, self.corners.right[i64(self.group_rules[at])] - 1)
        self._predict(expected)
        self.work += len(self.corners.corner)
        self.state_groups = extend(self.state_groups, groups)
        self.state_first = append(self.state_first, i32(len(self.state_groups)))
        return i32(len(self.state_first) - 2)

    def action(self, state: i32, symbol: i32) -> i64:
        at = self.known.get(state, symbol)
        return i64(at) if at >= 0 else self._new_action(state, symbol)

    def _new_action(self, state: i32, symbol: i32) -> i64:
        corners = self.corners
        at = len(self.actions)
        self.known.put(state, symbol, i32(at))
        self.actions = append(append(self.actions, -1), 0)
        begun = vec[i32]()
        for i in range(i64(corners.first[i64(symbol)]), i64(corners.first[i64(symbol) + 1])):
            rule = corners.by_left[i]
            if self.predicts(state, corners.head[i64(rule)]):
                if corners.right[i64(rule)] == 0:
                    self._completes(at, UNIT, rule)
                else:
                    begun = append(begun, rule)
        self.work += len(begun)
        if len(begun) > 0:
            self.actions[at] = self._group(begun)
        first = i64(self.state_first[i64(state)])
        for place in range(i64(self.state_first[i64(state) + 1]) - first):
            group = i64(self.state_groups[first + place])
            low = i64(self.group_first[group])
            end = i64(self.group_first[group + 1])
            high = end
            while low < high:
                middle = (low + high) >> 1
                if corners.right[i64(self.group_rules[middle])] <= symbol:
                    low = middle + 1
                else:
                    high = middle
            while low < end and corners.right[i64(self.group_rules[low])] == symbol + 1:
                self._completes(at, i32(place), self.group_rules[low])
                low += 1
        return at

    def _completes(self, at: i64, place: i32, rule: i32) -> None:
        self.actions = append(append(append(self.actions, place), rule), self.corners.head[i64(rule)])
        self.actions[at + 1] += 1

    def _group(self, rules: vec[i32]) -> i32:
        count = len(self.group_numbers)
        number = self.group_numbers.setdefault(packed(rules), count)
        if number == count:
            self.tally = append(self.tally, 0)
            self.chosen = append(self.chosen, 0)
            self.group_rules = extend(self.group_rules, rules)
            self.group_first = append(self.group_first, i32(len(self.group_rules)))
        return i32(number)
