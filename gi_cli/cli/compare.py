import click

import gi_cli
from gi_cli.analysis.comparison import MAX_LENGTH
from gi_cli.cli.options import FILE, json_option
from gi_cli.cli.output import emit, emit_json


@click.command()
@click.argument("paths", metavar="A B", nargs=2, type=FILE)
@click.option(
    "--max-length",
    type=click.IntRange(0),
    default=MAX_LENGTH,
    show_default=True,
    metavar="N",
    help="How far to search when the answer cannot be exact.",
)
@json_option
def command(paths: tuple[str, str], max_length: int, as_json: bool) -> int:
    """Are two models equal? If not, give a shortest string on which they differ; the status is then 1."""
    one, other = map(gi_cli.load, paths)
    equal, witness, detail = gi_cli.compare(one, other, max_length=max_length)
    accepting = (
        []
        if witness is None
        else [path for path, model in zip(paths, (one, other), strict=True) if model.member(witness)]
    )
    tokens = other.tokens if accepting == [paths[1]] else one.tokens
    if len(accepting) == 1:
        detail = f"only {accepting[0]} accepts it"
    if as_json:
        emit_json([{"equal": equal, "witness": None if witness is None else tokens.value(witness), "detail": detail}])
    elif witness is not None:
        emit([f"differ\t{tokens.show(witness)}\t{detail}\n"])
    else:
        verdict = {True: "equal", False: "differ", None: "undecided"}[equal]
        emit([f"{verdict}\t{detail}".rstrip() + "\n"])
    return int(equal is False)
