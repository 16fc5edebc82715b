"""The flags that name an oracle and limit its use, for every command that takes one."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import click

from gi_cli.errors import GiError

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--oracle-model", type=click.Path(), metavar="FILE", help="Ask this model file."),
    click.option(
        "--oracle-py", metavar="FILE.py:NAME", help="Ask this Python function, or module:NAME. It returns a bool."
    ),
    click.option(
        "--oracle-cmd",
        metavar="'PROG {}'",
        help="Ask this command: status 0 means yes. {} is a file that holds the query; without it, standard input is.",
    ),
    click.option(
        "--reject-on",
        metavar="EXCEPTION",
        multiple=True,
        help="With --oracle-py: this exception means no, and any return means yes.",
    ),
    click.option("--oracle-timeout", type=float, metavar="SECONDS", help="A longer query is a hang.  [default: 10]"),
    click.option(
        "--oracle-cache", type=click.Path(), metavar="FILE", help="Keep the answers here, so that a run can resume."
    ),
    click.option("--max-queries", type=int, metavar="N", help="Stop after N new queries, with the best model so far."),
    click.option("--alphabet", metavar="SYMBOLS", help="More symbols for the queries, written as one string."),
)
_SETTINGS = ("reject_on", "oracle_timeout", "oracle_cache", "max_queries", "alphabet")


def oracle_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def oracle_files(options: dict[str, Any]) -> list[str | None]:
    """Whatever the oracle's flags may name as a file, so that no output replaces it."""
    place = (options["oracle_py"] or "").rpartition(":")[0]
    words = [place, place.replace(".", "/") + ".py"]
    with suppress(ValueError):  # the oracle itself reports a bad command
        words += shlex.split(options["oracle_cmd"] or "")
    return [options["oracle_model"], options["oracle_cache"], *filter(os.path.isfile, words)]


def oracle_arguments(options: dict[str, Any]) -> dict[str, Any]:
    """Take the oracle's flags out of a command's `options`, and give the API's keywords for those that were used."""
    sources = {kind: value for kind in ("model", "py", "cmd") if (value := options.pop(f"oracle_{kind}")) is not None}
    arguments = {name: value for name in _SETTINGS if (value := options.pop(name)) not in (None, ())}
    if len(sources) > 1:
        raise GiError(f"{' and '.join(f'--oracle-{kind}' for kind in sources)} each name an oracle; give only one")
    if not sources:
        if arguments:
            flag = "--" + next(iter(arguments)).replace("_", "-")
            raise GiError(f"{flag} needs an oracle; give --oracle-model, --oracle-py or --oracle-cmd")
        return {}
    if "model" in sources:
        import gi_cli

        return {"oracle": gi_cli.load(sources["model"]), **arguments}
    from gi_cli.oracles import Command, PythonFunction

    return {"oracle": PythonFunction(sources["py"]) if "py" in sources else Command(sources["cmd"]), **arguments}
