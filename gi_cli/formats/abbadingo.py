"""Abbadingo and PAutomaC: a header `count alphabet`, then rows of `label length symbols` or `length symbols`."""

import re

from gi_cli.core.lines import count_words, filled_lines
from gi_cli.errors import GiError, counted
from gi_cli.formats.rows import Reading, Rows
from gi_cli.sample import NEGATIVE, POSITIVE, UNLABELLED

LABELS = {"1": POSITIVE, "0": NEGATIVE, "-1": UNLABELLED}
HEADER = r"([0-9]{1,12})\s+[0-9]+"


def which(head: list[str], text: str) -> str | None:
    """The format whose length column is right on most rows. A damaged row is then an error, not a sample."""
    header = re.fullmatch(HEADER, head[0].strip())
    rows = [line.split() for line in head[1:]]
    if not header or not rows:
        return None
    right = {
        "abbadingo": sum(row[0] in LABELS and row[1:2] == [str(len(row) - 2)] for row in rows),
        "pautomac": sum(row[0] == str(len(row) - 1) for row in rows),
    }
    best = max(right, key=right.__getitem__)
    if right[best] >= max(5, 0.8 * len(rows)):
        return best
    return best if 2 * right[best] >= len(rows) and int(header[1]) == len(filled_lines(text, True)[0]) - 1 else None


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = filled_lines(text, True)
    header = re.fullmatch(HEADER, lines[0])
    if not header:
        raise GiError(f"{name}:{numbers[0]}: expected the header `count alphabet`, such as `100 2`")
    labelled = reading.format == "abbadingo"
    texts = []
    labels = bytearray()
    for row, line in enumerate(lines[1:], 1):
        fields = line.split(None, 1 + labelled)
        if labelled:
            label = LABELS.get(fields.pop(0))
            if label is None or not fields:
                raise GiError(f"{name}:{numbers[row]}: expected a label (1, 0 or -1), the length, and the symbols")
            labels.append(label)
        symbols = fields[1] if len(fields) > 1 else ""
        if fields[0] != str(count_words(symbols)):
            raise GiError(
                f"{name}:{numbers[row]}: the length is given as {fields[0][:20]}, "
                f"but the row has {counted(count_words(symbols), 'symbol')}"
            )
        texts.append(symbols)
    remarks = [f"the header of {name} promises {int(header[1]):,} strings, but it has {len(texts):,}"]
    return Rows(texts, numbers[1:], "spaced", bytes(labels) or None, remarks=remarks * (int(header[1]) != len(texts)))
