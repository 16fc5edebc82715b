"""The DFA whose random walks are the likeliest source of the positive strings.

This is Bayesian model merging (Stolcke and Omohundro 1993) on deterministic automata, with the search of `beam` in
place of theirs. Only distinct strings count, so that a few frequent ones are not learned by heart. The result accepts
the sample. Nothing guarantees that it converges.
"""

from gi_cli.learners.entry import Run
from gi_cli.learners.labelled.problem import Problem
from gi_cli.learners.labelled.search import Search, until_time_limit
from gi_cli.models.dfa import Dfa
from gi_cli.sample import Sample


def learn(sample: Sample, run: Run) -> Dfa:
    search = Search(Problem.of(sample), walks=True, seed=run.seed)
    with until_time_limit(run):
        search.widen_walks()
    return Dfa.minimal(search.answer(), sample.symbols, sample.tokens)
