"""Plain text: one sample a line."""

from gi_cli.core.spans import line_spans
from gi_cli.formats.rows import Reading, Rows, emptied


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = line_spans(text)
    if reading.tokens != "exact":
        lines = lines.stripped()
    remarks = []
    if not reading.format and lines[0][0] in "+-" and {line[0] for line in lines} == {"+", "-"}:
        remarks.append("every line starts with + or -, read as text; if those are labels, add --format signed")
    return Rows(emptied(lines), numbers, remarks=remarks)
