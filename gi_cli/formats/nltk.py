"""NLTK's notation for context-free grammars: `S -> NP VP | 'word'`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from gi_cli.errors import GiError, LimitError
from gi_cli.formats.arcs import Arcs, arcs_of
from gi_cli.formats.spelling import as_cfg
from gi_cli.models.base import Model
from gi_cli.models.cfg import Cfg
from gi_cli.models.cfg_file import Numbering
from gi_cli.models.rules import Item, Nonterminal, SymbolSet
from gi_cli.progress import beat
from gi_cli.tokens import EMPTY, Tokenizer, quoted

MAX_SET = 10_000  # members of a set, each of which becomes a rule
_NAME = r"[\w/][\w/^<>-]*"
_RULE = re.compile(rf"({_NAME}?)\s*(?:->|→)(.*)", re.DOTALL)
_TOKEN = re.compile(rf"""{_NAME}|"[^"]*"|'[^']*'|\[[\d.eE+-]+\]|#.*|\S""")
_START = re.compile(rf"%\s*start\s+({_NAME})\s*(?:#.*)?")


def read(text: str, name: str, tokens: Tokenizer) -> Model:
    """A PCFG's probabilities are dropped. A terminal is split by `tokens` like any text, into one symbol or several.

    Beyond NLTK, a comment may follow a rule, a line that begins with `|` goes on with the last rule, and a bare ε that
    has no rules is the empty string.
    """
    lines = list(_lines(text))
    heads = [found[1] for _, line in lines if (found := _RULE.match(line))]
    starts = [found[1] for _, line in lines if (found := _START.fullmatch(line))]
    if not starts and not heads:
        raise GiError(f"{name}:{lines[0][0] if lines else 1}: no rules here; a rule looks like S -> NP VP | 'word'")
    start = starts[-1] if starts else heads[0]
    numbering = Numbering(start)
    codes: dict[str, list[int]] = {} if EMPTY in heads else {EMPTY: []}
    head = None
    for number, line in lines:
        beat()
        if found := _RULE.match(line):
            head, right = numbering.code(Nonterminal(found[1])), found[2]
        elif line[0] == "|":
            right = line[1:]
        elif _START.fullmatch(line):
            continue
        else:
            head = None
        if head is None:
            raise GiError(f"{name}:{number}: expected a rule, such as S -> NP VP | 'word', not {quoted(line[:40])}")
        body: list[int] = []
        for token in [*_TOKEN.findall(right), "|"]:
            if token == "|":
                numbering.add(head, body)
                body = []
                continue
            if token not in codes:
                codes[token] = [numbering.code(item) for item in _items(token, tokens, f"{name}:{number}")]
            body += codes[token]
    if heads and start not in heads:
        number = next(number for number, line in reversed(lines) if _START.fullmatch(line))
        raise GiError(f"{name}:{number}: the start symbol {quoted(start)} has no rules; correct %start")
    return Cfg(numbering.finish(), start, tokens)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something. One that ends in a backslash is joined to the next."""
    held, began = "", 0
    for number, raw in enumerate([*re.split(r"\r\n?|\n", text), ""], 1):
        began = began if held else number
        line, held = (held + raw.strip()).strip(), ""
        if line.endswith("\\") and line[0] != "#":
            held = line[:-1] + " "
        elif line and line[0] != "#":
            yield began, line


def _items(token: str, tokens: Tokenizer, where: str) -> list[Item]:
    if re.match(_NAME, token):
        return [Nonterminal(token)]
    if token[0] == "#" or (token[0] == "[" and len(token) > 1):
        return []
    if len(token) == 1:
        cure = "close the quote" if token in "'\"" else "put a terminal in quotes"
        raise GiError(f"{where}: unexpected {quoted(token)}; {cure}")
    text = token[1:-1]
    if tokens.mode == "list":
        return list(tokens.split([text] if text else []))
    if tokens.mode == "words" and text.isspace():
        raise GiError(f"{where}: the terminal {quoted(text)} is blank, so it is no word; use --tokens chars or exact")
    if tokens.mode == "chars":  # which drops outer blanks
        return list(tokens.split(f"\0{text}\0")[1:-1])
    return list(tokens.split(text))


def write(model: Model) -> str:
    """A set of symbols becomes a nonterminal with a rule for each. A PFA becomes a right-linear PCFG."""
    if model.kind == "pfa":
        return "".join(_weighted_lines(arcs_of(model, "nltk")))
    grammar = as_cfg(model, "nltk")
    taken = {name for name in grammar.rules if re.fullmatch(_NAME, name) and name != EMPTY and "->" not in name}
    fresh = (f"N{number}" for number in range(1, 1 << 62) if f"N{number}" not in taken)
    spellings: dict[Item, str] = {Nonterminal(name): name if name in taken else next(fresh) for name in grammar.rules}
    sets: list[str] = []

    def spelled(item: Item) -> str:
        if item not in spellings:
            spellings[item] = _terminal(item) if isinstance(item, str) else next(fresh)
            if isinstance(item, SymbolSet):
                if item.size > MAX_SET:
                    raise LimitError(
                        f"NLTK has no sets of symbols, and one here has {item.size:,}, where at most {MAX_SET:,} are "
                        "spelled out; export to lark or gbnf"
                    )
                sets.append(f"{spellings[item]} -> {' | '.join(map(_terminal, item.members()))}")
        return spellings[item]

    start = Nonterminal(grammar.start)
    rules = grammar.rules | {grammar.start: grammar.rules[grammar.start] or [(start,)]}  # NLTK wants a rule
    lines = [
        " ".join([spelled(Nonterminal(name)), "->", *map(spelled, body)])
        for name, bodies in rules.items()
        for body in bodies
    ]
    return "\n".join([f"%start {spelled(start)}", *lines, *sets, ""])


def _weighted_lines(machine: Arcs) -> Iterator[str]:
    """Qn gives the non-empty strings from state n, since NLTK's Viterbi parser cannot use empty rules."""
    going: dict[int, float] = {}
    for arc in machine.arcs:
        going[arc.source] = going.get(arc.source, 0.0) + arc.chance
    rules = [("S ->", machine.finals.get(0, 0.0)), ("S -> Q0", going.get(0, 0.0))]
    for source, symbol, target, chance in machine.arcs:
        rule, share = f"Q{source} -> {_terminal(symbol)}", chance / going[source]
        rules += [
            (rule, share * machine.finals.get(target, 0.0)),
            (f"{rule} Q{target}", share * going.get(target, 0.0)),
        ]
    merged: dict[str, float] = {}
    for rule, chance in rules:
        merged[rule] = merged.get(rule, 0.0) + chance
    yield "%start S\n"
    yield from (f"{rule} [{Decimal(f'{min(chance, 1):.12g}'):f}]\n" for rule, chance in merged.items() if chance)


def _terminal(symbol: str) -> str:
    if ("'" in symbol and '"' in symbol) or "\n" in symbol or "\r" in symbol:
        raise GiError(f"NLTK's notation has no escapes, so it cannot hold the symbol {quoted(symbol)}; export to lark")
    return f'"{symbol}"' if "'" in symbol else f"'{symbol}'"
