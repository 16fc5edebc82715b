"""How short and how long the strings of each nonterminal can be, and how short its contexts."""

from heapq import heappop, heappush
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled, grouped
from gi_cli.core.grammar import Grammar
from gi_cli.progress import beat

HUGE: Final = 1 << 29  # a finite length is counted up to this
ENDLESS: Final = 1 << 30
RUN_GROWTH: Final = 3


@final
class Lengths:
    """Precondition: the grammar is trimmed, and has a rule.

    A's shortest string has `shortest[A]` symbols and begins by rule `best[A]`; following such rules ends. Its longest
    has `longest[A]`. Its shortest context has `around[A]`, and there A stands at the place `via[A]` of `body`.

    A *run* merely repeats something that can be one symbol, as white space and the letters of a name do, in a grammar
    that has other ways to grow. That item stands at `repeated[A]`, which is -1 if A is no run. With short runs, A has
    up to `usual[A]` symbols, and rule r gives from `least[r]` to `most[r]`.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.owner = grammar.owners()
        self.shortest = filled(grammar.size, ENDLESS)
        self.best = filled(grammar.size, -1)
        self.least = filled(grammar.rules, 0)
        self.repeated = filled(grammar.size, -1)
        self.most = filled(grammar.rules, 0)
        self.around = filled(grammar.size, ENDLESS)
        self.via = filled(grammar.size, -1)
        self._find_shortest()
        self._find_contexts()
        component = components(grammar)
        self.longest = self._find_longest(component, False)
        self.usual = self._find_longest(component, True)
        if self.usual[0] != ENDLESS:
            self.usual = self.longest
            self.repeated = filled(grammar.size, -1)
        for rule in range(grammar.rules):
            self.most[rule] = self._total(rule, self.usual)

    def _total(self, rule: i64, lengths: vec[i32]) -> i32:
        total: i32 = 0
        for at in range(i64(self.grammar.begin[rule]), i64(self.grammar.begin[rule + 1])):
            item = self.grammar.body[at]
            length: i32 = i32(1) if item < 0 else lengths[i64(item)]
            if length == ENDLESS:
                return ENDLESS
            total = min(total + length, i32(HUGE))
        return total

    def _find_shortest(self) -> None:
        """Knuth's generalisation of Dijkstra's algorithm."""
        grammar = self.grammar
        first, places = grammar.uses()
        missing = filled(grammar.rules, 0)
        for i in range(i64(first[grammar.size])):
            missing[i64(self.owner[i64(places[i])])] += 1
        heap: list[int] = []
        for rule in range(grammar.rules):
            if missing[rule] == 0:
                self._offer(rule, heap)
        while heap:
            key: i64 = heappop(heap)
            head = key & 0x7FFFFFFF
            if head & 0xFFF == 0:
                beat()
            if key >> 31 == i64(self.shortest[head]):
                for i in range(i64(first[head]), i64(first[head + 1])):
                    rule = i64(self.owner[i64(places[i])])
                    missing[rule] -= 1
                    if missing[rule] == 0:
                        self._offer(rule, heap)

    def _offer(self, rule: i64, heap: list[int]) -> None:
        head = i64(self.grammar.head[rule])
        self.least[rule] = self._total(rule, self.shortest)
        if self.least[rule] < self.shortest[head]:
            self.shortest[head] = self.least[rule]
            self.best[head] = i32(rule)
            heappush(heap, i64(self.least[rule]) << 31 | head)

    def _find_longest(self, component: vec[i32], with_runs: bool) -> vec[i32]:
        """A component is endless if one of its members derives itself beside something that need not be empty.

        `with_runs` finds the runs, and counts each as only a little longer than its shortest string.
        """
        grammar = self.grammar
        result = filled(grammar.size, 0)
        first, members = grouped(component, grammar.size)
        for group in range(grammar.size):
            longest: i32 = 0
            doubles = False
            for i in range(i64(first[group]), i64(first[group + 1])):
                for rule in range(i64(grammar.first[i64(members[i])]), i64(grammar.first[i64(members[i]) + 1])):
                    inside: i64 = 0
                    for at in range(i64(grammar.begin[rule]), i64(grammar.begin[rule + 1])):
                        if grammar.body[at] >= 0 and i64(component[i64(grammar.body[at])]) == group:
                            inside += 1
                    outside = self._total(rule, result)  # the component's own members still count as 0
                    longest = max(longest, i32(ENDLESS) if inside > 0 and outside > 0 else outside)
                    doubles = doubles or inside > 1
            for i in range(i64(first[group]), i64(first[group + 1])):
                head = i64(members[i])
                if with_runs and first[group + 1] == first[group] + 1:
                    self.repeated[head] = self._repeated(head, result)
                if self.repeated[head] >= 0:
                    result[head] = self.shortest[head] + RUN_GROWTH
                else:
                    result[head] = i32(ENDLESS) if doubles and longest > 0 else longest
        return result

    def _repeated(self, head: i64, longest: vec[i32]) -> i32:
        """Where X stands, if the nonterminal's recursive rules are all `head X` or `X head`, and it is a run."""
        grammar = self.grammar
        place: i64 = -1
        for rule in range(i64(grammar.first[head]), i64(grammar.first[head + 1])):
            if self._total(rule, longest) == ENDLESS:
                return -1
            low = i64(grammar.begin[rule])
            for at in range(low, i64(grammar.begin[rule + 1])):
                if i64(grammar.body[at]) == head:
                    place = low + 1 if at == low else low
                    if grammar.length(rule) != 2 or self.least[rule] != self.shortest[head] + 1:
                        return -1
                    if i64(grammar.body[place]) == head:
                        return -1
        return i32(place)

    def _find_contexts(self) -> None:
        grammar = self.grammar
        self.around[0] = 0
        heap: list[int] = [0]
        while heap:
            key: i64 = heappop(heap)
            head = key & 0x7FFFFFFF
            if head & 0xFFF == 0:
                beat()
            if key >> 31 == i64(self.around[head]):
                low = i64(grammar.begin[i64(grammar.first[head])])
                for at in range(low, i64(grammar.begin[i64(grammar.first[head + 1])])):
                    item = i64(grammar.body[at])
                    if item >= 0:
                        around = min(self.through(i64(self.owner[at])) - self.shortest[item], i32(HUGE))
                        if around < self.around[item]:
                            self.around[item] = around
                            self.via[item] = i32(at)
                            heappush(heap, i64(around) << 31 | item)

    def through(self, rule: i64) -> i32:
        """The length of the shortest sentence that uses the rule."""
        return self.around[i64(self.grammar.head[rule])] + self.least[rule]


