from typing import Any

import click

import gi_cli
from gi_cli.analysis.adjuncts import BOUND, verdict
from gi_cli.api.inputs import take
from gi_cli.api.inquiring import MAX_LENGTH, TOP, find_adjuncts
from gi_cli.cli.options import FILE, F, argument_word, json_option, learner_option, reader_options
from gi_cli.cli.output import emit, emit_json, emit_tables, tell
from gi_cli.errors import GiError
from gi_cli.models.base import Model

SHOWN_LENGTH = 80


def question_options(command: F) -> F:
    command = click.option("--right", metavar="V", help="What follows it.  [default: nothing]")(command)
    command = click.option("--element", metavar="X", help="The element in question.")(command)
    return click.option("--left", metavar="U", help="What precedes the element.  [default: nothing]")(command)


@click.command()
@click.argument("model_path", metavar="[MODEL]", type=FILE, required=False)
@question_options
@click.option(
    "--max-count",
    type=click.IntRange(1, 1000),
    metavar="N",
    help=f"Repetitions to try where no exact answer is known.  [default: {BOUND}]",
)
@click.option("--in", "files", type=FILE, multiple=True, metavar="SAMPLE", help="Find the adjuncts in this sample.")
@learner_option(TOP)
@learner_option(MAX_LENGTH)
@reader_options
@json_option
def command(model_path: str | None, files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Is X optional, and repeatable, between U and V? Or, with --in, which elements are?

    With --in and no MODEL, the statistics of the sample decide.
    """
    question = take(options, ("left", "element", "right", "max_count"))
    search = take(options, ("top", "max_length"))
    if question and (files or search):
        raise GiError("ask about one --element, or search a sample with --in, but not both at once")
    if not files and not (model_path and "element" in question):
        raise GiError("give a MODEL with --left U --element X --right V, or a sample to search with --in SAMPLE")
    model = gi_cli.load(model_path) if model_path else None
    if model is not None and not files:
        _answer(model, question, as_json)
        return
    notes: list[str] = []
    findings = find_adjuncts(files, model, notes.append, **search, **options)
    if as_json:
        emit_json([findings.records()])
    else:
        emit_tables([findings.table()] if findings.ranked else [])
    for remark in [*notes, *["no element is optional or repeatable here"] * (not findings.ranked)]:
        tell(remark)


def _answer(model: Model, question: dict[str, Any], as_json: bool) -> None:
    left, element, right = (argument_word(question.get(name, ""), model) for name in ("left", "element", "right"))
    found = verdict(model, left, element, right, question.get("max_count", BOUND))
    if as_json:
        emit_json([found._asdict()])
        return

    def string(count: int) -> str:
        text = model.tokens.show(left + element * count + right)
        return text if len(text) <= SHOWN_LENGTH else {0: "U V", 1: "U X V"}.get(count, f"U X^{count} V")

    if found.optional:
        optional = f"yes\t{string(0)} and {string(1)} are both accepted"
    else:
        optional = f"no\t{string(int(found.first_missing == 1))} is rejected"
    if found.first_missing:
        repeatable = (
            f"no\t{string(found.first_missing)} is rejected: the first missing count is {found.first_missing:,}"
        )
    elif found.repeatable:
        repeatable = "yes\tevery count from 1 up is accepted"
    else:
        repeatable = f"unknown\tevery count from 1 to {found.bound:,} is accepted; beyond that, it is undecided"
    emit([f"optional\t{optional}\nrepeatable\t{repeatable}\n"])
    if found.first_missing == 1:
        tell(f"with one element: {model.reason(left + element + right)}")
