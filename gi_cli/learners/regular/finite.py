"""The learner that only remembers (Fowlie's figure 2)."""

from gi_cli.core.automaton import from_tree
from gi_cli.core.trie import PrefixTree
from gi_cli.learners.entry import Run
from gi_cli.models.dfa import Dfa
from gi_cli.sample import Sample


def learn(sample: Sample, run: Run) -> Dfa:
    """The minimal automaton of the sample itself, in linear time. Identifies the finite languages."""
    return Dfa.minimal(from_tree(PrefixTree(sample.strings)), sample.symbols, sample.tokens)
