"""Acyclic probabilistic automata (Ron, Singer and Tishby 1998).

Work down the prefix tree by depth, heaviest node first. A node with at least `min_count` visits is folded into an
earlier one of its depth if no prefix of their continuations differs in frequency by over mu / 2. The lighter nodes of a
depth are pooled in one state. No cycle can form, so repetition is never learned. Quadratic in the width of a level.

Departure: of the similar nodes, the likeliest is taken.
"""

from gi_cli.core.stochastic.likeliest import by_depth
from gi_cli.core.stochastic.similarity import Fixed
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic.merging import Method, learn_by_merging
from gi_cli.models.pfa import Pfa
from gi_cli.sample import Sample

MUS = (0.2, 0.6, 0.05)


def learn(sample: Sample, run: Run, mu: float | None, min_count: int, smoothing: float | None) -> Pfa:
    method = Method("mu", MUS, lambda mu: Fixed(mu, ends_only=False), min_count, order=by_depth)
    return learn_by_merging(sample, run, method, mu, smoothing)
