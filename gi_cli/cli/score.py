from typing import Any

import click

import gi_cli
from gi_cli.analysis import oddity
from gi_cli.api.scoring import ODDEST, Scores
from gi_cli.cli.options import json_option, learner_option, model_argument, string_sources, strings_options
from gi_cli.cli.output import emit, emit_json, emit_tables, tell


@click.command()
@model_argument
@strings_options
@learner_option(ODDEST)
@click.option("--symbols", "by_symbol", is_flag=True, help="Show each symbol's surprisal.")
@json_option
def command(
    model_path: str, strings: tuple[str, ...], files: tuple[str, ...], by_symbol: bool, as_json: bool, **options: Any
) -> int:
    """Give each string's natural-log probability, or find the odd ones."""
    model = gi_cli.load(model_path)
    scores = Scores(model, string_sources(strings, files), **options)
    sample = scores.sample
    if as_json:
        emit_json(scores.records())
    elif by_symbol:
        emit_tables(oddity.symbol_table(sample, row, surprisals) for row, surprisals in scores)
    elif options["oddest"]:
        emit_tables([oddity.odd_table(model, sample, scores.odd)])
    else:
        emit(f"{oddity.log_probability(surprisals):.6f}\t{sample.shown(row)}\n" for row, surprisals in scores)
    for remark in sample.remarks:
        tell(remark)
    return 0
