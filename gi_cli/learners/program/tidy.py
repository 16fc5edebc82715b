"""Rewrites the learned grammar for a reader."""

from collections.abc import Sequence
from itertools import combinations, groupby

from gi_cli.learners.program.grammar import Cell, Claim, Grammar
from gi_cli.learners.program.names import named
from gi_cli.learners.program.rules import EXACT, PART, Rule, Rules, Symbol, Writer, renamed
from gi_cli.models.cfg import Cfg
from gi_cli.models.rules import Nonterminal, Range, SymbolSet

MAX_KEYWORD = 16
BLOATED = 1.7


def readable(grammar: Grammar, seeds: Sequence[str]) -> Cfg:
    """The grammar, tidied.

    Saying exactly where a keyword needs no space beside it can take most of the rules. If it does, and the seeds always
    have the space, the grammar has it always too.
    """
    exact = _tidied(grammar)
    if gaps := Writer(grammar).parting_gaps():
        spaced = _tidied(grammar.without(*(Cell(gap, Claim.EMPTY) for gap in gaps)))
        if exact.sizes()["rules"] > BLOATED * spaced.sizes()["rules"] and all(map(spaced.accepts, seeds)):
            return spaced
    return exact


def _tidied(grammar: Grammar) -> Cfg:
    writer = Writer(_left_associative(grammar))
    start = writer.start
    rules = _merged(_useful(writer.rules, start), start)
    _share_choices(rules)
    while True:
        size = sum(map(len, rules.values()))
        _inline(rules, start)
        rules = _merged({name: _with_classes(bodies) for name, bodies in rules.items()}, start)
        if sum(map(len, rules.values())) == size:
            break
    _spell_keywords(rules)
    rules = named(rules, start)
    return Cfg(rules, next(iter(rules)), EXACT)


def _left_associative(grammar: Grammar) -> Grammar:
    """Where operators take each other on both sides, let them do so only on the left: a list has one parse."""
    operators: dict[frozenset[int], list[tuple[int, int]]] = {}
    for template in grammar.templates:
        left, right = grammar.edges(template)
        if left is not None and right is not None and left != right:
            one, other = grammar.slots[left], grammar.slots[right]
            alike = set(one.fillers) == set(other.fillers) and not one.optional and not other.optional
            if alike and template in one.fillers:
                operators.setdefault(frozenset(one.fillers), []).append((template, right))
    # Rotating a tree changes the operator at its top, so they must all be welcome in the same places.
    cells = [
        Cell(right, inner)
        for level in operators.values()
        for outer, right in level
        for inner, _ in level
        if set(grammar.sites[inner]) == set(grammar.sites[outer])
    ]
    return grammar.sleeping(cells).trimmed()


def _useful(rules: Rules, start: str) -> Rules:
    return {name: list(bodies) for name, bodies in Cfg(rules, start, EXACT).trimmed().rules.items()}


def _merged(rules: Rules, start: str) -> Rules:
    """Nonterminals whose rules are the same, once such nonterminals are taken as one, become the first of them."""
    first = dict.fromkeys(rules, start)
    while True:
        bodies = {name: list(dict.fromkeys(renamed(body, first) for body in rules[name])) for name in rules}
        classes: dict[tuple[str, frozenset[Rule]], str] = {}
        finer = {name: classes.setdefault((first[name], frozenset(bodies[name])), name) for name in rules}
        if finer == first:
            return {name: bodies[name] for name in classes.values()}
        first = finer


