"""The long fields of a model file, written in bulk."""

from librt.strings import BytesWriter
from mypy_extensions import i32, i64

from gi_cli.core.automaton import Automaton
from gi_cli.core.strings import Strings


def _write_number(out: BytesWriter, number: i32) -> None:
    power: i32 = 1
    while power <= number // 10:
        power *= 10
    while power > 0:
        out.append(48 + number // power % 10)
        power //= 10


def transition_lines(automaton: Automaton, keys: list[bytes], low: i64, high: i64) -> str:
    """`  0: {"a": 1}` for each state from `low` up to `high` that has arcs. `keys` are the symbols, as YAML."""
    out = BytesWriter()
    for state in range(low, high):
        begin = i64(automaton.first[state])
        end = i64(automaton.first[state + 1])
        if begin < end:
            out.write(b"  ")
            _write_number(out, i32(state))
            for arc in range(begin, end):
                out.write(b": {" if arc == begin else b", ")
                out.write(keys[automaton.symbol[arc]])
                out.write(b": ")
                _write_number(out, automaton.target[arc])
            out.write(b"}\n")
    return out.getvalue().decode()


def list_lines(strings: Strings, items: list[bytes]) -> str:
    """`  - ["a", "b"]` for each string. `items` are the symbols, as YAML."""
    out = BytesWriter()
    for row in range(strings.size):
        out.write(b"  - [")
        begin = i64(strings.starts[row])
        for at in range(begin, i64(strings.starts[row + 1])):
            if at > begin:
                out.write(b", ")
            out.write(items[strings.data[at]])
        out.write(b"]\n")
    return out.getvalue().decode()