def components(grammar: Grammar) -> vec[i32]:
    """Each nonterminal's strongly connected component. A's rules use no later component than A's own (Tarjan)."""
    component = filled(grammar.size, -1)
    entered = filled(grammar.size, -1)  # the place in `unsettled`
    low = filled(grammar.size, 0)
    unsettled = filled(grammar.size, 0)
    path = filled(grammar.size, 0)
    cursor = vec[i32]()
    for rule in grammar.first:
        cursor = append(cursor, grammar.begin[i64(rule)])
    ends = cursor[1:]
    count: i32 = 0
    height: i64 = 0
    for root in range(grammar.size):
        depth: i64 = 0 if entered[root] < 0 else -1
        path[0] = i32(root)
        while depth >= 0:
            node = i64(path[depth])
            if entered[node] < 0:
                entered[node] = i32(height)
                low[node] = i32(height)
                unsettled[height] = i32(node)
                height += 1
            if cursor[node] < ends[node]:
                item = i64(grammar.body[i64(cursor[node])])
                if item >= 0 and entered[item] < 0:
                    depth += 1
                    path[depth] = i32(item)
                    continue
                if item >= 0 and component[item] < 0:
                    low[node] = min(low[node], low[item])
                cursor[node] += 1
                continue
            depth -= 1
            if low[node] == entered[node]:
                while height > i64(entered[node]):
                    height -= 1
                    component[i64(unsettled[height])] = count
                count += 1
    return component
