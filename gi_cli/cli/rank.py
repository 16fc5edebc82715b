from typing import Any

import click

import gi_cli
from gi_cli.analysis.ranking.ranking import SECONDS
from gi_cli.api.learning import JOBS, SEED, TIME_LIMIT
from gi_cli.api.ranking import FOLDS
from gi_cli.cli.options import FILE, json_option, learner_option, negative_option, reader_options, scheduler_option
from gi_cli.cli.output import emit_json, emit_tables, tell
from gi_cli.errors import GiError
from gi_cli.formats.files import check_output, suffix_of


@click.command()
@click.argument("samples", metavar="SAMPLE...", nargs=-1, required=True, type=FILE)
@negative_option
@click.option("-o", "--output", type=FILE, metavar="FILE.html", help="Also write a page, with a plot and pictures.")
@learner_option(FOLDS)
@learner_option(TIME_LIMIT, f"Seconds for each learner on each fold.  [default: {SECONDS:g}]")
@learner_option(SEED)
@learner_option(JOBS)
@scheduler_option
@reader_options
@json_option
def command(samples: tuple[str, ...], output: str | None, as_json: bool, **options: Any) -> None:
    """Cross-validate the learners that suit a sample, and list them best first."""
    if output:
        check_output(output, [*samples, *options["negative"]])
        if suffix_of(output) not in (".html", ".htm"):
            raise GiError(f"{output}: the report is a page, so name it .html; the table goes to standard output")
    ranked = gi_cli.rank(*samples, report=output, **options)
    if as_json:
        emit_json([ranked.records()])
    else:
        emit_tables([ranked.table()])
    for line in (ranked.sample.describe(), *ranked.sample.remarks):
        tell(line)
