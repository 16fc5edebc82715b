"""Whether a context-free grammar has u x^d v for every d ≥ 1.

The counts d that it has are ultimately periodic (Parikh 1966), so a finite certificate exists either way. Intersecting
the grammar with an automaton for u x* v, and forgetting all but the number of x's, leaves a grammar of sums. Its counts
up to a bound are computed as bit sets. A gap is a no. A yes needs pumps: if a nonterminal can embed itself at a cost of
p more x's, a tree for d that uses it gives d + p, d + 2p, and so on. The bound doubles until one of the two is found.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from typing import NamedTuple

from gi_cli.models.cfg import Cfg
from gi_cli.models.contexts import bits
from gi_cli.models.rules import Nonterminal
from gi_cli.progress import beat
from gi_cli.tokens import Word

FIRST_BOUND, LAST_BOUND = 16, 4096
MAX_SUMS = 1_000_000  # rules of the intersection
MAX_PERIOD = 1 << 20
ZERO, ONE, TOP = 0, 1, 2  # the first nonterminals of a grammar of sums

Sums = list[list[tuple[int, int]]]
"""For each nonterminal, the pairs of nonterminals whose sums it yields."""


class Repetition(NamedTuple):
    """`first_missing` is the least count that fails. With none, a `bound` means that only so many were checked."""

    first_missing: int | None
    bound: int | None = None


def repetition(grammar: Cfg, left: Word, element: Word, right: Word) -> Repetition | None:
    """None if the intersection would be too large."""
    sums = _intersection(grammar, left, element, right)
    if sums is None:
        return None
    components = _cycles(sums)
    bound = FIRST_BOUND
    while True:
        counts = _Counts(sums, bound)
        missing = ~(counts.yields[TOP] | 1) & counts.mask
        if missing:
            return Repetition(next(bits(missing)))
        if counts.pumps_cover(components):
            return Repetition(None)
        if bound == LAST_BOUND:
            return Repetition(None, bound)
        bound *= 2


def _automaton(left: Word, element: Word, right: Word) -> tuple[dict[int, list[tuple[str, int, int]]], int]:
    """For u x* v: each state's moves (symbol, target, count), and the final state."""
    hub, final = len(left), len(left) + len(right)
    moves = defaultdict(list)
    for state, symbol in enumerate(left + right):
        moves[state].append((symbol, state + 1, ZERO))
    loop = [hub, *range(final + 1, final + len(element)), hub]
    for state, symbol, target in zip(loop, element, loop[1:], strict=False):
        moves[state].append((symbol, target, ONE if target == hub else ZERO))
    return moves, final


def _intersection(grammar: Cfg, left: Word, element: Word, right: Word) -> Sums | None:
    """Earley's algorithm, with states for positions. Each item and finished span is a nonterminal of the result."""
    moves, final = _automaton(left, element, right)
    rules = grammar.rules
    sums: Sums = [[], [], []]
    numbers: dict[Hashable, int] = {(grammar.start, 0, final): TOP}
    agenda: list[tuple[int, str, int, int, int, int]] = []  # number, head, rule, dot, from, to
    waiting: dict[tuple[str, int], list[tuple[int, str, int, int, int]]] = {}
    finished: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    size = 0

    def add(key: Hashable, one: int, other: int) -> int | None:
        """A rule for the key's nonterminal. Gives its number if this is the first."""
        nonlocal size
        size += 1
        number = numbers.setdefault(key, len(sums))
        if number == len(sums):
            sums.append([])
        sums[number].append((one, other))
        return number if len(sums[number]) == 1 else None

    def advance(item: tuple[int, str, int, int, int], over: int, to: int) -> None:
        before, head, rule, dot, origin = item
        if number := add((head, rule, dot + 1, origin, to), before, over):
            agenda.append((number, head, rule, dot + 1, origin, to))

    def predict(head: str, state: int) -> None:
        waiting[head, state] = []
        agenda.extend((ZERO, head, rule, 0, state, state) for rule in range(len(rules[head])))

    predict(grammar.start, 0)
    while agenda:
        beat()
        if size > MAX_SUMS:
            return None
        number, head, rule, dot, origin, state = agenda.pop()
        body, item = rules[head][rule], (number, head, rule, dot, origin)
        if dot == len(body):
            if span := add((head, origin, state), number, ZERO):
                finished[head, origin].append((span, state))
                for parent in waiting[head, origin]:
                    advance(parent, span, state)
        elif isinstance(expected := body[dot], Nonterminal):
            if (expected.name, state) not in waiting:
                predict(expected.name, state)
            waiting[expected.name, state].append(item)
            for span, to in finished[expected.name, state]:
                advance(item, span, to)
        else:
            for symbol, to, count in moves[state]:
                if symbol == expected if isinstance(expected, str) else symbol in expected:
                    advance(item, count, to)
    return _useful(sums)


