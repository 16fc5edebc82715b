import click

import gi_cli
from gi_cli.cli.options import FILE, encoding_option, tokens_option
from gi_cli.cli.output import emit, tell
from gi_cli.errors import GiError, counted
from gi_cli.formats import modelfile
from gi_cli.formats.files import check_output
from gi_cli.formats.notations import IMPORTS
from gi_cli.models.cfg import Cfg

MAX_NAMED = 5


@click.command()
@click.argument("path", metavar="[FILE]", type=FILE, required=False)
@click.option("--from", "notation", type=click.Choice(IMPORTS), help="[default: by the file's suffix or shape]")
@click.option("--regex", metavar="PATTERN", help="Import this regular expression instead of a file.")
@click.option("--alphabet", metavar="SYMBOLS", help="With --regex: what . and [^a] range over.")
@click.option("--symbols", type=FILE, help="att: the symbol table.  [default: FILE.syms, if it exists]")
@tokens_option
@encoding_option
@click.option("-o", "--output", type=FILE, help="Write here, not to standard output.")
def command(
    path: str | None, regex: str | None, alphabet: str | None, output: str | None, **options: str | None
) -> None:
    """Make a model from another tool's file, or from a regular expression."""
    if output:
        check_output(output, [path, options["symbols"]])
    if regex is not None and not (path or options["notation"] or options["symbols"]):
        model = gi_cli.from_regex(regex, tokens=options["tokens"] or "chars", alphabet=alphabet or "")
    elif path and regex is None and alphabet is None:
        model = gi_cli.import_model(path, **options)
    else:
        raise GiError("give either a FILE, or --regex PATTERN; --alphabet goes with --regex")
    emit(modelfile.chunks(model), output)
    tell(model.describe())
    if isinstance(model, Cfg) and (names := model.undefined()):
        listed = ", ".join(names[:MAX_NAMED] + ["…"] * (len(names) > MAX_NAMED))
        tell(f"{counted(len(names), 'nonterminal')} with no rules, matching nothing: {listed}; a word needs quotes")
