from typing import Any

import click

from gi_cli.analysis import evidence
from gi_cli.analysis.evidence import Answer, Evidence, Question
from gi_cli.api.inputs import take
from gi_cli.api.learning import SEED
from gi_cli.cli.adjuncts import question_options
from gi_cli.cli.options import F, argument_text, json_option, learner_option, tokens_option
from gi_cli.cli.output import emit_json, emit_tables
from gi_cli.errors import GiError
from gi_cli.learners.registry import owners
from gi_cli.models.views import Table
from gi_cli.tokens import MODES, Tokenizer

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
@click.option("--algo", "names", multiple=True, metavar="NAME", help="Only this learner; may be repeated.")
@click.option(
    "--max-count",
    type=click.IntRange(1, evidence.COUNT_LIMIT),
    metavar="N",
    help=f"The most X's in a string of a set.  [default: {evidence.MAX_COUNT}, or more for a wide -n, -k or -l]",
)
@tokens_option
@learner_option(SEED)
@numeric_options
@json_option
def command(names: tuple[str, ...], max_count: int | None, tokens: str | None, as_json: bool, **options: Any) -> None:
    """What each learner must see before it takes X to be repeatable, or optional, between U and V."""
    texts = [argument_text(options.pop(name) or "") for name in ("left", "element", "right")]
    if not texts[1]:
        raise GiError("give the element to ask about, as in --left a --element b --right c")
    tokenizer = Tokenizer(tokens or ("words" if any(len(text.split()) > 1 for text in texts) else "chars"))
    left, element, right = map(tokenizer.split, texts)
    question = Question(left, element, right, tokenizer)
    options = take(options, list(options))
    seed = options.pop(SEED.name, SEED.default)
    SEED.check(seed)
    max_count = max_count or evidence.counts_for(options)
    answers = list(evidence.answers(question, evidence.suitable(names), options, max_count, seed))
    if as_json:
        emit_json([[_record(question, answer) for answer in answers]])
    else:
        emit_tables(_tables(question, answers, max_count))


def _record(question: Question, answer: Answer) -> dict[str, Any]:
    value = question.tokens.value

    def facts(found: Evidence | None) -> dict[str, Any] | None:
        if found is None:
            return None
        if not found.sets:
            return {"sample_size": found.size, "successes": found.successes, "trials": evidence.TRIALS}
        return {
            "strings": [value(question.word(count)) for count in found.sets[0]],
            "counts": found.sets,
            "also_accepts": None if found.stray is None else value(found.stray),
        }

    return {
        "learner": answer.learner.name,
        "parameters": answer.parameters,
        "repetition": facts(answer.repetition),
        "optionality": facts(answer.optionality),
        "failure": answer.failure,
    }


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
