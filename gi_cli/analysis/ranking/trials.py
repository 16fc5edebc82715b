"""One learner, with one setting, on one fold: the unit of parallel work."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from gi_cli.analysis.evaluation import Tally, surprisal, tally
from gi_cli.analysis.ranking.folds import Fold
from gi_cli.errors import GiError, TimeLimitError
from gi_cli.learners import registry
from gi_cli.learners.entry import Run
from gi_cli.models.base import Model
from gi_cli.progress import time_limit


class Candidate(NamedTuple):
    algorithm: str
    options: Mapping[str, Any]

    def __str__(self) -> str:
        """As `--algo` takes it: `ngram -n 3`."""
        flags = {option.name: option.flag for option in registry.find(self.algorithm).options}
        return " ".join([self.algorithm, *(f"{flags[name]} {value}" for name, value in self.options.items())])


class Outcome(NamedTuple):
    """`nats` is the surprisal of `symbols` test symbols, for a model with probabilities. `failure` voids the rest."""

    tally: Tally = Tally()
    nats: float = 0.0
    symbols: int = 0
    sizes: Mapping[str, int] = {}
    seconds: float = 0.0
    cut_short: bool = False
    failure: str = ""
    model: Model | None = None


def trial(candidate: Candidate, fold: Fold, seed: int, seconds: float | None, keep: bool = False) -> Outcome:
    """Learn from the fold's training part and test on the rest, each within `seconds`. Never raises for the learner."""
    began = time.perf_counter()
    run = Run(seed=seed, time_limit=seconds)
    try:
        model = registry.fit(candidate.algorithm, fold.train, run, **candidate.options)
        took = time.perf_counter() - began
        with time_limit(seconds):
            counts = tally(model, fold.test)
            if fold.decoys is not None and len(fold.decoys):
                counts = counts._replace(negatives=len(fold.decoys), false_accepts=model.verdicts(fold.decoys).count(1))
            nats, symbols = surprisal(model, fold.test) if model.probabilistic and counts.positives else (0.0, 0)
        return Outcome(counts, nats, symbols, model.sizes(), took, run.cut_short, model=model if keep else None)
    except TimeLimitError:
        return Outcome(cut_short=True, failure=f"over the time limit of {seconds:.3g} s")
    except GiError as error:
        return Outcome(failure=str(error))
    except Exception as error:  # such as MemoryError: one learner's failure is a row, not the end of the run
        return Outcome(failure=f"failed: {error!r:.200}")
