from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

import gi_cli
from gi_cli.cli.options import json_option, model_argument, reading_from, strings_for, strings_options
from gi_cli.cli.output import emit, emit_json, tell
from gi_cli.core.spans import Spans, spans_of
from gi_cli.models.base import Model
from gi_cli.sample import Sample
from gi_cli.tokens import EMPTY

MAX_EXPLAINED = 10
CHUNK = 2_000


@click.command()
@model_argument
@strings_options
@json_option
def command(model_path: str, strings: tuple[str, ...], files: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Accept or reject each string. The status is 1 if any is rejected."""
    model = gi_cli.load(model_path)
    sample = strings_for(model, strings, files, reading_from(options))
    verdicts = model.verdicts(sample.strings)
    if as_json:
        emit_json(_records(model, sample, verdicts))
    else:
        emit(_lines(sample, verdicts))
        rejected = verdicts.count(0)
        rows = (row for row, verdict in enumerate(verdicts) if not verdict)
        for row in islice(rows, min(rejected, MAX_EXPLAINED)):
            where = sample.shown(row)[:60] if row < len(strings) else sample.where(row)
            tell(f"{where}: {model.reason(sample.word(row))}")
        if rejected > MAX_EXPLAINED:
            tell(f"{rejected:,} of {len(sample):,} rejected; --json gives every reason")
    for remark in sample.remarks:
        tell(remark)
    return int(0 in verdicts)


def _lines(sample: Sample, verdicts: bytes) -> Iterator[str]:
    texts = sample.origin.texts
    if not isinstance(texts, Spans) or sample.tokens.mode == "list" or not "".join(sample.symbols).isprintable():
        texts = spans_of([sample.shown(row) for row in range(len(sample))])
    for low in range(0, len(sample), CHUNK):
        yield texts.verdict_lines(verdicts, EMPTY, low, min(low + CHUNK, len(sample)))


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
