import click

import gi_cli
from gi_cli.cli.options import FILE, model_argument
from gi_cli.cli.output import tell
from gi_cli.formats.files import check_output
from gi_cli.models.base import PICTURE_NODES
from gi_cli.render import layout


@click.command()
@model_argument
@click.option("-o", "--output", type=FILE, required=True, help="A .svg, .png, .pdf or .dot file.")
@click.option(
    "--max-nodes",
    type=click.IntRange(1),
    metavar="N",
    help=f"Draw only the busiest N nodes of a larger model.  [default: {PICTURE_NODES}; {layout.DOT_NODES:,} for DOT]",
)
def command(model_path: str, output: str, max_nodes: int | None) -> None:
    """Draw a model."""
    layout.format_of(output)
    check_output(output, [model_path])
    if caption := layout.draw(gi_cli.load(model_path), output, max_nodes):
        tell(caption)
