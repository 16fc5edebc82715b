"""`evaluate`: held-out quality, measured in the way that suits the model and what is at hand."""

from collections.abc import Callable, Sequence
from typing import Any

from gi_cli.analysis import evaluation
from gi_cli.api.inputs import ORACLE_KEYWORDS, last_options, oracle_for, take
from gi_cli.api.learning import start_run
from gi_cli.errors import GiError
from gi_cli.formats.rows import Reading
from gi_cli.formats.samples import Data, Several, read_samples, reading_for, sources_in
from gi_cli.models.base import Model
from gi_cli.sample import Sample


def evaluate(
    model: Model,
    sources: Sequence[Data],
    tell: Callable[[str], None],
    *,
    negative: Data | Several | None = None,
    tags: Data | None = None,
    **options: Any,
) -> dict[str, Any]:
    run = start_run(options)
    settings = take(options, ORACLE_KEYWORDS)
    reading = reading_for(model, last_options(options, "evaluate"))
    sample = read_samples(sources, reading, sources_in(negative))
    if model.kind == "classes" or tags is not None:
        scores = _against_tags(model, sample, sources, tags, reading)
    elif "oracle" in settings:
        from gi_cli.analysis.oracle_scores import oracle_scores

        with oracle_for(sample, sources, settings, run.jobs) as oracle:
            assert oracle is not None
            scores = oracle_scores(model, sample, oracle, run)
            run.notes += oracle.notes()
    else:
        scores = evaluation.evaluate(model, sample)
    for line in (*sample.remarks, *run.notes):
        tell(line)
    return scores


def _against_tags(
    model: Model, words: Sample, sources: Sequence[Data], tags: Data | None, reading: Reading
) -> dict[str, Any]:
    from gi_cli.analysis.tagging import tag_scores
    from gi_cli.models.classes import Classes

    if not isinstance(model, Classes):
        raise GiError(f"--tags goes with word classes, not with a {model.kind} model")
    if tags is None and list(words.formats) != ["conllu"]:
        raise GiError("word classes are scored against gold tags; give a CoNLL-U file, or add --tags FILE")
    gold = read_samples(
        sources if tags is None else [tags], Reading(tokens="words", encoding=reading.encoding, column="upos")
    )
    return tag_scores(model, words, gold)
