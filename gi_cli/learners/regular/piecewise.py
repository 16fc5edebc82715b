"""Strictly piecewise languages (Heinz 2010, "Learning long-distance phonotactics")."""

from gi_cli.core.arrays import identity
from gi_cli.core.subsequences import Subsequences
from gi_cli.learners.entry import Run
from gi_cli.models.factors import Piecewise
from gi_cli.sample import Sample


def learn(sample: Sample, run: Run, *, n: int) -> Piecewise:
    """Store every subsequence of at most n symbols. A string costs as many steps as it has distinct ones."""
    seen = Subsequences(n, len(sample.symbols))
    seen.learn(sample.strings.select(sample.strings.distinct()[0]), identity(len(sample.symbols)))
    return Piecewise(n, seen.factors(sample.symbols), sample.symbols, sample.tokens)
