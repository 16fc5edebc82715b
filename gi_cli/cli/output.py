"""Results go to standard output, always as UTF-8; everything else goes to standard error."""

import io
import json
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

import click

from gi_cli.cli.status import clear_status
from gi_cli.formats.files import write_file

if TYPE_CHECKING:
    from gi_cli.models.views import Table


def emit(chunks: Iterable[str], path: str | None = None) -> None:
    """Write a result to standard output, or atomically to `path`."""
    if path not in (None, "-"):
        write_file(path or "", chunks)
        return
    out = cast(io.TextIOWrapper, sys.stdout)
    terminal = out.isatty()
    out.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=terminal, write_through=False)
    for chunk in chunks:
        if terminal:
            clear_status()
        out.write(chunk)
    out.flush()


def emit_json(values: Iterable[Any]) -> None:
    """One JSON value a line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    emit(_on_one_line(encode(value)) + "\n" for value in values)


def _on_one_line(line: str) -> str:
    """JSON allows these three raw, but many readers take them for line ends."""
    return (
        line
        if line.isascii()
        else line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
    )


def emit_tables(tables: Iterable["Table"]) -> None:
    from gi_cli.render.text import table_lines

    styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    emit(table_lines(tables, (lambda text: click.style(text, bold=True)) if styled else str))


def tell(message: str) -> None:
    clear_status()
    click.echo(message, err=True)