def _useful(sums: Sums) -> Sums:
    """With no rules for the nonterminals that the top does not reach."""
    reached, stack = {TOP}, [TOP]
    while stack:
        new = {child for pair in sums[stack.pop()] for child in pair} - reached
        reached |= new
        stack += new
    return [pairs if number in reached else [] for number, pairs in enumerate(sums)]


def _cycles(sums: Sums) -> list[set[int]]:
    """The sets of nonterminals that derive one another. No rule names its own head, so each has two or more."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    heads = [head for head, pairs in enumerate(sums) for _ in range(2 * len(pairs))]
    children = [child for pairs in sums for pair in pairs for child in pair]
    graph = coo_array(([True] * len(heads), (heads, children)), shape=(len(sums), len(sums)))
    components = defaultdict(set)
    for number, label in enumerate(connected_components(graph, connection="strong")[1].tolist()):
        components[label].add(number)
    return [component for component in components.values() if len(component) > 1]


class _Counts:
    """Sets of counts up to `bound`, as bits. `yields[n]` are those that nonterminal n derives."""

    def __init__(self, sums: Sums, bound: int) -> None:
        self.sums = sums
        self.mask = (2 << bound) - 1
        self.yields: dict[int, int] = defaultdict(int)
        parents = defaultdict(list)
        for head, pairs in enumerate(sums):
            for one, other in pairs:
                parents[one].append((head, other))
                parents[other].append((head, one))
        self._spread(self.yields, {ZERO: 0b1, ONE: 0b10}, parents.__getitem__)

    def surroundings(self, top: int, within: Container[int]) -> dict[int, int]:
        """For each nonterminal below `top`, the counts that the rest of such a tree can hold."""

        def children(head: int) -> list[tuple[int, int]]:
            return [
                (child, other) for pair in self.sums[head] for child, other in (pair, pair[::-1]) if child in within
            ]

        found: dict[int, int] = defaultdict(int)
        self._spread(found, {top: 0b1}, children)
        return found

    def _spread(
        self, found: dict[int, int], fresh: dict[int, int], links: Callable[[int], list[tuple[int, int]]]
    ) -> None:
        """Pass new counts along links (target, sibling), adding the sibling's yields, until there are none."""
        found.update(fresh)
        while fresh:
            current, fresh = fresh, defaultdict(int)
            for source, counts in current.items():
                beat()
                for target, sibling in links(source):
                    if new := self._sum(counts, self.yields[sibling]) & ~found[target]:
                        found[target] |= new
                        fresh[target] |= new

    def _sum(self, one: int, other: int) -> int:
        sparse, dense = (one, other) if one.bit_count() < other.bit_count() else (other, one)
        total = 0
        for shift in bits(sparse):
            total |= dense << shift
        return total & self.mask

    def pumps_cover(self, components: list[set[int]]) -> bool:
        """Whether every count past the bound can be pumped up from one within it.

        One nonterminal stands for each component: a tree that uses another can be pumped until it uses this one.
        """
        around = self.surroundings(TOP, range(len(self.sums)))
        covered: dict[int, set[int]] = defaultdict(set)  # the residues that are certain, for each period
        for component in components:
            pivot = min(component)
            period = next(bits(self.surroundings(pivot, component)[pivot] & ~1), 0)
            if period:
                residues = {count % period for count in bits(self._sum(self.yields[pivot], around[pivot]))}
                least = next(p for p in range(1, period + 1) if all((r + p) % period in residues for r in residues))
                covered[least] |= {residue % least for residue in residues}
        open_residues = bytearray(b"\1")
        for period in sorted(covered):
            common = math.lcm(len(open_residues), period)
            if common <= MAX_PERIOD:
                open_residues *= common // len(open_residues)
                for residue in covered[period]:
                    open_residues[residue::period] = bytes(common // period)
        return not any(open_residues)
