"""Substitutable languages (Clark and Eyraud 2007) and k,l-substitutable ones (Yoshinaka 2008).

Two non-empty substrings that share a context are taken to share all. Their classes are the nonterminals. For N symbols
in sentences of up to m, uniting takes O(Nm), and each round of closure and of reduction O(Nm^2).

The papers do not close the classes under concatenation. Doing so is sound for their targets, and generalises sooner.
"""

from gi_cli.core.substrings import Congruence
from gi_cli.learners.contextfree.classes import closed, grammar_of, substrings_of
from gi_cli.learners.contextfree.limits import short_rows
from gi_cli.learners.entry import Run
from gi_cli.models.cfg import Cfg
from gi_cli.sample import Sample


def congruence(sample: Sample, k: int = 0, l: int = 0) -> Congruence:  # noqa: E741
    """Whenever xuyvz and xuy'vz are sentences, with |u| = k and |v| = l, unite uyv with uy'v."""
    classes = Congruence(substrings_of(sample))
    classes.unite_sharing(k, l)
    return closed(classes)


def klsubst(sample: Sample, run: Run, *, k: int, l: int, reduce: bool, max_length: int | None) -> Cfg:  # noqa: E741
    sample = short_rows(sample, run, max_length)
    return grammar_of(congruence(sample, k, l), sample, run, reduce)


def subst(sample: Sample, run: Run, *, reduce: bool, max_length: int | None) -> Cfg:
    return klsubst(sample, run, k=0, l=0, reduce=reduce, max_length=max_length)
