"""Strings made by expanding a grammar's nonterminals: at random towards a length, or as briefly as can be."""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled
from gi_cli.core.lengths import Lengths
from gi_cli.progress import beat

DRAWS: Final = 8  # rules drawn blindly before all of a nonterminal's rules are examined
GO_ON: Final = 0.65  # the chance that a run does
BLANKS_GO_ON: Final = 0.3
FUEL: Final = 50  # free choices for each symbol wanted; then the shortest way out is taken, so cycles end


@final
class Expander:
    """Gives strings of terminals. `used[r]` becomes 1 once rule r has had a part in one.

    `steps` are the last one's rules in preorder, with -1 for a nonterminal that was left empty.
    """

    def __init__(self, lengths: Lengths, random: Callable[[], float], is_blank: Callable[[int], bool]) -> None:
        self.lengths = lengths
        self.grammar = lengths.grammar
        self.random = random
        self.is_blank = is_blank
        self.used = filled(self.grammar.rules, 0)
        self.steps = vec[i32]()

    def _below(self, bound: i64) -> i64:
        return i64(int(self.random() * float(bound)))

    def sentence(self, length: i64, rule: i64 = -1) -> vec[i32]:
        """A sentence that uses `rule`, if one is given. It is as near to `length` as the choices made allow, and longer
        only if there is no shorter one."""
        grammar = self.grammar
        lengths = self.lengths
        route: list[int] = []  # the places in `body` that lead from the start symbol to the rule, last first
        node = i64(grammar.head[rule]) if rule >= 0 else i64(0)
        while node != 0:
            route.append(lengths.via[node])
            node = i64(grammar.head[i64(lengths.owner[i64(lengths.via[node])])])
        least = i64(lengths.through(rule) if rule >= 0 else lengths.shortest[0])
        fuel = FUEL * (max(length, least) + 1)
        spare = max(length - least, 0)  # symbols beyond the fewest that the pending items need
        pending: list[int] = [0]
        shares: list[int] = [0]  # of the spare symbols; -1 marks the item that is on the route
        if rule >= 0:
            shares[0] = -1
        terminals = vec[i32]()
        self.steps = vec[i32]()
        while pending:
            item: i64 = pending.pop()
            share: i64 = shares.pop()
            spare += max(share, 0)
            if item < 0:
                terminals = append(terminals, i32(~item))
                continue
            fuel -= 1
            if fuel & 0xFFFF == 0:
                beat()
            onward: i64 = -1
            if share < 0:
                onward = route.pop() if route else -1
                chosen = rule if onward < 0 else i64(lengths.owner[onward])
            elif fuel > 0:
                chosen = self._choose(item, i64(lengths.shortest[item]) + spare)
                spare -= i64(lengths.least[chosen] - lengths.shortest[item])
            elif lengths.shortest[item] > 0:
                chosen = i64(lengths.best[item])
            else:
                self.steps = append(self.steps, -1)
                continue
            self.steps = append(self.steps, i32(chosen))
            self.used[chosen] = 1
            spare = self._push(chosen, onward, spare, pending, shares)
        return terminals

    def _choose(self, head: i64, length: i64) -> i64:
        """A rule that can give `length` symbols, or else one that falls least short."""
        lengths = self.lengths
        low = i64(self.grammar.first[head])
        count = i64(self.grammar.first[head + 1]) - low
        if count == 1:
            return low
        if lengths.repeated[head] >= 0:
            return self._go_on(head, length)
        wanted = i32(min(length, i64(lengths.usual[head])))
        if length > i64(wanted):  # no rule can use up what is spare, so none is favoured
            wanted = 0
        for _ in range(DRAWS):
            rule = low + self._below(count)
            if i64(lengths.least[rule]) <= length and lengths.most[rule] >= wanted:
                return rule
        chosen = low
        reach: i32 = -1
        ties: i64 = 0
        for rule in range(low, low + count):
            if i64(lengths.least[rule]) <= length:
                most = min(lengths.most[rule], wanted)
                if most > reach:
                    reach = most
                    ties = 0
                if most == reach:
                    ties += 1
                    if self._below(ties) == 0:
                        chosen = rule
        return chosen

    def _go_on(self, run: i64, length: i64) -> i64:
        """A run's rule, by the toss of a coin, so that the length wanted goes to structure instead."""
        lengths = self.lengths
        place = i64(lengths.repeated[run])
        if self.random() < (BLANKS_GO_ON if self.is_blank(shortest_yield(lengths, place, place + 1, 1)[0]) else GO_ON):
            low = i64(self.grammar.first[run])
            for _ in range(DRAWS):
                rule = low + self._below(i64(self.grammar.first[run + 1]) - low)
                if rule != i64(lengths.best[run]) and i64(lengths.least[rule]) <= length:
                    return rule
        return i64(lengths.best[run])

    def _room(self, at: i64) -> i64:
        item = i64(self.grammar.body[at])
        return i64(0) if item < 0 else i64(self.lengths.usual[item] - self.lengths.shortest[item])

    def _push(self, rule: i64, onward: i64, spare: i64, pending: list[int], shares: list[int]) -> i64:
        """Stack the rule's items, and share `spare` among those that can grow. Gives what is left over."""
        low = i64(self.grammar.begin[rule])
        at = i64(self.grammar.begin[rule + 1])
        room: i64 = 0
        growing: i64 = 0
        for place in range(low, at):
            room += self._room(place)
            growing += 1 if self._room(place) > 0 else 0
        while at > low:
            at -= 1
            own = self._room(at)
            room -= own
            share: i64 = i64(-1) if at == onward else i64(0)
            if own > 0:
                if at != onward and spare > 0:
                    most = min(own, spare)
                    fewest = min(max(spare - room, 0), most)
                    drawn = self._below(most - fewest + 1)
                    if growing > 2 and self._below(growing) > 1:  # so that the last items are not favoured
                        drawn = drawn // growing
                    share = fewest + drawn
                    spare -= share
                growing -= 1
            pending.append(self.grammar.body[at])
            shares.append(share)
        return spare


def shortest_yield(lengths: Lengths, low: i64, high: i64, limit: i64) -> list[int]:
    """The terminals of the shortest string of `body[low:high]`, but no more than `limit` of them."""
    grammar = lengths.grammar
    terminals: list[int] = []
    pending: list[tuple[int, int]] = [(low, high)]
    while pending and len(terminals) < limit:
        low, high = pending.pop()
        if low < high:
            pending.append((low + 1, high))
            item = i64(grammar.body[low])
            if item < 0:
                terminals.append(~item)
            elif lengths.shortest[item] > 0:
                rule = i64(lengths.best[item])
                pending.append((grammar.begin[rule], grammar.begin[rule + 1]))
    return terminals
