"""Which sentences a learner can afford. None is left out unless the user asks, and then the summary says so."""

from collections import Counter
from collections.abc import Callable

from gi_cli.errors import GiError, LimitError, counted
from gi_cli.learners.entry import Run
from gi_cli.sample import Sample


def short_rows(sample: Sample, run: Run, max_length: int | None) -> Sample:
    if max_length is None:
        return sample
    kept = sample.select([row for row in range(len(sample)) if sample.strings.length(row) <= max_length])
    if not len(kept):
        raise GiError(f"every sentence has more than {counted(max_length, 'symbol')}; raise --max-length")
    if left_out := len(sample) - len(kept):
        run.notes.append(f"left out {counted(left_out, 'sentence')} of more than {counted(max_length, 'symbol')}")
    return kept


def check_cost(sample: Sample, cost: Callable[[int], int], limit: int, unit: str) -> None:
    """Refuse at once if the distinct sentences cost more than `limit`. `cost` takes a sentence's length."""
    lengths = Counter(sample.strings.length(int(row)) for row in sample.strings.distinct()[0])
    total = affordable = 0
    for length, count in sorted(lengths.items()):
        total += count * cost(length)
        affordable = length if total <= limit else affordable
    if total > limit:
        row = sample.strings.longest()
        cure = f"--max-length {affordable} leaves the longer sentences out" if affordable else ""
        raise LimitError(
            f"{sample.where(row)}: with this sentence of {counted(max(lengths), 'symbol')}, the sample has {total:,} "
            f"{unit}, and the limit is {limit:,};\n"
            + (cure or "no --max-length would leave a sentence in, so give fewer or shorter ones")
        )
