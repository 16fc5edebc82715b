"""Abbadingo and PAutomaC: a header `count alphabet`, then rows of `label length symbols` or `length symbols`."""

import re

from gi_cli.core.spans import line_spans
from gi_cli.errors import GiError, counted
from gi_cli.formats.rows import Reading, Rows
from gi_cli.sample import NEGATIVE, POSITIVE, UNLABELLED

LABELS = {1: POSITIVE, 0: NEGATIVE, -1: UNLABELLED}
HEADER = r"([0-9]{1,12})\s+[0-9]+"


def which(head: list[str], text: str) -> str | None:
    """The format whose length column is right on most rows. A damaged row is then an error, not a sample."""
    header = re.fullmatch(HEADER, head[0].strip())
    rows = [line.split() for line in head[1:]]
    if not header or not rows:
        return None
    right = {
        "abbadingo": sum(row[0] in map(str, LABELS) and row[1:2] == [str(len(row) - 2)] for row in rows),
        "pautomac": sum(row[0] == str(len(row) - 1) for row in rows),
    }
    best = max(right, key=right.__getitem__)
    if right[best] >= max(5, 0.8 * len(rows)):
        return best
    return best if 2 * right[best] >= len(rows) and int(header[1]) == len(line_spans(text)[0]) - 1 else None


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = line_spans(text)
    header = re.fullmatch(HEADER, lines[0].strip())
    if not header:
        raise GiError(f"{name}:{numbers[0]}: expected the header `count alphabet`, such as `100 2`")
    rows, numbers = lines.stripped().part(1, len(lines)), numbers[1:]
    labels = None
    if reading.format == "abbadingo":
        labels = bytes([LABELS.get(label, 255) for label in rows.take_numbers()])
        if 255 in labels:
            raise GiError(f"{name}:{numbers[labels.index(255)]}: a row starts with its label: 1, 0 or -1")
    lengths, counts = rows.take_numbers(), rows.word_counts()
    if lengths != counts:
        row = next(row for row in range(len(rows)) if lengths[row] != counts[row])
        given = f"given as {lengths[row]}" if lengths[row] >= 0 else "not a count"
        raise GiError(f"{name}:{numbers[row]}: the length is {given}, and the row has {counted(counts[row], 'symbol')}")
    remarks = [f"the header of {name} promises {int(header[1]):,} strings, but it has {len(rows):,}"]
    return Rows(rows, numbers, "spaced", labels, remarks=remarks * (int(header[1]) != len(rows)))
