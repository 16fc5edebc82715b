from typing import Any

import click

import gi_cli
from gi_cli.api.learning import JOBS, SEED, TIME_LIMIT
from gi_cli.cli.options import FILE, F, learner_option, negative_option, reader_options, scheduler_option
from gi_cli.cli.oracle_options import oracle_arguments, oracle_files, oracle_options
from gi_cli.cli.output import emit, emit_tables, tell
from gi_cli.formats import modelfile
from gi_cli.formats.files import check_output, suffix_of
from gi_cli.learners.registry import LEARNERS, owners

FORMS = {".txt": "table", ".dot": "dot", ".gv": "dot", ".svg": "picture", ".png": "picture", ".pdf": "picture"}


def own_options(command: F) -> F:
    for takers in reversed(owners().values()):
        first = next(iter(takers.values()))
        helps = {option.help for option in takers.values()}
        text = f"For {', '.join(takers)}. " + (first.help if len(helps) == 1 else "See `gi algos NAME`.")
        command = learner_option(first, text)(command)
    return command


@click.command()
@click.argument("samples", metavar="[SAMPLE]...", nargs=-1, type=FILE)
@click.option(
    "--algo",
    default="auto",
    metavar="NAME",
    shell_complete=lambda ctx, param, begun: [name for name in ("auto", *LEARNERS) if name.startswith(begun)],
    help="The learner; `gi algos` lists them.  [default: auto]",
)
@click.option("-o", "--output", type=FILE, help="Write here, not to standard output.")
@click.option("--to", type=click.Choice(["yaml", "table", "dot"]), help="[default: by the suffix of -o, or yaml]")
@negative_option
@click.option("--over", type=FILE, metavar="CLASSES", help="Learn over these word classes instead of words.")
@click.option("--steps", type=click.Path(), metavar="FOLDER", help="Write each merge and its reason here.")
@learner_option(SEED)
@learner_option(JOBS)
@learner_option(TIME_LIMIT)
@scheduler_option
@reader_options
@oracle_options
@own_options
def command(samples: tuple[str, ...], algo: str, output: str | None, to: str | None, **options: Any) -> None:
    """Learn a model from samples or an oracle."""
    suffix = suffix_of(output or "")
    if output:
        listed = [
            name for name, takers in owners().items() if next(iter(takers.values())).type in ("strings", "contexts")
        ]
        named = [options[name] for name in ("over", *listed)]
        check_output(output, [*samples, *options["negative"], *named, *oracle_files(options)])
    options |= oracle_arguments(options)
    lines: list[str] = []
    model = gi_cli.learn(algo, *samples, tell=lines.append, **options)
    form = to or FORMS.get(suffix, "yaml")
    if form == "yaml":
        emit(modelfile.chunks(model), output)
    elif form == "picture":
        model.draw(output or "")
    elif form == "dot":
        from gi_cli.render.layout import model_picture

        emit([model_picture(model, "dot")[0].decode()], output)
    elif output:
        from gi_cli.render.text import table_lines

        emit(table_lines(model.tables()), output)
    else:
        emit_tables(model.tables())
    for line in lines:
        tell(line)
