"""Acyclic probabilistic automata (Ron, Singer and Tishby 1998).

Work down the prefix tree by depth, heaviest node first. A node with at least `min_count` visits is folded into an
earlier one of its depth if no prefix of their continuations differs in frequency by over mu / 2. The lighter nodes of a
depth are pooled in one state. No cycle can form, so repetition is never learned. Quadratic in the width of a level.

Departure: of the similar nodes, the likeliest is taken.
"""

from collections.abc import Iterator

from gi_cli.core.merging.greedy import Decision, settle
from gi_cli.core.merging.hypothesis import Hypothesis
from gi_cli.core.stochastic.likeliest import Likeliest
from gi_cli.core.stochastic.similarity import Fixed
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic.merging import Method, learn_by_merging
from gi_cli.models.pfa import Pfa
from gi_cli.sample import Sample

MUS = (0.2, 0.6, 0.05)


def learn(sample: Sample, run: Run, mu: float | None, min_count: int, smoothing: float | None) -> Pfa:
    method = Method("mu", MUS, lambda mu: Fixed(mu, ends_only=False), min_count, order=_by_depth)
    return learn_by_merging(sample, run, method, mu, smoothing)


def _by_depth(hypothesis: Hypothesis, score: Likeliest) -> Iterator[Decision]:
    while level := sorted(map(int, hypothesis.blues), key=lambda blue: (-hypothesis.visits(blue), blue)):
        heavy = sum(hypothesis.visits(blue) >= score.min_count for blue in level)
        for nodes in level[:heavy], level[heavy:]:
            score.close(hypothesis)  # so the first light node finds no state to join, and is the pool for the rest
            for blue in nodes:
                yield settle(hypothesis, score, blue, False)
