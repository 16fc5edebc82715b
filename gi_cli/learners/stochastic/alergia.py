"""ALERGIA and RLIPS (Carrasco and Oncina 1994, 1999).

Two nodes of the prefix tree are compatible if, for each symbol and for stopping, their frequencies are within
Hoeffding's bound at level alpha, and their shared successors are compatible too. A blue node is merged into a
compatible red one, adding the counts, or else it becomes red. The sample must be drawn independently from a
deterministic automaton for its structure to be found in the limit. Time is nearly linear in the sample.

Departures: the kth pair of a comparison is tested at alpha / k; of the compatible nodes the likeliest is taken, not the
first; and ALERGIA takes the heaviest blue node first, not the shortest, so that a rare path cannot spoil a common one.
"""

from gi_cli.core.merging.greedy import shortest_first
from gi_cli.core.stochastic.similarity import Hoeffding
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic.merging import Method, learn_by_merging
from gi_cli.models.pfa import Pfa
from gi_cli.sample import Sample

ALERGIA = Method("alpha", (0.05, 0.7, 0.0001), Hoeffding)
RLIPS = ALERGIA._replace(order=lambda hypothesis, score: shortest_first(hypothesis, score, False), unmerged=True)


def learn(
    sample: Sample, run: Run, alpha: float | None, min_count: int, states: int | None, smoothing: float | None
) -> Pfa:
    return learn_by_merging(sample, run, ALERGIA._replace(min_count=min_count, states=states), alpha, smoothing)


def learn_rlips(
    sample: Sample, run: Run, alpha: float | None, min_count: int, states: int | None, smoothing: float | None
) -> Pfa:
    """The test reads the original subtrees, and so earlier merges have no say in it."""
    return learn_by_merging(sample, run, RLIPS._replace(min_count=min_count, states=states), alpha, smoothing)
