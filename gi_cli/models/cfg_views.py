"""A context-free grammar as tables and a picture, and its parses as trees."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from gi_cli.core.expansion import shortest_yield
from gi_cli.core.grammar import BinaryForm
from gi_cli.core.lengths import Lengths
from gi_cli.errors import counted
from gi_cli.models.cfg_file import Numbered
from gi_cli.models.rules import Nonterminal, notation
from gi_cli.models.views import Edge, Graph, Node, Table, Tree
from gi_cli.tokens import EMPTY, Tokenizer, Word, one_line, show_symbol

RULES_SHOWN = 2_000
NONTERMINALS_SHOWN = 200
EXAMPLES = 3
EXAMPLE_LENGTH = 30
CANDIDATES = 1_000  # rules, or places, among which a nonterminal's shortest examples are sought
BOX_LINES = 8
BOX_WIDTH = 60
GAP = "□"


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


def _right_side(numbered: Numbered, rule: int) -> str:
    grammar, names, terminals = numbered
    items = (Nonterminal(names[item]) if item >= 0 else terminals[~item] for item in grammar.items(rule))
    return " ".join(map(notation, items)) or EMPTY


def rule_table(rules: Iterable[tuple[str, str]], total: int) -> Table:
    rows = [(head, "->", body) for head, body in islice(rules, RULES_SHOWN)]
    return Table(
        "Rules", (), rows, f"The first {len(rows):,} of {total:,}; the model file has them all." * (total > len(rows))
    )


def tables(numbered: Numbered, useful: Numbered, lengths: Lengths | None, tokens: Tokenizer) -> list[Table]:
    grammar, names, _ = numbered
    heads = (notation(Nonterminal(names[head])) for head in grammar.head)
    rules = rule_table(((head, _right_side(numbered, rule)) for rule, head in enumerate(heads)), grammar.rules)
    if lengths is None:
        return [rules]
    examples = _Examples(useful, lengths, tokens)
    numbers = {name: number for number, name in enumerate(useful.names)}
    shown = list(islice(filter(numbers.__contains__, names), NONTERMINALS_SHOWN))
    rows = [
        (notation(Nonterminal(name)), examples.strings(numbers[name]), examples.contexts(numbers[name]))
        for name in shown
    ]
    notes = [f"The first {len(shown):,} of {len(numbers):,}."] * (len(shown) < len(numbers))
    if useless := len(names) - len(numbers):
        notes.append(f"No sentence uses the other {counted(useless, 'nonterminal')}.")
    return [rules, Table("Nonterminals", ("name", "example strings", "example contexts"), rows, " ".join(notes))]


class _Examples:
    """A nonterminal's shortest string by each of its rules, and its shortest context by each of its uses."""

    def __init__(self, useful: Numbered, lengths: Lengths, tokens: Tokenizer) -> None:
        self.grammar = useful.grammar
        self.lengths = lengths
        self.tokens = tokens
        self.first_use, self.places = map(list[int], self.grammar.uses())
        self.symbols = [
            terminal
            if isinstance(terminal, str)
            else max(terminal.typical(), key=lambda s: (s.isalnum(), s.isprintable()))
            for terminal in useful.terminals
        ]

    def _yield(self, low: int, high: int) -> list[str]:
        return [self.symbols[number] for number in shortest_yield(self.lengths, low, high, 20 * EXAMPLE_LENGTH)]

    def _listed(self, words: Iterable[list[str]]) -> str:
        texts: dict[str, None] = {}
        for word in words:
            texts[self.tokens.show(word)] = None
            if len(texts) == EXAMPLES:
                break
        return "  |  ".join(texts)

    def strings(self, head: int) -> str:
        grammar = self.grammar
        rules = sorted(grammar.rules_of(head)[:CANDIDATES], key=self.lengths.least.__getitem__)
        return self._listed(_clipped(self._yield(grammar.begin[rule], grammar.begin[rule + 1])) for rule in rules)

    def contexts(self, head: int) -> str:
        uses = self.places[self.first_use[head] : min(self.first_use[head + 1], self.first_use[head] + CANDIDATES)]
        places = sorted(uses, key=lambda place: self.lengths.through(int(self.lengths.owner[place])))
        return self._listed(map(self._context, [-1] * (head == 0) + places))

    def _context(self, place: int) -> list[str]:
        left: list[str] = []
        right: list[str] = []
        while place >= 0 and max(len(left), len(right)) <= EXAMPLE_LENGTH:
            rule = int(self.lengths.owner[place])
            left[:0] = self._yield(max(self.grammar.begin[rule], place - EXAMPLE_LENGTH - 1), place)
            right += self._yield(place + 1, self.grammar.begin[rule + 1])
            place = self.lengths.via[int(self.grammar.head[rule])]
        return [*reversed(_clipped(left[::-1], place >= 0)), GAP, *_clipped(right, place >= 0)]


def _clipped(word: list[str], partial: bool = False) -> list[str]:
    return [*word[:EXAMPLE_LENGTH], "…"] if partial or len(word) > EXAMPLE_LENGTH else word


def graph(numbered: Numbered, max_nodes: int) -> Graph:
    grammar, names, _ = numbered
    busiest: list[int] = [0, *(item for item, _ in Counter(filter((0).__lt__, grammar.body)).most_common(max_nodes))]
    shown = sorted(list(dict.fromkeys([*busiest, *range(min(grammar.size, max_nodes))]))[:max_nodes])
    boxes = {}
    for head in shown:
        rules = grammar.rules_of(head)
        name = notation(Nonterminal(names[head]))
        lines = [f"{name} → {_right_side(numbered, rule)}" for rule in rules[:BOX_LINES]] or [name]
        boxes[head] = lines, len(rules), set[int](grammar.body[grammar.begin[rules.start] : grammar.begin[rules.stop]])
    return rule_graph(boxes, grammar.size)


def rule_graph(boxes: Mapping[int, tuple[list[str], int, set[int]]], total: int) -> Graph:
    """A box for each nonterminal, from its first rules, its rule count and what they use; an arrow for each use."""
    places = {head: place for place, head in enumerate(boxes)}
    nodes, edges = [], []
    for head, (lines, rules, used) in boxes.items():
        cut = [one_line(line if len(line) <= BOX_WIDTH else line[: BOX_WIDTH - 1] + "…") for line in lines]
        nodes.append(Node("\n".join(cut + [f"and {rules - len(lines):,} more"] * (rules > len(lines))), "box"))
        edges += [Edge(places[head], places[item]) for item in sorted(used & places.keys()) if item != head]
    caption = f"The {len(nodes):,} most used of {total:,} nonterminals" if len(nodes) < total else ""
    return Graph(nodes, edges, starts=(0,), direction="TB", caption=caption)
