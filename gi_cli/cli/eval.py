from typing import Any

import click

import gi_cli
from gi_cli.api.learning import JOBS, SEED
from gi_cli.cli.options import FILE, json_option, learner_option, model_argument, negative_option, reader_options
from gi_cli.cli.oracle_options import oracle_arguments, oracle_options
from gi_cli.cli.output import emit_json, emit_tables, tell
from gi_cli.models.views import Table


@click.command()
@model_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@negative_option
@click.option("--tags", type=FILE, help="Word classes: the gold tag of each word of FILE.")
@reader_options
@oracle_options
@learner_option(SEED)
@learner_option(JOBS)
@json_option
def command(model_path: str, files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Measure a model on held-out strings.

    With an oracle, also measure what the model generates, and how many near misses it rejects.
    """
    options |= oracle_arguments(options)
    scores = gi_cli.evaluate(gi_cli.load(model_path), *files, tell=tell, **options)
    if as_json:
        emit_json([scores])
    else:
        shown = [(key, f"{value:.4f}" if isinstance(value, float) else str(value)) for key, value in scores.items()]
        emit_tables([Table("", (), [row for row in shown if row[1] != "None"])])
