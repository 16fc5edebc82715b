"""Tables and trees as plain text. Nothing is wrapped or cut, so a pipe gets what a terminal does."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from gi_cli.models.views import Table, Tree
from gi_cli.tokens import one_line

MAX_PADDING = 60  # a longer cell pushes its row along, rather than widening every row
MAX_INDENT = 50  # levels of a tree; deeper ones give their depth as a number


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def table_lines(tables: Iterable[Table], bold: Callable[[str], str] = str) -> Iterator[str]:
    for number, table in enumerate(tables):
        if number:
            yield "\n"
        if table.title:
            yield bold(one_line(table.title)) + "\n"
        rows = [table.header, *table.rows] if table.header else table.rows
        columns = []
        for column in zip_longest(*rows, fillvalue=""):
            shown = {cell: one_line(cell) for cell in set(column)}
            widths = {cell: _width(text) for cell, text in shown.items()}
            widest = max((width for width in widths.values() if width <= MAX_PADDING), default=0)
            padded = {cell: text + " " * (widest - widths[cell]) for cell, text in shown.items()}
            columns.append(map(padded.__getitem__, column))
        lines = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
        if table.header:
            yield bold(next(lines)) + "\n"
        for line in lines:
            yield line + "\n"
        if table.note:
            yield from (one_line(line) + "\n" for line in table.note.split("\n"))


def tree_lines(tree: Tree) -> Iterator[str]:
    stack = [(tree, 0, "", "")]
    while stack:
        node, depth, lead, below = stack.pop()
        yield f"{lead}{f'[{depth}] ' if depth > MAX_INDENT else ''}{one_line(node.label)}\n"
        for i, child in enumerate(reversed(node.children)):
            branch, stem = ("├─ ", "│  ") if i else ("└─ ", "   ")
            stack.append((child, depth + 1, below + branch, below + stem if depth < MAX_INDENT else below))
