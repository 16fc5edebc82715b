"""A string, a tab and a label, as in MLRegTest."""

import re

from gi_cli.errors import GiError
from gi_cli.formats.rows import Reading, Rows, emptied, filled_lines
from gi_cli.sample import NEGATIVE, POSITIVE, UNLABELLED

LABELS = {
    **dict.fromkeys(("true", "1", "+", "yes", "accept", "positive"), POSITIVE),
    **dict.fromkeys(("false", "0", "-", "no", "reject", "negative"), NEGATIVE),
    "?": UNLABELLED,
}
HEADINGS = ("label", "class", "accepted", "member", "grammatical")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def _cells(line: str) -> tuple[str, str]:
    string, tab, label = line.rstrip().rpartition("\t")
    return string, label.strip().strip('"').lower() if tab else ""


def fits(head: list[str]) -> bool:
    labels = [_cells(line)[1] for line in head]
    return 2 * sum(label in ("true", "false") for label in labels) >= len(labels)


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = filled_lines(text, False)
    rows = [_cells(line) for line in lines]
    begin = next((i + 1 for i, (_, label) in enumerate(rows[:10]) if label in HEADINGS), 0)
    for number, (string, label) in zip(numbers[begin:], rows[begin:], strict=True):
        if label not in LABELS or "\t" in string:
            raise GiError(f"{name}:{number}: expected a string, one tab, and TRUE or FALSE; or name another --format")
    texts = [string if reading.tokens == "exact" else string.strip() for string, _ in rows[begin:]]
    if all(map(_QUOTED.fullmatch, texts)) and (lines[-1].rstrip().endswith('"') or lines[0].startswith('"') * begin):
        texts = [text[1:-1].replace('""', '"') for text in texts]  # a writer that quotes its labels or headings too
    return Rows(emptied(texts), numbers[begin:], labels=bytes(LABELS[label] for _, label in rows[begin:]))
