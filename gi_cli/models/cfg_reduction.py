"""Making any context-free grammar smaller, by steps that never change its language."""

from collections.abc import Iterable

from gi_cli.core.grammar import BinaryForm, Grammar, Rules
from gi_cli.core.lengths import components
from gi_cli.core.parser import Parser
from gi_cli.progress import beat

Rule = tuple[int, tuple[int, ...]]  # a head and a body, numbered as in `Grammar`

MAX_INLINED = 1_000  # items in a body that is copied into others; nested copies could grow exponentially
MAX_REBUILT = 2_000_000  # rules indexed again, in all, to delete rules one at a time


def reduced(grammar: Grammar, terminals: int) -> Grammar:
    """Merge unit cycles, inline nonterminals of one rule and delete derivable rules, for as long as any of that helps.

    Nonterminals keep their numbers, so the result is to be trimmed.
    """
    size = grammar.size
    rules: list[Rule] = [(head, tuple(grammar.items(rule))) for rule, head in enumerate(grammar.head)]
    while True:
        before = len(rules)
        rules = _inlined(_without_unit_cycles(rules, size), size)
        rules = _without_derivable(rules, size, terminals)
        if len(rules) == before:
            return _grammar(rules, size)


def _grammar(rules: Iterable[Rule], size: int) -> Grammar:
    collected = Rules()
    for head, body in rules:
        collected.add(head, list(body))
    return collected.grammar(size)


def _unit_components(rules: Iterable[Rule], size: int) -> list[int]:
    return list(components(_grammar((rule for rule in rules if len(rule[1]) == 1), size)))


def _without_unit_cycles(rules: list[Rule], size: int) -> list[Rule]:
    first: dict[int, int] = {}
    name = [first.setdefault(group, head) for head, group in enumerate(_unit_components(rules, size))]
    renamed = ((name[head], tuple(item if item < 0 else name[item] for item in body)) for head, body in rules)
    return [(head, body) for head, body in renamed if body != (head,)]


def _inlined(rules: list[Rule], size: int) -> list[Rule]:
    """In a trimmed grammar, the nonterminals of one rule never lead back to themselves by such rules alone."""
    bodies: dict[int, dict[tuple[int, ...], None]] = {}
    for head, body in rules:
        bodies.setdefault(head, {})[body] = None
    single = {head: next(iter(own)) for head, own in bodies.items() if len(own) == 1 and head}
    order = components(_grammar(single.items(), size))
    expansions: dict[int, tuple[int, ...]] = {}

    def expanded(body: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(part for item in body for part in expansions.get(item, (item,)))

    for head in sorted(single, key=order.__getitem__):
        if len(body := expanded(single[head])) <= MAX_INLINED:
            expansions[head] = body
    return list(dict.fromkeys((head, expanded(body)) for head, body in rules if head not in expansions))


class _Forms:
    """Parses right sides as they stand, nonterminals and all.

    Here nonterminal A is number A + 1. It gains a rule for a terminal that stands for it, and the new start symbol has
    a rule for it that begins with a second such terminal.
    """

    def __init__(self, rules: list[Rule], size: int, terminals: int) -> None:
        self.size, self.terminals = size, terminals
        extended = [(head + 1, tuple(item + (item >= 0) for item in body)) for head, body in rules]
        for head in dict.fromkeys([0, *(item for _, body in rules for item in body if item >= 0)]):
            extended += [(head + 1, (~(terminals + head),)), (0, (~(terminals + size + head), head + 1))]
        self.form = BinaryForm(_grammar(extended, size + 1))
        self.parser = Parser(self.form.grammar, terminals + 2 * size, lambda symbol: [int(symbol)])

    def _word(self, rule: Rule) -> tuple[str, ...]:
        head, body = rule
        codes = [self.terminals + self.size + head, *(~item if item < 0 else self.terminals + item for item in body)]
        return tuple(map(str, codes))

    def derives(self, rule: Rule) -> bool:
        return self.parser.accepts(self._word(rule))

    def derives_twice(self, rule: Rule) -> bool:
        beat()
        if not rule[1]:
            grammar = self.form.binarised
            return sum(all(map(self.form.is_nullable, grammar.items(r))) for r in grammar.rules_of(rule[0] + 1)) > 1
        chart = self.parser.chart(self._word(rule), True)
        chart.derivation()
        return chart.ambiguous

    def has_cycle(self) -> bool:
        """Whether a nonterminal derives just itself, as S does by S -> S S | ε."""
        grammar = self.form.grammar
        units = [(head, tuple(grammar.items(r))) for r, head in enumerate(grammar.head) if grammar.length(r) == 1]
        groups = _unit_components(units, grammar.size)
        return any(item >= 0 and groups[item] == groups[head] for head, (item,) in units)


def _without_derivable(rules: list[Rule], size: int, terminals: int) -> list[Rule]:
    """With no cycle, a right side has finitely many parses, and the largest uses no derivable rule: so all can go."""
    forms = _Forms(rules, size, terminals)
    doubtful = [rule for rule in rules if forms.derives_twice(rule)]
    if not forms.has_cycle():
        gone = set(doubtful)
        return [rule for rule in rules if rule not in gone]
    for rule in sorted(doubtful, key=lambda rule: -len(rule[1]))[: MAX_REBUILT // len(rules)]:
        beat()
        others = [other for other in rules if other != rule]
        if _Forms(others, size, terminals).derives(rule):
            rules = others
    return rules
