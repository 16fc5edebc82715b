from typing import Any

import click

from gi_cli.cli.options import json_option
from gi_cli.cli.output import emit_json, emit_tables
from gi_cli.learners.entry import Learner
from gi_cli.learners.registry import AUTO, LEARNERS, find
from gi_cli.models.views import Table

NEEDS = {"repeats": "sample with repeats", "labelled": "labelled sample", "any": "any of these"}


@click.command()
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the learners, or describe one."""
    learners = [find(name)] if name else [AUTO, *LEARNERS.values()]
    if as_json:
        emit_json([[_facts(learner) for learner in learners]])
    elif name:
        facts = _facts(learners[0])
        tables = [Table(name, (), [(key, facts[key]) for key in ("needs", "gives", "learns", "source")])]
        options = [
            (option.flag, "" if option.default is None or option.type == "flag" else str(option.default), option.help)
            for option in learners[0].options
        ]
        emit_tables(tables + [Table("", ("option", "default", ""), options)] * bool(options))
    else:
        header = ("name", "needs", "gives", "learns")
        rows = [[_facts(learner)[key] for key in header] for learner in learners]
        emit_tables([Table("", header, rows, "`gi algos NAME` gives a learner's options and source.")])


def _facts(learner: Learner) -> dict[str, Any]:
    return {
        "name": learner.name,
        "needs": NEEDS.get(learner.needs, learner.needs),
        "gives": learner.gives,
        "learns": learner.learns,
        "source": learner.source,
        "options": [
            {"name": option.flag, "default": option.default, "help": option.help} for option in learner.options
        ],
    }