def _share_choices(rules: Rules) -> None:
    """Where one nonterminal has all the choices of another, let it refer to that one. Name other large overlaps."""
    while True:
        choices = {name: set(bodies) for name, bodies in rules.items() if sum(len(body) == 1 for body in bodies) > 1}
        best: tuple[int, str, str] | None = None
        for one, other in combinations(choices, 2):
            common = len(choices[one] & choices[other])
            saved = common - 1 if common in (len(choices[one]), len(choices[other])) else common - 2
            if saved > 0 and choices[one] != choices[other] and (best is None or saved > best[0]):
                best = saved, one, other
        if best is None:
            return
        shared = choices[best[1]] & choices[best[2]]
        name = next((name for name in best[1:] if choices[name] == shared), f"shared{len(rules)}")
        rules.setdefault(name, [body for body in rules[best[1]] if body in shared])
        for other in set(best[1:]) - {name}:
            rules[other] = [(Nonterminal(name),), *(body for body in rules[other] if body not in shared)]


def _inline(rules: Rules, start: str) -> None:
    """Write out each nonterminal that is used once and adds nothing by its name, and each alias."""
    for name in list(rules):
        symbol, bodies = Nonterminal(name), rules[name]
        uses = [(user, body) for user in rules for body in rules[user] for item in body if item == symbol]
        if name == start or any(user == name for user, _ in uses):
            continue
        alias = len(bodies) == 1 and (len(bodies[0]) <= 1 or name.startswith(PART))
        keyword = len(bodies) == 1 and all(isinstance(item, str) for item in bodies[0]) and len(bodies[0]) < 3
        once = len(uses) == 1 and (len(bodies) == 1 or len(uses[0][1]) == 1) and not _is_token(rules, name)
        if alias or keyword or once:
            for user in dict.fromkeys(user for user, _ in uses):
                rules[user] = [new for body in rules[user] for new in _expanded(body, symbol, bodies)]
            del rules[name]


def _is_token(rules: Rules, name: str) -> bool:
    """Whether the nonterminal is a class of characters and a tail."""
    body, *others = rules[name]
    return not others and len(body) == 2 and isinstance(body[0], SymbolSet) and isinstance(body[1], Nonterminal)


def _expanded(body: Rule, symbol: Nonterminal, bodies: list[Rule]) -> list[Rule]:
    if body == (symbol,):
        return bodies
    return [tuple(new for item in body for new in (bodies[0] if item == symbol else (item,)))]


def _with_classes(bodies: list[Rule]) -> list[Rule]:
    """Rules that differ in one mark, or that are one character each, become one rule with a class."""
    merged: list[Rule] = []
    for body in bodies:
        for number, known in enumerate(merged):
            places = [at for at, pair in enumerate(zip(body, known, strict=False)) if pair[0] != pair[1]]
            if len(body) == len(known) and len(places) == 1:
                at = places[0]
                if union := _union(body[at], known[at], marks_only=len(body) > 1):
                    merged[number] = (*body[:at], union, *body[at + 1 :])
                    break
        else:
            merged.append(body)
    return merged


def _union(one: Symbol, other: Symbol, *, marks_only: bool) -> SymbolSet | None:
    ranges: list[Range] = []
    for item in (one, other):
        if isinstance(item, Nonterminal) or (marks_only and isinstance(item, str) and item.isalpha()):
            return None
        ranges += (SymbolSet.of(item) if isinstance(item, str) else item).ranges
    return SymbolSet.of(ranges=ranges)


def _spell_keywords(rules: Rules) -> None:
    """Give a run of letters inside a longer rule a nonterminal, so that the rule reads as words."""
    keywords: Rules = {}

    def spelt(body: Rule) -> Rule:
        runs = [
            (letters, tuple(run))
            for letters, run in groupby(body, lambda item: isinstance(item, str) and item.isalpha())
        ]
        items: list[Symbol] = []
        for letters, run in runs:
            if letters and len(runs) > 1 and 1 < len(run) <= MAX_KEYWORD:
                keywords[str(run)] = [run]
                items.append(Nonterminal(str(run)))
            else:
                items += run
        return tuple(items)

    for name, bodies in rules.items():
        rules[name] = [body if all(isinstance(item, str) for item in body) else spelt(body) for body in bodies]
    rules.update(keywords)
