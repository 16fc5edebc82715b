"""The fields of a `dfa` file, as an automaton."""

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.arrays import filled
from gi_cli.core.automaton import Automaton, from_arcs
from gi_cli.core.document import Value
from gi_cli.core.strings import in_symbol_order


def read_transitions(document: Value) -> tuple[Automaton, tuple[str, ...], list[str]]:
    """The automaton, its symbols, and its states' names. A state that leads nowhere must be final or listed."""
    start = document.need("start")
    table = document.need("transitions").entries()
    finals = document.need("final").items()
    numbers = {_name(start): 0}
    for name in table:
        numbers.setdefault(name, len(numbers))
    for value in finals:
        numbers.setdefault(_name(value), len(numbers))
    reached = filled(len(numbers), 0)
    reached[0] = 1

    codes: dict[str, int] = {}
    source = vec[i32]()
    symbol = vec[i32]()
    target = vec[i32]()
    for name, row in table.items():
        state: i32 = numbers[name]
        reached[i64(state)] = 1
        for label, value in row.entries().items():
            after = numbers.get(_name(value))
            if not label:
                raise value.error("a DFA has no transitions on the empty string")
            if after is None:
                raise value.error(f"state {_name(value)!r} is neither final nor under `transitions`")
            reached[after] = 1
            source = append(source, state)
            symbol = append(symbol, codes.setdefault(label, len(codes)))
            target = append(target, after)

    final = filled(len(numbers), 0)
    for value in finals:
        final[numbers[value.text()]] = 1
        if not reached[numbers[value.text()]]:
            raise value.error(f"the final state {value.text()!r} appears in no transition")
    if table and start.text() not in table and not final[0]:
        raise start.error(f"the start state {start.text()!r} is neither final nor under `transitions`")

    declared = document.get("symbols")
    arcs = len(symbol)
    for label in declared.symbols() if declared is not None else ():
        symbol = append(symbol, codes.setdefault(label, len(codes)))
    labels = in_symbol_order(list(codes), symbol, vec[i32]([0]))
    return from_arcs(source, labels.data[:arcs], target, final), labels.symbols, list(numbers)


def _name(value: Value) -> str:
    if not value.scalar:
        raise value.error("expected the name of one state")
    return value.scalar
