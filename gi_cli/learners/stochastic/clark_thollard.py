"""Clark and Thollard's learner (2004), by default with an adaptive test after Castro and Gavaldà (2008).

Each state owns the multiset of suffixes that leave it. A candidate owns the suffixes of the strings that meet one
missing edge. The largest candidate is compared with each state: its edge goes to the nearest similar one, or else it
becomes a state. In the merge engine a state is a red node and a candidate is a blue one. Time is nearly linear.

With `mu`, similar means that no whole suffix's frequencies differ by over mu / 2, as in the paper. Without it, no
prefix of a suffix may differ by more than chance allows at level `delta`.

Departures, which forgo the PAC guarantee: the one sample serves every round; a state's frequencies are those that the
automaton so far gives; nearest means likeliest; a small candidate joins the likeliest state, not a ground state; and
the adaptive bound uses both multisets' sizes, which makes it tighter than Castro and Gavaldà's.
"""

import math

from gi_cli.core.stochastic.similarity import Adaptive, Fixed
from gi_cli.errors import GiError
from gi_cli.learners.entry import Run
from gi_cli.learners.stochastic import MIN_COUNT
from gi_cli.learners.stochastic.merging import Method, learn_by_merging, too_small
from gi_cli.models.pfa import Pfa
from gi_cli.sample import Sample

DELTAS = (0.05, 0.9, 0.0001)
FIXED_MIN_COUNT = 10  # the fixed test would set nearly every smaller candidate apart


def learn(
    sample: Sample,
    run: Run,
    delta: float | None,
    mu: float | None,
    min_count: int | None,
    states: int | None,
    smoothing: float | None,
) -> Pfa:
    if mu and delta:
        raise GiError("--mu selects the fixed test and --delta sets the adaptive one; give one of them")
    if mu:
        fixed = Method("mu", (), lambda mu: Fixed(mu, ends_only=True), min_count or FIXED_MIN_COUNT, states)
        return learn_by_merging(sample, run, fixed, mu, smoothing)

    prefixes = len(sample.strings.data) + len(sample)
    if 2 / len(sample) * (math.log(4 * prefixes) - math.log(delta or DELTAS[0])) > 1:  # Castro and Gavaldà's bound
        raise too_small(sample)
    adaptive = Method(
        "delta", DELTAS, lambda delta: Adaptive(delta, prefixes / len(sample)), min_count or MIN_COUNT, states
    )
    return learn_by_merging(sample, run, adaptive, delta, smoothing)
