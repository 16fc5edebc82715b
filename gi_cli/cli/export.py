import click

import gi_cli
from gi_cli.cli.options import FILE, model_argument
from gi_cli.cli.output import emit, tell
from gi_cli.errors import GiError
from gi_cli.formats import notations
from gi_cli.formats.files import check_output, suffix_of, write_file


@click.command(epilog="\b\n" + "\n".join(f"{name:6} {holds}" for name, holds in notations.EXPORTS.items()))
@model_argument
@click.option("--to", "notation", type=click.Choice(list(notations.EXPORTS)), help="[default: by the suffix of -o]")
@click.option("-o", "--output", type=FILE, help="Write here, not to standard output.")
@click.option("--symbols", type=FILE, help="att: write the symbol table here.  [default: the output plus .syms]")
def command(model_path: str, notation: str | None, output: str | None, symbols: str | None) -> None:
    """Write a model in another tool's notation."""
    notation = notation or notations.SUFFIXES.get(suffix_of(output or ""))
    if not notation:
        raise GiError(f"choose a notation with --to: {', '.join(notations.EXPORTS)}")
    if symbols and notation != "att":
        raise GiError("--symbols goes with --to att")
    if notation == "att" and not symbols and suffix_of(output or ""):
        symbols = notations.table_beside(output or "")
    for path in filter(None, (output, symbols)):
        check_output(path, [model_path])
    model = gi_cli.load(model_path)
    text = gi_cli.export(model, notation)
    emit([text + "\n" * (notation == "regex")], output)
    if symbols:
        from gi_cli.formats.att import write_symbols

        write_file(symbols, [write_symbols(model)])
        tell(f"the symbol table is in {symbols}")
    if model.probabilistic and (notation not in ("att", "nltk") or model.kind == "classed"):
        tell("this holds the model's language, without its probabilities")
    if model.kind == "classed":
        tell("this holds the known words only; the model also guesses the class of an unseen one")
