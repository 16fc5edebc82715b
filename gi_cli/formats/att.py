"""AT&T text, as OpenFst, foma and HFST read it: an arc or a final state a line. Weights are minus log probabilities."""

import math
import re
from collections.abc import Iterable

from gi_cli.errors import GiError
from gi_cli.formats.arcs import Arc, Arcs, arcs_of, model_of
from gi_cli.formats.rows import filled_lines
from gi_cli.models.base import Model

EPSILONS = ("<eps>", "<epsilon>", "@0@", "@_EPSILON_SYMBOL_@")
NAMED = {" ": "SPACE", "\t": "TAB"}  # HFST's spellings


def _label(symbol: str) -> str:
    """A symbol with no white space in it, that cannot be taken for ε."""
    special = {symbol[0]} if symbol in EPSILONS else {"@"} if "@_" in symbol else set()
    return "".join(
        f"@_{NAMED.get(c, f'U{ord(c):04X}')}_@" if c in special or c.isspace() or not c.isprintable() else c
        for c in symbol
    )


def _symbol(label: str) -> str:
    characters = {name: character for character, name in NAMED.items()}
    spelt = r"@_(SPACE|TAB|U(?!D[89A-F]..(?=_))(?:10|[0-9A-F])?[0-9A-F]{4})_@"
    return "" if label in EPSILONS else re.sub(spelt, lambda m: characters.get(m[1]) or chr(int(m[1][1:], 16)), label)


def write(model: Model) -> str:
    """Four columns, with the label twice, which is what `fstcompile` expects unless told otherwise."""
    machine = arcs_of(model, "att")
    labels = {symbol: _label(symbol) for symbol in model.symbols}

    def weight(chance: float) -> str:
        return f"\t{0.0 - math.log(chance):.9g}" if machine.weighted else ""

    lines = [
        f"{q}\t{to}\t{labels[symbol]}\t{labels[symbol]}{weight(chance)}\n" for q, symbol, to, chance in machine.arcs
    ]
    lines += [f"{state}{weight(chance)}\n" for state, chance in machine.finals.items()]
    if _zero_is_epsilon(labels[arc.symbol] for arc in machine.arcs):
        spare = max(arc.target for arc in machine.arcs) + 1  # unreachable: it only shows that the labels are text
        lines.append(f"{spare}\t{spare}\t<eps>\t<eps>\n")
    return "".join(lines)


def write_symbols(model: Model) -> str:
    return "".join(f"{label}\t{number}\n" for number, label in enumerate(["<eps>", *map(_label, model.symbols)]))


def _zero_is_epsilon(labels: Iterable[str]) -> bool:
    """With no symbol table, OpenFst takes labels for numbers, and 0 for ε."""
    distinct = set(labels)
    return "0" in distinct and all(map(str.isdecimal, distinct))


def read_symbols(text: str, name: str) -> dict[str, str]:
    """A symbol table: each label's number."""
    table = {}
    for line, number in zip(*filled_lines(text), strict=True):
        match line.split():
            case [label, code] if code.isdecimal():
                table[label] = code
            case _:
                raise GiError(f"{name}:{number}: a symbol table has a label and its number on each line")
    return table


def read(text: str, name: str, mode: str | None, table: dict[str, str] | None = None) -> Model:
    """An acceptor, or a transducer that copies its input. The first line's source starts."""
    rows = [(line.split(), f"{name}:{number}") for line, number in zip(*filled_lines(text), strict=True)]
    states: dict[str, int] = {}
    for fields, where in rows:
        named = fields[: 1 if len(fields) < 3 else 2]
        if len(fields) > 5 or not all(map(str.isdecimal, named)):
            raise GiError(f"{where}: expected `source target label` or `final-state`, with states as numbers")
        for state in named:
            states.setdefault(state, len(states))
    arc_rows = [(fields, where) for fields, where in rows if len(fields) > 2]
    weight_at = 3 if _is_acceptor([fields for fields, _ in arc_rows], name) else 4
    symbols = _symbols({fields[2] for fields, _ in arc_rows}, table, name)
    arcs = []
    for fields, where in arc_rows:
        if weight_at == 4 and fields[2:3] != fields[3:4]:
            raise GiError(f"{where}: input and output differ, and gi has no transducers; project it with fstproject")
        arcs.append(Arc(states[fields[0]], symbols[fields[2]], states[fields[1]], _chance(fields[weight_at:], where)))
    finals = {states[fields[0]]: _chance(fields[1:], where) for fields, where in rows if len(fields) < 3}
    weighted = any(len(fields) in (2, weight_at + 1) for fields, _ in rows)
    return model_of(Arcs(arcs, finals, weighted), mode, name)


def _is_acceptor(arcs: list[list[str]], name: str) -> bool:
    """Whether a fourth column is a weight, rather than an output label."""
    widths = set(map(len, arcs))
    if widths != {4} or all(fields[2] == fields[3] for fields in arcs):
        return 3 in widths and 5 not in widths
    if all(fields[2].isdecimal() and fields[3].isdecimal() for fields in arcs):
        raise GiError(f"{name}: the fourth column could be an output label or a weight; write weights as 1.0")
    return all(re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|infinity", fields[3], re.I) for fields in arcs)


def _symbols(labels: set[str], table: dict[str, str] | None, name: str) -> dict[str, str]:
    """What each label stands for. Labels are a table's names or else its numbers."""
    if table is None:
        return {label: _symbol(label) for label in labels} | ({"0": ""} if _zero_is_epsilon(labels) else {})
    by_name = {label: "" if code == "0" else _symbol(label) for label, code in table.items()}
    for meanings in (by_name, {code: by_name[label] for label, code in table.items()}):
        if labels <= meanings.keys():
            return meanings
    raise GiError(f"{name}: the label {min(labels - by_name.keys())!r} is not in the symbol table")


def _chance(weight: list[str], where: str) -> float:
    try:
        cost = float(weight[0]) if weight else 0.0
    except ValueError:
        cost = math.nan
    if math.isnan(cost):
        raise GiError(f"{where}: expected a weight, not {weight[0][:40]!r}")
    return 0.0 if cost == math.inf else math.exp(-max(-200.0, min(cost, 200.0)))
