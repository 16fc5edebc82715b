"""Options and arguments that several commands share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gi_cli.errors import GiError
from gi_cli.formats.rows import CONLLU_COLUMNS, FORMATS, Reading
from gi_cli.models.base import Model
from gi_cli.tokens import EMPTY_SPELLINGS, MODES, Word

if TYPE_CHECKING:
    from gi_cli.formats.samples import Data
    from gi_cli.learners.entry import Option

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(allow_dash=True, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON.")
model_argument = click.argument("model_path", metavar="MODEL", type=FILE)
tokens_option = click.option("--tokens", type=click.Choice(list(MODES)), help="What a symbol is.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run the trials on this Dask cluster.")
encoding_option = click.option("--encoding", metavar="NAME", help="The input's text encoding.  [default: utf-8]")


def _stacked(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def negative_option(command: F) -> F:
    from gi_cli.formats.samples import Several

    return click.option(
        "--negative",
        type=FILE,
        multiple=True,
        callback=lambda context, option, paths: Several(paths),
        help="Strings that are not in the language; may be repeated.",
    )(command)


def reader_options(command: F) -> F:
    """The command gets them as keywords; `reading_from` collects them."""
    return _stacked(
        click.option(
            "--format", type=click.Choice([*FORMATS, "cxt"]), metavar="FORMAT", help=f"{', '.join(FORMATS)} or cxt."
        ),
        tokens_option,
        encoding_option,
        click.option("--lowercase", is_flag=True, help="Ignore case."),
        click.option("--split-punctuation", is_flag=True, help="Make each punctuation mark a word."),
        click.option("--id-column", metavar="NAME", help="CSV: the column that names the trace."),
        click.option("--event-column", metavar="NAME", help="CSV: the column that names the event."),
        click.option("--time-column", metavar="NAME", help="CSV: the column to order events by; '' for none."),
        click.option("--column", type=click.Choice(list(CONLLU_COLUMNS)), help="CoNLL-U: the field to read."),
    )(command)


def reading_from(options: dict[str, Any]) -> Reading:
    """Take the reader's flags out of a command's `options`."""
    return Reading(**{name: options.pop(name) for name in Reading._fields if name in options})


def learner_option(option: "Option", help: str = "") -> Callable[[F], F]:
    """The flag for a registry option. Its value is None unless given, and the registry checks its range."""
    help = help or option.help + (f"  [default: {option.default}]" if option.default is not None else "")
    if option.type == "flag":
        return click.option(option.flag, option.name, flag_value=not option.default, default=None, type=bool, help=help)
    types: dict[str, Any] = {"int": int, "float": float, "strings": FILE, "contexts": FILE}
    metavar = {"int": "N", "float": "X", "strings": "FILE", "contexts": "FILE"}.get(option.type, "TEXT")
    return click.option(option.flag, option.name, type=types.get(option.type, str), metavar=metavar, help=help)


def argument_text(text: str) -> str:
    """A string from the command line, where `ε` and `λ` write the empty one."""
    return "" if text in EMPTY_SPELLINGS else text


def argument_word(text: str, model: Model) -> Word:
    return model.tokens.split(argument_text(text))


def strings_options(command: F) -> F:
    """`[STRING...] [--file F]` and the reader's options; `string_sources` gives them in order."""
    return _stacked(
        click.argument("strings", metavar="[STRING]...", nargs=-1),
        click.option(
            "--file", "files", type=FILE, multiple=True, help="Read strings from this file; - is standard input."
        ),
        reader_options,
    )(command)


def string_sources(strings: Sequence[str], files: Sequence[str]) -> list["Data"]:
    """The arguments, then the files."""
    if not strings and not files:
        raise GiError("give strings as arguments, or --file FILE; --file - reads standard input")
    return [*([[argument_text(text) for text in strings]] if strings else []), *files]
