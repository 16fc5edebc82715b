"""Text in bulk: the lines of a sample file, and the long fields of a model file."""

from librt.strings import BytesWriter, isspace
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from gi_cli.core.automaton import Automaton
from gi_cli.core.strings import Strings


def filled_lines(text: str, strip: bool) -> tuple[list[str], vec[i32]]:
    """The lines that are not blank, and their numbers. Only a line feed ends a line."""
    lines: list[str] = []
    numbers = vec[i32]()
    for i, line in enumerate(text.split("\n")):
        bare = line.strip()
        if bare:
            lines.append(bare if strip else line)
            numbers = append(numbers, i32(i + 1))
    return lines, numbers


def count_spaced(lines: list[str]) -> int:
    """How many lines hold white space."""
    count: i64 = 0
    for line in lines:
        for at in range(i64(len(line))):
            point: i32 = ord(line[at])
            if not 32 < point < 127 and isspace(point):
                count += 1
                break
    return count


def count_words(line: str) -> int:
    """`len(line.split())`, without making the words."""
    count: i64 = 0
    inside = False
    for at in range(i64(len(line))):
        point: i32 = ord(line[at])
        blank = point == 32 or (not 32 < point < 127 and isspace(point))
        if not blank and not inside:
            count += 1
        inside = not blank
    return count


def verdict_lines(verdicts: bytes, texts: list[str], empty: str) -> str:
    """`accept` or `reject`, a tab and the text, a line each."""
    parts: list[str] = []
    for i in range(i64(len(texts))):
        parts.append("\naccept\t" if verdicts[i] else "\nreject\t")
        parts.append(texts[i] or empty)
    parts[0] = parts[0][1:]
    parts.append("\n")
    return "".join(parts)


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
