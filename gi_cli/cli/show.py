from typing import Any

import click

import gi_cli
from gi_cli.cli.options import json_option, model_argument
from gi_cli.cli.output import emit_json, emit_tables
from gi_cli.models.base import Model
from gi_cli.models.views import Table


@click.command()
@model_argument
@click.option("--forbidden", "view", flag_value="forbidden", help="Factor models: list the forbidden factors.")
@click.option("--operations", "view", flag_value="operations", help="Lattices: meet, join, concatenation, residuals.")
@json_option
def command(model_path: str, view: str | None, as_json: bool) -> None:
    """Print a model as tables."""
    model = gi_cli.load(model_path)
    tables = model.view(view) if view else None
    if as_json:
        emit_json([_facts(model) | ({"tables": [table._asdict() for table in tables]} if tables else {})])
    else:
        emit_tables(tables or [Table(model.describe(), (), (), _origin(model)), *model.tables()])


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
