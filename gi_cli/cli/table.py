from typing import Any

import click

from gi_cli.api.tabulating import MAX_LENGTH, TOP, tabulate
from gi_cli.cli.options import FILE, json_option, learner_option, negative_option, reader_options
from gi_cli.cli.oracle_options import oracle_arguments, oracle_options
from gi_cli.cli.output import emit_json, emit_tables, tell


@click.command()
@click.argument("samples", metavar="[SAMPLE]...", nargs=-1, type=FILE)
@click.option("--substrings", is_flag=True, help="Substrings by contexts, instead of prefixes by suffixes.")
@click.option("--prefixes", type=FILE, metavar="FILE", help="The rows of a prefix-by-suffix table.")
@click.option("--suffixes", type=FILE, metavar="FILE", help="Its columns.")
@click.option("--strings", type=FILE, metavar="FILE", help="The rows of a substring-by-context table.")
@click.option("--contexts", type=FILE, metavar="FILE", help="Its columns: one JSON pair of strings a line.")
@negative_option
@learner_option(MAX_LENGTH)
@learner_option(TOP)
@oracle_options
@click.option("--jobs", type=click.IntRange(1, 1024), default=1, metavar="N", help="Oracle commands to run at once.")
@reader_options
@json_option
def command(samples: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Which prefixes take which suffixes, or which substrings fit which contexts.

    The cells come from the oracle if there is one, and else from the sample. Equal rows form a class.
    """
    notes: list[str] = []
    settings = oracle_arguments(options)
    table = tabulate(samples, notes.append, **settings, **options)
    if as_json:
        emit_json([table.as_json()])
    else:
        emit_tables(table.tables())
    for line in notes:
        tell(line)
