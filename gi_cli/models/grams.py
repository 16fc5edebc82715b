"""What the factor models share: how factors are written, read and shown, and which factors they forbid.

A factor is a `Word` in which the empty text, which is never a symbol, stands for the boundary.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from gi_cli.core.document import Value
from gi_cli.core.strings import Strings
from gi_cli.core.yaml_lines import list_lines
from gi_cli.errors import LimitError
from gi_cli.models.base import Model
from gi_cli.models.dfa import Dfa
from gi_cli.models.fields import Verbatim
from gi_cli.models.views import Derivation, Edge, Graph, Node, Table
from gi_cli.tokens import Tokenizer, Word, quoted, show_symbol

MAX_N = 100
MAX_FORBIDDEN = 10_000
LEFT, RIGHT = "⋊", "⋉"


def windows_of(word: Word, n: int) -> list[Word]:
    """The padded windows of one word, in order."""
    padded = ("",) * (n - 1) + word + ("",) * (n - 1)
    return [padded[i : i + n] for i in range(len(padded) - n + 1)]


def marked(factor: Word) -> Word:
    """The factor as it is shown, with one mark for each side that has the boundary."""
    inner = tuple(show_symbol(symbol) for symbol in factor if symbol)
    return (LEFT,) * (not factor[0]) + inner + (RIGHT,) * (not factor[-1])


def spaced(shown: Word, tokens: Tokenizer) -> str:
    return {"words": " ", "list": " → "}.get(tokens.mode, "").join(shown)


def show_factor(factor: Word, tokens: Tokenizer) -> str:
    return spaced(marked(factor), tokens)


def factors_field(factors: Strings) -> Verbatim | list[str]:
    items = [quoted(symbol).encode() for symbol in factors.symbols]
    return Verbatim(["\n", list_lines(factors, items)]) if len(factors) else []


def read_window(value: Value, n: int) -> Word:
    factor = tuple([item.text() for item in value.items()])
    if len(factor) != n:
        raise value.error(f'a factor has {n} items, with "" for the boundary; this one has {len(factor)}')
    if "" in factor and (n == 1 or sum(inner for inner, _ in groupby(factor, bool)) > 1):
        raise value.error('the boundary "" can only stand at the ends of a factor of two or more items')
    return factor


def substrings_of(factors: Iterable[Word]) -> set[Word]:
    """Every non-empty part of the factors, as shown."""
    parts = {marked(factor) for factor in factors}
    level = parts
    while level := {part for whole in level if len(whole) > 1 for part in (whole[1:], whole[:-1])} - parts:
        parts |= level
    return parts


def forbidden_substrings(factors: Iterable[Word], symbols: Word, n: int) -> Iterator[Word]:
    """The missing factors that hold no shorter missing one, as shown."""
    allowed = substrings_of(factors) | ({(LEFT,), (RIGHT,)} if n > 1 else set())
    yield from ((symbol,) for symbol in map(show_symbol, symbols) if (symbol,) not in allowed)
    ordered = sorted(allowed, key=lambda part: (len(part), part[0] != LEFT, part))
    following: dict[Word, list[str]] = {}
    for part in ordered:
        following.setdefault(part[:-1], []).append(part[-1])
    for part in ordered:
        if len(part) < n and part[-1] != RIGHT:
            yield from (
                (*part, last) for last in following.get(part[1:], ()) if last != LEFT and (*part, last) not in allowed
            )


def forbidden_table(forbidden: Iterator[Word], tokens: Tokenizer, noun: str) -> Table:
    rows = [(spaced(factor, tokens),) for factor in islice(forbidden, MAX_FORBIDDEN)]
    note = f"These are the first {MAX_FORBIDDEN:,}." if next(forbidden, None) else "" if rows else "None."
    return Table(f"Forbidden {noun} (each holds no shorter one)", (), rows, note)


def chain_derivation(accepted: bool, factors: list[tuple[str, bool]]) -> Derivation:
    """A word's factors in order, each with whether the model has it."""
    table = Table("", ("factor", "stored"), [(factor, "yes" if stored else "no") for factor, stored in factors])
    nodes = [Node(factor, "box", marked=not stored) for factor, stored in factors]
    return Derivation(accepted, [table], graph=Graph(nodes, [Edge(i, i + 1) for i in range(len(nodes) - 1)]))


def unfolded(model: Model, max_length: int | None, max_arcs: int = 200_000) -> Dfa:
    """The automaton of a model for which that can be exponential, right up to `max_length`."""
    walker = model.walker()
    assert walker is not None
    try:
        return Dfa.from_walker(walker, model.symbols, model.tokens, max_length, max_arcs)
    except LimitError as error:
        raise type(error)(f"{error}; use a smaller --max-length") from None


def unfolded_graph(model: Model, max_nodes: int) -> Graph:
    """The picture of such a model: its automaton if that is small, or else the states nearest the start."""
    walker = model.walker()
    assert walker is not None
    try:
        return unfolded(model, None, 20_000).graph(max_nodes)
    except LimitError:
        states = [walker.start()]
        edges = []
        for source, state in enumerate(states):
            for symbol, after in islice(walker.moves(state).items(), 4):
                if after not in states and len(states) < min(max_nodes, 200):
                    states.append(after)
                if after in states:
                    edges.append(Edge(source, states.index(after), show_symbol(symbol)))
        nodes = [Node(str(i), "final" if walker.is_final(state) else "state") for i, state in enumerate(states)]
        return Graph(nodes, edges, [0], caption=f"Part of a much larger automaton: {len(nodes)} states near the start")
