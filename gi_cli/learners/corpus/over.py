"""Any learner that needs only a sample, run over word classes instead of words."""

from typing import Any

from gi_cli.errors import GiError, Unsuited, counted
from gi_cli.learners import registry
from gi_cli.learners.entry import Run
from gi_cli.models.base import Model
from gi_cli.models.classed import Classed
from gi_cli.models.classes import Classes
from gi_cli.sample import Sample


def fit_over(classes: Model, name: str, sample: Sample, run: Run, **options: Any) -> Classed:
    """`registry.fit`, over the classes. The sample must have been split as theirs was."""
    if not isinstance(classes, Classes):
        raise GiError(f"--over takes word classes, not a {classes.kind} model; learn them with --algo classes")
    if registry.find(name).needs not in ("sample", "repeats", "labelled"):
        raise Unsuited(f"{name} cannot run over classes; choose a learner that needs only a sample, such as ngram")
    if sample.tokens != classes.tokens:
        raise GiError("--over splits text as its classes did; leave out --tokens, --lowercase and --split-punctuation")
    if unseen := sum(word not in classes.words for word in sample.symbols):
        run.notes.append(f"{counted(unseen, 'word')} had no class, and took one by spelling")
    inner = registry.fit(name, classes.rewrite(sample), run, **options)
    return Classed(classes, inner).with_record(inner.learned, inner.columns)
