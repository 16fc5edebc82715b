"""Cross-validation of the learners that suit a sample."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from gi_cli.analysis.evaluation import Tally
from gi_cli.analysis.ranking.folds import Fold, make_folds
from gi_cli.analysis.ranking.pool import Pool
from gi_cli.analysis.ranking.trials import Candidate, Outcome, trial
from gi_cli.errors import Unsuited, counted
from gi_cli.learners.registry import LEARNERS
from gi_cli.models.base import Model
from gi_cli.models.views import Table
from gi_cli.sample import NEGATIVE, POSITIVE, Sample

FOLDS = 5
SECONDS = 10.0  # for each learner on each fold


class Standing(NamedTuple):
    """A candidate's outcomes, one a fold so far."""

    candidate: Candidate
    outcomes: Sequence[Outcome] = ()

    @property
    def failure(self) -> str:
        return next((outcome.failure for outcome in self.outcomes if outcome.failure), "")

    @property
    def cut_short(self) -> bool:
        return any(outcome.cut_short for outcome in self.outcomes)

    @property
    def tally(self) -> Tally:
        return Tally(*map(sum, zip(*(outcome.tally for outcome in self.outcomes), strict=True)))

    @property
    def quality(self) -> float:
        """The mean of the share of held-out strings accepted and the share of negatives, or decoys, rejected."""
        return self.tally.balanced if self.tally.negatives else self.tally.recall

    @property
    def error(self) -> float:
        """The standard error of `quality`."""
        positives, negatives, true_accepts, false_accepts = self.tally
        shares = (true_accepts, positives), (false_accepts, negatives)
        return math.sqrt(sum((part + 0.5) * (whole - part + 0.5) / (whole + 1) ** 3 for part, whole in shares)) / 2

    @property
    def perplexity(self) -> float | None:
        symbols = sum(outcome.symbols for outcome in self.outcomes)
        return math.exp(sum(outcome.nats for outcome in self.outcomes) / symbols) if symbols else None

    @property
    def size(self) -> int:
        """The mean over the folds of all that a model counts: states and edges, rules and nonterminals, factors."""
        return round(sum(sum(outcome.sizes.values()) for outcome in self.outcomes) / len(self.outcomes))

    @property
    def model(self) -> Model | None:
        return self.outcomes[0].model

    @property
    def assured(self) -> float:
        """A quality that luck is unlikely to have given."""
        return self.quality - 2 * self.error

    def order(self) -> tuple[float, ...]:
        return (math.inf,) if self.failure else (-self.assured, self.size)

    def record(self) -> dict[str, Any]:
        record = {"algorithm": self.candidate.algorithm, "parameters": dict(self.candidate.options)}
        if self.failure:
            return record | {"quality": None, "error": self.failure}
        return record | {
            "quality": self.quality,
            "standard_error": self.error,
            "accepted": self.tally.recall,
            "rejected": self.tally.specificity if self.tally.negatives else None,
            "perplexity": self.perplexity,
            "size": self.size,
            "seconds": sum(outcome.seconds for outcome in self.outcomes) / len(self.outcomes),
            "cut_short": self.cut_short,
            "error": None,
        }


class Ranking(NamedTuple):
    """`standings` are best first."""

    sample: Sample
    standings: Sequence[Standing]

    def records(self) -> list[dict[str, Any]]:
        return [standing.record() for standing in self.standings]

    def table(self) -> Table:
        formats = {
            "quality": ".3f",
            "standard_error": ".3f",
            "accepted": ".3f",
            "rejected": ".3f",
            "perplexity": ".3f",
            "size": ",",
            "seconds": ".2f",
        }
        rows = [
            (
                str(standing.candidate),
                *("" if record.get(key) is None else format(record[key], form) for key, form in formats.items()),
                record["error"] or "cut short by the time limit" * standing.cut_short,
            )
            for standing, record in zip(self.standings, self.records(), strict=True)
        ]
        others = "negatives" if NEGATIVE in self.sample.labels else "decoys (sample strings, edited or scrambled)"
        note = f"Quality is the mean of two shares: held-out strings accepted, and {others} rejected."
        return Table("", ("learner", *("±" if key == "standard_error" else key for key in formats), "note"), rows, note)


def candidates(sample: Sample) -> list[Candidate]:
    """Each setting in the grid of each learner that this sample could suit."""
    needs = ("sample", "repeats", "labelled" if NEGATIVE in sample.labels else "")
    return [
        Candidate(name, options) for name, entry in LEARNERS.items() if entry.needs in needs for options in entry.grid
    ]


def fold_count(sample: Sample, wanted: int = FOLDS) -> int:
    """Every fold must have something of each label to learn from."""
    fewest = min(filter(None, map(sample.labels.count, (POSITIVE, NEGATIVE))), default=0)
    return min(wanted, sample.labels.count(POSITIVE)) if fewest > 1 else 0


def advance(
    standings: Iterable[Standing],
    folds: Sequence[Fold],
    pool: Pool,
    seed: int,
    seconds: float,
    *,
    keep: bool = False,
    unlimited: Collection[str] = (),
) -> list[Standing]:
    """The standings after more folds, in the same order. A candidate that has failed is not tried again."""
    standings = list(standings)
    going = [standing.candidate for standing in standings if not standing.failure]
    tasks = [
        partial(trial, candidate, fold, seed, None if candidate.algorithm in unlimited else seconds, keep)
        for candidate in going
        for fold in folds
    ]
    outcomes = iter(pool(tasks))
    return [
        standing
        if standing.failure
        else standing._replace(outcomes=[*standing.outcomes, *(next(outcomes) for _ in folds)])
        for standing in standings
    ]


def rank(
    sample: Sample, pool: Pool, *, seed: int, seconds: float = SECONDS, folds: int = FOLDS, keep: bool = False
) -> Ranking:
    """With `keep`, each standing has the model of its first fold."""
    sample.check_consistent()
    sample = sample.labelled
    count = fold_count(sample, folds)
    if not count:
        found = f"{counted(len(sample.positives), 'positive')} and {counted(len(sample.negatives), 'negative')}"
        raise Unsuited(f"ranking holds rows out, so it needs two or more of each label in use, not {found}")
    first, *rest = make_folds(sample, count, seed)
    standings = advance(map(Standing, candidates(sample)), [first], pool, seed, seconds, keep=keep)
    return Ranking(sample, sorted(advance(standings, rest, pool, seed, seconds), key=Standing.order))
