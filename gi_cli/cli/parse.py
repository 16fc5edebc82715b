import click

import gi_cli
from gi_cli.cli.options import FILE, argument_word, model_argument
from gi_cli.cli.output import emit, emit_tables, tell
from gi_cli.errors import GiError
from gi_cli.formats.files import check_output, write_file
from gi_cli.render.text import tree_lines


@click.command()
@model_argument
@click.argument("string")
@click.option("-o", "--output", type=FILE, help="Draw it, as .svg, .png, .pdf or .dot.")
def command(model_path: str, string: str, output: str | None) -> int:
    """Show a string's derivation, or its path through an automaton."""
    if output:
        check_output(output, [model_path])
    model = gi_cli.load(model_path)
    word = argument_word(string, model)
    derivation = model.derivation(word)
    if output:
        from gi_cli.render import dot, layout

        graph = derivation.graph or (derivation.tree and dot.tree_graph(derivation.tree))
        if graph:
            write_file(output, [layout.picture(graph, layout.format_of(output))])
        elif derivation.accepted:
            raise GiError(f"the parse of a {model.kind} model has no picture; leave out -o to see it as text")
    else:
        if derivation.tree:
            emit(tree_lines(derivation.tree))
        emit_tables(derivation.tables)
    if derivation.note:
        tell(derivation.note)
    if not derivation.accepted:
        tell(f"rejected: {model.reason(word)}")
    return int(not derivation.accepted)
