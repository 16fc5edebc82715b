from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

import gi_cli
from gi_cli.cli.options import json_option, model_argument, reading_from, string_sources, strings_options
from gi_cli.cli.output import emit, emit_json, tell
from gi_cli.core.spans import Spans, spans_of
from gi_cli.formats.samples import read_batches, reading_for
from gi_cli.models.base import Model
from gi_cli.progress import report
from gi_cli.sample import Sample
from gi_cli.tokens import EMPTY

MAX_EXPLAINED = 10


@click.command()
@model_argument
@strings_options
@json_option
def command(model_path: str, strings: tuple[str, ...], files: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Accept or reject each string. The status is 1 if any is rejected."""
    model = gi_cli.load(model_path)
    total = rejected = 0
    reasons: list[str] = []
    remarks: dict[str, None] = {}
    for batch in read_batches(string_sources(strings, files), reading_for(model, reading_from(options))):
        report(f"{total:,} strings judged")
        verdicts = model.verdicts(batch.strings)
        total, rejected = total + len(batch), rejected + verdicts.count(0)
        remarks |= dict.fromkeys(batch.remarks)
        if as_json:
            emit_json(_records(model, batch, verdicts))
        else:
            emit([_lines(batch, verdicts)])
            reasons += islice(_reasons(model, batch, verdicts), min(rejected, MAX_EXPLAINED) - len(reasons))
    more = [f"{rejected:,} of {total:,} rejected; --json gives every reason"] * (rejected > len(reasons) > 0)
    for line in (*reasons, *more, *remarks):
        tell(line)
    return int(rejected > 0)


def _lines(sample: Sample, verdicts: bytes) -> str:
    texts = sample.origin.texts
    if not isinstance(texts, Spans) or sample.tokens.mode == "list" or not "".join(sample.symbols).isprintable():
        texts = spans_of([sample.shown(row) for row in range(len(sample))])
    return texts.verdict_lines(verdicts, EMPTY)


def _reasons(model: Model, sample: Sample, verdicts: bytes) -> Iterator[str]:
    for row, verdict in enumerate(verdicts):
        if not verdict:
            yield f"{sample.where(row) if sample.formats else sample.shown(row)[:60]}: {model.reason(sample.word(row))}"


def _records(model: Model, sample: Sample, verdicts: bytes) -> Iterator[dict[str, Any]]:
    reasons: dict[int, str] = {}
    for row, first in enumerate(sample.strings.first_copies()):
        if not verdicts[row] and first not in reasons:
            reasons[first] = model.reason(sample.word(row))
        yield {
            "string": sample.text(row),
            "id": sample.id(row),
            "accepted": bool(verdicts[row]),
            "reason": reasons.get(first),
        }
