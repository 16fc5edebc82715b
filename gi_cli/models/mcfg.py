"""A multiple context-free grammar (Seki and others 1991): its nonterminals derive tuples of strings."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from random import Random
from typing import Any, Self

from gi_cli.core.document import Malformed, Value
from gi_cli.core.grammar import Rules
from gi_cli.core.lengths import Lengths
from gi_cli.errors import GiError, LimitError, counted
from gi_cli.models import cfg_strings, cfg_views
from gi_cli.models.base import PICTURE_NODES, Model
from gi_cli.models.cfg_file import block_lines
from gi_cli.models.fields import Name, Verbatim
from gi_cli.models.mcfg_parser import McfgParser
from gi_cli.models.mcfg_rules import Rule, check_dimensions, read_rule
from gi_cli.models.views import Derivation, Graph, Table, Tree
from gi_cli.progress import beat
from gi_cli.tokens import Tokenizer, Word

MAX_LISTED = 2_000_000  # tuples that listing may put together
Tuple = tuple[Word, ...]


class Skeleton:
    """A grammar's useful rules, seen as context-free: a rule's children, then as many terminals as it has.

    That grammar has the same derivations with the same lengths, so its measures serve here. `rules[r]` is its rule r.
    """

    def __init__(self, rules: Sequence[Rule], start: str) -> None:
        names = list(dict.fromkeys([start, *(name for rule in rules for name in (rule.head, *rule.children))]))
        numbers = {name: number for number, name in enumerate(names)}
        ordered = sorted(rules, key=lambda rule: numbers[rule.head])
        collected = Rules()
        for rule in ordered:
            collected.add(numbers[rule.head], [numbers[name] for name in rule.children] + [~0] * len(rule.symbols()))
        whole = collected.in_order(len(names))
        witness = whole.witnesses(True)
        self.grammar, old = whole.trimmed()
        self.names = [names[head] for head in old]
        self.rules = [ordered[r] for head in list[int](old) for r in whole.rules_of(head) if whole.holds(r, witness)]
        self.lengths = Lengths(self.grammar) if self.rules else None

    def children(self, rule: int) -> list[int]:
        return [item for item in self.grammar.items(rule) if item >= 0]


class Mcfg(Model):
    """The start symbol derives tuples of one string: the sentences. Rules may have any rank, and empty strings."""

    kind = "mcfg"
    keys = ("start", "rules")

    def __init__(self, rules: Iterable[Rule], start: str, tokens: Tokenizer) -> None:
        self.rules = tuple(dict.fromkeys(rules))
        self.start = start
        self.dimensions = {start: 1}
        for rule in self.rules:
            try:
                check_dimensions(rule, self.dimensions)
            except ValueError as error:
                raise GiError(f"in a rule for {rule.head}, {error}") from None
        super().__init__((symbol for rule in self.rules for symbol in rule.symbols()), tokens)

    def fields(self) -> dict[str, Any]:
        return {"start": Name(self.start), "rules": Verbatim([" |\n", *(f"  {rule.text()}\n" for rule in self.rules)])}

    @classmethod
    def read(cls, document: Value, tokens: Tokenizer) -> Self:
        start = document.need("start")
        dimensions = {start.symbol(): 1}
        rules: dict[int, Rule] = {}
        for line, text in block_lines(document.need("rules")):
            beat()
            if text.strip()[:1] not in ("", "#"):
                try:
                    rules[line] = read_rule(text)
                    check_dimensions(rules[line], dimensions)
                except ValueError as error:
                    raise Malformed(line, str(error)) from None
        heads = {rule.head for rule in rules.values()}
        uses = [(line, name) for line, rule in rules.items() for name in rule.children]
        for line, name in [*uses, *([(int(start.line), start.symbol())] if rules else [])]:
            if name not in heads:
                raise Malformed(line, f"the nonterminal {name[:40]!r} has no rules")
        return cls(rules.values(), start.symbol(), tokens)

    # Membership

    @cached_property
    def _skeleton(self) -> Skeleton:
        return Skeleton(self.rules, self.start)

    @cached_property
    def _parser(self) -> McfgParser:
        return McfgParser(self._skeleton.rules, self.start)

    def member(self, word: Word) -> bool:
        chart, root = self._parser.chart(word)
        return self.numbers.keys() >= set(word) and chart.search(root, 1)

    def fault(self, word: Word) -> str:
        return "no derivation gives it" if self._skeleton.rules else "the language is empty"

    def derivation(self, word: Word) -> Derivation:
        """Each node is labelled with the tuple that it derives."""
        chart, root = self._parser.chart(word)
        chart.search(root, 2)  # unless that shows another parse, the search is complete
        if not chart.proofs(root):
            return Derivation(False)
        trees: dict[int, Tree] = {}
        pending = [root]
        while pending:
            goal = pending.pop()
            if missing := [subgoal for subgoal in chart.subgoals(goal) if subgoal not in trees]:
                pending += [goal, *missing]
                continue
            bounds = list[int](chart.bounds(goal))
            strings = (
                word[i : min(j, i + 2 * cfg_views.EXAMPLE_LENGTH)]
                for i, j in zip(bounds[::2], bounds[1::2], strict=True)
            )
            label = self._parser.names[chart.nonterminal(goal)] + self._shown(strings)
            trees[goal] = Tree(label, tuple(trees[subgoal] for subgoal in chart.subgoals(goal)))
        ambiguous = any(chart.proofs(goal) > 1 for goal in trees)
        return Derivation(True, tree=cfg_views.check_size(trees[root], word), note=cfg_views.AMBIGUOUS * ambiguous)

    # The language

    def members(self, max_length: int | None = None, max_listed: int = MAX_LISTED) -> Iterator[Word]:
        skeleton = self._skeleton
        if lengths := skeleton.lengths:
            last = lengths.longest[0] if max_length is None else min(max_length, lengths.longest[0])
            tuples = _Tuples(skeleton, lengths, max_listed)
            for length in range(lengths.shortest[0], last + 1):
                yield from sorted(word for (word,) in tuples.sentences(length))

    def random_members(self, rng: Random, max_length: int | None = None) -> Iterator[Word]:
        lengths = self._skeleton.lengths
        return _Generator(self._skeleton, lengths, rng).endless(max_length) if lengths else iter(())

    # Showing

    def sizes(self) -> dict[str, int]:
        return {"rules": len(self.rules), "nonterminals": len(self.dimensions)}

    def facts(self) -> dict[str, Any]:
        rank = max((len(rule.children) for rule in self.rules), default=0)
        return {"dimension": max(self.dimensions.values()), "rank": rank}

    def describe(self) -> str:
        size = f"{counted(len(self.rules), 'rule')} and {counted(len(self.dimensions), 'nonterminal')}"
        return f"MCFG with {size}; the language is {cfg_views.extent(self._skeleton.lengths)}"

    def _shown(self, strings: Iterable[Sequence[str]]) -> str:
        return f"({', '.join(self.tokens.show(cfg_views.clipped(list(string))) for string in strings)})"

    def tables(self) -> list[Table]:
        sides = ((rule.left_side(), "<-" * bool(rule.children), rule.right_side()) for rule in self.rules)
        tables = [cfg_views.rule_table(sides, len(self.rules))]
        if lengths := self._skeleton.lengths:
            examples = _Examples(self._skeleton, lengths)
            rows = [
                (
                    name,
                    cfg_views.listed(map(self._shown, examples.tuples(head))),
                    cfg_views.listed(map(self.tokens.show, examples.contexts(head, self.dimensions[name]))),
                )
                for head, name in enumerate(self._skeleton.names[: cfg_views.NONTERMINALS_SHOWN])
            ]
            tables.append(cfg_views.nonterminal_table(rows, len(self._skeleton.names), len(self.dimensions)))
        return tables

    def graph(self, max_nodes: int = PICTURE_NODES) -> Graph:
        skeleton = self._skeleton
        return cfg_views.graph(skeleton.grammar, skeleton.names, lambda rule: skeleton.rules[rule].text(), max_nodes)


class _Generator(cfg_strings.Generator):
    def __init__(self, skeleton: Skeleton, lengths: Lengths, rng: Random) -> None:
        super().__init__(lengths, ("any",), rng)
        self.rules = skeleton.rules
        self.nothing: Tuple = ((),) * max(len(rule.parts) for rule in self.rules)

    def spelled(self, terminals: Iterable[int]) -> Word:
        """Follow the skeleton's derivation with the real rules."""
        done: list[Tuple] = []
        for step in reversed(list(self.expander.steps)):
            beat()
            rule = self.rules[step]
            done.append(rule.apply([done.pop() for _ in rule.children]) if step >= 0 else self.nothing)
        return done[0][0]


