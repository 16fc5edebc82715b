"""What to tell the user about a model that was just learned."""

import re
from collections.abc import Iterator

from gi_cli.errors import counted
from gi_cli.learners.entry import Run
from gi_cli.learners.registry import find
from gi_cli.models.base import Model
from gi_cli.sample import NEGATIVE, Sample


def summary(sample: Sample, model: Model, run: Run) -> Iterator[str]:
    """The headline, then anything that should not go unnoticed."""
    yield f"{sample.describe()} -> {model.describe()}" if len(sample) else model.describe()
    yield from sample.remarks
    yield from run.notes
    learner = find(model.learned["algorithm"])
    if model.is_universal():
        advice = learner.stricter or "`gi rank`"
        yield f"this model accepts every string of the symbols that it saw; for a stricter one, try {advice}"
    if NEGATIVE in sample.labels and learner.needs != "labelled" and learner.gives not in ("lattice", "classes"):
        negatives = sample.negatives
        accepted = f"{sum(model.verdicts(negatives.strings)):,} of {counted(len(negatives), 'negative')}"
        yield f"{learner.name} learns from the positive rows; it accepts {accepted}"
    if flags := _prose_flags(sample):
        yield f"this looks like ordinary prose; consider {' '.join(flags)}"
    if run.cut_short:
        yield "the time limit cut this run short: this is the best model so far, and another run may differ"


def _prose_flags(sample: Sample) -> list[str]:
    if sample.tokens.mode != "words" or not set(sample.formats) <= {"text"} or not len(sample):
        return []
    words = [word for row in range(min(len(sample), 200)) if (word := sample.word(row))]
    capitalised = sum(word[0].istitle() and word[-1].islower() for word in words)
    punctuated = sum(bool(re.fullmatch(r".*[^\W\d][.?!]['\"”’]?", word[-1])) for word in words)
    wanted = {"--lowercase": capitalised, "--split-punctuation": punctuated}
    return [flag for flag, lines in wanted.items() if 3 * lines >= len(words) > 0]
