from typing import Any

import click

from gi_cli.analysis import evidence
from gi_cli.analysis.evidence import Answer, Evidence, Question
from gi_cli.api.inquiring import MAX_COUNT, inquire
from gi_cli.api.learning import SEED
from gi_cli.cli.adjuncts import question_options
from gi_cli.cli.options import F, argument_text, json_option, learner_option, tokens_option
from gi_cli.cli.output import emit_json, emit_tables
from gi_cli.learners.registry import owners
from gi_cli.models.views import Table
from gi_cli.tokens import MODES

SHOWN_SETS = 2
SPELLED_OUT = 6  # characters of UXV, past which the table writes just that


def numeric_options(command: F) -> F:
    suitable = {learner.name for learner in evidence.suitable()}
    for takers in reversed(owners().values()):
        names = [name for name in takers if name in suitable]
        if names and takers[names[0]].type in ("int", "float"):
            command = learner_option(takers[names[0]], f"For {', '.join(names)}.")(command)
    return command


@click.command()
@question_options
@click.option("--algo", "algorithms", multiple=True, metavar="NAME", help="Only this learner; may be repeated.")
@learner_option(MAX_COUNT)
@tokens_option
@learner_option(SEED)
@numeric_options
@json_option
def command(as_json: bool, **options: Any) -> None:
    """What each learner must see before it takes X to be repeatable, or optional, between U and V."""
    left, element, right = (argument_text(options.pop(name) or "") for name in ("left", "element", "right"))
    inquiry = inquire(left, element, right, **options)
    if as_json:
        emit_json([inquiry.records()])
    else:
        emit_tables(_tables(*inquiry))


def _label(answer: Answer) -> str:
    """The learner, with its window and any option that the user set."""
    words = [answer.learner.name]
    for option in answer.learner.options:
        value = answer.parameters.get(option.name)
        if value is not None and (value != option.default or len(option.name) == 1):
            words += [option.flag, str(value)]
    return " ".join(words)


def _tables(question: Question, answers: list[Answer], max_count: int) -> list[Table]:
    show = question.tokens.show
    parts = ", ".join(f"{name} = {show(part)}" for name, part in zip("UXV", question[:3], strict=True))

    def string(count: int) -> str:
        return show(question.word(count)) if len(show(question.word(1))) <= SPELLED_OUT else f"U{'X' * count}V"

    def cell(found: Evidence | None) -> str:
        if found is None:
            return "never"
        if not found.sets:
            return f"{found.size:,} strings ({found.successes}/{evidence.TRIALS})"
        sets = ["{" + ", ".join(map(string, counts)) + "}" for counts in found.sets]
        return " or ".join(sets[:SHOWN_SETS]) + (" …" if len(sets) > SHOWN_SETS else "")

    def row(answer: Answer) -> list[str]:
        name = _label(answer)
        if answer.failure:
            return [name, "no answer", "no answer", answer.failure]
        stray = answer.repetition.stray if answer.repetition else None
        remark = "" if stray is None else f"also accepts {show(stray)}"
        return [name, cell(answer.repetition), cell(answer.optionality), remark]

    tables = [
        Table(
            "Smallest sets",
            ("learner", "repeatable from", f"optional, without hearing {string(0)}, from", ""),
            [row(answer) for answer in answers if answer.learner.needs != "repeats"],
            f"never: from no set of strings with up to {max_count} X's.",
        ),
        Table(
            "Random samples, where each further X has probability 1/2",
            ("learner", "repeatable from", "optional from", ""),
            [row(answer) for answer in answers if answer.learner.needs == "repeats"],
            f"The first size at which {evidence.ENOUGH} of {evidence.TRIALS} samples suffice, with no wrong string "
            f"accepted.\nnever: at no size up to {evidence.SIZES[-1]:,}.",
        ),
    ]
    return [Table(f"{parts} ({MODES[question.tokens.mode]})", (), ()), *(table for table in tables if table.rows)]
