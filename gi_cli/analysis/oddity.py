"""Which traces are odd under a probabilistic model, and where.

A trace's probability falls with its length, and its mean surprisal hides one fault among many normal events. So a trace
is as odd as its most surprising event, less the log of the number of chances that it had to surprise.
"""

import heapq
import math
from typing import NamedTuple

from gi_cli.core.strings import strings_of
from gi_cli.models.base import Model
from gi_cli.models.views import Table
from gi_cli.sample import Sample
from gi_cli.tokens import Word, show_symbol

END = "⋉"
BEFORE, AFTER = 3, 2  # events shown around the fault
MAX_GUESSING = 200_000  # symbols read to find what the model expected at one fault


class Odd(NamedTuple):
    """`place` indexes `surprisals`, whose last is that of stopping."""

    oddness: float
    row: int
    place: int
    surprisals: list[float]


def log_probability(surprisals: list[float]) -> float:
    return 0.0 - math.fsum(surprisals)


def oddest(model: Model, sample: Sample, n: int) -> list[Odd]:
    """Oddest first, and in the sample's order among equals."""
    traces = (_odd(row, surprisals) for row, surprisals in enumerate(model.surprisals(sample.strings)))
    return heapq.nlargest(n, traces, key=lambda trace: trace.oddness)


def _odd(row: int, surprisals: list[float]) -> Odd:
    """One fault can make later events surprising too, so the blame goes to the first that comes near the worst."""
    worst = max(surprisals)
    place = next(place for place, surprisal in enumerate(surprisals) if surprisal >= 0.8 * worst)
    return Odd(worst - math.log(len(surprisals)), row, place, surprisals)


def _expected(model: Model, prefix: Word) -> str:
    """The likeliest event after a prefix, with its probability; or nothing, if trying them all is too much work."""
    if (len(prefix) + 1) * len(model.symbols) > MAX_GUESSING:
        return ""
    endings = [(), *((symbol,) for symbol in model.symbols)]
    surprisals = [found[len(prefix)] for found in model.surprisals(strings_of(prefix + ending for ending in endings))]
    surprisal, ending = min(zip(surprisals, endings, strict=True))
    return f"{_events(ending)[0]} ({math.exp(-surprisal):.0%})"


def _events(word: Word) -> list[str]:
    return [*map(show_symbol, word), END]


def odd_table(model: Model, sample: Sample, traces: list[Odd]) -> Table:
    gap = ", " if sample.tokens.mode == "list" else " "
    rows = []
    for oddness, row, place, _ in traces:
        word = sample.word(row)
        low, high = max(0, place - BEFORE), place + 1 + AFTER
        events = _events(word[low:high])
        events[place - low] = f"»{events[place - low]}«"
        context = ["…"] * (low > 0) + events[:-1] + (["…"] if high < len(word) else events[-1:])
        position = f"{place + 1:,} of {len(word):,}" if place < len(word) else "the end"
        rows.append(
            (str(sample.id(row)), f"{oddness:.1f}", position, _expected(model, word[:place]), gap.join(context))
        )
    note = f"»« marks the event at fault, and {END} is the end of a trace"
    return Table("", ("id", "oddness", "event", "expected", "trace"), rows, note)


def symbol_table(sample: Sample, row: int, surprisals: list[float]) -> Table:
    events = zip(_events(sample.word(row)), surprisals, strict=True)
    rows = [(event, f"{surprisal:.3f}", f"{math.exp(-surprisal):.3g}") for event, surprisal in events]
    title = f"{sample.id(row)}: log probability {log_probability(surprisals):.6f}"
    return Table(title, ("symbol", "surprisal", "probability"), rows)
