"""Any model that a CFG can hold, as a grammar over characters: what lark and GBNF describe."""

import re
from collections.abc import Callable, Iterable
from itertools import count, product

from gi_cli.formats.arcs import arcs_of
from gi_cli.models.base import Model
from gi_cli.models.cfg import Cfg
from gi_cli.models.classed import Classed
from gi_cli.models.rules import Body, Item, Nonterminal, SymbolSet
from gi_cli.tokens import Tokenizer

Rules = dict[str, list[Body]]
"""Each nonterminal's right sides. The start symbol's come first."""


def as_cfg(model: Model, notation: str) -> Cfg:
    """A grammar for the same language. An automaton gives a right-linear one, with an empty rule only at the start."""
    if isinstance(model, Cfg):
        return model
    if isinstance(model, Classed):
        inner = as_cfg(model.inner, notation)
        words: dict[str, list[str]] = {}
        for word in model.symbols:
            words.setdefault(model.classes.class_of(word), []).append(word)
        rules = {f"_{name}": [tuple(map(_marked, body)) for body in bodies] for name, bodies in inner.rules.items()}
        rules |= {f"class {label}": [(word,) for word in members] for label, members in words.items()}
        return Cfg(rules, f"_{inner.start}", model.tokens).trimmed()
    machine = arcs_of(model, notation, weights=False)
    rules = {"S": [(), (Nonterminal("q0"),)]} if 0 in machine.finals else {}
    for source, symbol, target, _ in machine.arcs:
        rules.setdefault(f"q{source}", []).extend(
            [(symbol, Nonterminal(f"q{target}")), (symbol,)][: 1 + (target in machine.finals)]
        )
    return Cfg(rules, next(iter(rules), "S"), model.tokens).trimmed()


def _marked(item: Item) -> Item:
    """An item of a grammar over classes, in which each class becomes a nonterminal."""
    return Nonterminal(f"_{item.name}" if isinstance(item, Nonterminal) else f"class {item}")


def fresh(name: str, rules: Rules) -> Nonterminal:
    """A new nonterminal, with no rules yet."""
    new = next(new for n in count(len(rules)) if (new := name if name not in rules else f"{name}{n}") not in rules)
    rules[new] = []
    return Nonterminal(new)


def with_start(bodies: Iterable[Body], rules: Rules) -> Rules:
    rest = dict(rules)
    return {fresh("start", rest).name: list(bodies)} | rules


def nullables(rules: Rules) -> set[Item]:
    found: set[Item] = set()
    while new := {Nonterminal(name) for name, bodies in rules.items() if any(map(found.issuperset, bodies))} - found:
        found |= new
    return found


def without_empty(rules: Rules) -> tuple[Rules, bool]:
    """Rules for the non-empty strings, and whether the empty one was a member."""
    empty = nullables(rules)
    result: Rules = {name: [] for name in rules}
    for name, body in (pending := [(name, body) for name, bodies in rules.items() for body in bodies]):
        optional = [i for i, item in enumerate(body) if item in empty]
        if len(optional) > 3:  # each doubles the rules, so name the tail
            tail = fresh(name, result)
            pending.append((tail.name, body[optional[2] :]))
            if empty.issuperset(body[optional[2] :]):
                empty.add(tail)
            body = (*body[: optional[2]], tail)
        choices = product(*(((item,), ()) if item in empty else ((item,),) for item in body))
        result[name] += filter(None, (tuple(item for part in choice for item in part) for choice in choices))
    start = next(iter(rules))
    useful = Cfg({name: dict.fromkeys(bodies) for name, bodies in result.items()}, start, Tokenizer()).trimmed()
    return useful.rules, Nonterminal(start) in empty


def spelled(model: Model, notation: str) -> Rules:
    """The grammar of the model's strings as text, with their separators. A terminal is now text, not one symbol."""
    rules = as_cfg(model, notation).trimmed().rules
    start = Nonterminal(next(iter(rules)))
    if not rules[start.name]:
        return {start.name: [("a", start)]}  # neither notation lets a rule have no alternatives
    if model.tokens.mode in ("chars", "exact"):
        return rules
    rules, has_empty = without_empty(rules)
    listed = model.tokens.mode == "list"
    gap, opening, closing = (", ", ("[",), ("]",)) if listed else (" ", (), ())
    spell: Callable[[str], str] = (lambda symbol: model.tokens.join([symbol])[1:-1]) if listed else str
    result: Rules = {name: [] for name in rules}
    sets: dict[SymbolSet, Nonterminal] = {}

    def text(item: Item) -> Item:
        if isinstance(item, SymbolSet) and (listed or item.longer):
            if item not in sets:
                sets[item] = fresh("set", result)
                result[sets[item].name] = [(spell(symbol),) for symbol in item.members()]
            return sets[item]
        return spell(item) if isinstance(item, str) else item

    for name, bodies in rules.items():
        result[name] = [tuple(part for item in body for part in (gap, text(item)))[1:] for body in bodies]
    if not (listed or has_empty):
        return result
    insides = [()] * has_empty + [(start,)] * bool(rules[start.name])
    return with_start([(*opening, *inside, *closing) for inside in insides], {k: v for k, v in result.items() if v})


def plain_names(rules: Rules, start: str, joiner: str) -> dict[str, str]:
    """Distinct names of lower-case letters, digits and `joiner`, with `start` for the start symbol."""
    names = {next(iter(rules)): start}
    taken = {"start", "root", "nothing"}
    for number, name in enumerate(rules):
        plain = joiner.join(re.findall("[a-z0-9]+", name.lower()))
        plain = plain if plain[:1].isalpha() else f"n{plain}"
        while plain in taken:
            plain += f"{joiner}{number}"
        taken.add(plain)
        names.setdefault(name, plain)
    return names


def character_class(members: SymbolSet, escape: Callable[[str], str]) -> str:
    """`[a-z]` or `[^a]`, whichever is shorter."""
    others = members.complement()
    negated = 0 < others.size < members.size
    parts = (
        "-".join(escape(chr(point)) for point in dict.fromkeys(bounds))
        for bounds in (others if negated else members).ranges
    )
    return f"[{'^' * negated}{''.join(parts)}]"


def code_escape(character: str) -> str:
    point = ord(character)
    return f"\\x{point:02x}" if point < 0x80 else f"\\u{point:04x}" if point < 0x10000 else f"\\U{point:08x}"
