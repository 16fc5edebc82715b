from typing import Any

import click

import gi_cli
from gi_cli.cli.options import FILE, argument_word, json_option, model_argument, reader_options, reading_from
from gi_cli.cli.output import emit_json, emit_tables
from gi_cli.errors import GiError
from gi_cli.models.base import Model
from gi_cli.models.views import Table


@click.command()
@model_argument
@click.argument("samples", metavar="[SAMPLE]...", nargs=-1, type=FILE)
@click.option("--forbidden", "view", flag_value="forbidden", help="Factor models: list the forbidden factors.")
@click.option("--operations", "view", flag_value="operations", help="Lattices: meet, join, concatenation, residuals.")
@click.option("--why", nargs=2, metavar="U V", help="Substitutable grammars: the shared contexts that join U and V.")
@click.option("--in", "files", type=FILE, multiple=True, metavar="SAMPLE", help="With --why: the model's sample.")
@reader_options
@json_option
def command(
    model_path: str,
    samples: tuple[str, ...],
    view: str | None,
    why: tuple[str, str] | None,
    files: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> int:
    """Print a model as tables."""
    if bool(why) != bool(samples or files):
        raise GiError("--why U V and --in SAMPLE go together: the chain of contexts comes from the model's sample")
    model = gi_cli.load(model_path)
    joined, tables = True, model.view(view) if view else None
    if why:
        from gi_cli.analysis import why as chains
        from gi_cli.api.inputs import gather

        sample = gather([*samples, *files], reading_from(options), like=model)
        joined, tables = chains.why(model, sample, *(argument_word(text, model) for text in why))
    if as_json:
        emit_json([_facts(model) | ({"tables": [table._asdict() for table in tables]} if tables else {})])
    else:
        emit_tables(tables or [Table(model.describe(), (), (), _origin(model)), *model.tables()])
    return int(not joined)


def _facts(model: Model) -> dict[str, Any]:
    learned = model.learned
    return {
        "kind": model.kind,
        "algorithm": learned.get("algorithm"),
        "parameters": learned.get("parameters", {}),
        "tokens": model.tokens.mode,
        "symbols": model.symbols,
        **model.sizes(),
        **{key: learned[key] for key in ("samples", "queries") if key in learned},
        **model.facts(),
    }


def _origin(model: Model) -> str:
    if "algorithm" not in model.learned:
        return ""
    parameters = model.learned.get("parameters")
    settings = (
        ", ".join(f"{key} = {value}" for key, value in parameters.items()) if isinstance(parameters, dict) else ""
    )
    return f"Learned by {model.learned['algorithm']}" + (f" ({settings})" if settings else "")
