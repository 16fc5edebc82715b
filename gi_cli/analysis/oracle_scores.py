"""How well a model matches an oracle: on valid inputs, on its own inputs, and on inputs that are nearly valid."""

import random
from collections.abc import Sequence
from itertools import islice
from statistics import median
from typing import Any

from gi_cli.errors import GiError
from gi_cli.learners.entry import Run
from gi_cli.learners.program.edits import slips
from gi_cli.learners.program.sampling import inputs_like
from gi_cli.models.base import Model
from gi_cli.oracles import Oracle
from gi_cli.oracles.sources import clipped
from gi_cli.progress import report
from gi_cli.sample import Sample
from gi_cli.tokens import Word, quoted

GENERATED = 1_000
NEAR_MISSES = 1_000
EDITS_TRIED = 20  # for each near miss that is wanted


def oracle_scores(model: Model, tests: Sample, oracle: Oracle, run: Run) -> dict[str, Any]:
    """`recall` on the positive rows, `precision` on generated inputs, their `f1`, and `near_miss_rejection`.

    A near miss is a test with one symbol dropped, added, changed or swapped with the next, which the oracle rejects.
    A share is None if there was nothing to measure it on. The other keys give the counts and the median lengths, and
    the shortest mistake of each kind goes in the run's notes.
    """
    valid = tests.positives
    if not len(valid):
        raise GiError("there are no valid inputs to test on; give a file or folder of them")
    oracle.check_sample(valid, run.remaining())
    rng, words = random.Random(run.seed), valid.words()
    report("parsing the tests")
    missed = [word for word, verdict in zip(words, model.verdicts(valid.strings), strict=True) if not verdict]
    report("generating inputs")
    generated = inputs_like(model, list(map(len, words)), GENERATED, rng)
    invalid = [word for word, verdict in zip(generated, oracle.many(generated), strict=True) if not verdict]
    oracle.check_verdicts()
    near = _near_misses(words, valid.symbols or model.symbols, oracle, rng)
    admitted = list(filter(model.member, near))
    recall, precision = _share(words, missed), _share(generated, invalid)
    mistakes = {
        "test that it rejects": missed,
        "invalid input that it makes": invalid,
        "near miss that it takes": admitted,
    }
    for kind, found in mistakes.items():
        if found:
            run.notes.append(f"the shortest {kind}: {quoted(clipped(model.tokens.join(min(found, key=len))))}")
    return {
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / (precision + recall) if precision and recall else 0.0,
        "near_miss_rejection": _share(near, admitted),
        "tests": len(words),
        "generated": len(generated),
        "near_misses": len(near),
        "median_test_length": median(map(len, words)),
        "median_generated_length": median(map(len, generated)) if generated else None,
    }


def _share(tried: Sequence[Word], mistakes: Sequence[Word]) -> float | None:
    return (len(tried) - len(mistakes)) / len(tried) if tried else None


def _near_misses(words: list[Word], alphabet: Word, oracle: Oracle, rng: random.Random) -> list[Word]:
    found: dict[Word, None] = {}
    edits = islice(slips(words, alphabet, rng), EDITS_TRIED * NEAR_MISSES)
    while batch := list(islice(edits, NEAR_MISSES - len(found))):
        found.update((word, None) for word, verdict in zip(batch, oracle.many(batch), strict=True) if not verdict)
    return list(found)
