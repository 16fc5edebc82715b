"""GBNF, for constrained decoding with llama.cpp or llguidance. It allows no left recursion."""

from collections.abc import Callable, Iterable
from functools import cache

from gi_cli.errors import LimitError
from gi_cli.formats.spelling import (
    Rules,
    character_class,
    code_escape,
    fresh,
    nullables,
    plain_names,
    spelled,
    with_start,
    without_empty,
)
from gi_cli.models.base import Model
from gi_cli.models.rules import Body, Item, Nonterminal

MAX_RULES = 2_000_000
# llguidance makes a greedy lexeme of each rule that cannot reach a recursive one, and that can lose strings.
NOT_A_LEXEME = """# This matches only the empty text. It keeps llguidance from lexing a rule greedily.
nothing ::= ([^\\x00-\U0010ffff] nothing)?
"""


def write(model: Model) -> str:
    rules = _without_left_recursion(spelled(model, "gbnf"))
    names = plain_names(rules, "root", "-")
    words = model.tokens.mode == "words"
    deterministic = model.kind not in ("cfg", "classed") and model.tokens.mode != "list"  # then greed does no harm
    lexemes = set() if deterministic else _lexemes(rules, words)

    @cache
    def written(item: Item) -> str:
        if isinstance(item, Nonterminal):
            return names[item.name]
        if isinstance(item, str):
            return " ".join(map(_literal, [item] if words else item))
        choices = [character_class(item, _in_class)] * bool(item.ranges) + list(map(written, item.longer))
        return choices[0] if len(choices) == 1 else f"({' | '.join(choices)})"

    lines = []
    for name, bodies in rules.items():
        choices = " | ".join(" ".join(map(written, body)) for body in bodies if body)
        choices = f"({choices})?" if choices and () in bodies else choices or '""'
        lines.append(f"{names[name]} ::= {choices}{' nothing' * (name in lexemes)}\n")
    return "".join(lines) + NOT_A_LEXEME * bool(lexemes)


def _literal(text: str) -> str:
    return '"' + "".join(f"\\{c}" if c in '"\\' else c if c.isprintable() else _in_class(c) for c in text) + '"'


def _in_class(character: str) -> str:
    """llguidance garbles the long escapes, so anything beyond ASCII stands as it is."""
    return character if character.isalnum() or not character.isascii() else code_escape(character)


def _lexemes(rules: Rules, words: bool) -> set[str]:
    """The rules that can reach no recursive one, and match anything but one character or one word."""
    recursive = {name for cycle in _cycles(rules, lambda body: body) for name in cycle}
    single = {
        Nonterminal(name)
        for name, bodies in rules.items()
        if all(len(body) == 1 and not isinstance(body[0], Nonterminal) for body in bodies)
        and (words or all(len(item) == 1 for (item,) in bodies if isinstance(item, str)))
    }
    return {
        name
        for name, bodies in list(rules.items())[1:]
        if name not in recursive
        and Nonterminal(name) not in single
        and single.issuperset(item for body in bodies for item in body if isinstance(item, Nonterminal))
    }


def _cycles(rules: Rules, leads_to: Callable[[Body], Iterable[Item]]) -> list[list[str]]:
    """The groups of nonterminals that lead back to themselves, through the items that `leads_to` picks."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    number = {Nonterminal(name): i for i, name in enumerate(rules)}
    pairs = [
        (i, number[item])
        for i, bodies in enumerate(rules.values())
        for body in bodies
        for item in leads_to(body)
        if isinstance(item, Nonterminal)
    ]
    if not pairs:
        return []
    matrix = coo_array(([1] * len(pairs), tuple(zip(*pairs, strict=True))), (len(rules), len(rules)))
    labels = connected_components(matrix, connection="strong")[1].tolist()
    groups: dict[int, list[str]] = {labels[i]: [] for i, j in pairs if labels[i] == labels[j]}
    for name, label in zip(rules, labels, strict=True):
        groups.get(label, []).append(name)
    return list(groups.values())


def _without_left_recursion(rules: Rules) -> Rules:
    """Moore's (2000) left-corner transform, applied only to the nonterminals that need it."""
    empty = nullables(rules)

    def corners(body: Body) -> Body:
        return body[: next((i + 1 for i, item in enumerate(body) if item not in empty), len(body))]

    if not _cycles(rules, corners):
        return rules
    rules, has_empty = without_empty(rules)
    start = Nonterminal(next(iter(rules)))
    rules = _without_unit_cycles(rules)
    cycles = _cycles(rules, lambda body: body[:1])
    if sum(len(cycle) * sum(len(rules[name]) for name in cycle) for cycle in cycles) > MAX_RULES:
        raise LimitError(f"removing the left recursion would give over {MAX_RULES:,} rules; export --to lark")
    result = dict(rules)
    for cycle in cycles:
        for goal in cycle:
            after = {Nonterminal(name): fresh(f"{goal} after {name}", result) for name in cycle}
            result[goal] = []
            result[after[Nonterminal(goal)].name].append(())
            for head, rest in after.items():
                for body in rules[head.name]:
                    if isinstance(body[0], Nonterminal) and body[0] in after:
                        result[after[body[0]].name].append((*body[1:], rest))
                    else:
                        result[goal].append((*body, rest))
    if not has_empty:
        return result
    return with_start([(), (start,)], result) if result[start.name] else {start.name: [()]}


def _without_unit_cycles(rules: Rules) -> Rules:
    """Nonterminals that derive each other become the first of them."""
    cycles = _cycles(rules, lambda body: body if len(body) == 1 else ())
    first: dict[Item, Nonterminal] = {Nonterminal(name): Nonterminal(cycle[0]) for cycle in cycles for name in cycle}
    result: Rules = {}
    for name, bodies in rules.items():
        head = first.get(Nonterminal(name), Nonterminal(name))
        renamed = (tuple(first.get(item, item) for item in body) for body in bodies)
        result.setdefault(head.name, []).extend(body for body in renamed if body != (head,))
    return result
