"""Cross tables: Burmeister's .cxt, and CSV with the attributes along the top and the objects down the side."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from gi_cli.core.crosses import crosses_drawn, crosses_of
from gi_cli.errors import GiError, counted
from gi_cli.formats.files import StrPath, name_of, read_text, suffix_of
from gi_cli.models.base import Model
from gi_cli.models.lattice import CrossTable, Lattice, distinct_names
from gi_cli.tokens import one_line, quoted

MARKS = dict.fromkeys(("x", "1", "1.0", "true", "t", "yes", "y", "+", "*", "×", "✓", "✔"), True)
MARKS |= dict.fromkeys(("", ".", "0", "0.0", "false", "f", "no", "n", "-"), False)
MAX_WRITTEN = 200_000_000  # cells


def read_table(path: StrPath, encoding: str | None = None) -> CrossTable:
    text, name = read_text(path, encoding), name_of(path)
    burmeister = suffix_of(path) == ".cxt" or re.match(r"\s*B[ \t]*\n", text)
    return _burmeister(text, name) if burmeister else _csv(text, name)


def table_of(rows: Mapping[str, Iterable[str]]) -> CrossTable:
    """From each object's attributes. Those of a set are sorted, so that the table is the same in every run."""
    numbers: dict[str, int] = {}
    crosses = []
    for name, attributes in rows.items():
        if isinstance(attributes, str | Mapping) or not isinstance(attributes, Iterable):
            raise GiError(f"the attributes of {name!r} must be a list or a set of names, not {attributes!r:.60}")
        names = sorted(map(str, attributes)) if isinstance(attributes, set | frozenset) else map(str, attributes)
        crosses.append({numbers.setdefault(attribute, len(numbers)) for attribute in names})
    return CrossTable(_names(map(str, rows)), _names(numbers), crosses_of(crosses, len(numbers)))


def _names(names: Iterable[str]) -> list[str]:
    """One that is blank is its position, counting from 1."""
    return distinct_names(name.strip() or str(place) for place, name in enumerate(names, 1))


def _burmeister(text: str, name: str) -> CrossTable:
    """`B`, perhaps a title, the two counts, the objects, the attributes, and the rows. Blank lines are skipped."""
    lines = [(number, line) for number, raw in enumerate(text.split("\n"), 1) if (line := raw.strip())]
    if not lines or lines[0][1] != "B":
        raise GiError(f"{name}:{lines[0][0] if lines else 1}: not a Burmeister cross table, whose first line is B")
    shapes = [
        (at + 2, int(lines[at][1]), int(lines[at + 1][1]))
        for at in (1, 2)
        if at + 1 < len(lines) and all(re.fullmatch(r"[0-9]{1,9}", line) for _, line in lines[at : at + 2])
    ]
    if not shapes:
        raise GiError(f"{name}:{lines[:3][-1][0]}: expected the number of objects, then of attributes, on two lines")
    fitting = [(at, g, m) for at, g, m in shapes if at + g + m + (g if m else 0) == len(lines)]
    at, height, width = (fitting or shapes)[0]
    if not fitting:
        raise GiError(
            f"{name}:{lines[at - 2][0]}: {counted(height, 'object')} and {counted(width, 'attribute')} need "
            f"{2 * height + width:,} lines of names and rows, but {len(lines) - at:,} follow; correct the counts"
        )
    if not height:
        raise GiError(f"{name}:{lines[at - 2][0]}: the table has no objects")
    names, rows = [line for _, line in lines[at : at + height + width]], lines[at + height + width :]
    for number, row in rows:
        if len(row) != width or row.count(".") + row.count("X") + row.count("x") != width:
            raise GiError(f"{name}:{number}: expected a row of {width:,} marks, each X or ., not {quoted(row[:40])}")
    crosses = crosses_drawn([row for _, row in rows] or [""] * height, width)
    return CrossTable(_names(names[:height]), _names(names[height:]), crosses)


def _csv(text: str, name: str) -> CrossTable:
    """Title rows are skipped. A first column that holds only marks is an attribute, and the objects are numbered."""
    from gi_cli.formats.eventlog import records

    def fit(delimiter: str) -> int:
        rows = islice(records(text[:1_000_000], name, delimiter, False), 20)
        return sum(cell.strip().lower() in MARKS for _, cells in rows for cell in cells[1:])

    rows = list(records(text, name, max(",;\t|", key=fit), True))
    top = next((i for i, (_, cells) in enumerate(rows) if "".join(cells[1:]).strip()), len(rows))
    if top + 1 >= len(rows):
        raise GiError(f"{name}: a cross table has a row of attributes, then a row for each object with X for a cross")
    header, body = rows[top][1], rows[top + 1 :]
    firsts = [cells[0].strip().lower() for _, cells in body]
    unnamed = header[0].strip() and len(set(firsts)) < len(firsts) and all(cell in MARKS for cell in firsts)
    start = 0 if unnamed else 1
    crosses = [_crosses(cells, header, start, f"{name}:{line}") for line, cells in body]
    width = max(
        [place + 1 for place, heading in enumerate(header[start:]) if heading.strip()]
        + [row[-1] + 1 for row in crosses if row]
    )
    objects = _names("" if unnamed else cells[0] for _, cells in body)
    return CrossTable(objects, _names(header[start : start + width]), crosses_of(crosses, width))


def _crosses(cells: Sequence[str], header: Sequence[str], start: int, where: str) -> list[int]:
    if len(cells) == 1 or "".join(cells[len(header) :]).strip():  # one cell is more likely a footnote than an object
        raise GiError(f"{where}: the header has {len(header):,} columns, but this row has {len(cells):,}")
    marks = [MARKS.get(cell.strip().lower()) for cell in cells[start:]]
    if None in marks:
        place = start + marks.index(None)
        raise GiError(
            f"{where}: {quoted(cells[place][:40])}, under {quoted(header[place][:40])}, is not a mark such as X, 1, 0 "
            "or a blank;\ngive each value a column of its own, or for an event log name --id-column"
        )
    return [place for place, mark in enumerate(marks) if mark]


def write(model: Model) -> str:
    """The cross table of a lattice or a lattice grammar, in Burmeister's format."""
    lattice = getattr(model, "lattice", model)
    if not isinstance(lattice, Lattice):
        raise GiError(f"a {model.kind} model has no cross table; learn one with --algo lattice")
    objects, attributes, crosses = lattice.table
    if len(objects) * len(attributes) > MAX_WRITTEN:
        raise GiError(f"a .cxt file spells out every cell, and this table has over {MAX_WRITTEN:,}; try --min-support")
    rows = []
    for number in range(len(objects)):
        row = bytearray(b"." * len(attributes))
        for column in crosses.row(number):
            row[column] = ord("X")
        rows.append(row.decode())
    names = (one_line(name) if name == name.strip() else quoted(name) for name in (*objects, *attributes))
    return "\n".join(["B", "", str(len(objects)), str(len(attributes)), "", *names, *rows, ""])
