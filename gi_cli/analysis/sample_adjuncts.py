"""The adjuncts that a model sees in a sample: each span of each sentence is left out, and repeated."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from gi_cli.analysis.findings import EXAMPLES, LONGEST, TOP, Finding, Findings, best_findings
from gi_cli.core.strings import strings_of
from gi_cli.errors import GiError, LimitError, counted
from gi_cli.models.base import Model
from gi_cli.progress import report
from gi_cli.sample import Sample
from gi_cli.tokens import Word

REPEATS = 6
REGULAR_WORK, PARSING_WORK = 10_000_000, 300_000  # spans times their sentences' lengths
BATCH = 2_000


class Span(NamedTuple):
    sentence: Word
    start: int
    end: int

    @property
    def element(self) -> Word:
        return self.sentence[self.start : self.end]

    def context(self) -> tuple[Word, Word]:
        return self.sentence[: self.start], self.sentence[self.end :]

    def times(self, count: int) -> Word:
        return self.sentence[: self.start] + self.element * count + self.sentence[self.end :]


def adjuncts_in_sample(model: Model, sample: Sample, *, longest: int = LONGEST, top: int = TOP) -> Findings:
    """The elements of up to `longest` symbols that are optional or repeatable in the sentences that the model accepts.

    An element's score is the mean of its optional and repeatable counts, times their share of its occurrences.
    """
    counts, note = _sentences(model, sample.positives, longest)
    seen: Counter[Word] = Counter()
    optional: dict[Word, list[Span]] = defaultdict(list)
    repeatable: dict[Word, list[Span]] = defaultdict(list)
    for done, (sentence, count) in enumerate(counts.items()):
        report(f"adjuncts: sentence {done + 1:,} of {len(counts):,}")
        size = len(sentence)
        spans = [Span(sentence, i, j) for i in range(size) for j in range(i + 1, min(size, i + longest) + 1)]
        for span in spans:
            seen[span.element] += count
        for found, times in ((optional, [0]), (repeatable, range(2, REPEATS + 1))):
            for span in _simplest(_passing(model, spans, times)):
                found[span.element].append(span)

    def examine(element: Word) -> Finding:
        omitted, repeated = (sum(counts[span.sentence] for span in found[element]) for found in (optional, repeatable))
        kinds = Counter(optional[element] + repeatable[element])
        best = sorted(kinds, key=lambda span: (-kinds[span], -counts[span.sentence], len(span.sentence)))
        score = ((omitted + repeated) / 2) ** 2 / seen[element]
        return Finding(element, score, seen[element], omitted, repeated, [span.context() for span in best[:EXAMPLES]])

    findings = {element: examine(element) for element in sorted({*optional, *repeatable})}
    ranked = sorted(findings, key=lambda element: (-findings[element].score, len(element)))
    return Findings(best_findings(ranked, findings.__getitem__, top), sample.tokens, note)


def _sentences(model: Model, sample: Sample, longest: int) -> tuple[dict[Word, int], str]:
    """The accepted sentences that the work allows, with their counts, and the note for the user."""
    counts = sample.counts()
    work = PARSING_WORK if model.walker() is None else REGULAR_WORK
    chosen = {}
    rejected = 0
    for sentence, count in counts.items():
        cost = len(sentence) ** 2 * min(longest, len(sentence))
        if cost <= work:
            if model.member(sentence):
                chosen[sentence] = count
                work -= cost
            else:
                rejected += 1
    skipped = len(counts) - len(chosen) - rejected
    if not chosen and skipped:
        raise LimitError("these strings are too long to test each of their spans; leave out MODEL to use statistics")
    if not chosen:
        raise GiError("the model accepts none of these strings; `gi accept MODEL --file SAMPLE` says why")
    notes = [
        "optional: the model accepts the string without it.",
        f"repeatable: and with up to {REPEATS} in a row; --left, --element and --right decide any one case.",
    ]
    if rejected:
        notes.append(f"Left out: {counted(rejected, 'distinct string')} that the model rejects.")
    if skipped:
        notes.append(f"Left out: {skipped:,} of {counted(len(counts), 'distinct string')}, past the limit on work.")
    return chosen, "\n".join(notes)


def _passing(model: Model, spans: list[Span], counts: Sequence[int]) -> list[Span]:
    """The spans that may stand each of these numbers of times."""
    for count in counts:
        batches = (strings_of(span.times(count) for span in spans[i : i + BATCH]) for i in range(0, len(spans), BATCH))
        spans = list(compress(spans, b"".join(map(model.verdicts, batches))))
    return spans


def _simplest(spans: list[Span]) -> list[Span]:
    """Without the spans that are just two of the others, side by side."""
    places = {(start, end) for _, start, end in spans}
    return [
        span
        for span in spans
        if not any((span.start, cut) in places and (cut, span.end) in places for cut in range(span.start + 1, span.end))
    ]