class _Tuples:
    """Each nonterminal's tuples by total length, as far as sentences of the lengths asked for so far can use them."""

    def __init__(self, skeleton: Skeleton, lengths: Lengths, limit: int) -> None:
        self.skeleton = skeleton
        self.lengths = lengths
        self.limit = limit
        self.known: list[dict[int, set[Tuple]]] = [{} for _ in skeleton.names]
        self.work = 0

    def sentences(self, total: int) -> set[Tuple]:
        """Ask for each length in turn, from the shortest sentence's."""
        for length, heads in cfg_strings.due(self.lengths, total):
            rules = [(head, rule) for head in heads for rule in self.skeleton.grammar.rules_of(head)]
            while sum(self._extend(head, rule, length, total) for head, rule in rules):
                rules = [(head, rule) for head, rule in rules if not self.skeleton.rules[rule].symbols()]
        return self.known[0].get(total, set())

    def _extend(self, head: int, number: int, length: int, total: int) -> int:
        """Add what the rule makes of the known tuples, and say how many were new."""
        beat()
        rule = self.skeleton.rules[number]
        choices: list[tuple[int, tuple[set[Tuple], ...]]] = [(length - len(rule.symbols()), ())]
        for place, child in enumerate(self.skeleton.children(number), 1):
            known = self.known[child]
            choices = [
                (rest - size, (*sets, known[size]))
                for rest, sets in choices
                for size in ([rest] if place == len(rule.children) else known)
                if size <= rest and size in known
            ]
        options = [sets for rest, sets in choices if rest == 0]
        self.work += sum(math.prod(map(len, sets)) for sets in options) * (1 + length // 50)
        if self.work > self.limit:
            raise LimitError(f"listing members builds at most {self.limit:,} tuples; use --max-length {total - 1}")
        new = {rule.apply(values) for sets in options for values in product(*sets)} - self.known[head].get(
            length, set()
        )
        if new:
            self.known[head].setdefault(length, set()).update(new)
        return len(new)


class _Examples:
    """A nonterminal's shortest tuple by each of its rules, and its shortest context by each of its uses."""

    def __init__(self, skeleton: Skeleton, lengths: Lengths) -> None:
        self.skeleton = skeleton
        self.lengths = lengths
        self.choices = cfg_views.ExampleChoices(lengths)
        self.shortest: dict[int, Tuple] = {}
        pending = list(range(len(skeleton.names)))
        while pending:
            head = pending.pop()
            if missing := [child for child in skeleton.children(int(lengths.best[head])) if child not in self.shortest]:
                pending += [head, missing[0]]
            else:
                self.shortest[head] = self._by(int(lengths.best[head]))

    def _by(self, rule: int, child: int = -1, value: Tuple = ()) -> Tuple:
        """The rule's shortest tuple, if that child has that value. Long strings are cut short."""
        values = [value if i == child else self.shortest[item] for i, item in enumerate(self.skeleton.children(rule))]
        return tuple(word[: 4 * cfg_views.EXAMPLE_LENGTH] for word in self.skeleton.rules[rule].apply(values))

    def tuples(self, head: int) -> Iterator[Tuple]:
        return map(self._by, self.choices.rules(head))

    def contexts(self, head: int, dimension: int) -> Iterator[list[str]]:
        grammar = self.skeleton.grammar
        for place in self.choices.places(head):
            value: Tuple = ((cfg_views.GAP,),) * dimension
            while place >= 0:
                rule = int(self.lengths.owner[place])
                value = self._by(rule, place - grammar.begin[rule], value)
                place = self.lengths.via[int(grammar.head[rule])]
            yield cfg_views.clipped(list(value[0]))
