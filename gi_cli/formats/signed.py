"""Each line starts with `+`, `-` or `?`, as in the STAMINA competition."""

import re

from gi_cli.errors import GiError
from gi_cli.formats.rows import Reading, Rows, emptied, filled_lines
from gi_cli.sample import NEGATIVE, POSITIVE, UNLABELLED

LABELS = {"+": POSITIVE, "-": NEGATIVE, "?": UNLABELLED}


def fits(head: list[str], text: str) -> bool:
    """Each sign stands alone, and only at the start. That leaves out `-ing`, `+ 1 - 2` and a list of bullets."""
    if not all(line.split()[0] in LABELS for line in head):
        return False
    lines = filled_lines(text, True)[0]
    if {line[0] for line in lines} == {"-"} or not all(line.split(None, 1)[0] in LABELS for line in lines):
        return False
    return not any(re.search(r"\s[-+](\s|$)", line) for line in lines if "+" in line[1:] or "-" in line[1:])


def read(text: str, name: str, reading: Reading) -> Rows:
    lines, numbers = filled_lines(text, True)
    for line, number in zip(lines, numbers, strict=True):
        if line[0] not in LABELS:
            raise GiError(f"{name}:{number}: a signed line starts with +, - or ?, not {line[0]!r}")
    return Rows(
        emptied([line[1:].lstrip() for line in lines]), numbers, labels=bytes(LABELS[line[0]] for line in lines)
    )
