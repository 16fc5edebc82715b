from typing import Any

import click

from gi_cli.cli.options import FILE, json_option, negative_option, reader_options, reading_from
from gi_cli.cli.oracle_options import oracle_arguments, oracle_options
from gi_cli.cli.output import emit_json, emit_tables, tell
from gi_cli.errors import GiError, counted


@click.command()
@click.argument("samples", metavar="[SAMPLE]...", nargs=-1, type=FILE)
@click.option("--substrings", is_flag=True, help="Substrings by contexts, instead of prefixes by suffixes.")
@click.option("--prefixes", type=FILE, metavar="FILE", help="The rows of a prefix-by-suffix table.")
@click.option("--suffixes", type=FILE, metavar="FILE", help="Its columns.")
@click.option("--strings", type=FILE, metavar="FILE", help="The rows of a substring-by-context table.")
@click.option("--contexts", type=FILE, metavar="FILE", help="Its columns: one JSON pair of strings a line.")
@negative_option
@click.option("--max-length", type=click.IntRange(0), metavar="N", help="The longest row to take from the sample.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    metavar="N",
    help="Take this many rows and columns from the sample, the most frequent.",
)
@oracle_options
@click.option("--jobs", type=click.IntRange(1, 1024), default=1, metavar="N", help="Oracle commands to run at once.")
@reader_options
@json_option
def command(
    samples: tuple[str, ...],
    substrings: bool,
    prefixes: str | None,
    suffixes: str | None,
    strings: str | None,
    contexts: str | None,
    negative: tuple[str, ...],
    as_json: bool,
    jobs: int,
    **options: Any,
) -> None:
    """Which prefixes take which suffixes, or which substrings fit which contexts.

    The cells come from the oracle if there is one, and else from the sample. Equal rows form a class.
    """
    from gi_cli.analysis.tabulation import Tabulation
    from gi_cli.api.inputs import contexts_of, gather, oracle_for, words_of
    from gi_cli.formats.samples import Data

    substrings = substrings or bool(strings or contexts)
    if substrings and (prefixes or suffixes):
        raise GiError("--prefixes and --suffixes make one table, and --strings and --contexts another; choose one")
    settings, reading = oracle_arguments(options), reading_from(options)
    hints: list[Data] = [path for path in (prefixes, suffixes, strings) if path]
    hints += [[settings["alphabet"]]] if "alphabet" in settings else []
    sample = gather(samples, reading, negative, like=settings.get("oracle"), hints=hints)
    sample.check_consistent()
    rows = words_of(path, sample, reading.encoding) if (path := prefixes or strings) else None
    columns = contexts_of(contexts, sample, reading.encoding) if contexts else None
    if suffixes:
        columns = [((), suffix) for suffix in words_of(suffixes, sample, reading.encoding)]
    with oracle_for(sample, samples, settings, jobs) as oracle:
        if oracle:
            oracle.check_sample(sample)
            oracle.alphabet = tuple(sorted(set(oracle.alphabet).union(*rows or ())))
        table = Tabulation(sample, oracle, substrings=substrings, strings=rows, contexts=columns, **options)
        if oracle:
            oracle.check_verdicts()
    if as_json:
        emit_json([table.as_json()])
    else:
        emit_tables(table.tables())
    for line in (*sample.remarks, *([counted(oracle.queries, "query", "queries"), *oracle.notes()] if oracle else [])):
        tell(line)
