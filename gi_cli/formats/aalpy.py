"""The DOT of a DFA in AALpy and LearnLib: one statement a line, one edge a symbol, and a start from `__start0`."""

import re

from gi_cli.errors import GiError, LimitError
from gi_cli.formats.arcs import Arc, Arcs, arcs_of, model_of
from gi_cli.formats.rows import filled_lines
from gi_cli.models.base import Model
from gi_cli.tokens import quoted

MAX_EDGES = 5_000_000
START = "__start0"
_NODE = r'("[^"]*"|\w+)'
_STATEMENT = re.compile(rf"{_NODE}\s*(?:->\s*{_NODE}\s*)?(?:\[(.*)\])?\s*;?")
_LABEL = re.compile(r'\blabel\s*=\s*(?:"((?:\\"|[^"])*)"|([^\s,;"]+))')
_OTHER = re.compile(r"(strict\s+)?digraph\b.*\{|[{}]|(//|#).*|\w+\s*=.*")


def write(model: Model) -> str:
    """Complete, with a sink, since AALpy fails on a missing transition."""
    machine = arcs_of(model, "aalpy", weights=False)
    _check_labels(model.symbols)
    moves = {(arc.source, arc.symbol): arc.target for arc in machine.arcs}
    sink = max((arc.target for arc in machine.arcs), default=0) + 1
    states = range(sink + (len(moves) < sink * len(model.symbols)))
    if len(states) * len(model.symbols) > MAX_EDGES:
        raise LimitError(f"AALpy needs every transition, here over the limit of {MAX_EDGES:,}; export --to att")
    lines = [f's{q} [label="s{q}"{", shape=doublecircle" * (q in machine.finals)}];' for q in states]
    lines += [f's{q} -> s{moves.get((q, a), sink)} [label="{a}"];' for q in states for a in model.symbols]
    return "\n".join(
        ["digraph model {", *lines, f'{START} [label="", shape=none];', f'{START} -> s0 [label=""];', "}\n"]
    )


def _check_labels(symbols: tuple[str, ...]) -> None:
    """AALpy has no escapes, strips braces, and reads digits as a number."""
    seen = set()
    for symbol in symbols:
        read = symbol.lstrip("0") if symbol.isdigit() else symbol
        lost = re.search(rf'["\n\r]|^\{{.*\}}$|{START}', symbol) or (symbol.isdigit() and not symbol.isascii())
        if lost or read in seen:
            raise GiError(f"AALpy would misread the symbol {quoted(symbol)}; export --to att, which holds any")
        seen.add(read)


def read(text: str, name: str, mode: str | None) -> Model:
    statements = []
    for line, number in zip(*filled_lines(text), strict=True):
        if found := _STATEMENT.fullmatch(line):
            source, target, attributes = found.groups("")
            statements.append((source.strip('"'), target.strip('"'), attributes, f"{name}:{number}"))
        elif not _OTHER.fullmatch(line):
            raise GiError(f"{name}:{number}: expected one node or one edge on a line, as AALpy writes them")
    starts = [target for source, target, _, _ in statements if source == START and target]
    if len(starts) != 1:
        raise GiError(f"{name}: expected one edge from {START} to the start state; is this an AALpy or LearnLib DFA?")

    states = {starts[0]: 0}
    arcs, finals = [], {}
    for source, target, attributes, where in statements:
        if source == START or source in ("graph", "edge"):
            continue
        if source == "node":
            if "doublecircle" in attributes:
                raise GiError(f"{where}: give each final state its own shape=doublecircle, as AALpy does")
            continue
        state = states.setdefault(source, len(states))
        label = _LABEL.search(attributes)
        if target:
            if not label or not (label[1] or label[2]):
                raise GiError(f'{where}: an edge needs its symbol, as in [label="a"]')
            arcs.append(Arc(state, (label[1] or label[2]).replace('\\"', '"'), states.setdefault(target, len(states))))
        elif "doublecircle" in _LABEL.sub("", attributes):
            finals[state] = 1.0
    if not finals and arcs and (all("/" in arc.symbol for arc in arcs) or "record" in text):
        raise GiError(f"{name}: this is a Mealy or Moore machine, and gi reads only DFAs")
    return model_of(Arcs(arcs, finals), mode, name)
