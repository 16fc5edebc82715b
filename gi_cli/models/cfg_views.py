"""A context-free grammar as tables and a picture, and its parses as trees."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice

from gi_cli.core.expansion import shortest_yield
from gi_cli.core.grammar import BinaryForm, Grammar
from gi_cli.core.lengths import ENDLESS, Lengths
from gi_cli.errors import LimitError, counted
from gi_cli.models.cfg_file import Numbered
from gi_cli.models.rules import ARROW, Nonterminal, notation
from gi_cli.models.views import Edge, Graph, Node, Table, Tree
from gi_cli.tokens import EMPTY, Tokenizer, Word, one_line, show_symbol

RULES_SHOWN = 2_000
NONTERMINALS_SHOWN = 200
EXAMPLES = 3
EXAMPLE_LENGTH = 30
CANDIDATES = 1_000  # rules, or places, among which a nonterminal's shortest examples are sought
BOX_LINES = 10
BOX_WIDTH = 60
EDGES_PER_NODE = 2
MAX_TREE_NODES, NODES_A_SYMBOL = 1_000_000, 100
GAP = "□"
AMBIGUOUS = "the string has other parses too"


class TreeBuilder:
    """Turns a derivation by a `BinaryForm` into a tree by the original rules."""

    def __init__(self, form: BinaryForm, names: Sequence[str]) -> None:
        self.form = form
        self.names = names
        self.ambiguous = False  # whether an empty part of the tree could have been derived otherwise
        self._empties: dict[int, list[Tree]] = {}

    def _node(self, head: int, children: list[Tree]) -> list[Tree]:
        """A prefix that binarising named is no node: its children take its place."""
        return [Tree(self.names[head], tuple(children) or (Tree(EMPTY),))] if head < len(self.names) else children

    def empty(self, nonterminal: int) -> list[Tree]:
        grammar = self.form.binarised
        pending = [nonterminal]
        while nonterminal not in self._empties:
            head = pending[-1]
            items = list(grammar.items(int(self.form.empty[head])))
            if missing := [item for item in items if item not in self._empties]:
                pending.append(missing[0])
                continue
            rules = grammar.rules_of(head)
            self.ambiguous |= sum(all(map(self.form.is_nullable, grammar.items(rule))) for rule in rules) > 1
            self._empties[pending.pop()] = self._node(head, [tree for item in items for tree in self._empties[item]])
        return list(self._empties[nonterminal])

    def tree(self, steps: Sequence[int], word: Word) -> Tree:
        form = self.form
        leaves = {symbol: Tree(show_symbol(symbol)) for symbol in set(word)}
        done: list[list[Tree]] = []
        for step in reversed(steps):
            if step < 0:
                done.append([leaves[word[~step]]])
                continue
            source, erased = int(form.source[step]), form.erased[step]
            children, *rest = [
                self.empty(item) if place == erased else done.pop()
                for place, item in enumerate(form.binarised.items(source))
            ]
            children += rest[0] if rest else []
            done.append(self._node(form.grammar.head[step], children))
        return done[0][0]


def check_size(tree: Tree, word: Word) -> Tree:
    """Parts that derive ε are shared, so a tree that is small in memory can be exponentially large in print."""
    limit = MAX_TREE_NODES + NODES_A_SYMBOL * len(word)
    nodes = [tree]
    for node in nodes:
        nodes += node.children
        if len(nodes) > limit:
            raise LimitError(
                f"the string is in the language, but its tree has more than {limit:,} nodes; `gi accept` needs no tree"
            )
    return tree


def _right_side(numbered: Numbered, rule: int) -> str:
    grammar, names, terminals = numbered
    items = (Nonterminal(names[item]) if item >= 0 else terminals[~item] for item in grammar.items(rule))
    return " ".join(map(notation, items)) or EMPTY


def rule_sides(numbered: Numbered, rule: int) -> tuple[str, str, str]:
    return notation(Nonterminal(numbered.names[numbered.grammar.head[rule]])), ARROW, _right_side(numbered, rule)


def extent(lengths: Lengths | None) -> str:
    return "empty" if lengths is None else "infinite" if lengths.longest[0] == ENDLESS else "finite"


def rule_table(rules: Iterable[Sequence[str]], total: int) -> Table:
    rows = list(islice(rules, RULES_SHOWN))
    note = f"The first {len(rows):,} of {total:,}; the model file has them all." if total > len(rows) else ""
    return Table("Rules", (), rows, note)


def nonterminal_table(rows: Sequence[Sequence[str]], useful: int, total: int) -> Table:
    notes = [f"The first {len(rows):,} of {useful:,}."] * (len(rows) < useful)
    notes += [f"No sentence uses the other {counted(total - useful, 'nonterminal')}."] * (useful < total)
    return Table("Nonterminals", ("name", "example strings", "example contexts"), rows, " ".join(notes))


def listed(texts: Iterable[str]) -> str:
    """The first few that differ."""
    distinct: dict[str, None] = {}
    for text in texts:
        distinct[text] = None
        if len(distinct) == EXAMPLES:
            break
    return "  |  ".join(distinct)


def clipped(word: list[str], partial: bool = False) -> list[str]:
    return [*word[:EXAMPLE_LENGTH], "…"] if partial or len(word) > EXAMPLE_LENGTH else word


def tables(numbered: Numbered, useful: Numbered, lengths: Lengths | None, tokens: Tokenizer) -> list[Table]:
    grammar, names, _ = numbered
    rules = rule_table((rule_sides(numbered, rule) for rule in range(grammar.rules)), grammar.rules)
    if lengths is None:
        return [rules]
    examples = _Examples(useful, lengths)
    numbers = {name: number for number, name in enumerate(useful.names)}
    rows = [
        (
            notation(Nonterminal(name)),
            listed(map(tokens.show, examples.strings(numbers[name]))),
            listed(map(tokens.show, examples.contexts(numbers[name]))),
        )
        for name in islice(filter(numbers.__contains__, names), NONTERMINALS_SHOWN)
    ]
    return [rules, nonterminal_table(rows, len(numbers), len(names))]


class ExampleChoices:
    """The rules and the uses of a nonterminal that give its shortest examples, best first."""

    def __init__(self, lengths: Lengths) -> None:
        self.lengths = lengths
        self.first_use, self.uses = lengths.grammar.uses()

    def rules(self, head: int) -> list[int]:
        return sorted(self.lengths.grammar.rules_of(head)[:CANDIDATES], key=self.lengths.least.__getitem__)

    def places(self, head: int) -> list[int]:
        """Places in the grammar's `body`; -1 is the whole sentence."""
        low = int(self.first_use[head])
        uses = list[int](self.uses[low : min(int(self.first_use[head + 1]), low + CANDIDATES)])
        return [-1] * (head == 0) + sorted(uses, key=lambda place: self.lengths.through(int(self.lengths.owner[place])))


