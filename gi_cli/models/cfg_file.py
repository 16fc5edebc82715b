"""Numbering a grammar's names and terminals, and its rules as the text of a model file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from librt.vecs import vec
from mypy_extensions import i32

from gi_cli.core.document import Malformed, Value
from gi_cli.core.grammar import Grammar, Rules
from gi_cli.models.rules import ARROW, Item, Nonterminal, SymbolSet, Terminal, notation, read_item, split_notation
from gi_cli.progress import beat
from gi_cli.tokens import EMPTY, quoted

BATCH = 1 << 14


class Numbered(NamedTuple):
    """A grammar in arrays, with the name of each nonterminal and the meaning of each terminal."""

    grammar: Grammar
    names: Sequence[str]
    terminals: Sequence[Terminal]

    def meanings(self) -> list[Item]:
        """Indexed by an item of a body, negative or not."""
        return [*map(Nonterminal, self.names), *reversed(self.terminals)]


class Numbering:
    """Collects rules. In the result, nonterminals go in the order of their first rules, and symbols in their own."""

    def __init__(self, start: str) -> None:
        self.rules = Rules()
        self.names = {start: 0}
        self.heads = {0: None}
        self.terminals: dict[Terminal, int] = {}

    def code(self, item: Item) -> int:
        if isinstance(item, Nonterminal):
            return self.names.setdefault(item.name, len(self.names))
        return ~self.terminals.setdefault(item, len(self.terminals))

    def add(self, head: int, body: list[int]) -> None:
        self.heads[head] = None
        self.rules.add(head, body)

    def finish(self) -> Numbered:
        names = list(self.names)
        order = [*self.heads, *(number for number in range(len(names)) if number not in self.heads)]
        terminals = sorted(self.terminals, key=lambda terminal: (isinstance(terminal, SymbolSet), terminal))
        self.rules.renumber(_inverse(order), _inverse([self.terminals[terminal] for terminal in terminals]))
        return Numbered(self.rules.grammar(len(names)), [names[number] for number in order], terminals)


def _inverse(order: list[int]) -> vec[i32]:
    return vec[i32](sorted(range(len(order)), key=order.__getitem__))


def rule_lines(numbered: Numbered) -> Iterator[str]:
    """The rules as a YAML block, one a line, in chunks."""
    grammar = numbered.grammar
    spellings = [notation(item) for item in numbered.meanings()]
    yield " |\n"
    for low in range(0, grammar.rules, BATCH):
        beat()
        yield grammar.text(low, min(low + BATCH, grammar.rules), spellings)


def block_lines(block: Value) -> Iterator[tuple[int, str]]:
    """The lines of `rules: |`, with their line numbers in the file."""
    if block.scalar is None or (block.bare and block.scalar):
        raise block.error("write `rules: |`, and below it one rule a line, indented")
    return enumerate(block.scalar.split("\n"), block.line + 1)


def read_rules(block: Value, start: str, undefined: Sequence[str]) -> Numbered:
    """A nonterminal with no rules is probably a symbol that lacks its quotes, so it must be listed as `undefined`."""
    numbering = Numbering(start)
    codes: dict[str, int] = {}
    first_use = {0: block.line}
    for line, text in block_lines(block):
        if line % BATCH == 0:
            beat()
        tokens = text.split()
        if len(tokens) > 2 and tokens[1] == ARROW:  # the usual line: each item has been met, and holds no blank
            head = codes.get(tokens[0], -1)
            if head >= 0 and all(map(codes.__contains__, tokens[2:])):
                numbering.add(head, [codes[token] for token in tokens[2:]])
                continue
        tokens = split_notation(text)
        if not tokens:
            continue
        for token in (tokens[0], *(token for token in tokens[2:] if token not in ("|", EMPTY))):
            if token not in codes:
                try:
                    codes[token] = numbering.code(read_item(token))
                except ValueError as error:
                    raise Malformed(line, str(error)) from None
                first_use.setdefault(codes[token], line)
        if tokens[1:2] != [ARROW] or codes[tokens[0]] < 0:
            raise Malformed(line, 'a rule is a name, an arrow and a right side, with blanks between: S -> "a" S')
        bodies: list[list[int]] = [[]]
        for token in tokens[2:]:
            if token == "|":
                bodies.append([])
            elif token != EMPTY:
                bodies[-1].append(codes[token])
        for body in bodies:
            numbering.add(codes[tokens[0]], body)
    declared = {numbering.code(Nonterminal(name)) for name in undefined}
    numbered = numbering.finish()
    defined = numbering.heads.keys() - ({0} if numbered.grammar.first[1] == 0 else set())
    for name, code in numbering.names.items():
        if code not in defined and code not in declared:
            cure = "put a symbol in double quotes, or list the name under `undefined`"
            raise Malformed(first_use[code], f"the nonterminal {quoted(name[:40])} has no rules; {cure}")
    return numbered
