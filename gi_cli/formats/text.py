"""Plain text: one sample a line."""

from gi_cli.core.lines import filled_lines
from gi_cli.formats.rows import Reading, Rows, emptied


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = filled_lines(text, reading.tokens != "exact")
    remarks = []
    if not reading.format and {line[0] for line in lines[:50]} == {"+", "-"} == {line[0] for line in lines}:
        remarks.append("every line starts with + or -, read as text; if those are labels, add --format signed")
    return Rows(lines if text.isascii() else emptied(lines), numbers, remarks=remarks)
