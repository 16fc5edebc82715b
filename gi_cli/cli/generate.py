from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import click

import gi_cli
from gi_cli.cli.options import json_option, model_argument
from gi_cli.cli.output import emit, emit_json, tell
from gi_cli.errors import GiError, counted
from gi_cli.models.base import Model
from gi_cli.tokens import Word

MAX_FILES = 1_000_000


@click.command()
@model_argument
@click.option(
    "-n", "number", type=click.IntRange(0, 2**62), metavar="N", help="How many.  [default: 10; no limit with --all]"
)
@click.option("--seed", type=int, default=0, metavar="N", help="Seed for the random choices.  [default: 0]")
@click.option("--max-length", type=click.IntRange(0, 2**31 - 1), metavar="N", help="At most N symbols.")
@click.option("--all", "every", is_flag=True, help="Every member, shortest first.")
@click.option("--out-dir", type=click.Path(), metavar="FOLDER", help="Write one file a string here, as fuzzers want.")
@click.option("--suffix", default="", metavar=".EXT", help="With --out-dir: end each file's name so.")
@json_option
def command(
    model_path: str,
    number: int | None,
    seed: int,
    max_length: int | None,
    every: bool,
    out_dir: str | None,
    suffix: str,
    as_json: bool,
) -> int:
    """Write members of a model's language. The status is 1 if there are none."""
    if out_dir and every and number is None and max_length is None:
        raise GiError("--all with --out-dir could fill the disk; add -n or --max-length")
    model = gi_cli.load(model_path)
    members = model.members(max_length) if every else model.varied_members(seed, max_length)
    first = next(members, None)
    if first is None:
        tell(
            "The language is empty"
            if max_length is None
            else f"The language has no member of length {max_length} or less"
        )
        return 1
    words = islice(chain([first], members), 10 if number is None and not every else number)
    if out_dir:
        tell(f"{counted(_write_files(model, words, Path(out_dir), suffix), 'file')} written to {out_dir}")
    elif as_json:
        emit_json(map(model.tokens.value, words))
    else:
        emit(model.tokens.show(word) + "\n" for word in words)
    return 0


def _write_files(model: Model, words: Iterator[Word], folder: Path, suffix: str) -> int:
    """Number the files on from any that are there: the folder may be a fuzzer's corpus, and nothing in it is lost."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = {path.name for path in folder.iterdir()}
    names = (name for number in range(len(taken) + MAX_FILES) if (name := f"{number:06}{suffix}") not in taken)
    written = 0
    for word in words:
        if written == MAX_FILES:
            raise GiError(f"--out-dir writes at most {MAX_FILES:,} files; use -n or a smaller --max-length")
        with open(folder / next(names), "xb") as file:
            file.write(model.tokens.join(word).encode())
        written += 1
    return written