class _Examples:
    """A nonterminal's shortest string by each of its rules, and its shortest context by each of its uses."""

    def __init__(self, useful: Numbered, lengths: Lengths) -> None:
        self.grammar = useful.grammar
        self.lengths = lengths
        self.choices = ExampleChoices(lengths)
        self.symbols = [
            terminal if isinstance(terminal, str) else min(terminal.typical(), key=_strangeness)
            for terminal in useful.terminals
        ]

    def _yield(self, low: int, high: int) -> list[str]:
        return [self.symbols[number] for number in shortest_yield(self.lengths, low, high, 20 * EXAMPLE_LENGTH)]

    def strings(self, head: int) -> Iterator[list[str]]:
        for rule in self.choices.rules(head):
            yield clipped(self._yield(self.grammar.begin[rule], self.grammar.begin[rule + 1]))

    def contexts(self, head: int) -> Iterator[list[str]]:
        for place in self.choices.places(head):
            left: list[str] = []
            right: list[str] = []
            while place >= 0 and max(len(left), len(right)) <= EXAMPLE_LENGTH:
                rule = int(self.lengths.owner[place])
                left[:0] = self._yield(max(self.grammar.begin[rule], place - EXAMPLE_LENGTH - 1), place)
                right += self._yield(place + 1, self.grammar.begin[rule + 1])
                place = self.lengths.via[int(self.grammar.head[rule])]
            yield [*reversed(clipped(left[::-1], place >= 0)), GAP, *clipped(right, place >= 0)]


def _strangeness(symbol: str) -> tuple[bool, bool, bool]:
    return not symbol.isalnum(), not symbol.isprintable(), not symbol.isascii()


def graph(grammar: Grammar, names: Sequence[str], text: Callable[[int], str], max_nodes: int) -> Graph:
    """A box of rules for each nonterminal, and an arrow to each that it uses. Too many are cut to the most used."""
    uses = Counter[int](filter((0).__le__, grammar.body))
    places = {0: 0}
    frontier = [(0, 0)]
    targets: dict[int, list[int]] = {}
    while frontier and len(targets) < max_nodes:
        _, head = heappop(frontier)
        places[head] = len(targets)
        items = grammar.body[grammar.begin[int(grammar.first[head])] : grammar.begin[int(grammar.first[head + 1])]]
        targets[head] = [item for item in dict.fromkeys(items) if item >= 0 and item != head]
        for item in targets[head]:
            if item not in places:
                places[item] = -1
                heappush(frontier, (-uses[item], item))
    nodes = [_box(grammar.rules_of(head), names[head], text) for head in targets]
    edges = [Edge(places[head], places[item]) for head, items in targets.items() for item in items if item in targets]
    first_into = {edge.target: edge for edge in reversed(edges)}
    kept = sorted(edges, key=lambda edge: first_into[edge.target] != edge)[: EDGES_PER_NODE * max_nodes]
    caption = ""
    if (len(nodes), len(kept)) != (grammar.size, len(edges)):
        caption = (
            f"The most used part: {len(nodes):,} of {grammar.size:,} nonterminals, and {len(kept):,} of their links"
        )
    return Graph(nodes, kept, starts=(0,), direction="TB", caption=caption)


def _box(rules: range, name: str, text: Callable[[int], str]) -> Node:
    lines = [line if len(line) <= BOX_WIDTH else line[: BOX_WIDTH - 1] + "…" for line in map(text, rules[:BOX_LINES])]
    more = [f"and {len(rules) - BOX_LINES:,} more"] * (len(rules) > BOX_LINES)
    return Node("\n".join(lines + more) or one_line(name), "box")
