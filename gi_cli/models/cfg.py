"""A context-free grammar."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Self

from gi_cli.core.document import Value
from gi_cli.core.grammar import BinaryForm, Grammar, Rules
from gi_cli.core.lengths import Lengths
from gi_cli.core.parser import Parser
from gi_cli.core.strings import Strings
from gi_cli.errors import GiError, counted
from gi_cli.models import cfg_strings, cfg_views
from gi_cli.models.base import PICTURE_NODES, Comparison, Model
from gi_cli.models.cfg_file import Numbered, Numbering, read_rules, rule_lines
from gi_cli.models.faults import unexpected
from gi_cli.models.fields import Name, Verbatim
from gi_cli.models.rules import Body, Item, Nonterminal, SymbolSet, notation
from gi_cli.models.views import Derivation, Graph, Table, Tree
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word, quoted


class Cfg(Model):
    """Any context-free grammar: empty rules, unit cycles, ambiguity and nonterminals with no rules are all allowed.

    `rules` gives each nonterminal's right sides. An item of one is a `Nonterminal`, a symbol or a `SymbolSet`:
    `Cfg({"S": [("a", Nonterminal("S"), "b"), ()]}, "S", Tokenizer())`. Building takes linear time, and all that parsing
    and generating need is made on first use. `symbols` may add to the alphabet, which holds only the typical members of
    a very large set.
    """

    kind = "cfg"
    keys = ("start", "rules", "undefined", "unused")

    def __init__(
        self,
        rules: Mapping[str, Iterable[Sequence[Item]]] | Numbered,
        start: str,
        tokens: Tokenizer,
        symbols: Iterable[str] = (),
    ) -> None:
        if not isinstance(rules, Numbered):
            numbering = Numbering(start)
            for name, bodies in rules.items():
                for body in bodies:
                    numbering.add(numbering.code(Nonterminal(name)), [numbering.code(item) for item in body])
            rules = numbering.finish()
        if "" in rules.terminals or SymbolSet.of() in rules.terminals:
            raise GiError("a terminal must be a non-empty symbol, or a set that holds one")
        self.numbered = rules
        self.start = start
        super().__init__([*symbols, *self._mentioned(rules.terminals)], tokens)

    @staticmethod
    def _mentioned(terminals: Iterable[str | SymbolSet]) -> Iterator[str]:
        for terminal in terminals:
            yield from (terminal,) if isinstance(terminal, str) else terminal.typical()

    @cached_property
    def rules(self) -> dict[str, list[Body]]:
        """Every nonterminal's right sides, the start symbol's first."""
        grammar, names, _ = self.numbered
        meanings = self.numbered.meanings()
        rules: dict[str, list[Body]] = {name: [] for name in names}
        for rule, head in enumerate(grammar.head):
            rules[names[head]].append(tuple([meanings[item] for item in grammar.items(rule)]))
        return rules

    # Other grammars for the same language

    def _derived(self, grammar: Grammar, names: Sequence[str]) -> Self:
        return type(self)(Numbered(grammar, names, self.numbered.terminals), self.start, self.tokens, self.symbols)

    @cached_property
    def _useful(self) -> Numbered:
        grammar, old = self.numbered.grammar.trimmed()
        return Numbered(grammar, [self.numbered.names[number] for number in old], self.numbered.terminals)

    def trimmed(self) -> Self:
        """Without the rules that no sentence uses."""
        return self._derived(self._useful.grammar, self._useful.names)

    def reduced(self) -> Self:
        """Trimmed, with no rule that the others derive, and no nonterminal of one rule but the start symbol."""
        from gi_cli.models.cfg_reduction import reduced

        grammar, names, terminals = self._useful
        return self._derived(reduced(grammar, len(terminals)), names).trimmed()

    def chomsky_form(self) -> Self:
        """A trimmed grammar for the non-empty strings, whose every right side is two nonterminals or one terminal.

        Removing unit rules can square the number of rules. New nonterminals are numbered `_1`, `_2`, and so on.
        """
        grammar, old = _chomsky(self._binary.grammar, len(self.numbered.terminals)).trimmed()
        names, taken = self.numbered.names, set(self.numbered.names)
        fresh = (name for number in range(1, grammar.size + len(names) + 1) if (name := f"_{number}") not in taken)
        return self._derived(grammar, [names[number] if number < len(names) else next(fresh) for number in old])

    # The model file

    def undefined(self) -> list[str]:
        """The nonterminals that have no rules."""
        first = list(self.numbered.grammar.first)
        return [name for number, name in enumerate(self.numbered.names) if first[number] == first[number + 1]]

    def fields(self) -> dict[str, Any]:
        grammar, _, terminals = self.numbered
        undefined = list(map(Name, self.undefined()))
        used = set(self._mentioned(terminals[~item] for item in set(grammar.body) if item < 0))
        extras = {"undefined": undefined, "unused": [symbol for symbol in self.symbols if symbol not in used]}
        listed = {key: value for key, value in extras.items() if value}
        return {"start": Name(self.start), **listed, "rules": Verbatim(rule_lines(self.numbered))}

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        start = document.need("start").symbol()
        undefined, unused = (value.symbols() if (value := document.get(key)) else () for key in ("undefined", "unused"))
        return cls(read_rules(document.need("rules"), start, undefined), start, tokens, unused)

    # Membership

    @cached_property
    def _binary(self) -> BinaryForm:
        return BinaryForm(self.numbered.grammar)

    @cached_property
    def _parser(self) -> Parser:
        terminals = self.numbered.terminals
        single = {terminal: [number] for number, terminal in enumerate(terminals) if isinstance(terminal, str)}
        sets = [(number, terminal) for number, terminal in enumerate(terminals) if isinstance(terminal, SymbolSet)]

        def matching(symbol: str) -> list[int]:
            return single.get(symbol, []) + [number for number, members in sets if symbol in members]

        return Parser(self._binary.grammar, len(terminals), matching)

    def member(self, word: Word) -> bool:
        return self._parser.accepts(tuple(word)) if word else self._binary.is_nullable(0)

    def verdicts(self, strings: Strings) -> bytes:
        return self._parser.verdicts(strings, self.member(()))

    def reason(self, word: Word) -> str:
        for place, symbol in enumerate(word, 1):
            if symbol not in self.numbers and not self._parser.matching(symbol):
                return f"symbol {place}, {quoted(symbol)}, was never seen"
        return self.fault(word)

    def fault(self, word: Word) -> str:
        if not self._useful.grammar.rules:
            return "the language is empty"
        chart = self._parser.chart(word)
        expected = self._parser.expected(chart)
        options = (notation(self.numbered.terminals[number]) for number in expected)
        may_end = chart.accepted or (chart.position == 0 and self.member(()))
        return unexpected(word, chart.position, "the grammar", options, len(expected), may_end)

    def tree(self, word: Word) -> Tree | None:
        """One parse, or None. Its leaves are labelled as symbols are shown, and with ε under an empty rule."""
        return self.derivation(word).tree

    def derivation(self, word: Word) -> Derivation:
        chart = self._parser.chart(tuple(word), True)
        if not (chart.accepted and chart.position == len(word) if word else self.member(())):
            return Derivation(False)
        builder = cfg_views.TreeBuilder(self._binary, self.numbered.names)
        tree = builder.tree(chart.derivation(), word) if word else builder.empty(0)[0]
        ambiguous = chart.ambiguous or builder.ambiguous
        return Derivation(True, tree=cfg_views.check_size(tree, word), note=cfg_views.AMBIGUOUS * ambiguous)

    # The language

    @cached_property
    def _lengths(self) -> Lengths | None:
        return Lengths(self._useful.grammar) if self._useful.grammar.rules else None

    def compare_with(self, other: Model) -> Comparison | None:
        if isinstance(other, Cfg) and self._shape() == other._shape():
            return Comparison(True, detail="the grammars have the same rules")
        return None

    def _shape(self) -> tuple[object, ...]:
        """The useful rules, without their names."""
        grammar, _, terminals = self._useful
        return grammar.head, grammar.begin, [item if item >= 0 else terminals[~item] for item in grammar.body]

    def members(self, max_length: int | None = None) -> Iterator[Word]:
        if self.member(()):
            yield ()
        yield from cfg_strings.members(self._binary, self.numbered.terminals, max_length)

    def _generator(self, rng: Random) -> cfg_strings.Generator | None:
        return self._lengths and cfg_strings.Generator(self._lengths, self.numbered.terminals, rng)

    def random_members(self, rng: Random, max_length: int | None = None) -> Iterator[Word]:
        """Their lengths are spread out, and twice as many as there are rules are sure to use every rule that fits."""
        generator = self._generator(rng)
        return generator.endless(max_length) if generator else iter(())

    def random_member(self, rng: Random, length: int) -> Word | None:
        """A member of about `length` symbols, and no more unless all are longer. None if the language is empty."""
        generator = self._generator(rng)
        return generator.word(length) if generator else None

    def covering_members(self, rng: Random, length: int = 0) -> Iterator[Word]:
        """Members that between them use every useful rule. Each is aimed at `length`, or else is short."""
        if generator := self._generator(rng):
            for rule in generator.unused_rules(cfg_strings.MAX_LENGTH):
                yield generator.word(length, rule)

    # Showing

    def sizes(self) -> dict[str, int]:
        return {"rules": self.numbered.grammar.rules, "nonterminals": self.numbered.grammar.size}

    def describe(self) -> str:
        rules, nonterminals = (counted(number, noun[:-1]) for noun, number in self.sizes().items())
        return f"CFG with {rules} and {nonterminals}; the language is {cfg_views.extent(self._lengths)}"

    def is_universal(self) -> bool:
        """Known only when the start symbol derives each symbol, and can grow by each on one side."""
        grammar = self.numbered.grammar
        if not self.symbols or not all(self.member((symbol,)) for symbol in self.symbols):
            return False
        bodies = {tuple(grammar.items(rule)) for rule in grammar.rules_of(0)}
        codes = [~number for number in range(len(self.numbered.terminals))]
        sides = (all((0, code) in bodies for code in codes), all((code, 0) in bodies for code in codes))
        return (0, 0) in bodies or any(sides)

    def tables(self) -> list[Table]:
        return cfg_views.tables(self.numbered, self._useful, self._lengths, self.tokens)

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        grammar, names, _ = self.numbered
        return cfg_views.graph(grammar, names, lambda r: " ".join(cfg_views.rule_sides(self.numbered, r)), max_nodes)


def _chomsky(binary: Grammar, terminals: int) -> Grammar:
    """Give each terminal a nonterminal, and each nonterminal the rules of all that it reaches by unit rules."""
    rules = Rules()
    size = int(binary.size)
    for terminal in range(terminals):
        rules.add(size + terminal, [~terminal])
    for head in range(size):
        beat()
        reached, seen = [head], {head}
        for unit in reached:
            for rule in binary.rules_of(unit):
                body = list[int](binary.items(rule))
                if len(body) == 2:
                    rules.add(head, [item if item >= 0 else size + ~item for item in body])
                elif body[0] < 0:
                    rules.add(head, body)
                elif body[0] not in seen:
                    seen.add(body[0])
                    reached.append(body[0])
    return rules.grammar(size + terminals)
