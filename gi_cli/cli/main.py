"""The `gi` command: finds the subcommand, and turns every failure into one message and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

import gi_cli
from gi_cli.cli.status import status_line
from gi_cli.core import is_compiled
from gi_cli.errors import GiError

COMMANDS = {
    "learn": "Learn a model from samples or an oracle.",
    "accept": "Accept or reject strings.",
    "draw": "Draw a model.",
    "show": "Print a model as tables.",
    "generate": "Write members of a model's language.",
    "compare": "Find a shortest string on which two models differ.",
    "parse": "Show a string's derivation or path.",
    "score": "Give strings' probabilities, or find the oddest.",
    "eval": "Measure a model on held-out strings.",
    "table": "Print an observation table, with its classes.",
    "adjuncts": "Ask what is optional and what is repeatable.",
    "evidence": "Find what each learner must see to generalise.",
    "rank": "Cross-validate the learners that suit a sample.",
    "export": "Write a model in another tool's notation.",
    "import": "Read another tool's file, or a regular expression.",
    "algos": "List the learners, or describe one.",
}
ERROR, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


class Commands(click.Group):
    """Imports a command's module only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"gi_cli.cli.{'import_' if cmd_name == 'import' else cmd_name}"
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        """Click would turn these two into status 1, which means no."""
        try:
            with status_line():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("gi: interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(BROKEN_PIPE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(gi_cli.__version__, message=f"gi %(version)s ({'compiled' if is_compiled() else 'interpreted'})")
def gi() -> None:
    """Learn automata, grammars and concept lattices from examples.

    \b
      gi learn --algo 0rev samples.txt > grammar.yaml
      gi accept grammar.yaml "abbc"
      gi draw grammar.yaml -o out.svg

    The exit status is 0 for yes or done, 1 for no, and 2 for an error.
    """


def run(arguments: Sequence[str] | None = None) -> int:
    try:
        status = gi.main(arguments, "gi", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return ERROR
    except click.UsageError as error:
        message = f"{error.format_message()}\nSee `{error.ctx.command_path if error.ctx else 'gi'} --help`."
    except (GiError, click.ClickException) as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'cannot write the output'}: {error.strerror or error}"
    except MemoryError:
        message = "out of memory; use a smaller sample or stricter options"
    except Exception as error:
        if os.environ.get("GI_TRACEBACK"):
            raise
        message = f"internal error: {error!r:.300}\nThis is a fault in gi. GI_TRACEBACK=1 shows where."
    click.echo(f"gi: {message}", err=True)
    return ERROR


def main() -> NoReturn:
    # A run is short, and builds millions of objects but few cycles: frequent collection would only rescan them.
    gc.set_threshold(200_000, 50, 1000)
    status = run()
    if status > 1:  # output that could not be written must not be tried again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    sys.exit(status)
