import math
from collections.abc import Iterator
from typing import Any

import click

import gi_cli
from gi_cli.cli.options import json_option, model_argument, reading_from, strings_for, strings_options
from gi_cli.cli.output import emit, emit_json, emit_tables, tell
from gi_cli.models.base import Model
from gi_cli.sample import Sample


@click.command()
@model_argument
@strings_options
@click.option("--oddest", type=click.IntRange(1), metavar="N", help="List the N oddest, with the event at fault.")
@click.option("--symbols", "by_symbol", is_flag=True, help="Show each symbol's surprisal.")
@json_option
def command(
    model_path: str,
    strings: tuple[str, ...],
    files: tuple[str, ...],
    oddest: int | None,
    by_symbol: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Give each string's natural-log probability, or find the odd ones."""
    from gi_cli.analysis import oddity

    model = gi_cli.load(model_path)
    sample = strings_for(model, strings, files, reading_from(options))
    odd = oddity.oddest(model, sample, oddest) if oddest else []
    scored = ((trace.row, trace.surprisals) for trace in odd) if oddest else _scored(model, sample)
    if as_json:
        extras = {trace.row: {"oddness": trace.oddness, "fault": trace.place + 1} for trace in odd}
        emit_json(_record(sample, row, surprisals) | extras.get(row, {}) for row, surprisals in scored)
    elif by_symbol:
        emit_tables(oddity.symbol_table(sample, row, surprisals) for row, surprisals in scored)
    elif oddest:
        emit_tables([oddity.odd_table(model, sample, odd)])
    else:
        emit(f"{_log_probability(surprisals):.6f}\t{sample.shown(row)}\n" for row, surprisals in scored)
    for remark in sample.remarks:
        tell(remark)
    return 0


def _scored(model: Model, sample: Sample) -> Iterator[tuple[int, list[float]]]:
    return enumerate(model.surprisals(sample.strings))


def _log_probability(surprisals: list[float]) -> float:
    return 0.0 - math.fsum(surprisals)


def _record(sample: Sample, row: int, surprisals: list[float]) -> dict[str, Any]:
    logprob = _log_probability(surprisals)
    return {"string": sample.text(row), "id": sample.id(row), "logprob": logprob, "surprisals": surprisals}
