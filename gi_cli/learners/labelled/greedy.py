"""RPNI (Oncina and García 1992) and EDSM (Lang, Pearlmutter and Price 1998): one merge at a time, never taken back.

Both need a sample with no string labelled both ways, unless labels may be wrong. Both try each pair of a red and a blue
node at least once, and a try is at most linear in the blue node's tree.

With noise, a conflict costs evidence instead of forbidding the merge, and each state takes the label of its majority.
"""

from collections.abc import Iterator
from functools import partial

from gi_cli.core.merging.greedy import Decision, best_first, shortest_first
from gi_cli.core.merging.hypothesis import PROMOTED, Hypothesis
from gi_cli.errors import counted
from gi_cli.learners.entry import Run
from gi_cli.learners.labelled.problem import Problem, conclude
from gi_cli.learners.labelled.steps import follow
from gi_cli.models.dfa import Dfa
from gi_cli.sample import Sample

STATE_BITS = 6.0  # with noise, a merge may lose this much evidence before a new state is the better account
HOPELESS_BITS = 24.0  # and one that loses this much is not tried again


def rpni(sample: Sample, run: Run, noise: float) -> Dfa:
    """Take the blue node with the least prefix, and merge it into the first red node that it fits."""
    problem = Problem.of(sample, noise)
    hypothesis = problem.hypothesis()
    decisions = shortest_first(hypothesis, problem.evidence(STATE_BITS))
    follow(hypothesis, decisions, sample.symbols, run, partial(_reason, noise, "it is the first state that fits"))
    return conclude(hypothesis.automaton(), sample, run, noise)


def edsm(sample: Sample, run: Run, noise: float) -> Dfa:
    """Promote a blue node that fits no red one; if there is none, make the merge that matches the most labels.

    `best_first` says how this departs from rating every pair after every merge.
    """
    problem = Problem.of(sample, noise)
    hypothesis = problem.hypothesis()
    decisions = edsm_decisions(problem, hypothesis)
    follow(hypothesis, decisions, sample.symbols, run, partial(_reason, noise, "it has the most evidence"))
    return conclude(hypothesis.automaton(), sample, run, noise)


def edsm_decisions(problem: Problem, hypothesis: Hypothesis) -> Iterator[Decision]:
    return best_first(hypothesis, problem.evidence(HOPELESS_BITS), -STATE_BITS)


def _reason(noise: float, merged: str, decision: Decision) -> str:
    if decision.red == PROMOTED:
        return "every merge would " + ("overrule too many labels" if noise else "accept a negative string")
    evidence = f"{decision.score:.1f} bits" if noise else counted(int(decision.score), "label") + " matched"
    return f"{merged} ({evidence})"
